#pragma once

#include "commands/fleet/fleet.hpp"

// What every form of a fleet says alike.
namespace cuconform::fleet {

/// "2 outliers, 1 missing node, 3 claims not checked."
std::string headline(const Fleet& fleet, const model::Account& account);

/// "1000 reports from 125 hosts, in 2 setups."
std::string extent_of(const Fleet& fleet);

/// "copy.fast, to pinned: 20 GB/s, where the median of 998 is 52 GB/s"
std::string to_string(const Deviation& deviation);

std::string title_of(const Setup& setup);

/// "998 as usual" or "2 unlike the others; unexpected: a.b"
std::string to_string(const Behaviour& behaviour);

using OutlierGroup = std::vector<const Outlier*>;

/// Outliers that deviate alike, but for how slow they are. The smallest groups come first.
std::vector<OutlierGroup> outlier_groups(const Fleet& fleet);

} // namespace cuconform::fleet
