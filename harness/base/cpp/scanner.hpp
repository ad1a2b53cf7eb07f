#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// C++ as pages print it: cut short, with curly quotes, and at times not C++ at all.
namespace cuconform::audit::page {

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

std::vector<Token> tokens_of(std::string_view text);

/// Without the comments.
std::vector<Token> code_tokens_of(std::string_view text);

/// Empty outside the list, so that a caller can look around freely.
std::string_view text_at(const std::vector<Token>& tokens, std::size_t index);

/// +1 for an opening bracket of any shape, and -1 for a closing one.
int nesting_of(const Token& token);

/// Whether `<<<` starts here, with or without the spaces that some editors put in.
bool is_launch_at(const std::vector<Token>& tokens, std::size_t index);

/// The length of the quotation mark that the text starts with, straight or curly; else 0.
std::size_t double_quote_at(std::string_view text);
std::size_t single_quote_at(std::string_view text);

} // namespace cuconform::audit::page
