#pragma once

#include "commands/audit/cells.hpp"
#include "commands/audit/page/folder.hpp"
#include "commands/audit/page/notebook_file.hpp"

namespace cuconform::audit::page {

/// A cell's lines are those of its source, and then those of its stored output.
Cells cells_of(const Notebook& notebook);

void read_notebook(const Notebook& notebook, const Cells& cells, Folder& folder, Blocks& blocks);

} // namespace cuconform::audit::page
