#pragma once

#include "commands/fleet/ledger.hpp"

namespace cuconform::fleet {

/// Doubts the nodes that left a GPU or a toolkit untested, or have no peer to be compared with.
void check_coverage(const Peers& all, Ledger& ledger);

} // namespace cuconform::fleet
