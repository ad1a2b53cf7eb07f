#pragma once

#include "base/view/document.hpp"
#include "base/view/markup.hpp"

// For a Drawing, which writes its own HTML.
namespace cuconform::view {

void add_text(const Element& parent, const Text& text);

void add_blocks(const Element& parent, const Blocks& blocks, int heading_level = 3);

/// A link if `url` is on the web, and otherwise just the text: a report may come from anyone.
void add_link(const Element& parent, std::string_view text, std::string_view url);

/// A verdict as a word on a coloured ground.
void add_badge(const Element& parent, std::string_view label);

} // namespace cuconform::view
