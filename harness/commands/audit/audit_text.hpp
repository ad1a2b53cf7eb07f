#pragma once

#include "base/view/style.hpp"
#include "commands/audit/audit.hpp"

namespace cuconform::audit {

/// A program's standing, and its repairs below.
std::string audit_line(const Style& style, const Listing& listing);

/// Hints, findings, figures and what was not checked, and last the headline.
std::string audit_summary(const Style& style, const Audit& audit);

} // namespace cuconform::audit
