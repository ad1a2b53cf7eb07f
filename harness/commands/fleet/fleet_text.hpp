#pragma once

#include "model/fleet.hpp"
#include "render/style.hpp"

namespace cuconform::render {

/// "[ 3/120] done     gpu017"
std::string node_line(const Style& style, const model::Node& node, const model::Roster& roster);

/// Outliers, gaps, setups and waivers, and last the closing lines. A long list is cut short, and
/// says so.
std::string fleet_summary(const Style& style, const model::Fleet& fleet);

} // namespace cuconform::render
