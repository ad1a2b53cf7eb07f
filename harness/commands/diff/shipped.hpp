#pragma once

#include "commands/diff/runs.hpp"

namespace cuconform::diff {

/// Whether it is a version, such as 12.4 or 595, and no file.
bool names_reference_run(const std::string& name);

/// The reports at a path, or the reference runs that came with this program and have that toolkit
/// or driver.
Runs runs_named(const std::string& name);

/// How the run differs from the nearest reference run, in a sentence or two. Empty if it has no GPU
/// or is unfinished, or if the program came with no reference runs.
std::string contrast_with_reference(const model::Report& run);

} // namespace cuconform::diff
