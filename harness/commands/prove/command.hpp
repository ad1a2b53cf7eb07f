#pragma once

#include "base/command_line.hpp"

namespace cuconform::prove {

/// Adds `prove`.
void declare(const Command& program);

} // namespace cuconform::prove
