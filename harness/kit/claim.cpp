#include "kit/claim.hpp"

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

} // namespace

const std::vector<Case>& all_cases()
{
    return registry();
}

bool detail::add_case(const char* id, Declaration declaration, const char* file, int line,
                      void (*body)(), void (*kernel)())
{
    std::vector<std::string> functions = functions_of(declaration);
    registry().push_back({
        .claim = {.id = id,
                  .statement = declaration.says,
                  .remark = declaration.remark,
                  .sources = std::move(declaration.sources),
                  .functions = std::move(functions),
                  .kind = declaration.kind,
                  .needs = std::move(declaration.needs),
                  .variables = std::move(declaration.variables),
                  .errata = std::move(declaration.errata),
                  .quick = declaration.quick,
                  .file = file,
                  .line = line},
        .setting = {declaration.kind == Kind::fault, kernel},
        .body = body,
        .at_build_time = declaration.kind == Kind::compile ? body : declaration.compiles,
    });
    return true;
}

} // namespace cuconform::kit
