#pragma once

#include "base/view/markup.hpp"
#include "model/plot.hpp"

namespace cuconform::report {

/// A figure with inline SVG. Its colours come from the style sheet, so it follows dark mode.
/// Returns the caption.
Element add_plot(const Element& parent, const model::Plot& plot);

} // namespace cuconform::report
