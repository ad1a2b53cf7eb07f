#include "model/timings.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::model {
namespace {

/// Sound machines with one GPU model are up to 1.7 times apart in copies, and 2.4 in reads by the
/// CPU.
constexpr double bandwidth_spread = 1.7;
constexpr double bandwidth_collapse = 1 / 0.36;

/// Between the 1.7 by which a process alone moves a cost, and the 3 that must be found.
constexpr double cost_collapse = 2.5;

bool is_cost(const Measurement& measurement)
{
    return (is_time(measurement) || measurement.unit == "MiB") && !is_yardstick(measurement);
}

/// The share by which two processes on one machine can differ. Times were seen 1.7 times apart,
/// ratios 1.45 and bandwidths 1.08. The GPU's own clock is far steadier.
double noise_of(const Measurement& measurement)
{
    if (is_bandwidth(measurement)) {
        return 0.3;
    }
    if (measurement.unit == "×") {
        return 0.6;
    }
    return is_cost(measurement) && measurement.unit != "cycles" ? 1.0 : 0.1;
}

bool lies_above(const Measurement& upper, const Measurement& lower, double allowance = 1)
{
    return upper.low > allowance * (lower.high + (std::abs(lower.high) * noise_of(lower)));
}

const Measurement* twin_in(const Outcome& outcome, const Measurement& measurement)
{
    const auto twin = std::ranges::find(outcome.measurements, measurement.name, &Measurement::name);
    return twin != outcome.measurements.end() && twin->unit == measurement.unit ? &*twin : nullptr;
}

} // namespace

bool is_bandwidth(const Measurement& measurement)
{
    return measurement.unit == "GB/s";
}

bool is_time(const Measurement& measurement)
{
    constexpr std::array<std::string_view, 5> times{"cycles", "s", "ms", "µs", "ns"};
    return std::ranges::count(times, measurement.unit) > 0;
}

bool is_yardstick(const Measurement& measurement)
{
    return measurement.name.starts_with(yardstick_mark);
}

bool records_costs(const Claim& claim)
{
    return claim.id.starts_with("cost.") || claim.id.starts_with("leaks.");
}

bool depends_on_timing(const Claim& claim, const Outcome& outcome)
{
    return claim.kind == Kind::measured || (records_costs(claim) && !outcome.measurements.empty());
}

TimingComparison::TimingComparison(const Claim& claim, const Outcome& before, const Outcome& after)
    : has_ratio_{std::ranges::count(after.measurements, "×", &Measurement::unit) > 0},
      are_costs_{records_costs(claim)}
{
    for (const Measurement& then : before.measurements) {
        const Measurement* const now = is_yardstick(then) ? twin_in(after, then) : nullptr;
        if (now != nullptr && then.value > 0) {
            host_slowdown_ = std::max(host_slowdown_, now->value / then.value);
        }
    }
}

bool TimingComparison::differ(const Measurement& before, const Measurement& after) const
{
    return !is_yardstick(after) &&
           (lies_above(before, after) || lies_above(after, before, host_slowdown_) ||
            collapsed(before, after) || (is_bandwidth(after) && collapsed(after, before)));
}

bool TimingComparison::got_worse(const Measurement& before, const Measurement& after) const
{
    if (!differ(before, after) || after.unit == "×") {
        return false;
    }
    if (after.unit.ends_with("/s")) {
        // The CPU copies pageable memory, at a rate that halves from one run to the next.
        return !has_ratio_ && after.name.find("pageable") == std::string::npos &&
               after.value * (is_bandwidth(after) ? bandwidth_spread : 1) < before.value;
    }
    return after.value > before.value || !(is_time(after) || are_costs_);
}

bool TimingComparison::collapsed(const Measurement& before, const Measurement& after) const
{
    if (before.value <= 0) {
        return false;
    }
    if (is_bandwidth(after)) {
        return after.value * bandwidth_collapse <= before.value;
    }
    return are_costs_ && is_cost(after) &&
           after.value >= before.value * cost_collapse * (is_time(after) ? host_slowdown_ : 1);
}

std::vector<std::string> slowed_down(const Claim& claim, const Outcome& before,
                                     const Outcome& after, bool is_strict)
{
    const TimingComparison timings{claim, before, after};
    std::vector<std::string> names;
    for (const Measurement& then : before.measurements) {
        const Measurement* const now = twin_in(after, then);
        if (now != nullptr &&
            (timings.collapsed(then, *now) || (is_strict && timings.got_worse(then, *now)))) {
            names.push_back(then.name);
        }
    }
    return names;
}

void keep_better_timings(Outcome& kept, const Outcome& other)
{
    for (Measurement& own : kept.measurements) {
        const Measurement* const twin = twin_in(other, own);
        const bool is_rate = own.unit.ends_with("/s");
        if (twin != nullptr && twin->value > 0 && (is_rate || is_cost(own) || is_yardstick(own)) &&
            (twin->value > own.value) == is_rate) {
            own = *twin;
        }
    }
}

} // namespace cuconform::model
