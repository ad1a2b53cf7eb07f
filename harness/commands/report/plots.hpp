#pragma once

#include "model/plot.hpp"
#include "render/markup.hpp"

namespace cuconform::render::html {

/// A figure with inline SVG. Its colours come from the style sheet, so it follows dark mode.
/// Returns the caption.
Element add_plot(const Element& parent, const model::Plot& plot);

} // namespace cuconform::render::html
