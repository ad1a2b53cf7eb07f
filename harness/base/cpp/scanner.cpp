#include "base/cpp/scanner.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace cuconform::cpp {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_word_byte(char byte)
{
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

std::size_t length_of_first(std::string_view text, std::initializer_list<std::string_view> marks)
{
    const auto* mark =
        std::ranges::find_if(marks, [&](std::string_view one) { return text.starts_with(one); });
    return mark != marks.end() ? mark->size() : 0;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from)
{
    const std::size_t at = text.find(end, from);
    return at == nowhere ? text.size() : at + end.size();
}

/// A straight quote may hold curly ones as text, so a curly one closes it only for want of better.
std::size_t length_of_quoted(std::string_view text, std::size_t (*quote_at)(std::string_view))
{
    const std::size_t opening = quote_at(text);
    std::size_t through_curly = 0;
    std::size_t at = opening;
    for (; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2U : 1U) {
        const std::size_t closing = quote_at(text.substr(at));
        if (closing == 1 || (closing > 1 && opening > 1)) {
            return at + closing;
        }
        through_curly = closing > 1 ? at + closing : through_curly;
    }
    return through_curly > 0 ? through_curly : std::min(at, text.size());
}

Token word_or_raw_string(std::string_view text)
{
    const std::string_view word{text.begin(), std::ranges::find_if_not(text, is_word_byte)};
    const std::string_view opening = text.substr(word.size(), 18);
    if (length_of_first(word, {"R", "LR", "uR", "UR", "u8R"}) == word.size() &&
        opening.starts_with('"') && opening.find('(') != nowhere) {
        const std::string end = ")" + std::string{opening.substr(1, opening.find('(') - 1)} + '"';
        return {.text = text.substr(0, length_through(text, end, word.size())),
                .kind = TokenKind::literal};
    }
    return {.text = word, .kind = TokenKind::word};
}

std::size_t length_of_number(std::string_view text)
{
    std::size_t at = 1;
    while (at < text.size() && (is_word_byte(text[at]) || text[at] == '.' || text[at] == '\'')) {
        ++at;
    }
    return at;
}

Token first_token(std::string_view text, CharacterLength length_of_character)
{
    const auto token = [&](TokenKind kind, std::size_t length) {
        return Token{.text = text.substr(0, length), .kind = kind};
    };
    const auto first = static_cast<unsigned char>(text.front());
    if (std::isdigit(first) != 0) {
        return token(TokenKind::number, length_of_number(text));
    }
    if (is_word_byte(text.front())) {
        return word_or_raw_string(text);
    }
    if (text.starts_with("//")) {
        return token(TokenKind::comment, text.find('\n'));
    }
    if (text.starts_with("/*")) {
        return token(TokenKind::comment, length_through(text, "*/", 2));
    }
    if (double_quote_at(text) > 0) {
        return token(TokenKind::literal, length_of_quoted(text, double_quote_at));
    }
    if (single_quote_at(text) > 0) {
        // A long one is an apostrophe in prose.
        constexpr std::size_t longest = 12;
        const std::size_t length = length_of_quoted(text.substr(0, longest), single_quote_at);
        if (length < longest) {
            return token(TokenKind::literal, length);
        }
    }
    if (first >= 0x80U) {
        return token(TokenKind::foreign, length_of_character(text));
    }
    return token(TokenKind::punctuation,
                 std::max<std::size_t>(1, length_of_first(text, {"::", "..."})));
}

} // namespace

std::vector<Token> scan(std::string_view text, CharacterLength length_of_character)
{
    std::vector<Token> tokens;
    std::uint32_t row = 0;
    bool starts_line = true;
    bool in_directive = false;
    while (!text.empty()) {
        if (text.starts_with("\\\n")) {
            ++row;
            text.remove_prefix(2);
        } else if (text.front() == '\n') {
            ++row;
            starts_line = true;
            in_directive = false;
            text.remove_prefix(1);
        } else if (std::isspace(static_cast<unsigned char>(text.front())) != 0) {
            text.remove_prefix(1);
        } else {
            Token& token = tokens.emplace_back(first_token(text, length_of_character));
            in_directive = in_directive || (starts_line && token.text == "#");
            starts_line = false;
            token.row = row;
            token.in_directive = in_directive;
            row += static_cast<std::uint32_t>(std::ranges::count(token.text, '\n'));
            text.remove_prefix(token.text.size());
        }
    }
    return tokens;
}

std::size_t double_quote_at(std::string_view text)
{
    return length_of_first(text, {"\"", "“", "”", "„", "″"});
}

std::size_t single_quote_at(std::string_view text)
{
    return length_of_first(text, {"'", "‘", "’", "′"});
}

} // namespace cuconform::cpp
