#include "commands/diff/compare.hpp"

#include "commands/diff/folding.hpp"
#include "commands/diff/narrowing.hpp"
#include "commands/run/symptoms.hpp"

namespace cuconform::diff {
namespace {

using namespace model;

void learn_changed_claims(Comparison& comparison, const Diff& diff, const Pair& pair)
{
    for (const Change& change : diff.changes) {
        comparison.claims.try_emplace(change.id, Claim{.id = change.id});
    }
    for (const Report* run : {pair.after, pair.before}) {
        for (const Result& result : run->results) {
            learn(comparison, result.claim);
        }
    }
}

void excuse(Change& change, const Environment& setup, run::Waivers& waivers)
{
    if (!change.symptom.claim.empty()) {
        change.waiver = waivers.excuse(change.symptom, setup);
    }
    if (!change.waiver.empty()) {
        change.standing = Standing::fine;
        change.cause.clear();
    }
}

std::vector<run::Waiver> proposals_for(const std::vector<Diff>& diffs, const run::Waivers& waivers)
{
    std::map<std::string, run::Symptom> unexcused;
    for (const Diff& diff : diffs) {
        for (const Change& change : diff.changes) {
            if (is_worse(change)) {
                merge_into(unexcused.try_emplace(change.id, change.symptom).first->second,
                           change.symptom);
            }
        }
    }
    std::vector<run::Waiver> proposals;
    proposals.reserve(unexcused.size());
    for (const auto& [id, symptom] : unexcused) {
        proposals.push_back(waivers.proposal_for(symptom));
    }
    return proposals;
}

Diff judged_diff(Comparison& comparison, const Pair& pair, const Rules& rules)
{
    Diff judged = diff(pair, rules.strict_timings);
    learn_changed_claims(comparison, judged, pair);
    if (rules.learn_more) {
        rules.learn_more(comparison);
    }
    if (rules.waivers != nullptr) {
        rules.waivers->meet(*pair.after);
    }
    for (Change& change : judged.changes) {
        // First, or a waiver that other programs need would be called unused.
        if (rules.waivers != nullptr) {
            excuse(change, judged.after, *rules.waivers);
        }
        if (rules.usage != nullptr) {
            narrow(change, comparison.claims.at(change.id), *rules.usage);
        }
    }
    return judged;
}

} // namespace

Comparison compare(Runs& before, Runs& after, const Rules& rules)
{
    Pairing pairing = pair_up(before, after, rules.extent);
    Comparison comparison = std::move(pairing.rest);
    for (const auto& [then, now, same_machine] : pairing.pairs) {
        Diff judged = judged_diff(
            comparison, {&before.in_full(*then), &after.in_full(*now), same_machine}, rules);
        if (rules.folds) {
            fold_into(comparison.diffs, std::move(judged));
        } else {
            comparison.diffs.push_back(std::move(judged));
        }
    }
    if (rules.waivers != nullptr) {
        comparison.proposals = proposals_for(comparison.diffs, *rules.waivers);
        comparison.waivers = rules.waivers->uses();
    }
    return comparison;
}

Comparison compare(std::span<const Report> before, std::span<const Report> after,
                   const Rules& rules)
{
    Runs old_runs{before};
    Runs new_runs{after};
    return compare(old_runs, new_runs, rules);
}

} // namespace cuconform::diff
