#pragma once

#include "base/view/markup.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// One claim as a line that opens to show all its evidence. The claim's id is its anchor.
Element add_claim_entry(const Element& list, const model::Result& result,
                        const model::ClaimProof* proof);

} // namespace cuconform::report
