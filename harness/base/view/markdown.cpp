#include "base/view/markdown.hpp"

#include "base/text/printable.hpp"
#include "base/view/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform {

std::string md::text(std::string_view plain)
{
    constexpr std::string_view special = "\\`*_[]<>|~&#!$@";
    std::string escaped;
    for (const char byte : one_line(plain)) {
        if (special.find(byte) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += byte;
    }
    return escaped;
}

namespace view {
namespace {

std::string markdown_of(const Span& span)
{
    // No escape works inside backticks, and a bar would end a table cell even there.
    const bool is_code =
        span.face == Face::code && span.text.find_first_of("`|\\<") == std::string::npos;
    const bool is_bold =
        span.face == Face::badge ||
        (span.face == Face::plain && (span.tone == Tone::strong || span.tone == Tone::bad));
    std::string text = is_code ? '`' + one_line(span.text) + '`' : md::text(span.text);
    // Anchors are those of the HTML page.
    if (!span.link.empty() && span.link.find_first_of("#: ()<>|\\\n") == std::string::npos) {
        text = fmt::format("[{}]({})", text, one_line(span.link));
    }
    return fmt::format("{0}{1}{2}{1}", span.is_below ? "<br>" : "", is_bold ? "**" : "", text);
}

std::string markdown_of(const Text& text)
{
    std::string result;
    for (const Span& span : spans_of(text, Reach::markdown)) {
        result += markdown_of(span);
    }
    return result;
}

/// Its first characters must not begin a list, a rule or a block of code.
std::string markdown_paragraph(const Text& text)
{
    std::string result = markdown_of(text);
    result.erase(0, result.find_first_not_of(' '));
    const std::size_t mark = result.find_first_not_of("0123456789");
    if (mark != std::string::npos &&
        std::string_view{mark == 0 ? "-+" : ".)"}.find(result[mark]) != std::string_view::npos) {
        result.insert(mark, 1, '\\');
    }
    return result.empty() ? "" : result + "\n\n";
}

std::string markdown_table(const Table& table)
{
    const auto row_of = [](const auto& cells) {
        std::string row = "|";
        for (const auto& cell : cells) {
            row += ' ' + markdown_of(Text{cell}) + " |";
        }
        return row + '\n';
    };
    std::vector<std::string> titles = table.titles;
    titles.resize(table.rows.front().size());
    std::string text = row_of(titles) + row_of(std::vector<std::string>(titles.size(), "---"));
    for (const std::vector<Text>& row : table.rows) {
        text += row_of(row);
    }
    return text + '\n';
}

std::string fenced(const std::string& lines)
{
    std::string fence = "```";
    while (lines.find(fence) != std::string::npos) {
        fence += '`';
    }
    return fmt::format("{0}\n{1}{2}{0}\n\n", fence, printable(lines),
                       lines.ends_with('\n') ? "" : "\n");
}

/// A summary is HTML, where a backslash escapes nothing.
std::string folded(const Text& title, const std::string& content)
{
    std::string summary;
    for (const char byte : one_line(plain_text_of(title, Reach::markdown))) {
        summary += byte == '<' || byte == '&' ? fmt::format("&#{};", int{byte}) : std::string{byte};
    }
    return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, content);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string markdown_text(const Blocks& blocks, std::size_t level)
{
    std::string text;
    for (const Block& block : blocks) {
        if (!is_shown(block, Reach::markdown)) {
            continue;
        }
        if (const auto* paragraph = std::get_if<Paragraph>(&block.content)) {
            text += markdown_paragraph(paragraph->text);
        } else if (const auto* verbatim = std::get_if<Verbatim>(&block.content)) {
            text += fenced(verbatim->lines);
        } else if (const auto* table = std::get_if<Table>(&block.content)) {
            text += markdown_table(*table);
        } else if (const auto& group = std::get<Group>(block.content);
                   group.shape == Shape::section) {
            text += fmt::format("{} {}\n\n{}", std::string(level, '#'),
                                md::text(plain_text_of(group.title, Reach::markdown)),
                                markdown_text(group.blocks, level + 1));
        } else {
            const std::string content = markdown_text(group.blocks, level);
            text += group.shape == Shape::fold ? folded(group.title, content)
                                               : markdown_paragraph(group.title) + content;
        }
    }
    return text;
}

} // namespace

std::string to_markdown(const Document& document)
{
    const Answer& answer = document.answer;
    const bool is_in_title = document.title.ends_with(answer.headline);
    return fmt::format("# {}\n\n{}{}{}{}", md::text(document.title),
                       is_in_title ? "" : markdown_paragraph(strong(answer.headline)),
                       markdown_text(answer.notes, 2), markdown_paragraph(answer.caveat),
                       markdown_text(document.blocks, 2));
}

} // namespace view
} // namespace cuconform
