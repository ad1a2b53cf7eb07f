#pragma once

#include "base/view/style.hpp"
#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

/// Ends with the headline, as a terminal shows the end.
std::string diff_summary(const Style& style, const Comparison& comparison);

/// For a pull request. Begins with the headline.
std::string diff_markdown(const Comparison& comparison);

} // namespace cuconform::diff
