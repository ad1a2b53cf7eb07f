#include "commands/run/waivers.hpp"

#include "commands/run/clock.hpp"
#include "commands/run/symptoms.hpp"
#include "model/conditions.hpp"
#include "model/doubt.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

constexpr std::string_view until = " (until ";

/// A pasted value stands for itself, whatever characters it has.
bool is_among(const std::string& value, const std::vector<std::string>& patterns)
{
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return pattern == value || matches(pattern, value);
    });
}

bool is_about(const Waiver& waiver, const Symptom& symptom)
{
    return waiver.fact == symptom.fact && matches(waiver.claim, symptom.claim);
}

bool is_in_scope(const Waiver& waiver, const Environment& environment)
{
    return !first_unmet(waiver.scope, environment) &&
           (waiver.hosts.empty() || is_among(environment.host, waiver.hosts));
}

bool names_nothing(const std::string& pattern)
{
    return pattern.find_first_not_of("*?.") == std::string::npos;
}

bool covers(const Waiver& waiver, const Symptom& symptom)
{
    if (!std::ranges::all_of(waiver.seen, [](const std::string& each) { return each == "*"; })) {
        return std::ranges::all_of(
            symptom.seen, [&](const std::string& value) { return is_among(value, waiver.seen); });
    }
    return !symptom.needs_seen && (!names_nothing(waiver.claim + waiver.fact) ||
                                   !std::ranges::all_of(waiver.hosts, names_nothing));
}

} // namespace

Waivers::Waivers(const std::vector<Waiver>& waivers, std::chrono::sys_days today) : today_{today}
{
    for (const Waiver& waiver : waivers) {
        uses_.push_back(
            {waiver, waiver.expires < date_of(today) ? WaiverStatus::expired : WaiverStatus::idle});
    }
}

std::string Waivers::excuse(const Symptom& symptom, const Environment& environment)
{
    meet(symptom, environment);
    std::string reason;
    std::vector<WaiverUse*> passed_over;
    for (WaiverUse& use : uses_) {
        if (use.status == WaiverStatus::expired || !is_about(use.waiver, symptom) ||
            !is_in_scope(use.waiver, environment)) {
            continue;
        }
        if (covers(use.waiver, symptom)) {
            use.status = std::max(use.status, WaiverStatus::used);
            reason = fmt::format("{}{}{})", use.waiver.reason, until, use.waiver.expires);
        } else {
            passed_over.push_back(&use);
        }
    }
    for (WaiverUse* use : passed_over) {
        use->status = reason.empty() ? WaiverStatus::too_narrow : use->status;
    }
    return reason;
}

void Waivers::excuse(Result& result, const Environment& environment)
{
    if (!result.expected ||
        (result.waiver.empty() && !doubt_in(result.claim, result.outcome).empty())) {
        result.waiver = excuse(symptom_of(result), environment);
        result.expected = result.expected || !result.waiver.empty();
    }
}

void Waivers::excuse(Report& report)
{
    for (Result& result : report.results) {
        const std::size_t at = result.waiver.rfind(until);
        if (at != std::string::npos && result.waiver.substr(at + until.size()) < date_of(today_)) {
            result.expected = !is_broken(result);
            result.waiver.clear();
        }
        excuse(result, report.environment);
    }
    meet(report);
}

void Waivers::meet(const Report& report)
{
    for (const Result& result : report.results) {
        if (!uses_.empty() && result.outcome.verdict != Verdict::not_run) {
            meet({.claim = result.claim.id}, report.environment);
        }
    }
}

void Waivers::meet(const Symptom& subject, const Environment& environment)
{
    for (WaiverUse& use : uses_) {
        if (is_about(use.waiver, subject)) {
            use.status = std::max(use.status, is_in_scope(use.waiver, environment)
                                                  ? WaiverStatus::unused
                                                  : WaiverStatus::out_of_scope);
        }
    }
}

Waiver Waivers::proposal_for(const Symptom& symptom) const
{
    return {.claim = symptom.claim,
            .fact = symptom.fact,
            .reason = "Say why this is acceptable.",
            .expires = date_of(today_ + std::chrono::days{90}),
            .seen = symptom.seen};
}

} // namespace cuconform::run
