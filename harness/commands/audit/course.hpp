#pragma once

#include "commands/audit/page/page.hpp"

namespace cuconform::audit {

/// Each path is a page, or a folder with the pages of a course. Throws InputError.
std::vector<page::Page> read_pages(const Strings& paths, const page::ReadOptions& reading);

} // namespace cuconform::audit
