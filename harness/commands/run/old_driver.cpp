#include "commands/run/old_driver.hpp"

#include "model/conditions.hpp"

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

bool names_refusal(std::string_view text)
{
    return text.find("cudaErrorCallRequiresNewerDriver") != std::string_view::npos;
}

/// Checks after a refused call fail for that reason, so the first failure tells.
bool was_refused(const Variant& variant)
{
    const auto failed = std::ranges::find(variant.checks, false, &Check::passed);
    return failed != variant.checks.end()
               ? names_refusal(failed->seen)
               : variant.verdict == Verdict::error && names_refusal(variant.reason);
}

} // namespace

Outcome allowing_for_old_driver(Outcome outcome, const Environment& environment)
{
    if (!std::is_lt(compare_versions(environment.driver_cuda, environment.toolkit)) ||
        std::ranges::none_of(outcome.variants, was_refused)) {
        return outcome;
    }
    const Verdict by_variants = std::ranges::max(outcome.variants, {}, &Variant::verdict).verdict;
    const bool failed_otherwise = outcome.verdict > by_variants && !names_refusal(outcome.reason);
    for (Variant& variant : outcome.variants) {
        if (was_refused(variant)) {
            variant = {variant.name, Verdict::unsupported,
                       "needs a driver newer than CUDA " + environment.driver_cuda};
        }
    }
    if (!failed_otherwise) {
        const Variant& worst = *std::ranges::max_element(outcome.variants, {}, &Variant::verdict);
        outcome.verdict = worst.verdict;
        outcome.reason = worst.reason;
    }
    return outcome;
}

} // namespace cuconform::run
