#pragma once

#include "judge/fleet_ledger.hpp"

namespace cuconform::judge::merging {

/// Names the GPUs that are slower than others of their model, be they few or most.
void compare_speeds(const Peers& of_model, Ledger& ledger);

} // namespace cuconform::judge::merging
