#include "judge/symptoms.hpp"

#include "model/doubt.hpp"

#include <algorithm>

namespace cuconform::judge {
namespace {

using namespace model;

void add_what_was_seen(Symptom& symptom, const Claim& claim, const Outcome& outcome)
{
    if (outcome.verdict == Verdict::error) {
        merge_into(symptom, {.seen = {outcome.reason}, .needs_seen = true});
        return;
    }
    for (const Failure& failure : failures_of(outcome)) {
        const bool is_steady = !has_unsteady_value(claim, failure.variant);
        merge_into(symptom, {.seen = {is_steady ? failure.value.value_or("") : "refuted"}});
    }
    if (!doubt_in(claim, outcome).empty()) {
        merge_into(symptom, {.seen = {"inconclusive"}, .needs_seen = true});
    }
}

} // namespace

Symptom symptom_of(const Result& result)
{
    Symptom symptom{.claim = result.claim.id};
    if (result.flaky) {
        symptom.seen = {label(result)};
        for (const Attempt& attempt : result.attempts) {
            add_what_was_seen(symptom, result.claim, attempt.outcome);
        }
    } else {
        add_what_was_seen(symptom, result.claim, result.outcome);
    }
    if (symptom.seen.empty()) {
        symptom.seen = {label(result)};
    }
    return symptom;
}

bool has_unsteady_value(const Claim& claim, const std::string& variant)
{
    return claim.kind == Kind::measured ||
           std::ranges::any_of(claim.errata, [&](const Erratum& erratum) {
               return std::ranges::count(erratum.seen, Failure{variant}) > 0;
           });
}

void merge_into(Symptom& symptom, const Symptom& other)
{
    symptom.needs_seen = symptom.needs_seen || other.needs_seen;
    for (const std::string& value : other.seen) {
        if (std::ranges::count(symptom.seen, value) == 0) {
            symptom.seen.push_back(value);
        }
    }
}

} // namespace cuconform::judge
