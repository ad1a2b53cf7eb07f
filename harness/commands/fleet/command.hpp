#pragma once

#include "base/command_line.hpp"
#include "commands/run/referee.hpp"

namespace cuconform::fleet {

/// Adds `fleet run` and `fleet merge`.
void declare(const Command& program, run::RefereeFor referee_for);

} // namespace cuconform::fleet
