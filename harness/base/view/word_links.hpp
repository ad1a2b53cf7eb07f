#pragma once

#include "base/view/document.hpp"
#include "base/view/markup.hpp"

namespace cuconform::view {

/// Makes a link of each of these words, in the running text below `part`. A word may have dots and
/// hyphens inside it.
void link_words(const Element& part, const WordLinks& links);

} // namespace cuconform::view
