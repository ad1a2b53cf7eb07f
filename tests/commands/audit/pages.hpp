#pragma once

#include "commands/audit/page/page.hpp"

namespace cuconform::tests {

inline const std::string tiny_program = "int main() {\n  return 0;\n}\n";

inline std::string fenced(const std::string& info, const std::string& text = tiny_program)
{
    return "```" + info + "\n" + text + "```\n";
}

/// Reads text as if it were this file of tests/tutorials.
inline audit::page::Page page_of(const std::string& text, const std::string& name = "page.md")
{
    return audit::page::parse_page(text, CUCONFORM_SOURCE_DIR "/tests/tutorials/" + name, {});
}

/// "3 program, 9 output"
inline std::string kinds_of(const audit::page::Page& page)
{
    std::string kinds;
    for (const audit::page::Listing& listing : std::span{page.listings}.first(page.shown)) {
        kinds.append(kinds.empty() ? "" : ", ").append(std::to_string(listing.block.line));
        kinds.append(" ").append(model::name_of(listing.kind));
    }
    return kinds;
}

inline std::string text_of(const audit::page::Page& page, std::size_t listing = 0)
{
    return text_of(page.listings.at(listing).block.lines);
}

} // namespace cuconform::tests
