#pragma once

#include "model/report.hpp"

#include <filesystem>

namespace cuconform::cli {

/// Throws InputError if a run into `out` could replace it: the next run would then pass.
std::vector<model::Report> read_baseline(const std::filesystem::path& baseline,
                                         const std::filesystem::path& out);

} // namespace cuconform::cli
