#pragma once

#include "base/view/markup.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// The proof as a section of a page.
void add_proof(const Element& main, const model::Proof& proof);

/// proof.html: that section alone.
std::string proof_page(const model::Proof& proof);

} // namespace cuconform::report
