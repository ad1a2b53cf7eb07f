#pragma once

#include "model/proof.hpp"
#include "render/markup.hpp"

namespace cuconform::render::html {

/// One claim as a line that opens to show all its evidence. The claim's id is its anchor.
Element add_claim_entry(const Element& list, const model::Result& result,
                        const model::ClaimProof* proof);

} // namespace cuconform::render::html
