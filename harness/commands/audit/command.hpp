#pragma once

#include "base/command_line.hpp"

namespace cuconform::audit {

/// Adds `audit`.
void declare(const Command& program);

} // namespace cuconform::audit
