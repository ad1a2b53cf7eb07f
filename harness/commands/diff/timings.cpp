#include "commands/diff/timings.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::diff {
namespace {

/// One machine's timings move by several percent from run to run, more than within a run.
constexpr double timing_tolerance = 0.10;

/// Sound machines with one GPU model are up to 1.7 times apart in copies, and 2.4 in reads by the
/// CPU.
constexpr double collapse_factor = 1 / 0.36;

bool lies_above(const model::Measurement& upper, const model::Measurement& lower)
{
    return upper.low > lower.high + (std::abs(lower.high) * timing_tolerance);
}

} // namespace

bool is_bandwidth(const model::Measurement& measurement)
{
    return measurement.unit == "GB/s";
}

bool differ(const model::Measurement& first, const model::Measurement& second)
{
    return lies_above(first, second) || lies_above(second, first) || collapsed(first, second) ||
           collapsed(second, first);
}

bool got_worse(const model::Measurement& before, const model::Measurement& after)
{
    constexpr std::array<std::string_view, 5> times{"cycles", "s", "ms", "µs", "ns"};
    if (after.unit.ends_with("/s")) {
        return lies_above(before, after);
    }
    return std::ranges::count(times, after.unit) > 0 ? lies_above(after, before)
                                                     : after.unit != "×" && differ(before, after);
}

bool collapsed(const model::Measurement& before, const model::Measurement& after)
{
    return is_bandwidth(after) && before.value > 0 && after.value * collapse_factor <= before.value;
}

} // namespace cuconform::diff
