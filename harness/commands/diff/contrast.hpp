#pragma once

#include "commands/diff/runs.hpp"

namespace cuconform::diff {

/// How the run's answers differ from those of the nearest reference run, which is of its own GPU
/// model or architecture if any is. Timings are of another machine, and left out.
std::string contrast(Runs& references, const model::Report& run);

} // namespace cuconform::diff
