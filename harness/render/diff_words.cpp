#include "render/diff_words.hpp"

#include "model/quantities.hpp"
#include "render/waiver_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::render {
namespace {

using namespace model;

constexpr std::array kind_titles{"Regressions",      "Fixes",       "Changed observations",
                                 "Changed failures", "Claims lost", "Claims added",
                                 "Other changes",    "Timings",     "Edited cases",
                                 "Not compared"};
static_assert(kind_titles.size() == names_of(ChangeKind{}).size());

std::string gist_of(const Change& change)
{
    if (change.details.empty()) {
        return "The code changed, and the result did not";
    }
    const auto& [name, before, after] = change.details.front();
    if (before == after) {
        return "In both runs " + after;
    }
    if (before.empty() || after.empty()) {
        return before.empty() ? "In NEW " + after : "In OLD " + before;
    }
    return fmt::format("In OLD {}, in NEW {}", before, after);
}

} // namespace

std::string headline(const Comparison& comparison)
{
    const std::size_t findings = findings_in(comparison);
    const std::string found = count_of(findings, "finding") + ".";
    if (is_conclusive(comparison)) {
        return findings > 0 ? found : "No findings.";
    }
    std::string flaw = "No claim could be compared";
    for (const Diff& diff : comparison.diffs) {
        if (diff.problem) {
            flaw = diff.problem->cause.substr(0, diff.problem->cause.find(':'));
        }
    }
    return flaw + "." + (findings > 0 ? " " + found : "");
}

bool is_clean(const Comparison& comparison)
{
    return is_conclusive(comparison) && findings_in(comparison) == 0;
}

std::string extent_of(const Diff& diff)
{
    const std::string text =
        count_of(static_cast<std::size_t>(diff.compared), "claim") + " compared.";
    return diff.problem ? fmt::format("{} {}.", text, diff.problem->cause) : text;
}

std::vector<ChangeGroup> groups_of(const Diff& diff)
{
    std::vector<ChangeGroup> groups;
    for (std::size_t index = 0; index < kind_titles.size(); ++index) {
        const auto kind = static_cast<ChangeKind>(index);
        const auto first = std::ranges::lower_bound(diff.changes, kind, {}, &Change::kind);
        const std::span changes{first,
                                std::ranges::upper_bound(diff.changes, kind, {}, &Change::kind)};
        if (!changes.empty()) {
            groups.push_back(
                {kind, fmt::format("{} ({})", kind_titles.at(index), changes.size()), changes});
        }
    }
    return groups;
}

std::map<std::string, std::string> digest_of(const ChangeGroup& group)
{
    std::map<std::string, std::string> ids_by_gist;
    if ((group.kind == ChangeKind::edited || group.kind == ChangeKind::not_compared) &&
        std::ranges::none_of(group.changes, [](const Change& change) {
            return change.finding || !change.waiver.empty();
        })) {
        for (const Change& change : group.changes) {
            std::string& ids = ids_by_gist[gist_of(change)];
            ids += (ids.empty() ? "" : ", ") + change.id;
        }
    }
    return ids_by_gist;
}

std::string marks_of(const Change& change)
{
    std::vector<std::string> marks;
    if (change.finding) {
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
    std::vector<std::string> notes;
    notes.reserve(comparison.only_before.size() + comparison.only_after.size());
    for (const Environment& gone : comparison.only_before) {
        notes.push_back(
            fmt::format("FINDING: there is no new run of {} ({}).", gone.gpu, gone.gpu_uuid));
    }
    for (const Environment& come : comparison.only_after) {
        notes.push_back(
            fmt::format("There is no old run to compare {} ({}) with.", come.gpu, come.gpu_uuid));
    }
    std::ranges::move(waiver_notes(comparison.waivers), std::back_inserter(notes));
    return notes;
}

} // namespace cuconform::render
