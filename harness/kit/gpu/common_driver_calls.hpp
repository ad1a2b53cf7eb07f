#pragma once

#include "kit/gpu/workbench.hpp"

namespace cuconform::kit::detail {

const std::map<CallGroup, CallCycles>& driver_cycles();

} // namespace cuconform::kit::detail
