#include "commands/audit/page/restructured.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/inclusion.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

/// In columns, with a tab stop every eight. A blank line is deeper than any other.
std::size_t indent_of(const Line& line)
{
    constexpr std::size_t tab = 8;
    std::size_t column = 0;
    for (const char letter : line.text) {
        if (letter != ' ' && letter != '\t') {
            return column;
        }
        column += letter == ' ' ? 1 : tab - (column % tab);
    }
    return std::string::npos;
}

/// The lines after the first that are indented by more than `indent`.
std::vector<Line> body_in(std::span<const Line> lines, std::size_t indent)
{
    return {lines.begin() + 1, std::find_if(lines.begin() + 1, lines.end(), [&](const Line& line) {
                return indent_of(line) <= indent;
            })};
}

std::vector<Line> without_common_indent(std::vector<Line> lines)
{
    std::size_t common = std::string::npos;
    for (const Line& line : lines) {
        common = std::min(common, line.text.find_first_not_of(" \t"));
    }
    for (Line& line : lines) {
        line.text.erase(0, common);
    }
    return lines;
}

} // namespace

std::size_t RestReader::take(std::span<const Line> lines)
{
    static const os::Pattern directive{R"(^\.\. +([-+_:[:alnum:]]*[[:alnum:]]) ?::( +(.*))?$)"};
    const Line& first = lines.front();
    const std::string head = head_of(first.text);
    if (head != ".." && !head.starts_with(".. ")) {
        return take_literal_block(lines);
    }
    if (const auto match = directive.find_in(head)) {
        return take_directive(lines, lowered(match->at(1)), match->at(3));
    }
    if (head.starts_with(".. cuconform:")) {
        blocks_->add_comment(first.number, head.substr(3));
        return 1;
    }
    // What a comment holds is not on the page. An empty one only ends what came before it.
    const bool is_empty = head == ".." && (lines.size() == 1 || is_blank(lines[1]));
    return is_empty ? 1 : 1 + body_in(lines, indent_of(first)).size();
}

std::size_t RestReader::take_directive(std::span<const Line> lines, const std::string& name,
                                       const std::string& argument)
{
    const bool is_code = is_one_of(name, "code code-block code-tab sourcecode parsed-literal");
    if (!is_code && !is_one_of(name, "include literalinclude graphviz math mermaid raw toctree")) {
        if (name == "highlight") {
            language_ = argument;
        } else {
            blocks_->add_prose(argument);
        }
        return 1;
    }
    const int line = lines.front().number;
    std::vector<Line> body = body_in(lines, indent_of(lines.front()));
    const std::size_t length = 1 + body.size();
    DirectiveOptions options = take_options(body);
    if (is_code) {
        blocks_->add(
            {.line = line,
             .lines = without_common_indent(std::move(body)),
             .language = argument.empty() ? language_ : argument.substr(0, argument.find(' ')),
             .title = options["caption"]});
    } else if (name == "literalinclude" ||
               (name == "include" && (options.contains("code") || options.contains("literal")))) {
        Block block = literal_include(line, argument, options, *folder_);
        block.language = options.contains("diff") ? "diff" : options["language"] + options["code"];
        blocks_->add(std::move(block));
    }
    return length;
}

std::size_t RestReader::take_literal_block(std::span<const Line> lines)
{
    static const os::Pattern bullet{R"(^([-*+]|[0-9#]+[.)]) +)"};
    const Line& first = lines.front();
    if (!trimmed(first.text).ends_with("::") || lines.size() < 2 || !is_blank(lines[1])) {
        return 0;
    }
    const auto item = bullet.find_in(head_of(first.text));
    std::vector<Line> body = body_in(lines, indent_of(first) + (item ? item->front().size() : 0));
    const std::size_t length = 1 + body.size();
    if (std::ranges::all_of(body, is_blank)) {
        return 0;
    }
    if (trimmed(first.text) != "::") {
        blocks_->add_prose(first.text);
    }
    blocks_->add({.line = first.number,
                  .lines = without_common_indent(std::move(body)),
                  .language = language_});
    return length;
}

} // namespace cuconform::audit::page
