#include "judge/diff.hpp"

#include "judge/changes.hpp"
#include "judge/pairing.hpp"
#include "model/doubt.hpp"
#include "model/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuconform::judge {
namespace {

using namespace model;

std::vector<Difference> differences_between(const Environment& before, const Environment& after)
{
    std::vector<Difference> differences;
    const std::vector<Fact> old_facts = facts_of(before);
    const std::vector<Fact> new_facts = facts_of(after);
    differences.reserve(old_facts.size() + before.attributes.size());
    for (std::size_t index = 0; index < old_facts.size(); ++index) {
        differences.push_back(
            {old_facts[index].name, old_facts[index].value, new_facts[index].value});
    }
    // Each toolkit knows other attributes, so only those on both sides say anything of the GPU.
    for (const auto& [name, value] : before.attributes) {
        if (const auto other = after.attributes.find(name); other != after.attributes.end()) {
            differences.push_back({name, std::to_string(value), std::to_string(other->second)});
        }
    }
    std::erase_if(differences, [](const Difference& each) { return each.before == each.after; });
    return differences;
}

/// Why a run says nothing of a claim through no fault of the claim; empty if it does say.
std::string excuse_of(const Report& report, const Result* result, const std::string& id)
{
    if (result == nullptr) {
        if (!is_selected(report.options.patterns, id)) {
            return "left out by a pattern";
        }
        // Whatever the other run says of it: each release chooses its own quick claims.
        if (report.options.quick) {
            return "left out by --quick";
        }
        return report.complete ? "" : "not reached";
    }
    if (result->outcome.verdict != Verdict::not_run || (result->planned && report.complete)) {
        return "";
    }
    return result->planned ? "not reached" : "left out: " + result->outcome.reason;
}

/// What keeps a diff with no findings from being good news.
std::optional<Problem> flaw_in(const Report& before, const Report& after)
{
    for (const auto& [side, report] : {std::pair{"new", &after}, {"old", &before}}) {
        if (!report->complete) {
            const Problem problem = report->problem.value_or(Problem{});
            return Problem{fmt::format("The {} run is incomplete{}{}", side,
                                       problem.cause.empty() ? "" : ": ", problem.cause),
                           problem.fix};
        }
    }
    if (Tally{after.results}.decided() == 0) {
        return Problem{"The new run decided no claim"};
    }
    return std::nullopt;
}

struct Sides {
    const Result* before{};
    const Result* after{};
};

Change whole_claim(ChangeKind kind, const Sides& sides, Difference difference)
{
    const Claim& claim = (sides.after != nullptr ? sides.after : sides.before)->claim;
    return {kind, claim.id, claim.statement, {std::move(difference)}};
}

Difference verdicts_of(const Sides& sides)
{
    const auto verdict = [](const Result* result) {
        return result != nullptr ? label(*result) : "absent";
    };
    return {"verdict", verdict(sides.before), verdict(sides.after)};
}

Change added_or_lost(const Sides& sides)
{
    const bool is_added = sides.before == nullptr;
    Change change =
        whole_claim(is_added ? ChangeKind::added : ChangeKind::lost, sides, verdicts_of(sides));
    change.finding =
        is_added ? is_broken(*sides.after) : sides.before->outcome.verdict == Verdict::holds;
    return change;
}

/// That the old run left a claim out does not excuse its breaking in the new one.
Change not_compared(const Sides& sides, Difference why)
{
    const bool new_run_has_it = why.after.empty() && sides.after != nullptr;
    Change change = whole_claim(ChangeKind::not_compared, sides, std::move(why));
    change.details.push_back(verdicts_of(sides));
    change.finding = new_run_has_it && is_broken(*sides.after);
    return change;
}

} // namespace

Diff diff(const Report& before, const Report& after, bool strict_timings)
{
    Diff diff{.before = before.environment,
              .after = after.environment,
              .environment = differences_between(before.environment, after.environment),
              .problem = flaw_in(before, after)};
    diff.complete = !diff.problem;
    std::map<std::string, Sides> by_id;
    for (const Result& result : before.results) {
        by_id[result.claim.id].before = &result;
    }
    for (const Result& result : after.results) {
        by_id[result.claim.id].after = &result;
    }
    const Strictness strictness{before.environment.gpu == after.environment.gpu, strict_timings};
    for (const auto& [id, sides] : by_id) {
        const std::string old_excuse = excuse_of(before, sides.before, id);
        const std::string new_excuse = excuse_of(after, sides.after, id);
        if (!old_excuse.empty() || !new_excuse.empty()) {
            diff.changes.push_back(not_compared(sides, {"why", old_excuse, new_excuse}));
        } else if (sides.before == nullptr || sides.after == nullptr) {
            diff.changes.push_back(added_or_lost(sides));
        } else {
            ++diff.compared;
            std::ranges::move(changes_between(*sides.before, *sides.after, strictness),
                              std::back_inserter(diff.changes));
        }
    }
    std::ranges::stable_sort(diff.changes, {}, &Change::kind);
    return diff;
}

Comparison compare(std::span<const Report> before, std::span<const Report> after,
                   bool strict_timings)
{
    Comparison comparison;
    std::set<std::string> gpus_accounted_for{""}; // a run with no GPU can lose none
    const std::vector<const Report*> partners = partners_of(after, before);
    for (std::size_t index = 0; index < after.size(); ++index) {
        if (const Report* partner = partners[index]) {
            comparison.diffs.push_back(diff(*partner, after[index], strict_timings));
            gpus_accounted_for.insert(partner->environment.gpu_uuid);
        } else {
            comparison.only_after.push_back(after[index].environment);
        }
    }
    for (const Report& report : before) {
        if (gpus_accounted_for.insert(report.environment.gpu_uuid).second) {
            comparison.only_before.push_back(report.environment);
        }
    }
    return comparison;
}

} // namespace cuconform::judge
