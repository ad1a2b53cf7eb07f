#pragma once

#include "commands/run/usage/usage.hpp"

#include <filesystem>

namespace cuconform::run {

/// Of an executable, a library, an object or an archive of them; nothing for any other file. It is
/// only read. Throws InputError, with just the cause, if it is damaged.
std::optional<Usage> usage_in_binary(const std::filesystem::path& file);

} // namespace cuconform::run
