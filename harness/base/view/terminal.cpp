#include "base/text/printable.hpp"
#include "base/text/unicode.hpp"
#include "base/view/document.hpp"

#include <algorithm>

namespace cuconform::view {
namespace {

std::string painted(const Style& style, const Text& text)
{
    std::string result;
    for (const Span& span : spans_of(text, Reach::terminal)) {
        result += (span.is_below ? " " : "") + paint(style, span.tone, span.text);
    }
    return result;
}

std::string aligned(const Style& style, const Table& table, const std::string& indent)
{
    constexpr std::size_t widest = 48; // a longer cell pushes aside only its own row
    const auto width_of = [](const Text& cell) { return columns_of(painted({}, cell)); };
    std::vector<std::size_t> widths;
    for (const std::vector<Text>& row : table.rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t at = 0; at < row.size(); ++at) {
            const std::size_t width = width_of(row[at]);
            widths[at] = std::max(widths[at], width > widest ? 0 : width);
        }
    }
    std::string text;
    for (const std::vector<Text>& row : table.rows) {
        text += indent;
        for (std::size_t at = 0; at < row.size(); ++at) {
            text += painted(style, row[at]);
            text.append(2 + widths[at] - std::min(widths[at], width_of(row[at])), ' ');
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string terminal_text(const Style& style, const Blocks& blocks, const std::string& indent)
{
    std::string text;
    for (const Block& block : blocks) {
        if (!is_shown(block, Reach::terminal)) {
            continue;
        }
        bool stands_apart = indent.empty();
        if (const auto* paragraph = std::get_if<Paragraph>(&block.content)) {
            text += paragraph->wraps ? wrapped(painted({}, paragraph->text), indent)
                                     : indent + painted(style, paragraph->text) + '\n';
            stands_apart = false;
        } else if (const auto* verbatim = std::get_if<Verbatim>(&block.content)) {
            text += printable(verbatim->lines) + (verbatim->lines.ends_with('\n') ? "" : "\n");
        } else if (const auto* table = std::get_if<Table>(&block.content)) {
            text += aligned(style, *table, indent);
        } else if (const auto* group = std::get_if<Group>(&block.content)) {
            const std::string title = painted(style, group->title);
            text += title.empty() ? "" : indent + title + '\n';
            text += terminal_text(style, group->blocks, title.empty() ? indent : indent + "  ");
            stands_apart = stands_apart && group->shape != Shape::box;
        }
        text += stands_apart && !text.ends_with("\n\n") ? "\n" : "";
    }
    return text;
}

} // namespace

std::string to_terminal(const Style& style, const Blocks& blocks)
{
    std::string text = terminal_text(style, blocks, "");
    if (text.ends_with("\n\n")) {
        text.pop_back();
    }
    return text;
}

std::string to_terminal(const Style& style, const Document& document)
{
    const auto& [headline, tone, notes, caveat] = document.answer;
    return terminal_text(style, document.blocks, "") + terminal_text(style, notes, "") +
           paint(style, tone, headline) + (caveat.empty() ? "" : ' ' + one_line(caveat)) + '\n';
}

} // namespace cuconform::view
