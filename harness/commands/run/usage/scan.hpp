#pragma once

#include "base/command_line.hpp"
#include "commands/run/usage/usage.hpp"

namespace cuconform::run {

/// --for
void take_program(const Command& command, std::vector<std::string>& paths);

/// Of those files, and all below those folders; nothing if there are no paths. Throws InputError if
/// one cannot be read, or has no CUDA in it.
std::optional<Usage> usage_of(const std::vector<std::string>& paths);

} // namespace cuconform::run
