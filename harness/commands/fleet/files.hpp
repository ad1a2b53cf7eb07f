#pragma once

#include "commands/fleet/fleet.hpp"
#include "commands/run/waivers.hpp"

#include <filesystem>

namespace cuconform::fleet {

inline constexpr const char* roster_name = "fleet-nodes.json";

Roster read_roster(const std::filesystem::path& file);

/// Every report and roster below the folder. A file that cannot be read becomes a gap.
Fleet read_fleet(const std::filesystem::path& folder, bool strict_timings, run::Waivers waivers);

} // namespace cuconform::fleet
