#include "commands/repro/reproducer.hpp"

#include "base/input_error.hpp"
#include "base/view/markdown.hpp"
#include "commands/report/sentences.hpp"
#include "commands/repro/kit_subset.hpp"
#include "model/architecture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace cuconform::repro {
namespace {

using namespace model;

std::string literal(std::string_view text)
{
    std::string escaped;
    for (const char byte : text) {
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        escaped += is_plain ? std::string{byte}
                            : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    }
    return '"' + escaped + '"';
}

std::string main_function(const Claim& claim, const KitSubset& kit)
{
    std::vector<std::string> variables;
    for (const auto& [name, value] : claim.variables) {
        variables.push_back(fmt::format("{{{}, {}}}", literal(name), literal(value)));
    }
    return fmt::format(R"(int main(int count, char** arguments)
{{
    namespace kit = cuconform::kit::detail;
    return cuconform::standalone::run(
        {{.id = {},
         .experiment = experiment,
         .setting = {{.may_fault = {}, .kernel_of_file = kit::kernel_of_file, .is_thorough = {}}},
         .needs_gpu = {},
         .opens_context = {},
         .variables = {{{}}},
         .child_main = {}}},
        count, arguments);
}}
)",
                       literal(claim.id), claim.kind == Kind::fault, claim.thorough,
                       needs_gpu(claim), shares_context(claim), fmt::join(variables, ", "),
                       kit.has_children ? "kit::child_main" : "nullptr");
}

/// Code for the GPUs that the worker has it for, as cmake/Cuda.cmake chooses. `-arch=native` would
/// not compile beside an older GPU or none, and with PTX alone the driver would be the compiler.
std::string flags_for(Architecture lowest, const std::string& built_for)
{
    if (lowest.is_specific) {
        return fmt::format("-arch=compute_{0}a -code=sm_{0}a", lowest.number);
    }
    std::string codes;
    std::istringstream words{built_for};
    for (std::string code; words >> code;) {
        if (code.starts_with("sm_") && std::stoi(code.substr(3)) >= lowest.number) {
            codes += code + ',';
        }
    }
    return fmt::format("-arch=compute_{0} -code={1}compute_{0}", lowest.number, codes);
}

std::string read_me(const Claim& claim, const std::string& command)
{
    std::string page =
        fmt::format("# {}\n\n> {}\n\n", md::text(claim.id), md::text(claim.statement));
    for (const Source& source : claim.sources) {
        page += fmt::format("- Source: {} {}\n", md::text(to_string(source)), md::text(source.url));
    }
    if (!claim.needs.empty()) {
        page += fmt::format("- It says nothing unless {}.\n", md::text(to_string(claim.needs)));
    }
    for (const Erratum& erratum : claim.errata) {
        page += fmt::format("- Known: {} {}\n", md::text(erratum.correction),
                            md::text(report::scope_of(erratum)));
    }
    return page + fmt::format(R"(
```sh
{}
{}
```

It prints what each check expected and what it saw. It exits 0 if the statement holds, 1 if it is
refuted, and 3 if it cannot tell.{}

`repro.cu` is the experiment. `kit.cuh` and `kit.cu` are the helpers that it uses.
)",
                              command, run_command(claim),
                              claim.kind == Kind::fault
                                  ? " It faults a kernel on purpose, which can log an Xid."
                                  : "");
}

} // namespace

std::string build_command(const Claim& claim, const std::string& built_for)
{
    const auto lowest = architecture_of_file(claim.file);
    const bool has_device_lambda = claim.code.find("] __device__") != std::string::npos ||
                                   claim.code.find("] __host__") != std::string::npos;
    return fmt::format("nvcc -std=c++20 {}{} -o repro repro.cu kit.cu",
                       lowest ? flags_for(*lowest, built_for) : "-arch=native",
                       has_device_lambda ? " --extended-lambda" : "");
}

std::map<std::string, std::string> reproducer(const Claim& claim, const ReproducerSources& sources,
                                              const std::string& built_for)
{
    if (claim.code.empty()) {
        throw InputError{fmt::format("the code of {} was not found when it was built: {} must "
                                     "spell its id as CLAIM(\"{}\", …), or so in a ROW",
                                     claim.id, claim.file, claim.id)};
    }
    const KitSubset kit = kit_for(claim.code, sources);
    const std::string command = build_command(claim, built_for);
    return {{"README.md", read_me(claim, command)},
            {"repro.cu",
             fmt::format("// {}\n#include \"kit.cuh\"\n{}\n{}\n{}", command,
                         sources.includes.at(claim.file), claim.code, main_function(claim, kit))},
            {"kit.cuh", kit.header},
            {"kit.cu", "#include \"kit.cuh\"\n" + kit.source}};
}

std::string run_command(const Claim& claim)
{
    return claim.kind == Kind::fault ? "./repro --allow-faults" : "./repro";
}

} // namespace cuconform::repro
