#include "commands/run/contention.hpp"

#include "model/timings.hpp"

namespace cuconform::run {

model::Outcome allowing_for_contention(const model::Claim& claim, model::Reply reply)
{
    using model::Verdict;
    model::Outcome outcome = std::move(reply.outcome);
    if (reply.contention.empty()) {
        return outcome;
    }
    const bool is_measured = depends_on_timing(claim, outcome);
    const std::string marked = std::string{model::contention_mark} + reply.contention;
    const auto amend = [&](Verdict& verdict, std::string& reason) {
        if (is_measured && is_decided(verdict)) {
            verdict = Verdict::inconclusive;
            reason = marked;
        } else if (verdict == Verdict::inconclusive) {
            reason += "; " + marked;
        }
    };
    amend(outcome.verdict, outcome.reason);
    for (model::Variant& variant : outcome.variants) {
        amend(variant.verdict, variant.reason);
    }
    if (is_measured) {
        outcome.measurements.clear();
        outcome.plots.clear();
    }
    return outcome;
}

} // namespace cuconform::run
