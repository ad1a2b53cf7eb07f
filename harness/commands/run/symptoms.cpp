#include "commands/run/symptoms.hpp"

#include "model/doubt.hpp"

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

void add_what_was_seen(Symptom& symptom, const Result& result, const Outcome& outcome)
{
    if (outcome.verdict == Verdict::error) {
        merge_into(symptom, {.seen = {outcome.reason}, .needs_seen = true});
        return;
    }
    for (const Variant& variant : outcome.variants) {
        if (variant.verdict == Verdict::refuted) {
            merge_into(symptom, {.seen = {value_to_waive(result, variant)}});
        }
    }
    if (!doubt_in(result.claim, outcome).empty()) {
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
            add_what_was_seen(symptom, result, attempt.outcome);
        }
    } else {
        add_what_was_seen(symptom, result, result.outcome);
    }
    if (symptom.seen.empty()) {
        symptom.seen = {label(result)};
    }
    return symptom;
}

std::string value_to_waive(const Result& result, const Variant& variant)
{
    const bool has_value = result.claim.kind != Kind::measured && !variant.checks.empty();
    return has_value ? failure_of(variant).value.value_or("") : "refuted";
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

} // namespace cuconform::run
