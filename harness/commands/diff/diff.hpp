#pragma once

#include "judge/pairing.hpp"

namespace cuconform::judge {

model::Diff diff(const Pair& pair, bool strict_timings);

/// Diffs the latest run of each new setup with its partner among the old. Throws as pair_up does.
model::Comparison compare(std::span<const model::Report> before,
                          std::span<const model::Report> after, bool strict_timings,
                          Extent extent = Extent::all_hosts);

} // namespace cuconform::judge
