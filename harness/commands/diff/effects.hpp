#pragma once

#include "commands/diff/comparison.hpp"

#include <set>

// What became of each claim, over all the pairs of runs.
namespace cuconform::diff {

/// A claim takes the first that any of its changes has.
enum class Effect : std::uint8_t { worse, better, only_new, other, not_compared };

constexpr auto names_of(Effect /*tag*/)
{
    return std::to_array<std::string_view>({"worse", "better", "new", "other", "not-compared"});
}

/// A change that one or more pairs of runs share.
struct SharedChange {
    const Change* change{};
    std::set<std::string> places{}; ///< the hosts and toolkit of each diff
};

struct ChangedClaim {
    std::string id{};
    std::string statement{};
    std::vector<SharedChange> changes{}; ///< one with the claim's effect comes first
};

using ClaimsByEffect = std::map<Effect, std::vector<ChangedClaim>>;

/// It points into the comparison.
ClaimsByEffect claims_by_effect(const Comparison& comparison);

} // namespace cuconform::diff
