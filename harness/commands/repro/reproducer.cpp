#include "commands/repro/reproducer.hpp"

#include "base/input_error.hpp"
#include "base/view/markdown.hpp"
#include "commands/report/sentences.hpp"
#include "commands/repro/kit_subset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
         .setting = {{.may_fault = {}, .kernel_of_file = kit::kernel_of_file}},
         .needs_gpu = {},
         .opens_context = {},
         .variables = {{{}}},
         .child_main = {}}},
        count, arguments);
}}
)",
                       literal(claim.id), claim.kind == Kind::fault, needs_gpu(claim),
                       shares_context(claim), fmt::join(variables, ", "),
                       kit.has_children ? "kit::child_main" : "nullptr");
}

std::string read_me(const Claim& claim)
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
                              build_command, run_command(claim),
                              claim.kind == Kind::fault
                                  ? " It faults a kernel on purpose, which can log an Xid."
                                  : "");
}

} // namespace

std::map<std::string, std::string> reproducer(const Claim& claim, const Materials& materials)
{
    if (claim.code.empty()) {
        throw InputError{fmt::format("the code of {} was not found when it was built: {} must "
                                     "spell its id as CLAIM(\"{}\", …)",
                                     claim.id, claim.file, claim.id)};
    }
    const KitSubset kit = kit_for(claim.code, materials);
    return {{"README.md", read_me(claim)},
            {"repro.cu",
             fmt::format("// {}\n#include \"kit.cuh\"\n{}\n{}\n{}", build_command,
                         materials.includes.at(claim.file), claim.code, main_function(claim, kit))},
            {"kit.cuh", kit.header},
            {"kit.cu", "#include \"kit.cuh\"\n" + kit.source}};
}

std::string run_command(const Claim& claim)
{
    return claim.kind == Kind::fault ? "./repro --allow-faults" : "./repro";
}

} // namespace cuconform::repro
