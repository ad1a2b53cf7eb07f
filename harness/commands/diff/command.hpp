#pragma once

#include "commands/run/command.hpp"

namespace cuconform::diff {

/// Adds `diff` and `accept`, and --baseline to `run`.
void declare(const Command& program, const run::Extensible& running);

} // namespace cuconform::diff
