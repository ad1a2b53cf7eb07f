#pragma once

#include "model/report.hpp"

#include <filesystem>

// A user-mode driver in a folder, as `--driver` names it. An empty path means the system's.
namespace cuconform::run {

/// The folder's absolute path. Throws InputError unless the loader can take a libcuda from it.
std::filesystem::path driver_folder(const std::filesystem::path& given);

/// What to set so that a worker loads it.
model::Variables variables_for(const std::filesystem::path& driver);

/// The loader passes over a library that it cannot use, which would test the wrong driver.
std::optional<model::Problem> check_loaded(const std::filesystem::path& driver,
                                           const model::Environment& environment);

} // namespace cuconform::run
