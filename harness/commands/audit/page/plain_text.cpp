#include "commands/audit/page/plain_text.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/gutters.hpp"
#include "commands/audit/page/line_kinds.hpp"
#include "commands/audit/page/restructured.hpp"
#include "commands/audit/page/tokens.hpp"
#include "commands/audit/page/typography.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

using Lines = std::span<const Line>;

std::size_t length_of_paragraph(Lines lines)
{
    return static_cast<std::size_t>(std::ranges::find_if(lines, is_blank) - lines.begin());
}

/// Up to a blank line, a Chinese sentence, or the gutter that some sites put below a listing.
std::size_t length_of_output(Lines lines)
{
    std::size_t length = 1;
    while (length < lines.size() && !is_blank(lines[length]) &&
           !contains(lines[length].text, "。") &&
           (length_of_number_column(lines.subspan(length)) != length ||
            number_in(trimmed(lines.front().text)) >= 0)) {
        ++length;
    }
    return length;
}

bool precedes_brace(Lines lines)
{
    return lines.size() > 1 && trimmed(lines[1].text).starts_with('{');
}

/// Follows code line by line, to tell where it stops.
class CodeRun {
public:
    [[nodiscard]] bool goes_on_with(Lines lines) const
    {
        const std::string_view text = trimmed(lines.front().text);
        if (in_comment_ || is_spliced_) {
            return true;
        }
        if (has_main_ && depth_ == 0 && text.starts_with("#include")) {
            return false; // the next program
        }
        const LineKind kind = kind_of_line(text);
        const bool is_indented =
            lines.front().text.starts_with(' ') || lines.front().text.starts_with('\t');
        if (kind == LineKind::prose) {
            return depth_ > 0 && (is_indented || text.ends_with(';'));
        }
        if (kind == LineKind::unsure) {
            return length_of_number_column(lines) == 0 &&
                   (depth_ > 0 || is_unfinished_ || is_one_of(text, "... …") ||
                    precedes_brace(lines) || (contains(text, "(") && text.ends_with(',')));
        }
        return true;
    }

    void take(std::string_view line)
    {
        const std::string text = straighten((in_comment_ ? "/* " : "") + std::string{line}).text;
        const bool is_directive = is_spliced_ || trimmed(text).starts_with('#');
        for (const Token& token : tokens_of(text)) {
            in_comment_ = token.text.starts_with("/*") && !token.text.ends_with("*/");
            if (token.kind != TokenKind::comment && !is_directive) {
                depth_ = std::max(0, depth_ + nesting_of(token));
                has_main_ = has_main_ || token.text == "main";
                is_unfinished_ = !is_one_of(token.text, "; { } ) ...");
            }
        }
        is_unfinished_ = is_unfinished_ && !trimmed(line).empty();
        is_spliced_ = trimmed(line).ends_with('\\');
    }

private:
    int depth_ = 0;
    bool in_comment_ = false;
    bool is_spliced_ = false;
    bool is_unfinished_ = false;
    bool has_main_ = false;
};

std::size_t length_of_code(Lines lines)
{
    const LineKind kind = kind_of_line(lines.front().text);
    if (kind != LineKind::code && (kind != LineKind::unsure || !precedes_brace(lines))) {
        return 0;
    }
    CodeRun run;
    std::size_t length = 0;
    do {
        run.take(lines[length++].text);
    } while (length < lines.size() && run.goes_on_with(lines.subspan(length)));
    return length;
}

/// Lines to pass over, and then the lines of a listing.
struct Stretch {
    std::size_t skipped{};
    std::size_t length{};
};

/// A column of N numbers stands before its N lines, or else after code that has been taken.
Stretch stretch_of_column(Lines lines, std::size_t column, bool follows_bare_code)
{
    const auto start = static_cast<std::size_t>(
        std::ranges::find_if_not(lines.subspan(column), is_blank) - lines.begin());
    const Lines beside = lines.subspan(start, std::min(column, lines.size() - start));
    const bool is_listing =
        !follows_bare_code && (looks_like_code(beside) || (start == column && column > 1) ||
                               (!beside.empty() && looks_like_command(beside.front().text)));
    return is_listing ? Stretch{start, beside.size()} : Stretch{column, 0};
}

Stretch next_stretch(Lines lines, const std::string& lead, bool follows_bare_code)
{
    const bool is_announced =
        (lead.ends_with(':') || lead.ends_with("：") || lead.size() < 20) && announces_output(lead);
    if (const std::size_t column = length_of_number_column(lines); column > 0) {
        if (!is_announced) {
            return stretch_of_column(lines, column, follows_bare_code);
        }
        const std::size_t paragraph =
            length_of_paragraph(lines.first(std::min(lines.size(), 2 * column)));
        return paragraph >= 2 * column ? Stretch{column, column} : Stretch{0, paragraph};
    }
    if (const std::size_t run = length_of_numbered_run(lines); run > 1) {
        const std::vector<Line> bare = without_gutter({lines.begin(), lines.first(run).end()});
        if (bare.front().text != lines.front().text) {
            return {0, run};
        }
        return is_announced ? Stretch{0, length_of_paragraph(lines)} : Stretch{run, 0};
    }
    if (looks_like_command(lines.front().text)) {
        const auto end = std::ranges::find_if(lines, [&](const Line& line) {
            return is_blank(line) ||
                   (!after_prompt(lines.front().text) && !looks_like_command(line.text));
        });
        return {0, static_cast<std::size_t>(end - lines.begin())};
    }
    if (const std::size_t code = length_of_code(lines); code > 0) {
        return {0, code};
    }
    // In a text that has lost its pictures, a heading or a sentence follows "The result:".
    const bool is_output = is_announced && (lead.ends_with(':') || lead.ends_with("：")) &&
                           !contains(lines.front().text, "。") &&
                           !is_one_of(trimmed(lines.front().text), "img image 在这里插入图片描述");
    return is_output ? Stretch{0, length_of_output(lines)} : Stretch{1, 0};
}

} // namespace

void read_plain_text(std::string_view text, int first_line, Folder& folder, Blocks& blocks)
{
    const std::vector<Line> all = numbered_lines(text, first_line);
    RestReader markup{folder, blocks};
    bool follows_bare_code = false;
    for (Lines rest = all; !rest.empty();) {
        if (is_blank(rest.front())) {
            rest = rest.subspan(1);
            continue;
        }
        if (trimmed(rest.front().text).starts_with("<!--")) {
            blocks.add_comment(rest.front().number, rest.front().text);
            rest = rest.subspan(1);
            continue;
        }
        if (const std::size_t taken = markup.take(rest); taken > 0) {
            rest = rest.subspan(taken);
            continue;
        }
        const auto [skipped, length] = next_stretch(rest, blocks.lead(), follows_bare_code);
        const Lines own = rest.subspan(skipped, length);
        if (own.empty()) {
            blocks.add_prose(rest[skipped - 1].text);
        } else {
            blocks.add({.line = own.front().number, .lines = {own.begin(), own.end()}});
        }
        follows_bare_code = skipped == 0;
        rest = rest.subspan(skipped + length);
    }
}

} // namespace cuconform::audit::page
