#pragma once

#include "base/view/markup.hpp"
#include "commands/report/site.hpp"

namespace cuconform::report {

/// Every claim as a line that opens, under a search. A claim's id is its anchor.
void add_claim_list(const Element& parent, const model::Report& report, const model::Proof* proof,
                    const Links& links);

} // namespace cuconform::report
