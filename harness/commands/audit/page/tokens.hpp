#pragma once

#include "base/cpp/scanner.hpp"

// The tokens of a listing.
namespace cuconform::audit::page {

using cpp::Token;
using cpp::TokenKind;

std::vector<Token> tokens_of(std::string_view text);

/// Without the comments.
std::vector<Token> code_tokens_of(std::string_view text);

/// Empty outside the list, so that a caller can look around freely.
std::string_view text_at(const std::vector<Token>& tokens, std::size_t index);

/// +1 for an opening bracket of any shape, and -1 for a closing one.
int nesting_of(const Token& token);

/// Whether `<<<` starts here, with or without the spaces that some editors put in.
bool is_launch_at(const std::vector<Token>& tokens, std::size_t index);

} // namespace cuconform::audit::page
