#pragma once

#include "commands/diff/effects.hpp"
#include "commands/report/site.hpp"

// The part of a diff that only HTML has.
namespace cuconform::diff {

/// How many claims got worse, got better or are only new. Each leads to its list, on `page`.
view::Block effect_tiles(const ClaimsByEffect& claims, const std::string& page = "");

/// Each claim that changed, under its effect and under a search. Its id is its anchor.
view::Block effect_lists(const ClaimsByEffect& claims, const Comparison& comparison,
                         const report::Links& links);

} // namespace cuconform::diff
