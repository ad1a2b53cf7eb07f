#include "model/doubt.hpp"

#include <algorithm>

namespace cuconform::model {
namespace {

std::vector<std::string_view> inconclusive_reasons(const Outcome& outcome)
{
    std::vector<std::string_view> reasons;
    for (const Variant& variant : outcome.variants) {
        if (variant.verdict == Verdict::inconclusive) {
            reasons.push_back(variant.reason);
        }
    }
    if (outcome.verdict == Verdict::inconclusive) {
        reasons.push_back(outcome.reason);
    }
    return reasons;
}

bool any_reason_has(const Outcome& outcome, std::string_view mark)
{
    return std::ranges::any_of(inconclusive_reasons(outcome), [&](std::string_view reason) {
        return reason.find(mark) != std::string_view::npos;
    });
}

} // namespace

std::string doubt_in(const Claim& claim, const Outcome& outcome)
{
    const std::vector<std::string_view> reasons = inconclusive_reasons(outcome);
    for (std::string_view reason : reasons) {
        if (const std::size_t at = reason.find(contention_mark); at != std::string_view::npos) {
            reason.remove_prefix(at + contention_mark.size());
            return std::string{reason.substr(0, reason.find(", and "))}; // the figures follow
        }
    }
    if (reasons.empty() || (claim.kind == Kind::measured && !was_blocked(outcome))) {
        return "";
    }
    return reasons.front().empty() ? "it was inconclusive" : std::string{reasons.front()};
}

bool met_contention(const Outcome& outcome)
{
    return any_reason_has(outcome, contention_mark);
}

bool was_blocked(const Outcome& outcome)
{
    return any_reason_has(outcome, blocked_mark) && !met_contention(outcome);
}

bool has_unsteady_value(const Result& result, const Variant& variant)
{
    return result.claim.kind == Kind::measured ||
           (variant.verdict == Verdict::refuted && variant.checks.empty()) ||
           std::ranges::any_of(result.claim.errata, [&](const Erratum& erratum) {
               return std::ranges::count(erratum.seen, Failure{variant.name}) > 0;
           });
}

bool is_broken(const Result& result)
{
    const Outcome& outcome = result.outcome;
    if (outcome.verdict == Verdict::error || was_blocked(outcome)) {
        return true;
    }
    const bool was_waived =
        !result.waiver.empty() && (result.flaky || (outcome.verdict == Verdict::refuted &&
                                                    result.erratum != ErratumStatus::matches));
    return result.claim.kind != Kind::measured && (!result.expected || was_waived);
}

} // namespace cuconform::model
