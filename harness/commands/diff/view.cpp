#include "commands/diff/diff_words.hpp"

#include "commands/report/account_words.hpp"
#include "commands/run/waiver_words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

constexpr std::array kind_titles{"Regressions",      "Fixes",       "Changed observations",
                                 "Changed failures", "Claims lost", "Claims added",
                                 "Other changes",    "Timings",     "Edited cases",
                                 "Not compared"};
static_assert(kind_titles.size() == names_of(ChangeKind{}).size());

std::string gist_of(const Change& change)
{
    if (change.standing == Standing::unchecked || change.standing == Standing::left_out) {
        return change.cause;
    }
    return change.kind == ChangeKind::edited ? "The code changed, and the result did not" : "";
}

} // namespace

std::string headline(const Comparison& comparison)
{
    const Account account = account_of(comparison);
    const std::size_t findings = count_items(account, Standing::worse);
    const std::string found = findings > 0 ? count_of(findings, "finding") + "." : "No findings.";
    if (is_conclusive(comparison)) {
        return found;
    }
    std::string flaw = report::counts_of(account, Standing::unchecked) + " could not be checked";
    for (const Diff& diff : comparison.diffs) {
        if (diff.problem) {
            flaw = diff.problem->cause.substr(0, diff.problem->cause.find(':'));
        }
    }
    return flaw + "." + (findings > 0 ? " " + found : "");
}

bool is_clean(const Comparison& comparison)
{
    return standing_of(account_of(comparison)) == Standing::fine;
}

std::string extent_of(const Diff& diff)
{
    const std::string text =
        count_of(static_cast<std::size_t>(diff.compared), "claim") + " compared.";
    return diff.problem ? fmt::format("{} {}.", text, diff.problem->cause) : text;
}

std::vector<ChangeGroup> groups_of(const Diff& diff)
{
    std::map<ChangeKind, std::vector<const Change*>> by_kind;
    for (const Change& change : diff.changes) {
        const bool has_no_answer =
            change.standing == Standing::unchecked || change.standing == Standing::left_out;
        by_kind[has_no_answer ? ChangeKind::not_compared : change.kind].push_back(&change);
    }
    std::vector<ChangeGroup> groups;
    for (const auto& [kind, changes] : by_kind) {
        ChangeGroup& group = groups.emplace_back(
            ChangeGroup{kind, fmt::format("{} ({})", kind_titles.at(static_cast<std::size_t>(kind)),
                                          changes.size())});
        for (const Change* change : changes) {
            if (const std::string gist = gist_of(*change); gist.empty()) {
                group.changes.push_back(*change);
            } else {
                group.ids_by_gist[gist].push_back(change->id);
            }
        }
    }
    return groups;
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

std::vector<std::string> notes_on(const Comparison& comparison)
{
    std::vector<std::string> notes = run::waiver_notes(comparison.waivers);
    for (const Environment& gone : comparison.only_before) {
        notes.push_back(
            fmt::format("FINDING: there is no new run of {} ({}).", gone.gpu, gone.gpu_uuid));
    }
    std::ranges::move(report::unchecked_lines(account_of(comparison)), std::back_inserter(notes));
    return notes;
}

} // namespace cuconform::diff
