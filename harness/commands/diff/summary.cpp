#include "commands/diff/summary.hpp"

#include "base/text/host_ranges.hpp"
#include "commands/diff/folding.hpp"
#include "commands/diff/harms.hpp"
#include "commands/diff/narrowing.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;
using namespace view;

constexpr std::array harm_titles{"Wrong results",
                                 "Crashes and hangs",
                                 "No longer builds",
                                 "Changed math results",
                                 "Changed error codes and values",
                                 "Slower",
                                 "No longer supported or decided",
                                 "Faults in what is newly supported"};

Blocks waived_lines(const Comparison& comparison)
{
    std::set<std::string> waived;
    for (const Diff& diff : comparison.diffs) {
        for (const Change& change : diff.changes) {
            if (!change.waiver.empty()) {
                waived.insert(fmt::format("{} [waived: {}]", change.id, change.waiver));
            }
        }
    }
    return lines({waived.begin(), waived.end()});
}

std::string opening_sentence(const Comparison& comparison, const std::vector<Harm>& harms)
{
    const auto causes = static_cast<std::size_t>(std::ranges::count_if(
        harms, [](const Harm& harm) { return harm.kind != HarmKind::new_fault; }));
    if (causes > 0) {
        return fmt::format("NEW is worse than OLD in {}.", count_of(causes, "way"));
    }
    if (findings_in(comparison) > 0) {
        return "NEW is worse than OLD: it lacks a GPU.";
    }
    if (standing_of(account_of(comparison)) != Standing::fine) {
        return "It is not known whether anything got worse: not all could be checked.";
    }
    if (findings_set_aside(comparison) > 0 && waived_lines(comparison).empty()) {
        return "Nothing that the program uses got worse.";
    }
    return waived_lines(comparison).empty() ? "Nothing got worse."
                                            : "Only what is waived got worse.";
}

Block setups_table(const Comparison& comparison)
{
    std::map<std::pair<std::string, std::string>, std::size_t> gpus;
    for (const Diff& diff : comparison.diffs) {
        gpus[{title_of(diff.before), title_of(diff.after)}] += 1 + diff.alike.size();
    }
    Table table{{"", "Setup"}};
    for (const auto& [titles, count] : gpus) {
        table.rows.push_back({"OLD", titles.first});
        table.rows.push_back(
            {"NEW", titles.second + (count > 1 ? ", on " + count_of(count, "GPU") : "")});
    }
    return {table};
}

std::string arrow_of(const Difference& value)
{
    // A baseline keeps no value that differs from run to run.
    const std::string after = value.after.empty() ? "wrong" : value.after;
    return value.before == "holds" ? "now " + after : fmt::format("{} → {}", value.before, after);
}

/// "cudaMalloc, cudaFree: 0 → 1", or the first of several changes.
std::string values_of(const Harm& harm)
{
    if (harm.kind == HarmKind::bits) { // its meaning names them all
        return "";
    }
    if (harm.values.empty()) {
        return report::some_of(harm.functions);
    }
    const Difference& first = harm.values.front();
    const auto is_as_first = [&](const Difference& each) {
        return arrow_of(each) == arrow_of(first);
    };
    const bool are_alike = std::ranges::all_of(harm.values, is_as_first);
    std::vector<std::string> names;
    std::ranges::transform(harm.values, std::back_inserter(names), &Difference::name);
    if (!are_alike && harm.values.size() > 10) { // one example would mislead
        return report::some_of(names);
    }
    names.resize(are_alike ? names.size() : 1);
    std::erase_if(names, is_of_whole_claim);
    const bool has_functions =
        are_alike && !harm.functions.empty() && harm.kind != HarmKind::slower;
    const std::string subject = report::some_of(has_functions ? harm.functions : names);
    if (harm.kind == HarmKind::build && subject.empty() && are_alike && first.after == "rejected") {
        return ""; // its heading says that
    }
    return (subject.empty() ? "" : subject + ": ") + arrow_of(first) +
           (are_alike ? "" : fmt::format(", and {} more", harm.values.size() - 1));
}

Block harm_block(const Harm& harm, bool names_hosts)
{
    std::string where = harm.ids.front();
    if (harm.ids.size() > 1) {
        where += fmt::format(" and {} more", harm.ids.size() - 1);
    }
    const std::vector<std::string> hosts{harm.hosts.begin(), harm.hosts.end()};
    if (harm.kind == HarmKind::new_fault) {
        return prose(fmt::format("{} [{}]", report::first_sentence_of(harm.meaning), where));
    }
    const auto indented = [](const Text& text) { return line(only(Reach::terminal, "  ") + text); };
    Blocks blocks{prose(fmt::format("{} [{}]", harm.meaning, where))};
    if (const std::string values = values_of(harm); !values.empty()) {
        blocks.push_back(indented(code(values)));
    }
    if (names_hosts) {
        constexpr std::size_t widest = 90;
        const std::string ranges = host_ranges(hosts);
        blocks.push_back(indented(
            Text{"on "} +
            only(Reach::terminal, ranges.size() > widest ? report::some_of(hosts) : ranges) +
            only(Reach::pages, ranges)));
    }
    return box("harm", std::move(blocks));
}

std::string gains_sentence(const Gains& gains)
{
    std::vector<std::string> parts;
    if (const std::size_t count = gains.fixed.size(); count > 0) {
        parts.push_back(count_of(count, "claim") + " fixed" +
                        (count == 1 ? " (" + gains.fixed.front() + ")" : ""));
    }
    if (gains.newly_supported > 0) {
        parts.push_back(count_of(gains.newly_supported, "claim") + " newly supported");
    }
    return parts.empty() ? "" : fmt::format("Better: {}.", fmt::join(parts, ", and "));
}

std::string narrowing_sentences(const Comparison& comparison)
{
    const std::size_t count = findings_set_aside(comparison);
    return count == 0
               ? comparison.program
               : fmt::format("{}{}Set aside: {}.", comparison.program,
                             comparison.program.empty() ? "" : " ", count_of(count, "finding"));
}

} // namespace

Blocks summary_of(const Comparison& comparison)
{
    const std::vector<Harm> harms = harms_in(comparison);
    const bool has_many_hosts = std::ranges::any_of(comparison.diffs, [&](const Diff& diff) {
        return hosts_of(diff) != std::vector{comparison.diffs.front().after.host};
    });
    std::map<HarmKind, Blocks> by_kind;
    for (const Harm& harm : harms) {
        by_kind[harm.kind].push_back(harm_block(harm, has_many_hosts));
    }
    Blocks blocks{line(strong(opening_sentence(comparison, harms))), setups_table(comparison)};
    for (const auto& [kind, entries] : by_kind) {
        const auto at = static_cast<std::size_t>(kind);
        blocks.push_back(
            section(fmt::format("harm-{}", at + 1),
                    toned(kind == HarmKind::new_fault ? Tone::notable : Tone::bad,
                          fmt::format("{} ({})", harm_titles.at(at), entries.size())),
                    {first_few(entries, comparison.shows_all ? entries.size() : 6, 30)}));
    }
    blocks.push_back(
        section("waived", strong("Waived"), {first_few(waived_lines(comparison), 3, 30)}));
    blocks.push_back(line(gains_sentence(gains_in(comparison))));
    blocks.push_back(prose(narrowing_sentences(comparison)));
    blocks.push_back(prose(comparison.caveat));
    return blocks;
}

} // namespace cuconform::diff
