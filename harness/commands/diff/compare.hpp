#pragma once

#include "commands/diff/diff.hpp"
#include "commands/run/usage/usage.hpp"
#include "commands/run/waivers.hpp"

namespace cuconform::diff {

struct Rules {
    bool strict_timings{};
    Extent extent = Extent::all_hosts;
    bool folds{}; ///< GPUs with the same changes share a diff
    run::Waivers* waivers{};
    const run::Usage* usage{};
    std::function<void(Comparison&)> learn_more{}; ///< of claims that neither run has words for
};

/// Diffs the latest run of each new setup with its partner among the old, one pair at a time.
/// Throws as pair_up does.
Comparison compare(Runs& before, Runs& after, const Rules& rules);

Comparison compare(std::span<const model::Report> before, std::span<const model::Report> after,
                   const Rules& rules);

} // namespace cuconform::diff
