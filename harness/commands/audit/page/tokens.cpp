#include "commands/audit/page/tokens.hpp"

#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

namespace cuconform::audit::page {

std::vector<Token> tokens_of(std::string_view text)
{
    return cpp::scan(text, [](std::string_view rest) { return first_character_of(rest).bytes; });
}

std::vector<Token> code_tokens_of(std::string_view text)
{
    std::vector<Token> tokens = tokens_of(text);
    std::erase_if(tokens, [](const Token& token) { return token.kind == TokenKind::comment; });
    return tokens;
}

std::string_view text_at(const std::vector<Token>& tokens, std::size_t index)
{
    return index < tokens.size() ? tokens[index].text : "";
}

int nesting_of(const Token& token)
{
    if (token.kind != TokenKind::punctuation) {
        return 0;
    }
    return (contains("([{", token.text) ? 1 : 0) - (contains(")]}", token.text) ? 1 : 0);
}

bool is_launch_at(const std::vector<Token>& tokens, std::size_t index)
{
    return text_at(tokens, index) == "<" && text_at(tokens, index + 1) == "<" &&
           text_at(tokens, index + 2) == "<" && text_at(tokens, index - 1) != "operator";
}

} // namespace cuconform::audit::page
