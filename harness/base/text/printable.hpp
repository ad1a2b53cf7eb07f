#pragma once

#include <string>
#include <string_view>

namespace cuconform {

/// Valid UTF-8 with no control character but newline and tab: safe for a terminal and legal in
/// XML. Every renderer passes a report's text through this.
std::string printable(std::string_view text);

/// Printable, with each newline and tab as a space.
std::string one_line(std::string_view text);

/// Breaks printable text so that lines fit 100 columns, each starting with `indent`.
std::string wrapped(std::string_view text, std::string_view indent);

} // namespace cuconform
