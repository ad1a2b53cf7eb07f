#pragma once

#include "base/view/style.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// "mutant    symbols.offset-copy: it catches …"; empty for a claim that was left out.
std::string proof_line(const Style& style, const model::ClaimProof& claim);

/// Leads with what needs attention, and ends with the headline.
std::string proof_summary(const Style& style, const model::Proof& proof);

/// A section of a Markdown page.
std::string proof_markdown(const model::Proof& proof);

} // namespace cuconform::report
