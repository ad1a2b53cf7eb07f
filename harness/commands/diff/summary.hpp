#pragma once

#include "base/view/document.hpp"
#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

/// The answer that fits a screen: whether anything got worse, and then each cause, the worst first.
view::Blocks summary_of(const Comparison& comparison);

} // namespace cuconform::diff
