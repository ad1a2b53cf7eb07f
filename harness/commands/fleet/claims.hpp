#pragma once

#include "commands/fleet/findings.hpp"

namespace cuconform::fleet {

/// Accounts for each claim that any of the peers has. They are of one GPU model and toolkit.
void compare_claims(const Peers& peers, Findings& findings);

} // namespace cuconform::fleet
