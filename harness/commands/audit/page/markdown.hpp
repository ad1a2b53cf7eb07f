#pragma once

#include "page/folder.hpp"

namespace cuconform::page {

/// CommonMark, with the code directives of MyST, MkDocs, mdBook, Jekyll and Hugo.
void read_markdown(std::string_view text, Folder& folder, Blocks& blocks);

} // namespace cuconform::page
