#pragma once

#include "kit/gpu/workbench.hpp"

namespace cuconform::kit::detail {

const std::map<CallGroup, CallCycles>& runtime_cycles();

} // namespace cuconform::kit::detail
