#pragma once

#include "model/fleet.hpp"

// What every form of a fleet says alike.
namespace cuconform::render {

/// "2 outliers, 1 missing node, 3 claims not checked."
std::string headline(const model::Fleet& fleet, const model::Account& account);

/// "1000 reports from 125 hosts, in 2 setups."
std::string extent_of(const model::Fleet& fleet);

/// "copy.fast, to pinned: 20 GB/s, where the median of 998 is 52 GB/s"
std::string to_string(const model::Deviation& deviation);

std::string title_of(const model::Setup& setup);

/// "998 as usual" or "2 unlike the others; unexpected: a.b"
std::string to_string(const model::Behaviour& behaviour);

using OutlierGroup = std::vector<const model::Outlier*>;

/// Outliers that deviate alike, but for how slow they are. The smallest groups come first.
std::vector<OutlierGroup> outlier_groups(const model::Fleet& fleet);

} // namespace cuconform::render
