#pragma once

#include "base/output.hpp"
#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

const Forms<Comparison>& forms();

/// One test case for each claim that changed or was not compared, and one for each pair of runs.
std::string junit_of(const Comparison& comparison);

} // namespace cuconform::diff
