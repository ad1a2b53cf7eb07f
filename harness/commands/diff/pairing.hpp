#pragma once

#include "commands/diff/comparison.hpp"

#include <span>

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

/// It points into the reports, which must outlive it.
struct Pairing {
    std::vector<Pair> pairs{};
    Comparison rest{}; ///< with no diffs: the runs that have no partner
};

/// Gives each new run an old one of the same GPU, or else of the same model, with the nearest
/// toolkit and driver. Where each side has a single GPU, those two pair whatever they are. Throws
/// InputError if nothing pairs.
Pairing pair_up(std::span<const model::Report> before, std::span<const model::Report> after,
                Extent extent);

} // namespace cuconform::diff
