#pragma once

#include <string>
#include <string_view>

namespace cuconform::md {

/// One line, escaped so that Markdown keeps it text.
std::string text(std::string_view plain);

} // namespace cuconform::md
