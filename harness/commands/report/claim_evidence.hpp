#pragma once

#include "base/view/document.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// All that a run has on one claim, with what failed first. `elsewhere` tells of other setups.
void add_evidence(const Element& body, const model::Result& result, const model::ClaimProof* proof,
                  const view::Block& elsewhere);

} // namespace cuconform::report
