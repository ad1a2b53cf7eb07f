#pragma once

#include "base/view/markup.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// Every claim, under the search box and filters that page.js brings to life.
void add_claim_list(const Element& parent, const model::Report& report, const model::Proof* proof);

} // namespace cuconform::report
