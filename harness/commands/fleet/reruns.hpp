#pragma once

#include "commands/fleet/entry.hpp"

namespace cuconform::fleet {

/// An entry for each host, GPU and toolkit, in that order, with the latest result of each claim.
/// A run that adds nothing becomes a duplicate among the `gaps`. The entries point into `runs`.
std::vector<Entry> entries_from(const std::vector<RunSummary>& runs, InternPool& pool,
                                std::vector<Gap>& gaps);

} // namespace cuconform::fleet
