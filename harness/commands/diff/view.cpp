#include "commands/diff/view.hpp"

#include "base/text/host_ranges.hpp"
#include "commands/diff/effects_view.hpp"
#include "commands/diff/folding.hpp"
#include "commands/diff/summary.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/plots.hpp"
#include "commands/run/waiver_notes.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;
using namespace view;

constexpr std::array kind_titles{"Regressions",      "Fixes",       "Changed observations",
                                 "Changed failures", "Claims lost", "Claims added",
                                 "Other changes",    "Timings",     "Edited cases",
                                 "Not compared"};
static_assert(kind_titles.size() == names_of(ChangeKind{}).size());

/// Changes of which there can be hundreds, each saying little, are listed under what they say.
std::string gist_of(const Change& change)
{
    if (change.standing == Standing::unchecked || change.standing == Standing::left_out) {
        return change.cause;
    }
    return change.kind == ChangeKind::edited ? "The code changed, and the result did not" : "";
}

std::string headline(const Comparison& comparison)
{
    const Account account = account_of(comparison);
    const std::size_t findings = count_items(account, Standing::worse);
    const std::string found = findings > 0 ? count_of(findings, "finding") + "." : "No findings.";
    std::size_t waived = 0;
    for (const Diff& diff : comparison.diffs) {
        waived += diff.changes.size() -
                  static_cast<std::size_t>(std::ranges::count(diff.changes, "", &Change::waiver));
    }
    if (is_conclusive(comparison)) {
        return found + (waived > 0 ? fmt::format(" {} waived.", count_of(waived, "change")) : "");
    }
    std::string flaw = report::counts_of(account, Standing::unchecked) + " could not be checked";
    for (const Diff& diff : comparison.diffs) {
        if (diff.problem) {
            flaw = diff.problem->cause.substr(0, diff.problem->cause.find(':'));
        }
    }
    return flaw + "." + (findings > 0 ? " " + found : "");
}

std::string extent_of(const Diff& diff)
{
    const std::string text =
        fmt::format("{} compared{}.", count_of(static_cast<std::size_t>(diff.compared), "claim"),
                    diff.alike.empty()
                        ? ""
                        : fmt::format(", alike on {} of {}", count_of(diff.alike.size() + 1, "GPU"),
                                      host_ranges(hosts_of(diff))));
    return diff.problem ? fmt::format("{} {}.", text, diff.problem->cause) : text;
}

std::string marks_of(const Change& change)
{
    std::vector<std::string> marks;
    if (is_worse(change)) {
        marks.emplace_back("FINDING");
    }
    if (!change.waiver.empty()) {
        marks.push_back("waived: " + change.waiver);
    }
    if (change.code_changed) {
        marks.emplace_back("its code changed");
    }
    return fmt::format("{}", fmt::join(marks, "; "));
}

Block differences_block(const std::vector<Difference>& differences)
{
    Table table{{"What", "Old", "New"}};
    std::vector<std::string> arrows;
    for (const auto& [name, before, after] : differences) {
        table.rows.push_back({name, code(before), code(after)});
        arrows.push_back(fmt::format("{}: {} → {}", name, before, after));
    }
    return box("", {{table, Reach::pages}, only(Reach::terminal, box("", lines(arrows)))});
}

Blocks changes_blocks(const std::vector<const Change*>& changes)
{
    std::map<std::string, std::vector<std::string>> ids_by_gist;
    Blocks in_full;
    for (const Change* change : changes) {
        if (const std::string gist = gist_of(*change); !gist.empty()) {
            ids_by_gist[gist].push_back(change->id);
            continue;
        }
        const std::string marks = marks_of(*change);
        in_full.push_back(
            box("change", {differences_block(change->details)},
                strong(code(change->id)) +
                    (marks.empty() ? ""
                                   : "  " + toned(is_worse(*change) ? Tone::bad : Tone::faint,
                                                  "[" + marks + "]"))));
    }
    Blocks blocks;
    for (const auto& [gist, ids] : ids_by_gist) {
        blocks.push_back(
            fold(gist + only(Reach::terminal, ":"),
                 {only(Reach::terminal, prose(report::some_of(ids))),
                  only(Reach::pages, line(code(fmt::format("{}", fmt::join(ids, ", ")))))}));
    }
    blocks.push_back(box("", std::move(in_full)));
    return blocks;
}

/// Those of claims whose timings changed are in plain view.
Block costs_section(const Diff& diff, std::size_t number)
{
    Blocks changed;
    Blocks others;
    for (const auto& [id, plots] : diff.cost_plots) {
        const bool has_changed =
            std::ranges::any_of(diff.changes, [&claim = id](const Change& change) {
                return change.id == claim && change.kind == ChangeKind::timing;
            });
        for (const Plot& plot : plots) {
            (has_changed ? changed : others)
                .push_back(drawing([plot, claim = id](const Element& parent) {
                    report::add_plot(parent, plot).add("code", claim);
                }));
        }
    }
    return section(fmt::format("costs-{}", number), strong("Costs, old against new"),
                   {box("figures", std::move(changed)),
                    fold("Within the noise", {box("figures", std::move(others))})});
}

/// HTML has its own lists, by effect.
Block changes_by_kind(const Diff& diff, std::size_t number)
{
    std::map<ChangeKind, std::vector<const Change*>> by_kind;
    std::vector<const Change*> newly_supported;
    for (const Change& change : diff.changes) {
        const bool has_no_answer =
            change.standing == Standing::unchecked || change.standing == Standing::left_out;
        if (is_newly_supported(change)) {
            newly_supported.push_back(&change);
        } else {
            by_kind[has_no_answer ? ChangeKind::not_compared : change.kind].push_back(&change);
        }
    }
    Blocks blocks;
    for (const auto& [kind, changes] : by_kind) {
        blocks.push_back(
            section(fmt::format("{}-{}", name_of(kind), number),
                    strong(fmt::format("{} ({})", kind_titles.at(static_cast<std::size_t>(kind)),
                                       changes.size())),
                    changes_blocks(changes)));
    }
    blocks.push_back(fold(strong(fmt::format("Newly supported ({})", newly_supported.size())),
                          changes_blocks(newly_supported)));
    return only(Reach::text, box("", std::move(blocks)));
}

Block diff_section(const Diff& diff, std::size_t number, bool lists_changes)
{
    Blocks blocks{{Table{.rows = {{"OLD", title_of(diff.before)}, {"NEW", title_of(diff.after)}}},
                   Reach::terminal},
                  only(Reach::pages,
                       line(fmt::format("Against {}. {}", title_of(diff.before), extent_of(diff)))),
                  section(fmt::format("environment-{}", number), strong("Environment"),
                          {diff.environment.empty() ? line("the same")
                                                    : differences_block(diff.environment)})};
    blocks.push_back(lists_changes ? changes_by_kind(diff, number) : Block{});
    blocks.push_back(costs_section(diff, number));
    blocks.push_back(only(Reach::terminal, prose(extent_of(diff))));
    return section(fmt::format("runs-{}", number), only(Reach::pages, title_of(diff.after)),
                   std::move(blocks));
}

std::vector<std::string> notes_on(const Comparison& comparison)
{
    std::vector<std::string> notes = run::waiver_notes(comparison.waivers);
    for (const Environment& gone : comparison.only_before) {
        notes.push_back(
            fmt::format("FINDING: there is no new run of {} ({}).", gone.gpu, gone.gpu_uuid));
    }
    for (const Item& item : comparison.unpaired) {
        if (item.standing == Standing::worse) {
            notes.push_back(fmt::format("FINDING: {} {}: {}.", item.kind, item.name, item.cause));
        }
    }
    std::ranges::move(report::unchecked_lines(account_of(comparison)), std::back_inserter(notes));
    return notes;
}

/// To its change on this page, or else to its evidence.
WordLinks links_of_ids(const ClaimsByEffect& claims, const Comparison& comparison,
                       const report::Links& links)
{
    WordLinks targets;
    for (const auto& [effect, alike] : claims) {
        for (const ChangedClaim& claim : alike) {
            targets.emplace(claim.id, "#" + claim.id);
        }
    }
    for (const Diff& diff : comparison.diffs) {
        for (const auto& [id, plots] : diff.cost_plots) {
            if (std::string link = links.to_evidence(id, diff.after); !link.empty()) {
                targets.emplace(id, std::move(link));
            }
        }
    }
    return targets;
}

} // namespace

Document document_of(const Comparison& comparison, const report::Links& links)
{
    const Account account = account_of(comparison);
    const ClaimsByEffect claims = claims_by_effect(comparison);
    Blocks notes;
    if (const auto worse = claims.find(Effect::worse); worse != claims.end()) {
        // A claim can have several findings, and the page's other counts are of claims.
        notes.push_back(
            only(Reach::html, line(count_of(worse->second.size(), "claim") + " got worse.")));
    }
    for (const std::string& note : notes_on(comparison)) {
        notes.push_back(line(toned(Tone::notable, note)));
    }
    Blocks in_full;
    for (std::size_t at = 0; at < comparison.diffs.size(); ++at) {
        in_full.push_back(diff_section(comparison.diffs[at], at + 1, comparison.shows_all));
    }
    const Block waivers = run::proposals_section(
        "To live with the findings, add to your waivers", comparison.proposals,
        comparison.shows_all ? comparison.proposals.size() : 2);
    Blocks blocks{effect_tiles(claims),
                  box("", summary_of(comparison)),
                  only(comparison.shows_all ? Reach::pages : Reach::html, report::legend()),
                  effect_lists(claims, comparison, links),
                  only(Reach::text, box("", comparison.shows_all ? in_full : Blocks{})),
                  only(Reach::html, section("runs", "The runs", in_full))};
    if (!comparison.shows_all && !comparison.proposals.empty()) {
        blocks.push_back(
            only(Reach::terminal, line("`explain ID` says more of a claim. `diff --all` shows each "
                                       "change, and a waiver for each finding.")));
    }
    blocks.push_back(comparison.shows_all || comparison.proposals.size() <= 2
                         ? waivers
                         : only(Reach::pages, waivers));
    return {"What changed",
            report::answer_of(standing_of(account) == Standing::fine, headline(comparison),
                              std::move(notes), report::left_out_sentence(account)),
            std::move(blocks), links.menu(), links_of_ids(claims, comparison, links)};
}

std::string diff_markdown(const Comparison& comparison)
{
    Document document = document_of(comparison);
    document.title = "cuconform diff: " + document.answer.headline;
    return to_markdown(document);
}

} // namespace cuconform::diff
