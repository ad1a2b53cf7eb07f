#include "kit/claim.hpp"

#include "kit/check.hpp"
#include "kit/nvcc.hpp"
#include "kit/ptx/families.hpp"
#include "model/architecture.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::kit {
namespace {

std::vector<Case>& registry()
{
    static std::vector<Case> cases;
    return cases;
}

std::vector<std::string> functions_of(const Declaration& declaration)
{
    std::vector<std::string> functions;
    for (const model::Source& source : declaration.sources) {
        if (source.kind == model::SourceKind::function) {
            functions.push_back(source.section);
        }
    }
    functions.insert(functions.end(), declaration.about.begin(), declaration.about.end());
    return functions;
}

Declaration& latest_table_of(const char* file)
{
    static std::map<std::string, Declaration> by_file;
    return by_file[file];
}

template <class Item>
void append_shared(std::vector<Item>& own, const std::vector<Item>& shared)
{
    own.insert(own.end(), shared.begin(), shared.end());
}

/// A GPU may be new enough for a file, and the worker still have only PTX that its driver cannot
/// compile. Any other failure is for the experiment to meet.
void unsupported_without_code(void (*kernel_of_file)())
{
    const detail::OwnCalls own;
    cudaFuncAttributes ignored{};
    const cudaError_t result =
        cleared(cudaFuncGetAttributes(&ignored, reinterpret_cast<const void*>(kernel_of_file)));
    for (const cudaError_t no_code :
         {cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction,
          cudaErrorUnsupportedPtxVersion, cudaErrorJitCompilerNotFound,
          cudaErrorJitCompilationDisabled}) {
        unsupported_unless(result != no_code, "a build with this file's code for this GPU");
    }
}

} // namespace

model::Erratum wrong_code(PtxCompiler compiler, const std::string& family_name,
                          std::string correction)
{
    const ptx::Family& family = ptx::family_named(family_name);
    const Subject version = compiler == PtxCompiler::ptxas ? toolkit : driver_cuda;
    model::Erratum erratum{.kind = model::ErratumKind::fault,
                           .cause = "ptxas-" + family.name,
                           .correction = std::move(correction),
                           .seen = {{"default"}}};
    if (family.since != 0) {
        erratum.when.push_back(version >= cuda_version_name(family.since).c_str());
    }
    if (family.mended_in != 0) {
        erratum.when.push_back(version < cuda_version_name(family.mended_in).c_str());
    }
    return erratum;
}

const std::vector<Case>& all_cases()
{
    return registry();
}

bool detail::add_case(const char* id, Declaration declaration, const char* file, int line,
                      void (*body)(), void (*kernel)())
{
    std::vector<std::string> functions = functions_of(declaration);
    Case added{
        .claim = {.id = id,
                  .statement = std::move(declaration.says),
                  .remark = std::move(declaration.remark),
                  .sources = std::move(declaration.sources),
                  .functions = std::move(functions),
                  .kind = declaration.kind,
                  .needs = std::move(declaration.needs),
                  .variables = std::move(declaration.variables),
                  .errata = std::move(declaration.errata),
                  .quick = declaration.quick,
                  .thorough = declaration.thorough,
                  .shares_gpu = declaration.shares_gpu,
                  .file = file,
                  .line = line},
        .setting = {declaration.kind == Kind::fault, kernel, declaration.thorough},
        .body = body,
        .at_build_time = declaration.kind == Kind::compile ? body : declaration.compiles,
    };
    if (const auto architecture = model::architecture_of_file(file);
        architecture && needs_gpu(added.claim)) {
        added.claim.needs.insert(added.claim.needs.begin(), need_of(*architecture));
        if (kernel != nullptr) {
            added.body = [body, kernel] {
                unsupported_without_code(kernel);
                body();
            };
        }
    }
    registry().push_back(std::move(added));
    return true;
}

bool detail::begin_table(Declaration shared, const char* file)
{
    latest_table_of(file) = std::move(shared);
    return true;
}

Declaration detail::in_table(Declaration row, const char* file)
{
    const Declaration& table = latest_table_of(file);
    append_shared(row.sources, table.sources);
    append_shared(row.about, table.about);
    append_shared(row.needs, table.needs);
    append_shared(row.errata, table.errata);
    row.variables.insert(table.variables.begin(), table.variables.end());
    row.remark += (row.remark.empty() || table.remark.empty() ? "" : " ") + table.remark;
    row.kind = row.kind != Kind::shared_context ? row.kind : table.kind;
    row.compiles = row.compiles != nullptr ? row.compiles : table.compiles;
    row.quick = row.quick || table.quick;
    row.thorough = row.thorough || table.thorough;
    row.shares_gpu = row.shares_gpu || table.shares_gpu;
    return row;
}

void detail::not_compiled()
{
    unsupported_unless(false, "a toolkit that can compile this file");
}

} // namespace cuconform::kit
