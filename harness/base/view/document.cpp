#include "base/view/document.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::view {
namespace {

bool reaches(Reach reach, Reach medium)
{
    return (static_cast<unsigned>(reach) & static_cast<unsigned>(medium)) != 0;
}

template <class Value>
Text with(Text text, Value Span::* member, const Value& value)
{
    for (Span& span : text.spans) {
        span.*member = value;
    }
    return text;
}

} // namespace

Text operator+(Text left, const Text& right)
{
    left.spans.insert(left.spans.end(), right.spans.begin(), right.spans.end());
    return left;
}

Text code(std::string text)
{
    return with(std::move(text), &Span::face, Face::code);
}

Text badge(std::string_view label)
{
    return with(std::string{label}, &Span::face, Face::badge);
}

Text toned(Tone tone, Text text)
{
    return with(std::move(text), &Span::tone, tone);
}

Text strong(Text text)
{
    return toned(Tone::strong, std::move(text));
}

Text linked(const std::string& target, Text text)
{
    return with(std::move(text), &Span::link, target);
}

Text below(Text text)
{
    return with(std::move(text), &Span::is_below, true);
}

Text only(Reach reach, Text text)
{
    return with(std::move(text), &Span::reach, reach);
}

std::vector<Span> spans_of(const Text& text, Reach medium)
{
    std::vector<Span> shown;
    std::ranges::copy_if(text.spans, std::back_inserter(shown), [&](const Span& span) {
        return !span.text.empty() && reaches(span.reach, medium);
    });
    return shown;
}

std::string plain_text_of(const Text& text, Reach medium)
{
    std::string plain;
    for (const Span& span : spans_of(text, medium)) {
        plain += (span.is_below ? " " : "") + span.text;
    }
    return plain;
}

Block line(Text text)
{
    return {Paragraph{std::move(text)}};
}

Blocks lines(const std::vector<std::string>& texts)
{
    Blocks blocks;
    std::ranges::transform(texts, std::back_inserter(blocks), line);
    return blocks;
}

Block prose(std::string text)
{
    return {Paragraph{.text = std::move(text), .wraps = true}};
}

Block drawing(std::function<void(const Element& parent)> draw)
{
    return {Drawing{std::move(draw)}, Reach::html};
}

Block section(std::string anchor, Text title, Blocks blocks)
{
    return {Group{Shape::section, std::move(anchor), std::move(title), std::move(blocks)}};
}

Block fold(Text title, Blocks blocks)
{
    return {Group{Shape::fold, "", std::move(title), std::move(blocks)}};
}

Block box(std::string classes, Blocks blocks, Text title)
{
    return {Group{Shape::box, std::move(classes), std::move(title), std::move(blocks)}};
}

Block only(Reach reach, Block block)
{
    block.reach = reach;
    return block;
}

Block first_few(const Blocks& items, std::size_t on_terminal, std::size_t on_page)
{
    const auto cut = [&](std::size_t most) {
        return items.begin() + static_cast<std::ptrdiff_t>(std::min(most, items.size()));
    };
    Blocks short_list(items.begin(), cut(on_terminal));
    if (items.size() > on_terminal) {
        short_list.push_back(
            line(fmt::format("and {} more, which --json lists", items.size() - on_terminal)));
    }
    Blocks long_list(items.begin(), cut(on_page));
    long_list.push_back(fold(fmt::format("{} more", items.end() - cut(on_page)),
                             Blocks(cut(on_page), items.end())));
    return box("", {only(Reach::terminal, box("", std::move(short_list))),
                    only(Reach::pages, box("", std::move(long_list)))});
}

// NOLINTBEGIN(misc-no-recursion)
bool is_shown(const Block& block, Reach medium)
{
    if (!reaches(block.reach, medium)) {
        return false;
    }
    if (const auto* group = std::get_if<Group>(&block.content)) {
        bool has_content = group->shape == Shape::box && !spans_of(group->title, medium).empty();
        for (const Block& inner : group->blocks) {
            has_content = has_content || is_shown(inner, medium);
        }
        return has_content;
    }
    if (const auto* paragraph = std::get_if<Paragraph>(&block.content)) {
        return !spans_of(paragraph->text, medium).empty();
    }
    if (const auto* table = std::get_if<Table>(&block.content)) {
        return !table->rows.empty();
    }
    const auto* verbatim = std::get_if<Verbatim>(&block.content);
    return verbatim != nullptr ? !verbatim->lines.empty() : medium == Reach::html;
}
// NOLINTEND(misc-no-recursion)

} // namespace cuconform::view
