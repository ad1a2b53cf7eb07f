#pragma once

#include "model/comparison.hpp"
#include "render/style.hpp"

namespace cuconform::render {

/// Ends with the headline, as a terminal shows the end.
std::string diff_summary(const Style& style, const model::Comparison& comparison);

/// For a pull request. Begins with the headline.
std::string diff_markdown(const model::Comparison& comparison);

} // namespace cuconform::render
