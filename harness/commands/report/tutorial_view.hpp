#pragma once

#include "base/view/document.hpp"
#include "model/report.hpp"

namespace cuconform::report {

/// For each tutorial, the statements that this run refuted, beside their corrections.
view::Block tutorials_section(const model::Report& report);

} // namespace cuconform::report
