#pragma once

#include "base/command_line.hpp"

namespace cuconform::fleet {

/// Adds `fleet run` and `fleet merge`.
void declare(const Command& program);

} // namespace cuconform::fleet
