#include "commands/diff/command.hpp"

#include "base/output.hpp"
#include "commands/diff/baseline.hpp"
#include "commands/diff/compare.hpp"
#include "commands/diff/forms.hpp"
#include "commands/diff/shipped.hpp"
#include "commands/diff/view.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/usage/scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

namespace cuconform::diff {
namespace {

struct DiffFlags {
    Output output{};
    std::optional<std::string> before{};
    std::optional<std::string> after{};
    std::optional<std::string> waivers{};
    std::vector<std::string> program{};
    bool strict_timings{};
    bool shows_all{};
};

/// Read once, and only if needed: each catalog has megabytes.
const std::vector<run::Suite>& suites()
{
    static const std::vector<run::Suite> installed =
        run::installed_suites(run::Unusable::pass_over);
    return installed;
}

/// Every claim that a waiver could mean; empty if that cannot be told, as on a machine with no
/// worker and only reports of a few claims.
std::vector<model::Claim> known_claims(const Runs& before, const Runs& after)
{
    std::vector<model::Claim> claims;
    for (const run::Suite& suite : suites()) {
        std::ranges::copy(suite.catalog.claims, std::back_inserter(claims));
    }
    bool are_all_known = !claims.empty();
    for (const Runs* runs : {&before, &after}) {
        for (const model::Report& report : runs->outlines()) {
            are_all_known =
                are_all_known || (report.options.patterns.empty() && !report.options.quick);
        }
        for (const std::string& id : runs->ids()) {
            claims.push_back({.id = id});
        }
    }
    return are_all_known ? claims : std::vector<model::Claim>{};
}

/// Two baselines have no words for their claims, and this build has.
void learn_from_suite(Comparison& comparison)
{
    const auto lacks_words = [](const auto& each) { return each.second.statement.empty(); };
    if (std::ranges::any_of(comparison.claims, lacks_words)) {
        for (const run::Suite& suite : suites()) {
            for (const model::Claim& claim : suite.catalog.claims) {
                learn(comparison, claim);
            }
        }
    }
}

/// Reference runs can be older than this build's claims, and nobody chose them to be.
std::string caveat_on_reference(const Runs& runs)
{
    std::size_t missing = 0;
    std::set<std::string> areas;
    for (const model::Claim& claim : suites().front().catalog.claims) {
        if (!runs.ids().contains(claim.id)) {
            ++missing;
            areas.insert(area_of(claim));
        }
    }
    return missing == 0
               ? ""
               : fmt::format("The reference runs lack {} of this build's claims, in the areas: {}.",
                             missing, fmt::join(areas, ", "));
}

ExitCode diff_command(const DiffFlags& flags)
{
    forms().remove_old(flags.output);
    const std::optional<run::Usage> usage = run::usage_of(flags.program);
    Runs before = runs_named(flags.before.value_or(""));
    Runs after = runs_named(flags.after.value_or(""));
    run::Waivers waivers = run::chosen_waivers(
        flags.waivers, flags.waivers ? known_claims(before, after) : std::vector<model::Claim>{});
    Comparison comparison = compare(before, after,
                                    {.strict_timings = flags.strict_timings,
                                     .folds = true,
                                     .waivers = &waivers,
                                     .usage = usage ? &*usage : nullptr,
                                     .learn_more = learn_from_suite});
    comparison.shows_all = flags.shows_all;
    if (usage) {
        comparison.program = to_string(*usage, suites().empty() ? std::vector<model::Claim>{}
                                                                : suites().front().catalog.claims);
    }
    if (names_reference_run(flags.after.value_or("")) && !suites().empty()) {
        comparison.caveat = caveat_on_reference(after);
    }
    if (const Console console = console_for(flags.output); console.stream == &std::cout) {
        std::cout << to_terminal(console.style, document_of(comparison));
    }
    forms().publish(flags.output, comparison);
    return exit_code_of(account_of(comparison));
}

} // namespace

void declare(const Command& program, const run::Extensible& running)
{
    auto [command, flags] =
        add_command(program, "diff", "Show what changed between two runs", diff_command);
    command
        .path("OLD", "", flags.before,
              "A report or baseline, a folder of them, or the toolkit or driver of a reference run")
        .required();
    command.path("NEW", "", flags.after, "The same").required();
    run::take_judging(command, flags.waivers, flags.strict_timings);
    run::take_program(command, flags.program);
    command.flag("--all", flags.shows_all, "Show each change, and not only the causes");
    forms().take_flags(command, flags.output);
    declare_accept(program);
    declare_baseline(running);
}

} // namespace cuconform::diff
