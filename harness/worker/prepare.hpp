#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace cuconform::worker {

/// Writes the catalog and the compile records beside the worker. The build calls this once.
/// A claim's file is named relative to `source_root`. `libraries` are the files that the suite
/// links.
void prepare_suite(const std::filesystem::path& source_root, const std::string& name,
                   std::span<const std::string> libraries);

/// Makes one of `parts` shares of the compile records, and prints their names.
void record_compilations(std::size_t part, std::size_t parts);

} // namespace cuconform::worker
