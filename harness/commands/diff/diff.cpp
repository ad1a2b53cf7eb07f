#include "commands/diff/diff.hpp"

#include "commands/diff/changes.hpp"
#include "commands/report/cost_plots.hpp"
#include "commands/run/symptoms.hpp"
#include "model/doubt.hpp"
#include "model/variables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::diff {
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

bool is_one_release(const Environment& one, const Environment& other)
{
    return one.cuconform_version == other.cuconform_version &&
           one.cuconform_commit == other.cuconform_commit;
}

/// What keeps a diff with no findings from being good news.
std::optional<Problem> flaw_in(const Report& before, const Report& after)
{
    for (const auto& [side, report] : {std::pair{"new", &after}, {"old", &before}}) {
        if (!report->complete || report->problem) {
            const Problem problem = report->problem.value_or(Problem{});
            return Problem{fmt::format("The {} run is incomplete{}{}", side,
                                       problem.cause.empty() ? "" : ": ", problem.cause),
                           problem.fix};
        }
    }
    if (has_gpu(before.environment) && !has_gpu(after.environment)) {
        return Problem{"The new run tested no GPU"};
    }
    return std::nullopt;
}

Circumstances circumstances_of(const Pair& pair, bool strict_timings)
{
    const Environment& then = pair.before->environment;
    const Environment& now = pair.after->environment;
    Circumstances circumstances{.same_model = then.gpu == now.gpu,
                                .same_toolkit = then.toolkit == now.toolkit,
                                .strict_timings = strict_timings,
                                .fewer_gpus =
                                    now.gpu_count < then.gpu_count &&
                                    (!pair.same_machine || !pair.after->options.devices.empty())};
    const Variables known = disturbances_in(then);
    for (const auto& [name, value] : disturbances_in(now)) {
        if (!known.contains(name) &&
            (name == "CUDA_LAUNCH_BLOCKING" || name == "CUDA_DEVICE_MAX_CONNECTIONS")) {
            circumstances.disturbance = fmt::format("the new run had {}={}", name, value);
        }
    }
    return circumstances;
}

/// One claim, as one run has it.
struct Side {
    const Report* report{};
    const Result* result{}; ///< null if the run does not list it
};

/// The flag that keeps the claim out of the run; empty if none does.
std::string flag_in(const Side& side, const Claim& claim, bool same_release)
{
    const Options& options = side.report->options;
    if (side.result != nullptr) {
        const bool is_unplanned =
            side.result->outcome.verdict == Verdict::not_run && !side.result->planned;
        return is_unplanned ? flag_against(options, side.result->claim) : "";
    }
    if (!is_selected(options.patterns, claim.id)) {
        return "left out by a pattern";
    }
    // Each release chooses its own quick claims.
    if (options.quick && !(same_release && claim.quick)) {
        const bool is_fault = claim.kind == Kind::fault && !options.allow_faults;
        return is_fault ? flag_against(options, claim) : "left out by --quick";
    }
    return "";
}

Verdict verdict_of(const Side& side)
{
    return side.result != nullptr ? side.result->outcome.verdict : Verdict::not_run;
}

bool has_result(const Side& side)
{
    return verdict_of(side) != Verdict::not_run;
}

/// Why the run has no result, if that is known.
std::string gap_in(const Side& side, const Claim& claim, bool same_release)
{
    const std::string flag = flag_in(side, claim, same_release);
    const bool is_unreached = side.result != nullptr ? !has_result(side) : !side.report->complete;
    return flag.empty() && is_unreached ? "not reached" : flag;
}

std::string verdict_in(const Side& side)
{
    return side.result != nullptr ? label(*side.result) : "absent";
}

/// For a claim that at most one run has a result for.
Change one_sided(const Side& then, const Side& now)
{
    const Claim& claim = (now.result != nullptr ? now.result : then.result)->claim;
    const bool same_release = is_one_release(then.report->environment, now.report->environment);
    const Difference why{"why", gap_in(then, claim, same_release),
                         gap_in(now, claim, same_release)};
    Change change{.kind = ChangeKind::not_compared,
                  .id = claim.id,
                  .statement = claim.statement,
                  .details = {why, {"verdict", verdict_in(then), verdict_in(now)}},
                  .standing = Standing::unchecked,
                  .was = verdict_of(then),
                  .is = verdict_of(now)};
    if (why.before.empty() && why.after.empty()) {
        change.kind = then.result == nullptr ? ChangeKind::added : ChangeKind::lost;
        change.details.erase(change.details.begin());
    }
    const auto rule = [&](Standing standing, std::string cause, run::Symptom symptom = {}) {
        change.standing = standing;
        change.cause = std::move(cause);
        change.symptom = std::move(symptom);
        return change;
    };

    if (now.result == nullptr || now.result->outcome.verdict == Verdict::not_run) {
        if (std::string flag = flag_in(now, claim, same_release); !flag.empty()) {
            return rule(Standing::left_out, std::move(flag));
        }
        if (const std::string suite = dropped_suite(then.report->options, now.report->options);
            !suite.empty() && now.result == nullptr) {
            return rule(Standing::unchecked,
                        "NEW lacks the suite " + suite + ", so give --add-suite");
        }
        if (change.kind != ChangeKind::lost || then.result == nullptr) {
            return rule(Standing::unchecked, "the new run did not get that far");
        }
        const run::Symptom absent{.claim = claim.id, .seen = {"absent"}};
        if (then.result->outcome.verdict == Verdict::holds) {
            return rule(Standing::worse, "", absent);
        }
        return same_release ? rule(Standing::unchecked, "the new run lacks it", absent)
                            : rule(Standing::left_out, "no longer a claim");
    }
    if (is_broken(*now.result)) {
        return rule(Standing::worse, "", run::symptom_of(*now.result));
    }
    if (std::string doubt = doubt_in(claim, now.result->outcome); !doubt.empty()) {
        return rule(Standing::unchecked, std::move(doubt), run::symptom_of(*now.result));
    }
    if (change.kind == ChangeKind::added && !same_release) {
        return rule(Standing::fine, "");
    }
    return rule(Standing::unchecked, "OLD has no result to compare with, so renew it");
}

} // namespace

Diff diff(const Pair& pair, bool strict_timings)
{
    const Report& before = *pair.before;
    const Report& after = *pair.after;
    Diff diff{.before = before.environment,
              .after = after.environment,
              .environment = before.is_baseline || after.is_baseline
                                 ? differences_between(anonymous(before.environment),
                                                       anonymous(after.environment))
                                 : differences_between(before.environment, after.environment),
              .problem = flaw_in(before, after)};
    std::map<std::string, std::pair<const Result*, const Result*>> by_id;
    for (const Result& result : before.results) {
        by_id[result.claim.id].first = &result;
    }
    for (const Result& result : after.results) {
        by_id[result.claim.id].second = &result;
    }
    const Circumstances circumstances = circumstances_of(pair, strict_timings);
    for (const auto& [id, results] : by_id) {
        const Side then{&before, results.first};
        const Side now{&after, results.second};
        if (has_result(then) && has_result(now)) {
            ++diff.compared;
            if (auto plots = report::cost_plots(*now.result, then.result); !plots.empty()) {
                diff.cost_plots[id] = std::move(plots);
            }
            diff.confirmed += is_answer(*now.result) ? 1 : 0;
            std::ranges::move(changes_between(*then.result, *now.result, circumstances),
                              std::back_inserter(diff.changes));
        } else {
            diff.changes.push_back(one_sided(then, now));
        }
    }
    std::ranges::stable_sort(diff.changes, {}, &Change::kind);
    return diff;
}

} // namespace cuconform::diff
