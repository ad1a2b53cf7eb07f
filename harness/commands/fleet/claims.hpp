#pragma once

#include "judge/fleet_ledger.hpp"

namespace cuconform::judge::merging {

/// Accounts for each claim that any of the peers has. They are of one GPU model and toolkit.
void compare_claims(const Peers& peers, Ledger& ledger);

} // namespace cuconform::judge::merging
