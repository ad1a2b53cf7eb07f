#pragma once

#include "model/comparison.hpp"

// Whatever fails the job is a failed test case, and whatever was not checked is one in error.
namespace cuconform::render {

/// One test case per claim. An expected refutation passes, and its output says so. `more` is what
/// else the job holds against the run, such as the findings of a diff.
std::string junit(const model::Report& report, const model::Account& more = {});

/// One test case for each claim that changed or was not compared, and one for each pair of runs.
std::string junit(const model::Comparison& comparison);

} // namespace cuconform::render
