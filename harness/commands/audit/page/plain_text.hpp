#pragma once

#include "commands/audit/page/folder.hpp"

namespace cuconform::audit::page {

/// For text pasted from a browser, in which nothing marks a listing but its looks.
void read_plain_text(std::string_view text, int first_line, Folder& folder, Blocks& blocks);

} // namespace cuconform::audit::page
