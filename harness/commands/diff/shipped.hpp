#pragma once

#include "model/report.hpp"

namespace cuconform::diff {

/// Whether it is a version, such as 12.4 or 595, and no file.
bool names_reference_run(const std::string& name);

/// The reports at a path, or the reference runs that came with this program and have that toolkit
/// or driver.
std::vector<model::Report> runs_named(const std::string& name);

} // namespace cuconform::diff
