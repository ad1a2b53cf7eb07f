#pragma once

#include "commands/diff/comparison.hpp"
#include "commands/report/site.hpp"

namespace cuconform::diff {

/// The summary, then what changed in each pair of runs, and the waivers that would excuse it.
/// It points into the comparison.
view::Document document_of(const Comparison& comparison, const report::Links& links = {});

/// For a pull request, whose reader may see only the title.
std::string diff_markdown(const Comparison& comparison);

} // namespace cuconform::diff
