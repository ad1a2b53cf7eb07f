#include "commands/audit/page/typography.hpp"

#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"
#include "commands/audit/page/tokens.hpp"

#include <optional>

namespace cuconform::audit::page {
namespace {

struct Replacement {
    const char* what{};
    std::string text{};
};

std::optional<Replacement> with_straight_quotes(std::string_view literal)
{
    const bool is_double = cpp::double_quote_at(literal) > 0;
    const auto quote_at = is_double ? cpp::double_quote_at : cpp::single_quote_at;
    const std::string quote = is_double ? "\"" : "'";
    constexpr std::size_t curly = 3;
    std::string text{literal};
    if (text.size() > curly && quote_at(literal.substr(text.size() - curly)) == curly) {
        text.replace(text.size() - curly, curly, quote);
    }
    if (quote_at(text) == curly) {
        text.replace(0, curly, quote);
    }
    return text == literal ? std::nullopt : std::optional{Replacement{"curly quotes", text}};
}

/// Typesetters make one dash of `--` as well as of `-`. Where both would build, it stays.
std::optional<Replacement> plain_dash(const std::vector<Token>& tokens, std::size_t index)
{
    if (index + 1 == tokens.size()) {
        return std::nullopt;
    }
    const Token& next = tokens[index + 1];
    const bool starts_statement = index == 0 || is_one_of(tokens[index - 1].text, "; { }");
    if (next.kind != TokenKind::number &&
        (starts_statement || is_one_of(next.text, ") ] ; , < > = !"))) {
        return Replacement{"dashes with --", "--"};
    }
    const bool touches_next = tokens[index].text.end() == next.text.begin();
    const bool touches_operand = index > 0 &&
                                 tokens[index - 1].text.end() == tokens[index].text.begin() &&
                                 tokens[index - 1].kind != TokenKind::punctuation;
    if (next.kind == TokenKind::number || touches_next == touches_operand) {
        return Replacement{"dashes with -", "-"};
    }
    return std::nullopt;
}

std::optional<Replacement> plain_character(const std::vector<Token>& tokens, std::size_t index)
{
    const std::string_view character = tokens[index].text;
    if (is_one_of(character, "\u00a0 \u2002 \u2003 \u2007 \u2009 \u202f \u3000")) {
        return Replacement{"no-break or wide spaces", " "};
    }
    if (is_one_of(character, "\u00ad \u200b \u200c \u200d \u2060 \ufeff")) {
        return Replacement{"invisible characters", ""};
    }
    if (is_one_of(character, "− ‑")) {
        return Replacement{"dashes with -", "-"};
    }
    if (is_one_of(character, "– —")) {
        return plain_dash(tokens, index);
    }
    if (character == "…") {
        return Replacement{"ellipses", "..."};
    }
    if (const char32_t code = first_character_of(character).code.value_or(0);
        code >= U'！' && code <= U'～') {
        return Replacement{"full-width characters", {static_cast<char>(code - U'！' + U'!')}};
    }
    return std::nullopt;
}

} // namespace

Straightened straighten(std::string_view text)
{
    Straightened result;
    const std::vector<Token> tokens = tokens_of(text);
    const char* copied_to = text.begin();
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        std::optional<Replacement> replacement;
        if (token.kind == TokenKind::literal) {
            replacement = with_straight_quotes(token.text);
        } else if (token.kind == TokenKind::foreign) {
            replacement = plain_character(tokens, index);
        }
        if (replacement) {
            result.text.append(copied_to, token.text.begin()).append(replacement->text);
            result.changes.emplace(replacement->what, token.row);
            copied_to = token.text.end();
        }
    }
    result.text.append(copied_to, text.end());
    return result;
}

} // namespace cuconform::audit::page
