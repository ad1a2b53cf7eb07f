#pragma once

#include "model/report.hpp"

namespace cuconform::diff {

/// The reports at a path. If there is none and it is a version, such as 12.4 or 595, the reference
/// runs that came with this program and have that toolkit or driver.
std::vector<model::Report> runs_named(const std::string& name);

} // namespace cuconform::diff
