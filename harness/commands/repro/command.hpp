#pragma once

#include "base/command_line.hpp"

namespace cuconform::repro {

/// Adds `repro`.
void declare(const Command& program);

} // namespace cuconform::repro
