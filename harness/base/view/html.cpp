#include "base/view/html_page.hpp"

#include "base/view/assets.hpp"

#include <fmt/format.h>

namespace cuconform {

Page::Page(std::string_view title)
    : html_{document_.root().add("html").set("lang", "en")},
      head_{html_.add("head")},
      body_{html_.add("body")},
      main_{body_.add("main")}
{
    head_.add("meta").set("charset", "utf-8");
    head_.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
    head_.add("meta")
        .set("http-equiv", "Content-Security-Policy")
        .set("content",
             "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'");
    head_.add("title", fmt::format("{} · cuconform", title));
    head_.embed("style", style_sheet());

    const Element header = main_.add("header");
    header.add("p.brand", "cuconform");
    header.add("h1", title);
}

void Page::list_sections_in(const Element& contents) const
{
    for (const pugi::xml_node& section : main_.node().children("section")) {
        contents.add("a", section.child_value("h2"))
            .set("href", fmt::format("#{}", section.attribute("id").value()));
    }
}

std::string Page::finish()
{
    body_.embed("script", script());
    return document_.to_html();
}

Element add_section(const Element& parent, std::string_view id, std::string_view title)
{
    const Element section = parent.add("section").set("id", id);
    section.add("h2", title);
    return section;
}

Element add_table(const Element& parent, const std::vector<std::string>& titles)
{
    const Element table = parent.add("div.scrolls").add("table");
    const Element row = table.add("thead").add("tr");
    for (const std::string& title : titles) {
        row.add("th", title).set("scope", "col");
    }
    return table.add("tbody");
}

void add_link(const Element& parent, std::string_view text, std::string_view url)
{
    if (url.starts_with("https://") || url.starts_with("http://")) {
        parent.add("a", text).set("href", url).set("rel", "noreferrer");
    } else {
        parent.text(text);
    }
}

void add_badge(const Element& parent, std::string_view label)
{
    parent.add(fmt::format("span.badge.{}", label), label);
}

} // namespace cuconform
