#pragma once

#include "model/environment.hpp"

#include <filesystem>

namespace cuconform::run {

/// Fills in what the operating system knows. /proc, /sys and /etc are looked for under `root`.
void describe_host(model::Environment& environment, const model::Variables& variables,
                   const std::filesystem::path& root = "/");

} // namespace cuconform::run
