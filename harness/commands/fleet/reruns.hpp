#pragma once

#include "judge/fleet_entry.hpp"

namespace cuconform::judge::merging {

/// An entry for each host, GPU and toolkit, in that order, with the latest result of each claim.
/// A run that adds nothing becomes a duplicate among the `gaps`. The entries point into `runs`.
std::vector<Entry> entries_from(const std::vector<Digest>& runs, Pool& pool,
                                std::vector<model::Gap>& gaps);

} // namespace cuconform::judge::merging
