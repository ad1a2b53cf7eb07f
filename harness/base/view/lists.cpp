#include "base/view/lists.hpp"

#include "base/text/printable.hpp"
#include "base/view/html.hpp"

#include <fmt/format.h>

#include <cctype>

namespace cuconform::view {
namespace {

/// A browser with scripts takes what is in a noscript for text, and lays out only the batches that
/// are near the screen. lists.css assumes this number.
constexpr std::size_t entries_per_batch = 50;

void add_form(const Element& form, std::string_view prompt, std::string_view key,
              const Facets& facets)
{
    form.set("role", "search").set("autocomplete", "off").set("hidden", "");
    form.add("input")
        .set("type", "search")
        .set("name", key)
        .set("aria-label", prompt)
        .set("placeholder", prompt);
    for (const auto& [name, values] : facets) {
        const Element select = form.add("select").set("name", name).set("aria-label", name);
        select.add("option", "Any " + name).set("value", "");
        for (const std::string& value : values) {
            select.add("option", value).set("value", one_line(value));
        }
    }
    form.add("output.faint").set("aria-live", "polite");
}

void add_line_of(const Element& line, const Entry& entry)
{
    if (entry.badge.empty()) {
        line.add("span");
    } else {
        add_badge(line, entry.badge);
    }
    add_text(line, entry.name);
    add_text(line.add("span.statement"), entry.statement);
}

} // namespace

void add_search(const Element& scope, std::string_view prompt, const Facets& facets)
{
    add_form(scope.add("form.filters"), fmt::format("{} (press /)", prompt), "q", facets);
}

void add_lookup(const Element& scope, std::string_view prompt, std::string_view key)
{
    add_form(scope.add("form.filters.by-name"), prompt, key, {});
}

std::string link_to_choice(std::string_view anchor, std::string_view facet, std::string_view value)
{
    std::string encoded;
    for (const char sign : one_line(value)) {
        const auto byte = static_cast<unsigned char>(sign);
        const bool is_plain = std::isalnum(byte) != 0 || sign == '-' || sign == '.';
        encoded += is_plain ? std::string{sign} : fmt::format("%{:02X}", byte);
    }
    return fmt::format("?{}={}#{}", facet, encoded, anchor);
}

void set_facets(const Element& entry, const Facets& facets)
{
    for (const auto& [name, values] : facets) {
        std::string joined;
        for (const std::string& value : values) {
            joined += (joined.empty() ? "" : "\n") + one_line(value);
        }
        entry.set(("data-" + name).c_str(), joined);
    }
}

Element List::add_element(std::string_view tag, const Entry& entry)
{
    if (count_++ % entries_per_batch == 0) {
        batch_ = parent_.add("div.batch").add("noscript");
    }
    const Element element =
        batch_.add(fmt::format("{}.claim.entry{}", tag, entry.is_unexpected ? ".unexpected" : ""));
    set_facets(element.set("id", entry.anchor), entry.facets);
    return element;
}

void List::add_line(const Entry& entry)
{
    add_line_of(add_element("div", entry), entry);
}

Element List::add_with_body(const Entry& entry)
{
    const Element element = add_element("details", entry);
    add_line_of(element.add("summary"), entry);
    const std::string anchor = "more-" + entry.anchor; // as in entries.js
    element.add("a.to-body").set("href", "#" + anchor);
    const Element bodies{element.node().root().child("html").child("body").last_child()};
    return bodies.add("noscript").set("id", anchor).add("div.body");
}

} // namespace cuconform::view
