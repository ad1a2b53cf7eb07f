#pragma once

#include "base/view/markup.hpp"

#include <vector>

namespace cuconform {

/// The frame of every page: one file that loads nothing, and reads well with scripts off.
class Page {
public:
    explicit Page(std::string_view title);

    [[nodiscard]] Element main() const { return main_; }

    /// Adds a link to each section that the page has by now.
    void list_sections_in(const Element& contents) const;

    [[nodiscard]] std::string finish();

private:
    Document document_;
    Element html_;
    Element head_;
    Element body_;
    Element main_;
};

/// A section with a heading that links can name.
Element add_section(const Element& parent, std::string_view id, std::string_view title);

/// A table that scrolls sideways on a narrow screen. Returns its body.
Element add_table(const Element& parent, const std::vector<std::string>& titles);

/// A link if `url` is on the web, and otherwise just the text: a report may come from anyone.
void add_link(const Element& parent, std::string_view text, std::string_view url);

/// A verdict as a word on a coloured ground.
void add_badge(const Element& parent, std::string_view label);

} // namespace cuconform
