#pragma once

#include "commands/fleet/findings.hpp"

namespace cuconform::fleet {

/// Doubts the nodes that left a GPU or a toolkit untested, or have no peer to be compared with.
void check_coverage(const Peers& all, Findings& findings);

} // namespace cuconform::fleet
