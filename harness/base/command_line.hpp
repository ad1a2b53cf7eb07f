#pragma once

#include "judge/exit_code.hpp"

namespace cuconform::cli {

/// Parses the arguments and runs the command that they name.
judge::ExitCode run_command_line(int count, const char* const* words);

} // namespace cuconform::cli
