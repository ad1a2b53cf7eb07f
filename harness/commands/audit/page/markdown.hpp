#pragma once

#include "commands/audit/page/folder.hpp"

namespace cuconform::audit::page {

/// CommonMark, with the code directives of MyST, MkDocs, mdBook, Jekyll and Hugo.
void read_markdown(std::string_view text, int first_line, Folder& folder, Blocks& blocks);

} // namespace cuconform::audit::page
