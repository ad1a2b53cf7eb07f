#pragma once

#include "commands/fleet/aggregator.hpp"

#include <filesystem>

namespace cuconform::fleet {

inline constexpr const char* roster_name = "fleet-nodes.json";

Roster read_roster(const std::filesystem::path& file);

/// Every report and roster below the folder. A file that cannot be read becomes a gap.
Fleet read_fleet(const std::filesystem::path& folder, Aggregator aggregator);

} // namespace cuconform::fleet
