#pragma once

#include "judge/waivers.hpp"
#include "model/fleet.hpp"

#include <filesystem>

namespace cuconform::cli {

inline constexpr const char* roster_name = "fleet-nodes.json";

model::Roster read_roster(const std::filesystem::path& file);

/// Every report and roster below the folder. A file that cannot be read becomes a gap.
model::Fleet read_fleet(const std::filesystem::path& folder, bool strict_timings,
                        judge::Waivers waivers);

} // namespace cuconform::cli
