#pragma once

#include "base/view/style.hpp"
#include "commands/fleet/fleet.hpp"

namespace cuconform::fleet {

/// "[ 3/120] done     gpu017"
std::string node_line(const Style& style, const Node& node, const Roster& roster);

/// Outliers, gaps, setups and waivers, and last the closing lines. A long list is cut short, and
/// says so.
std::string fleet_summary(const Style& style, const Fleet& fleet);

} // namespace cuconform::fleet
