#include "commands/run/headway.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuconform::run {
namespace {

/// Means on an H100. Only their ratios matter.
double typical_seconds(const model::Claim& claim)
{
    if (claim.thorough) {
        return 1;
    }
    if (needs_own_process(claim) || area_of(claim) == "scale") {
        return 0.1;
    }
    return claim.kind == model::Kind::measured ? 0.025 : 0.002;
}

} // namespace

void Headway::plan(const model::Claim& claim, int times)
{
    planned_.claims += static_cast<std::uint64_t>(times);
    planned_.seconds += times * typical_seconds(claim);
}

void Headway::begin(const model::Claim& claim)
{
    current_ = claim.id;
    seconds_of_current_ = typical_seconds(claim);
    begun_.claims = std::min(begun_.claims + 1, planned_.claims);
    begun_.seconds += seconds_of_current_;
}

std::string Headway::text(os::Seconds elapsed) const
{
    std::string count = fmt::format("[{}/{}]", begun_.claims, planned_.claims);
    const double done = begun_.seconds - seconds_of_current_;
    if (elapsed.count() < 3 || done <= 0 || done >= planned_.seconds) {
        return count;
    }
    const double left = elapsed.count() * (planned_.seconds - done) / done;
    return left < 90 ? fmt::format("{} about {:.0f} s left", count, 5 * std::ceil(left / 5))
                     : fmt::format("{} about {:.0f} min left", count, left / 60);
}

} // namespace cuconform::run
