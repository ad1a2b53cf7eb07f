#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>

namespace cuconform {

/// An element of an HTML, SVG or XML document. Pages are built as trees, so that a report's text
/// can only ever become text.
class Element {
public:
    explicit Element(pugi::xml_node node) : node_{node} {}

    // NOLINTBEGIN(modernize-use-nodiscard): the results are for chaining
    /// Appends a child and returns it. "p.note.wide" is a `p` with two classes.
    Element add(std::string_view tag_and_classes) const;

    /// Appends a child that holds `content`, and returns it.
    Element add(std::string_view tag_and_classes, std::string_view content) const;

    Element set(const char* attribute, std::string_view value) const;
    Element set(const char* attribute, double value) const;
    Element text(std::string_view content) const;
    // NOLINTEND(modernize-use-nodiscard)

    [[nodiscard]] pugi::xml_node node() const { return node_; }

    /// Appends our own style sheet or script, which HTML wants unescaped.
    void embed(const char* tag, const char* code) const;

private:
    pugi::xml_node node_;
};

class Markup {
public:
    [[nodiscard]] Element root() { return Element{document_.root()}; }
    [[nodiscard]] std::string to_xml() const;

    /// Gives end tags to the elements that HTML does not let close themselves.
    [[nodiscard]] std::string to_html();

private:
    pugi::xml_document document_;
};

} // namespace cuconform
