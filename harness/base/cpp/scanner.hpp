#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Takes any text: pages print C++ cut short, with curly quotes, and at times not C++ at all.
namespace cuconform::cpp {

enum class TokenKind : std::uint8_t {
    word,
    number,
    literal,
    comment,
    punctuation, ///< one character, or `::`, or `...`
    foreign,     ///< one character outside ASCII
};

struct Token {
    std::string_view text{}; ///< a part of the text that was read
    std::uint32_t row{};     ///< from 0
    TokenKind kind{};
    bool in_directive{};
};

/// The bytes that the first character of a text takes.
using CharacterLength = std::size_t (*)(std::string_view text);

/// The caller brings the decoder, so that a worker, which wants only the names, links none.
std::vector<Token> scan(std::string_view text, CharacterLength length_of_character);

/// The length of the quotation mark that the text starts with, straight or curly; else 0.
std::size_t double_quote_at(std::string_view text);
std::size_t single_quote_at(std::string_view text);

} // namespace cuconform::cpp
