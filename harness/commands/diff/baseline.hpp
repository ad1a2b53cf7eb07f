#pragma once

#include "commands/run/command.hpp"

namespace cuconform::diff {

void declare_accept(const Command& program);

/// `run --baseline`
void declare_baseline(const run::Extensible& running);

} // namespace cuconform::diff
