#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/report_files.hpp"
#include "judge/diff.hpp"
#include "model/json.hpp"
#include "render/diff_text.hpp"
#include "render/html/diff_page.hpp"
#include "render/junit.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace cuconform::cli {
namespace {

using Reports = std::vector<model::Report>;

/// Every claim that a waiver could mean; empty if that cannot be told, as on a machine with no
/// worker and only reports of a few claims.
std::vector<model::Claim> known_claims(const Reports& before, const Reports& after)
{
    std::vector<model::Claim> claims;
    for (const run::Suite& suite : run::installed_suites()) {
        std::ranges::copy(suite.catalog.claims, std::back_inserter(claims));
    }
    bool are_all_known = !claims.empty();
    for (const Reports* reports : {&before, &after}) {
        for (const model::Report& report : *reports) {
            are_all_known =
                are_all_known || (report.options.patterns.empty() && !report.options.quick);
            for (const model::Result& result : report.results) {
                claims.push_back({.id = result.claim.id});
            }
        }
    }
    return are_all_known ? claims : std::vector<model::Claim>{};
}

std::string in_format(const std::string& format, const model::Comparison& comparison)
{
    if (format == "json") {
        return model::to_json(comparison);
    }
    if (format == "junit") {
        return render::junit(comparison);
    }
    if (format == "html") {
        return render::html::diff_page(comparison);
    }
    return format == "markdown" ? render::diff_markdown(comparison)
                                : render::diff_summary(style_of(STDOUT_FILENO), comparison);
}

} // namespace

ExitCode diff_command(const Arguments& arguments)
{
    if (arguments.out) {
        remove_comparison(*arguments.out);
    }
    const Reports before = read_reports(arguments.baseline.value_or(""));
    const Reports after = read_reports(arguments.paths.front());
    judge::Waivers waivers = chosen_waivers(
        arguments, arguments.waivers ? known_claims(before, after) : std::vector<model::Claim>{});
    for (const model::Report& report : after) {
        waivers.meet(report);
    }
    model::Comparison comparison = judge::compare(before, after, arguments.options.strict_timings);
    waivers.excuse(comparison);
    std::cout << in_format(arguments.json ? "json" : arguments.format, comparison);
    if (arguments.out) {
        write_comparison(comparison, *arguments.out);
    }
    return judge::exit_code_of(account_of(comparison));
}

} // namespace cuconform::cli
