#pragma once

#include "model/proof.hpp"
#include "render/markup.hpp"

namespace cuconform::render::html {

/// The proof as a section of a page.
void add_proof(const Element& main, const model::Proof& proof);

/// proof.html: that section alone.
std::string proof_page(const model::Proof& proof);

} // namespace cuconform::render::html
