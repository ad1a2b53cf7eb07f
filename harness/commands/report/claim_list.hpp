#pragma once

#include "model/proof.hpp"
#include "render/markup.hpp"

namespace cuconform::render::html {

/// Every claim, under the search box and filters that page.js brings to life.
void add_claim_list(const Element& main, const model::Report& report, const model::Proof* proof);

} // namespace cuconform::render::html
