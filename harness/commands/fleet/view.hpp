#pragma once

#include "base/view/document.hpp"
#include "commands/fleet/fleet.hpp"

namespace cuconform::fleet {

/// "copy.fast, to pinned: 20 GB/s, where the median of 998 is 52 GB/s"
std::string to_string(const Deviation& deviation);

/// "[ 3/120] done     gpu017"
std::string node_line(const Style& style, const Node& node, const Roster& roster);

/// Outliers, gaps, setups and waivers. A long list is cut short, and says so.
view::Document document_of(const Fleet& fleet);

} // namespace cuconform::fleet
