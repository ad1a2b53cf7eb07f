#include "base/output.hpp"
#include "base/text/printable.hpp"
#include "commands/report/files.hpp"
#include "commands/report/terminal.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/command.hpp"
#include "commands/run/lint.hpp"
#include "commands/run/other_commands.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/usage/scan.hpp"
#include "model/json.hpp"
#include "model/quantities.hpp"

#include <algorithm>
#include <iostream>

namespace cuconform::run {
namespace {

struct CatalogFlags {
    Output output{};
    Choice choice{};
    std::string id{};
    std::vector<std::string> program{};
};

ExitCode list_command(const CatalogFlags& flags)
{
    std::vector<model::Claim> claims = chosen_suite(flags.choice).catalog.claims;
    std::string found;
    if (const std::optional<Usage> usage = usage_of(flags.program)) {
        found = to_string(*usage, claims);
        const std::size_t unused = std::erase_if(
            claims, [&](const model::Claim& claim) { return !concerns(*usage, claim); });
        found += " Set aside: " + model::count_of(unused, "claim") + ".\n";
    }
    std::cout << (flags.output.json ? model::to_json(claims)
                                    : report::listing(console_for(flags.output).style, claims))
              << std::flush;
    std::cerr << found; // so that the list stays a list
    return ExitCode::success;
}

/// With these claims alone.
std::vector<model::Report> reference_runs_of(const std::vector<model::Claim>& claims)
{
    std::vector<model::Report> runs;
    if (report::holds_reports(report::reference_folder())) {
        runs = report::read_reports(report::reference_folder());
    }
    for (model::Report& run : runs) {
        std::erase_if(run.results, [&](const model::Result& result) {
            return std::ranges::count(claims, result.claim.id, &model::Claim::id) == 0;
        });
    }
    return runs;
}

ExitCode explain_command(const CatalogFlags& flags)
{
    const Suite suite = chosen_suite(flags.choice);
    std::vector<model::Claim> about;
    std::ranges::copy_if(suite.catalog.claims, std::back_inserter(about),
                         [&](const model::Claim& claim) {
                             return std::ranges::count(claim.functions, flags.id) > 0 ||
                                    report::source_for(flags.id, claim) != nullptr;
                         });
    if (!about.empty()) {
        std::cout << (flags.output.json
                          ? model::to_json(about)
                          : report::explanation(console_for(flags.output).style, flags.id, about,
                                                reference_runs_of(about)));
        return ExitCode::success;
    }
    const model::Claim& claim = find_claim(suite.catalog.claims, flags.id);
    std::cout << (flags.output.json ? model::to_json(claim)
                                    : report::explanation(console_for(flags.output).style, claim));
    return ExitCode::success;
}

ExitCode lint_command(const CatalogFlags& flags)
{
    const std::vector<model::Claim> claims = chosen_suite(flags.choice).catalog.claims;
    const std::vector<std::string> findings = lint(claims);
    if (flags.output.json) {
        std::cout << model::to_json(findings);
    } else {
        for (const std::string& finding : findings) {
            std::cout << one_line(finding) << '\n';
        }
        std::cout << model::count_of(findings.size(), "finding") << " in "
                  << model::count_of(claims.size(), "claim") << '\n';
    }
    return findings.empty() ? ExitCode::success : ExitCode::unexpected;
}

} // namespace

std::vector<std::string> candidates_for(const std::string& argument)
{
    std::vector<std::string> ids;
    if (argument == "ID" || argument == "PATTERN") {
        for (model::Claim& claim : chosen_suite({}).catalog.claims) {
            ids.push_back(std::move(claim.id));
        }
    }
    return ids;
}

void declare_catalog_commands(const Command& program)
{
    auto [list, list_flags] =
        add_command(program, "list", "List claims: id, kind and statement", list_command);
    take_patterns(list, list_flags.choice);
    take_quick(list, list_flags.choice);
    take_program(list, list_flags.program);
    take_suite(list, list_flags.choice);

    auto [explain, explain_flags] =
        add_command(program, "explain", "Show a claim in full, or all that is known of a function",
                    explain_command);
    explain.text("ID", "", explain_flags.id, "A claim's id, or a function such as cudaMalloc")
        .required();
    take_suite(explain, explain_flags.choice);

    auto [check, lint_flags] =
        add_command(program, "lint", "Check the claims' ids, sources and errata", lint_command);
    take_suite(check, lint_flags.choice);
}

} // namespace cuconform::run
