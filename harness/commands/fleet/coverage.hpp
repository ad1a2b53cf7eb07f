#pragma once

#include "judge/fleet_ledger.hpp"

namespace cuconform::judge::merging {

/// Doubts the nodes that left a GPU or a toolkit untested, or have no peer to be compared with.
void check_coverage(const Peers& all, Ledger& ledger);

} // namespace cuconform::judge::merging
