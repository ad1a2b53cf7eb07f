#pragma once

#include "base/command_line.hpp"

namespace cuconform::report {

/// Adds `report`.
void declare(const Command& program);

} // namespace cuconform::report
