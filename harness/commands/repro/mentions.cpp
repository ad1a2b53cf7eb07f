#include "commands/repro/mentions.hpp"

#include <algorithm>

namespace cuconform::repro {
namespace {

/// The arrow before a return type has a space after it.
bool names_member(Tokens code, std::size_t at)
{
    return text_at(code, at - 1) == "." ||
           (text_at(code, at - 2) == "-" && text_at(code, at - 1) == ">" &&
            code[at - 1].text.end() == code[at].text.begin());
}

std::string_view qualifier_at(Tokens code, std::size_t at)
{
    const bool is_qualified = at >= 2 && code[at - 1].text == "::" &&
                              code[at - 2].kind == cpp::TokenKind::word &&
                              code[at - 2].text.end() == code[at - 1].text.begin();
    return is_qualified ? code[at - 2].text : "";
}

} // namespace

std::vector<cpp::Token> tokens_of(std::string_view text)
{
    return cpp::scan(text, [](std::string_view) { return std::size_t{1}; });
}

std::vector<cpp::Token> without_comments(Tokens tokens)
{
    std::vector<cpp::Token> code;
    std::ranges::copy_if(tokens, std::back_inserter(code), [](const cpp::Token& token) {
        return token.kind != cpp::TokenKind::comment;
    });
    return code;
}

Mentions mentions_in(Tokens tokens)
{
    const std::vector<cpp::Token> code = without_comments(tokens);
    Mentions mentions;
    std::size_t end_of_fields = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::string_view word = code[at].text;
        if (word == "says" && at < end_of_fields && names_member(code, at)) {
            at = end_of_fields - 1;
        } else if (code[at].kind == cpp::TokenKind::word) {
            mentions.words.emplace(word);
            if (!names_member(code, at)) {
                mentions.lookups.emplace(word, qualifier_at(code, at));
            }
            if (word == "CLAIM" || word == "ROW") {
                end_of_fields = after_group(code, at + 1);
            }
        }
    }
    return mentions;
}

} // namespace cuconform::repro
