#pragma once

#include "base/view/document.hpp"
#include "commands/audit/audit.hpp"

namespace cuconform::audit {

/// A program's standing in one word: ok, repaired, failed, expected, unknown, skipped or not-run.
std::string label(const Listing& listing);

/// Programs, and whatever else has a finding.
bool is_examined(const Listing& listing);

/// "page.md:12: race: …", as editors and CI logs know to link.
std::string to_string(const Finding& finding, const Listing& listing);

/// A program's standing, and its repairs below.
std::string audit_line(const Style& style, const Listing& listing);

/// Findings and hints, and on the page every listing. It points into the audit, which must outlive
/// it.
view::Document document_of(const Audit& audit);

} // namespace cuconform::audit
