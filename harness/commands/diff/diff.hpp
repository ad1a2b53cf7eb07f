#pragma once

#include "commands/diff/pairing.hpp"
#include "commands/run/waivers.hpp"

namespace cuconform::diff {

Diff diff(const Pair& pair, bool strict_timings);

/// Diffs the latest run of each new setup with its partner among the old. Throws as pair_up does.
Comparison compare(std::span<const model::Report> before, std::span<const model::Report> after,
                   bool strict_timings, Extent extent = Extent::all_hosts);

/// Withdraws findings, in the scope of each diff's new run, and proposes waivers for the rest.
void excuse(Comparison& comparison, run::Waivers& waivers);

} // namespace cuconform::diff
