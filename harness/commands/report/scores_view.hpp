#pragma once

#include "base/view/document.hpp"
#include "model/report.hpp"

// How many claims hold. Each section points into the report, and is only on the pages.
namespace cuconform::report {

view::Block areas_section(const model::Report& report);
view::Block sources_section(const model::Report& report);

} // namespace cuconform::report
