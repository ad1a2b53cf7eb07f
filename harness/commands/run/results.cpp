#include "commands/run/results.hpp"

#include "commands/run/errata.hpp"
#include "commands/run/old_driver.hpp"
#include "model/doubt.hpp"
#include "model/timings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

std::string disagreement_of(const std::vector<Attempt>& attempts)
{
    std::string text;
    for (const Attempt& attempt : attempts) {
        const Outcome& outcome = attempt.outcome;
        if (outcome.verdict == Verdict::inconclusive) {
            continue;
        }
        text += fmt::format("{}{}{}{}", text.empty() ? "runs disagree: " : ", then ",
                            name_of(outcome.verdict), attempt.alone ? " alone" : "",
                            outcome.reason.empty() ? "" : " (" + outcome.reason + ")");
    }
    return text;
}

} // namespace

Docket::Docket(const Claim& claim, const Environment& environment, bool strict_timings)
    : claim_{&claim}, environment_{&environment}, strict_timings_{strict_timings}
{
}

/// The run with the least of it speaks for the claim.
auto Docket::weakness_of(const Outcome& outcome) const
{
    return std::tuple{outcome.verdict == Verdict::inconclusive, !doubt_in(*claim_, outcome).empty(),
                      was_blocked(outcome)};
}

bool Docket::add(Outcome outcome, bool alone)
{
    outcome = allowing_for_old_driver(std::move(outcome), *environment_);
    const bool is_as_known = is_expected(outcome) && !was_blocked(outcome);
    const auto alike = std::ranges::find_if(attempts_, [&](const Attempt& attempt) {
        return attempt.alone == alone && agree(attempt.outcome, outcome) &&
               weakness_of(attempt.outcome) == weakness_of(outcome);
    });
    if (alike != attempts_.end()) {
        ++alike->times;
    } else {
        attempts_.push_back({std::move(outcome), alone});
    }
    return is_as_known;
}

void Docket::add_timings(const Outcome& outcome)
{
    for (Attempt& attempt : attempts_) {
        keep_better_timings(attempt.outcome, outcome);
    }
}

bool Docket::is_in_doubt() const
{
    return !attempts_.empty() && std::ranges::all_of(attempts_, [&](const Attempt& attempt) {
        return is_expected(attempt.outcome) && !doubt_in(*claim_, attempt.outcome).empty();
    });
}

bool Docket::excuses_timings() const
{
    return claim_->kind == Kind::measured && !strict_timings_;
}

bool Docket::is_expected(const Outcome& outcome) const
{
    if (outcome.verdict == Verdict::refuted) {
        return excuses_timings() ||
               consult_errata(*claim_, outcome, *environment_).status == ErratumStatus::matches;
    }
    return outcome.verdict != Verdict::error;
}

bool Docket::agree(const Outcome& first, const Outcome& second) const
{
    return first.verdict == second.verdict && is_expected(first) == is_expected(second);
}

Result Docket::result() const
{
    // An inconclusive run contradicts nothing.
    const auto says_something = [](const Attempt& attempt) {
        return attempt.outcome.verdict != Verdict::inconclusive;
    };
    const Attempt& speaker = *std::ranges::min_element(
        attempts_, {}, [&](const Attempt& attempt) { return weakness_of(attempt.outcome); });

    Result result{.claim = *claim_, .outcome = speaker.outcome};
    result.flaky = std::ranges::any_of(attempts_, [&](const Attempt& attempt) {
        return says_something(attempt) && !agree(attempt.outcome, result.outcome);
    });
    result.expected =
        !was_blocked(result.outcome) && std::ranges::all_of(attempts_, [&](const Attempt& attempt) {
            return is_expected(attempt.outcome);
        });
    if (result.flaky) {
        result.expected = result.expected && excuses_timings();
        result.outcome.verdict = Verdict::inconclusive;
        result.outcome.reason = disagreement_of(attempts_);
    }
    if (attempts_.size() > 1 || attempts_.front().times > 1) {
        result.attempts = attempts_;
    }
    ErratumFinding finding = consult_errata(*claim_, result.outcome, *environment_);
    result.erratum = finding.status;
    result.correction = std::move(finding.correction);
    return result;
}

} // namespace cuconform::run
