#include "base/view/markup.hpp"

#include "base/text/printable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace cuconform {
namespace {

class EndTagGiver : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& node) override
    {
        const std::string_view name = node.name();
        const bool is_void =
            name == "meta" || name == "input" || name == "link" || name == "br" || name == "wbr";
        if (node.type() == pugi::node_element && !is_void && node.first_child().empty()) {
            node.append_child(pugi::node_pcdata);
        }
        return true;
    }
};

} // namespace

Element Element::add(std::string_view tag_and_classes) const
{
    const std::size_t dot = tag_and_classes.find('.');
    const std::string tag{tag_and_classes.substr(0, dot)};
    const Element child{pugi::xml_node{node_}.append_child(tag.c_str())};
    if (dot != std::string_view::npos) {
        std::string classes{tag_and_classes.substr(dot + 1)};
        std::ranges::replace(classes, '.', ' ');
        child.set("class", classes);
    }
    return child;
}

Element Element::add(std::string_view tag_and_classes, std::string_view content) const
{
    return add(tag_and_classes).text(content);
}

Element Element::set(const char* attribute, std::string_view value) const
{
    pugi::xml_node{node_}.append_attribute(attribute).set_value(printable(value).c_str());
    return *this;
}

Element Element::set(const char* attribute, double value) const
{
    return set(attribute, fmt::format("{:.6g}", value));
}

Element Element::text(std::string_view content) const
{
    pugi::xml_node{node_}.append_child(pugi::node_pcdata).set_value(printable(content).c_str());
    return *this;
}

void Element::embed(const char* tag, const char* code) const
{
    // The CDATA markers sit inside comments, so HTML and XML parsers both see just the code.
    Element element = add(tag, "/*");
    element.node_.append_child(pugi::node_cdata).set_value(fmt::format("*/\n{}/*", code).c_str());
    element.text("*/");
}

std::string Markup::to_xml() const
{
    std::ostringstream out;
    document_.save(out, "  ");
    return out.str();
}

std::string Markup::to_html()
{
    EndTagGiver giver;
    document_.traverse(giver);
    std::ostringstream out;
    document_.save(out, "", pugi::format_raw | pugi::format_no_declaration);
    return "<!DOCTYPE html>\n" + out.str() + '\n';
}

} // namespace cuconform
