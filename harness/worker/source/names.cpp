#include "worker/source/names.hpp"

#include "base/cpp/scanner.hpp"

#include <algorithm>
#include <span>

namespace cuconform::source {
namespace {

using cpp::Token;
using cpp::TokenKind;

std::vector<Token> scanned(const std::string& text)
{
    return cpp::scan(text, [](std::string_view) { return std::size_t{1}; });
}

/// The words and punctuation of each line that is neither indented nor the preprocessor's.
std::vector<std::vector<Token>> unindented_lines_of(const std::string& text)
{
    std::vector<std::vector<Token>> lines;
    std::string_view::iterator previous_end = std::string_view{text}.begin();
    bool is_unindented = false;
    for (const Token& token : scanned(text)) {
        const std::string_view space{previous_end, token.text.begin()};
        if (lines.empty() || space.find('\n') != std::string_view::npos) {
            is_unindented = (space.empty() || space.ends_with('\n')) && !token.in_directive;
            lines.emplace_back();
        }
        if (is_unindented &&
            (token.kind == TokenKind::word || token.kind == TokenKind::punctuation)) {
            lines.back().push_back(token);
        }
        previous_end = token.text.end();
    }
    std::erase_if(lines, [](const std::vector<Token>& line) { return line.empty(); });
    return lines;
}

/// Such as `__launch_bounds__`, whose brackets hold no parameters.
bool is_attribute(std::string_view word)
{
    return word == "alignas" || (word.starts_with("__") && word.ends_with("__"));
}

/// The first word that ends the line, or stands before parameters, a value, a body or a base.
std::string_view name_declared_by(std::span<const Token> line)
{
    auto at = line.begin();
    if (at->text == "template") {
        at = std::ranges::find(line.rbegin(), line.rend(), ">", &Token::text).base();
    }
    while (at != line.end()) {
        const Token& token = *at++;
        const std::string_view next = at != line.end() ? at->text : ";";
        if (is_attribute(token.text) && next == "(") {
            at = std::ranges::find(at, line.end(), ")", &Token::text);
        } else if (token.kind == TokenKind::word &&
                   (next.find_first_of("([{=;") == 0 || (next == ":" && at + 1 != line.end()))) {
            return token.text;
        }
    }
    return "";
}

} // namespace

Names names_used_in(const std::string& text)
{
    Names names;
    for (const Token& token : scanned(text)) {
        if (token.kind == TokenKind::word) {
            names.emplace(token.text);
        }
    }
    return names;
}

Names names_defined_in(const std::string& text)
{
    Names names;
    for (const std::vector<Token>& line : unindented_lines_of(text)) {
        const bool opens_namespace = line.front().text == "namespace" && line.back().text != ";";
        if (!line.front().text.starts_with("CLAIM") && !opens_namespace) {
            names.emplace(name_declared_by(line));
        }
    }
    names.erase("");
    return names;
}

bool has_open_brace(const std::string& text)
{
    const std::vector<Token> tokens = scanned(text);
    return std::ranges::count(tokens, "{", &Token::text) >
           std::ranges::count(tokens, "}", &Token::text);
}

std::set<std::size_t> rows_within_literals(const std::vector<std::string>& lines)
{
    std::string text;
    for (const std::string& line : lines) {
        text += line + '\n';
    }
    std::set<std::size_t> rows;
    for (const Token& token : scanned(text)) {
        if (token.kind == TokenKind::literal) {
            const auto breaks = static_cast<std::size_t>(std::ranges::count(token.text, '\n'));
            for (std::size_t below = 1; below <= breaks; ++below) {
                rows.insert(token.row + below);
            }
        }
    }
    return rows;
}

bool overlap(const Names& some, const Names& others)
{
    return std::ranges::any_of(some,
                               [&](const std::string& name) { return others.contains(name); });
}

} // namespace cuconform::source
