#pragma once

#include "model/audit.hpp"
#include "render/style.hpp"

namespace cuconform::render {

/// A program's standing, and its repairs below.
std::string audit_line(const Style& style, const model::Listing& listing);

/// Hints, findings, figures and what was not checked, and last the headline.
std::string audit_summary(const Style& style, const model::Audit& audit);

} // namespace cuconform::render
