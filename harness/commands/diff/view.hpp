#pragma once

#include "base/view/document.hpp"
#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

/// The summary, then what changed in each pair of runs, and the waivers that would excuse it.
view::Document document_of(const Comparison& comparison);

/// For a pull request, whose reader may see only the title.
std::string diff_markdown(const Comparison& comparison);

} // namespace cuconform::diff
