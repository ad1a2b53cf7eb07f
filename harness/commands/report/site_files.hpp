#pragma once

#include "commands/report/site.hpp"

#include <filesystem>

namespace cuconform::report {

struct Stored {
    std::vector<model::Report> reports{}; ///< in the order of their folders
    std::vector<model::Proof> proofs{};
};

/// The reports, baselines and proofs at these paths. Throws if two runs would share a folder.
Stored read_stored(const std::vector<std::string>& paths);

/// Writes each run's pages, each architecture's README and proof, and the matrix. Returns the
/// paths.
std::vector<std::string> write_site(const Site& site, const std::filesystem::path& out);

} // namespace cuconform::report
