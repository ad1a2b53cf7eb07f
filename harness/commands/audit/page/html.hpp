#pragma once

#include "commands/audit/page/block.hpp"

namespace cuconform::audit::page {

/// Takes `<pre>`, and the markup of the usual syntax highlighters.
void read_html(std::string_view text, int first_line, Blocks& blocks);

} // namespace cuconform::audit::page
