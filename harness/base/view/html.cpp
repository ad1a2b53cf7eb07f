#include "base/view/html.hpp"

#include "base/view/assets.hpp"
#include "base/view/word_links.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::view {
namespace {

/// A colon in the path could make it a scheme, such as javascript:.
bool is_within_site(const std::string& link)
{
    return !link.empty() && link.find(':') >= link.find_first_of("#?");
}

/// A stretch too long for a phone's line may break after a sign, rather than inside a name.
void add_code(const Element& parent, std::string_view text)
{
    constexpr std::size_t widest = 36;
    const Element element = parent.add("code");
    std::size_t written = 0;
    for (std::size_t at = 0; (at = text.find_first_of("(,{", at)) != std::string_view::npos;) {
        const std::size_t start = text.rfind(' ', at++) + 1;
        if (std::min(text.find(' ', at), text.size()) - start > widest) {
            element.text(text.substr(written, at - written)).add("wbr");
            written = at;
        }
    }
    element.text(text.substr(written));
}

/// It scrolls sideways on a narrow screen.
void add_table(const Element& parent, const Table& table)
{
    const Element frame =
        parent.add("div.scrolls").add(table.titles.empty() ? "table.facts" : "table");
    if (!table.titles.empty()) {
        const Element head = frame.add("thead").add("tr");
        for (const std::string& title : table.titles) {
            head.add("th", title).set("scope", "col");
        }
    }
    const Element body = frame.add("tbody");
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        const Element row = body.add("tr");
        if (at < table.anchors.size()) {
            row.set("id", table.anchors[at]);
        }
        for (const Text& cell : table.rows[at]) {
            add_text(row.add("td"), cell);
        }
    }
}

/// With its title, and as yet without its blocks.
Element add_group(const Element& parent, const Group& group, int heading_level)
{
    const std::string title = plain_text_of(group.title, Reach::html);
    if (group.shape == Shape::section) {
        const Element element = parent.add("section").set("id", group.name);
        element.add(fmt::format("h{}", heading_level), title);
        return element;
    }
    if (group.shape == Shape::fold) {
        const Element element = parent.add("details.evidence");
        element.add("summary", title);
        return element;
    }
    const Element element = group.name.empty() ? parent : parent.add("div." + group.name);
    if (!title.empty()) {
        add_text(element.add("p"), group.title);
    }
    return element;
}

void add_head(const Element& head, std::string_view title)
{
    head.add("meta").set("charset", "utf-8");
    head.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
    head.add("meta")
        .set("http-equiv", "Content-Security-Policy")
        .set("content",
             "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'");
    head.add("title", fmt::format("{} · cuconform", title));
    head.embed("style", style_sheet());
}

void add_answer(const Element& main, const Answer& answer)
{
    constexpr std::array by_tone{"", "", "", ".clean", ".notable", ""};
    const Element panel =
        main.add(fmt::format("div.answer{}", by_tone.at(static_cast<std::size_t>(answer.tone))));
    panel.add("p.headline", answer.headline);
    add_blocks(panel, answer.notes);
    add_blocks(panel, {line(answer.caveat)});
}

void add_menu(const Element& header, const std::vector<Link>& menu)
{
    const Element line = header.add(menu.empty() ? "div.pages" : "nav.pages");
    line.add("span.brand", "cuconform");
    if (!menu.empty()) {
        line.set("aria-label", "Pages");
    }
    for (const auto& [title, target] : menu) {
        if (target.empty()) {
            line.add("span", title).set("aria-current", "page");
        } else {
            add_text(line, linked(target, title));
        }
    }
}

/// A box may hold sections too.
void list_sections(const Element& contents, const Element& main)
{
    pugi::xpath_node_set parts = main.node().select_nodes("section | div/section");
    parts.sort();
    for (const pugi::xpath_node& part : parts) {
        contents.add("a", part.node().child_value("h2"))
            .set("href", fmt::format("#{}", part.node().attribute("id").value()));
    }
}

} // namespace

void add_text(const Element& parent, const Text& text)
{
    constexpr std::array by_tone{"", "strong", "span.faint", "", "", "span.finding"};
    for (const Span& span : spans_of(text, Reach::html)) {
        Element place = span.is_below ? parent.add("span.below") : parent;
        if (is_within_site(span.link)) {
            place = place.add("a").set("href", span.link);
        }
        if (const std::string_view tag = by_tone.at(static_cast<std::size_t>(span.tone));
            !tag.empty()) {
            place = place.add(tag);
        }
        if (span.face == Face::badge) {
            add_badge(place, span.text);
        } else if (span.face == Face::code) {
            add_code(place, span.text);
        } else {
            place.text(span.text);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
void add_blocks(const Element& parent, const Blocks& blocks, int heading_level)
{
    for (const Block& block : blocks) {
        if (!is_shown(block, Reach::html)) {
            continue;
        }
        if (const auto* paragraph = std::get_if<Paragraph>(&block.content)) {
            add_text(parent.add("p"), paragraph->text);
        } else if (const auto* verbatim = std::get_if<Verbatim>(&block.content)) {
            parent.add("pre", verbatim->lines).set("tabindex", "0");
        } else if (const auto* table = std::get_if<Table>(&block.content)) {
            add_table(parent, *table);
        } else if (const auto* group = std::get_if<Group>(&block.content)) {
            add_blocks(add_group(parent, *group, heading_level), group->blocks,
                       heading_level + (group->shape == Shape::section ? 1 : 0));
        } else {
            std::get<Drawing>(block.content).draw(parent);
        }
    }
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

std::string to_html(const Document& document)
{
    Markup markup;
    const Element html = markup.root().add("html").set("lang", "en");
    add_head(html.add("head"), document.title);
    const Element body = html.add("body");
    const Element main = body.add("main");
    // The scripts come before the bulk of the file, so that search need not wait for it.
    body.embed("script", script());
    body.add("div.bodies");
    const Element header = main.add("header");
    add_menu(header, document.menu);
    header.add("h1", document.title);
    add_answer(main, document.answer);
    const Element contents = main.add("nav.sections").set("aria-label", "Sections");
    add_blocks(main, document.blocks, 2);
    list_sections(contents, main);
    link_words(main, document.links);
    return markup.to_html();
}

} // namespace cuconform::view
