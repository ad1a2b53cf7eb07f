#pragma once

#include "commands/fleet/findings.hpp"

namespace cuconform::fleet {

/// Names the GPUs that are slower than others of their model, be they few or most.
void compare_speeds(const Peers& of_model, Findings& findings);

} // namespace cuconform::fleet
