#include "commands/run/errata.hpp"

#include "model/conditions.hpp"

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

/// A variant that this machine could not decide speaks neither for an erratum nor against it.
std::vector<Failure> testable_failures(const Erratum& erratum, const Outcome& outcome)
{
    std::vector<Failure> failures = erratum.seen;
    std::erase_if(failures, [&](const Failure& failure) {
        const auto variant = std::ranges::find(outcome.variants, failure.variant, &Variant::name);
        return variant != outcome.variants.end() && !is_decided(variant->verdict);
    });
    return failures;
}

bool are_just(const std::vector<Failure>& foretold, const std::vector<Failure>& seen)
{
    const auto is_foretold = [&](const Failure& failure) {
        return std::ranges::any_of(foretold, [&](const Failure& known) {
            return known.variant == failure.variant &&
                   (!known.value || known.value == failure.value);
        });
    };
    return foretold.size() == seen.size() && std::ranges::all_of(seen, is_foretold);
}

} // namespace

ErratumFinding consult_errata(const Claim& claim, const Outcome& outcome,
                              const Environment& environment)
{
    ErratumFinding finding;
    if (!is_decided(outcome.verdict)) {
        return finding;
    }
    for (const Erratum& erratum : claim.errata) {
        const std::vector<Failure> foretold = testable_failures(erratum, outcome);
        if (foretold.empty() || first_unmet(erratum.when, environment)) {
            continue;
        }
        if (outcome.verdict == Verdict::holds) {
            return {ErratumStatus::superseded, erratum.correction};
        }
        if (are_just(foretold, failures_of(outcome))) {
            return {ErratumStatus::matches, erratum.correction};
        }
        finding = {ErratumStatus::differs, erratum.correction};
    }
    return finding;
}

} // namespace cuconform::run
