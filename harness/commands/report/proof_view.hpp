#pragma once

#include "commands/report/site.hpp"

namespace cuconform::report {

/// What proved the claim, or why nothing did.
std::string reason_of(const model::ClaimProof& claim);

/// "mutant    symbols.offset-copy: it catches …"; empty for a claim that was left out.
std::string proof_line(const Style& style, const model::ClaimProof& claim);

/// What needs attention, and on the pages what is only for looking up.
view::Document document_of(const model::Proof& proof, const Links& links = {});

/// The same as part of a report's page. In HTML it leaves looking up to the proof's own page.
view::Block proof_section(const model::Proof& proof, const Links& links);

/// Only the figures.
view::Block proof_summary(const model::Proof& proof);

} // namespace cuconform::report
