#pragma once

#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

std::string diff_page(const Comparison& comparison);

} // namespace cuconform::diff
