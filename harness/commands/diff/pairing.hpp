#pragma once

#include "commands/diff/comparison.hpp"
#include "commands/diff/runs.hpp"

namespace cuconform::diff {

/// What the new runs stand for.
enum class Extent : std::uint8_t {
    all_hosts, ///< every host of the old runs, if they share any
    one_host,  ///< just their own
};

struct Pair {
    const model::Report* before{};
    const model::Report* after{};
    bool same_machine{};
};

/// It points at the outlines of the runs, which must outlive it.
struct Pairing {
    std::vector<Pair> pairs{};
    Comparison rest{}; ///< with no diffs: the runs that have no partner
};

/// Gives each new run an old one of the same GPU, or else of the same model, with the nearest
/// toolkit and driver. Where each side has a single GPU, those two pair whatever they are. Throws
/// InputError if nothing pairs.
Pairing pair_up(const Runs& before, const Runs& after, Extent extent);

/// Of these outlines of the runs, the one with the nearest toolkit and then driver. Of those that
/// fit alike, the healthiest hides the least.
const model::Report* nearest_to(const model::Environment& wanted,
                                const std::vector<const model::Report*>& candidates,
                                const Runs& runs);

} // namespace cuconform::diff
