#pragma once

#include "commands/audit/page/folder.hpp"

namespace cuconform::audit::page {

/// Reads the reStructuredText code directive or `cuconform:` comment that the lines start with, and
/// returns how many lines it has; 0 if there is none.
std::size_t read_rest_directive(std::span<const Line> lines, Folder& folder, Blocks& blocks);

} // namespace cuconform::audit::page
