#include "commands/repro/declarator.hpp"

#include <algorithm>

namespace cuconform::repro {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> choices)
{
    return std::ranges::find(choices, text) != choices.end();
}

bool is_word_at(Tokens code, std::size_t at)
{
    return at < code.size() && code[at].kind == cpp::TokenKind::word;
}

/// As after_group, and also for the `<` of a template.
std::size_t after_arguments(Tokens code, std::size_t at)
{
    for (int depth = 0; at < code.size();) {
        depth += static_cast<int>(code[at].text == "<") - static_cast<int>(code[at].text == ">");
        at = after_group(code, at);
        if (depth <= 0) {
            break;
        }
    }
    return at;
}

/// `at` is the first term of a requires clause.
std::size_t after_constraint(Tokens code, std::size_t at)
{
    for (at = after_group(code, at);;) {
        if (text_at(code, at) == "<") {
            at = after_arguments(code, at);
        } else if (text_at(code, at) == "::") {
            at += 2;
        } else if (is_among(text_at(code, at), {"&", "|"})) {
            at = after_group(code, at + 2);
        } else {
            return at;
        }
    }
}

Tokens without_template_head(Tokens code)
{
    std::size_t at = text_at(code, 0) == "template" ? after_arguments(code, 1) : 0;
    if (text_at(code, at) == "requires") {
        at = after_constraint(code, at + 1);
    }
    return code.subspan(std::min(at, code.size()));
}

/// Such as `__launch_bounds__`, whose brackets hold no parameters.
bool is_specifier(std::string_view word)
{
    return is_among(word, {"alignas", "decltype", "explicit"}) ||
           (word.starts_with("__") && word.ends_with("__"));
}

/// The first word that stands before parameters, a value, a body or a base.
std::size_t place_of_name(Tokens head)
{
    std::size_t at = 0;
    for (; at < head.size(); at = after_arguments(head, at)) {
        if (head[at].text == "operator" ||
            (is_word_at(head, at) && !is_specifier(head[at].text) &&
             is_among(text_at(head, at + 1), {"(", "[", "{", "=", ";", ":"}))) {
            break;
        }
    }
    return at;
}

std::string qualifier_before(Tokens head, std::size_t at)
{
    std::string qualifier;
    for (at -= text_at(head, at - 1) == "~" ? 1U : 0U;
         text_at(head, at - 1) == "::" && is_word_at(head, at - 2); at -= 2) {
        qualifier.insert(0, "::" + std::string{head[at - 2].text});
    }
    return qualifier;
}

source::Names parameters_after(Tokens head, std::size_t at)
{
    while (at < head.size() && head[at].text != "(") {
        ++at;
    }
    source::Names words;
    for (const std::size_t end = after_group(head, at); at < end; ++at) {
        if (is_word_at(head, at)) {
            words.emplace(head[at].text);
        }
    }
    return words;
}

} // namespace

std::string_view text_at(Tokens code, std::size_t at)
{
    return at < code.size() ? code[at].text : "";
}

std::size_t after_group(Tokens code, std::size_t at)
{
    for (int depth = 0; at < code.size();) {
        const std::string_view text = code[at++].text;
        depth += static_cast<int>(is_among(text, {"(", "[", "{"})) -
                 static_cast<int>(is_among(text, {")", "]", "}"}));
        if (depth <= 0) {
            break;
        }
    }
    return at;
}

Declarator declarator_of(Tokens code)
{
    if (text_at(code, 0) == "#") {
        return {.name = std::string{text_at(code, 1) == "define" ? text_at(code, 2) : ""}};
    }
    const Tokens head = without_template_head(code);
    const std::string_view first = text_at(head, 0);
    const std::string_view second = text_at(head, 1);
    const std::size_t at = place_of_name(head);
    if (at >= head.size() || first == "static_assert" || (first == "enum" && second != "class") ||
        (first == "using" && is_among(second, {"namespace", "enum"}))) {
        return {};
    }
    const std::string name{head[at].text};
    if (first == "using") {
        return {.name = name};
    }
    if (text_at(head, at + 1) == "(" && text_at(head, at + 2) == "*") { // a pointer to a function
        return {.name = std::string{text_at(head, at + 3)}};
    }
    Declarator declarator{.name = name, .qualifier = qualifier_before(head, at)};
    if (name == "operator" || text_at(head, at + 1) == "(") {
        const bool runs_unnamed = std::ranges::any_of(head, [](const cpp::Token& token) {
            return is_among(token.text, {"virtual", "override", "final", "friend"});
        });
        declarator.sort = runs_unnamed ? Sort::other : Sort::function;
        declarator.parameters = parameters_after(head, at);
    } else if (is_among(first, {"class", "struct", "union", "enum"})) {
        declarator.sort = Sort::type;
    }
    return declarator;
}

} // namespace cuconform::repro
