#pragma once

#include <functional>
#include <map>
#include <string>

namespace cuconform::audit::page {

using Attributes = std::map<std::string, std::string>;

/// Every element that opens also closes. `line` is where the parser is once it has read the thing.
struct HtmlEvents {
    std::function<void(std::string_view tag, Attributes attributes, int line)> open{};
    std::function<void(int line)> close{};
    /// `line_breaks` are the page's own, which `&#10;` is not.
    std::function<void(std::string_view text, int line_breaks)> text{};
    std::function<void(std::string_view text, int line)> comment{};
};

/// Loads libxml2 on first use, so that a node without it can still run every other command.
void parse_html(std::string_view utf8, const HtmlEvents& events);

} // namespace cuconform::audit::page
