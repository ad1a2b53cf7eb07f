#include "commands/audit/page/outline.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/tokens.hpp"

#include <algorithm>
#include <span>

namespace cuconform::audit::page {
namespace {

using Tokens = std::vector<Token>;

constexpr std::string_view attributes =
    "__launch_bounds__ __attribute__ __align__ __declspec __cluster_dims__ alignas decltype";

/// Without attributes, a template's parameters, and what is inside any brackets.
Tokens skeleton_of(std::span<const Token> tokens)
{
    Tokens skeleton;
    int depth = 0;
    int angles = 0;
    bool in_attribute = false;
    bool in_parameters = false;
    for (const Token& token : tokens) {
        const bool is_outside = depth == 0;
        depth = std::max(0, depth + nesting_of(token));
        if (!is_outside || token.in_directive) {
            continue;
        }
        if (in_parameters) {
            angles += (token.text == "<" ? 1 : 0) - (token.text == ">" ? 1 : 0);
            in_parameters = angles > 0;
        } else if (token.text == "template") {
            in_parameters = true;
        } else if (in_attribute || is_one_of(token.text, attributes)) {
            in_attribute = !in_attribute;
        } else {
            skeleton.push_back(token);
        }
    }
    return skeleton;
}

/// `a` and `b` of `float *a = x, b[3];`
Names declarators_in(const Tokens& skeleton)
{
    Names names;
    bool in_value = false;
    for (std::size_t at = 1; at < skeleton.size(); ++at) {
        if (!in_value && skeleton[at].kind == TokenKind::word &&
            !is_one_of(skeleton[at].text, "struct union enum") &&
            is_one_of(text_at(skeleton, at + 1), "= [ , ; { (")) {
            names.emplace(skeleton[at].text);
        }
        in_value = skeleton[at].text == "=" || (in_value && skeleton[at].text != ",");
    }
    return names;
}

/// With an enumeration's values.
Names names_of_type(std::span<const Token> tokens, const Tokens& skeleton)
{
    Names names = declarators_in(skeleton);
    for (std::size_t at = 1; skeleton.front().text == "enum" && at < tokens.size(); ++at) {
        if (is_one_of(tokens[at - 1].text, "{ ,") && tokens[at].kind == TokenKind::word) {
            names.emplace(tokens[at].text);
        }
    }
    return names;
}

Item declaration_of(std::span<const Token> tokens)
{
    const Tokens skeleton = skeleton_of(tokens);
    const std::string_view first = text_at(skeleton, 0);
    const auto mark = static_cast<std::size_t>(
        std::ranges::find_if(
            skeleton, [](const Token& token) { return is_one_of(token.text, "( = { [ ;"); }) -
        skeleton.begin());
    if (text_at(skeleton, 1) == "namespace" ||
        (first == "namespace" && text_at(skeleton, mark) == "=")) {
        return {.kind = ItemKind::opening};
    }
    if (is_one_of(first, "struct class union enum namespace typedef using") &&
        text_at(skeleton, mark) != "(") {
        return {.kind = ItemKind::type, .names = names_of_type(tokens, skeleton)};
    }
    const bool has_body =
        tokens.back().text == "}" || std::ranges::count(skeleton, "{", &Token::text) > 0;
    const bool has_type = mark >= 2 && skeleton[mark - 1].kind == TokenKind::word &&
                          !is_one_of(skeleton[mark - 2].text, ". :: ,") &&
                          !is_one_of(first, "else return delete do");
    if (text_at(skeleton, mark) == "(" && (has_type || (first == "main" && has_body))) {
        return {.kind = has_body ? ItemKind::function : ItemKind::prototype,
                .names = {std::string{skeleton[mark - 1].text}}};
    }
    if (has_body && text_at(skeleton, mark - 2) == "::" &&
        mark >= 3) { // a member goes with its class
        return {.kind = ItemKind::function, .names = {std::string{skeleton[mark - 3].text}}};
    }
    if (has_type) {
        return {.kind = ItemKind::variable, .names = declarators_in(skeleton)};
    }
    const bool is_statement = is_one_of(first, "for if while switch") || (!has_body && mark > 0);
    return {.kind = is_statement ? ItemKind::statement : ItemKind::other};
}

Item directive_of(std::span<const Token> tokens)
{
    if (tokens.size() >= 3 && tokens[1].text == "define") {
        return {.kind = ItemKind::macro, .names = {std::string{tokens[2].text}}};
    }
    if (tokens.size() >= 3 && tokens[1].text == "include") {
        return {.kind = ItemKind::include,
                .names = {std::string{tokens[2].text.begin(), tokens.back().text.end()}}};
    }
    if (tokens.size() >= 2 && is_one_of(tokens[1].text, "if ifdef ifndef endif")) {
        return {.kind =
                    tokens[1].text == "endif" ? ItemKind::conditional_end : ItemKind::conditional};
    }
    return {.kind = ItemKind::other};
}

std::size_t end_of_directive(const Tokens& tokens, std::size_t first)
{
    const auto starts_next = [&](std::size_t at) {
        return tokens[at].text == "#" && tokens[at].row != tokens[at - 1].row &&
               !contains({tokens[at - 1].text.end(), tokens[at].text.begin()}, "\\");
    };
    std::size_t end = first + 1;
    while (end < tokens.size() && tokens[end].in_directive && !starts_next(end)) {
        ++end;
    }
    return end;
}

std::size_t end_of_declaration(const Tokens& tokens, std::size_t first)
{
    const bool names_variables = is_one_of(tokens[first].text, "typedef struct union enum");
    int depth = 0;
    for (std::size_t at = first; at < tokens.size(); ++at) {
        if (tokens[at].in_directive) {
            if (depth == 0) {
                return at;
            }
            continue;
        }
        depth = std::max(0, depth + nesting_of(tokens[at]));
        const bool closes_body = tokens[at].text == "}" && !names_variables &&
                                 !is_one_of(text_at(tokens, at + 1), "; ,");
        if (depth == 0 && (tokens[at].text == ";" || closes_body)) {
            return at + 1;
        }
    }
    return tokens.size();
}

/// As opposed to the `...` of printf's parameters, of a handler or of a parameter pack.
bool is_gap_at(const Tokens& tokens, std::size_t at)
{
    const std::string_view before = text_at(tokens, at - 1);
    return tokens[at].text == "..." && !tokens[at].in_directive &&
           (at == 0 || tokens[at - 1].in_directive || is_one_of(before, "; { } = ...") ||
            (before == "(" && text_at(tokens, at - 2) != "catch" &&
             text_at(tokens, at + 1) == ")") ||
            (is_one_of(before, ", <") && is_one_of(text_at(tokens, at + 1), "} > ,")));
}

/// At any depth, since a lost brace or semicolon above it must not make a program a fragment.
bool defines_main_at(const Tokens& tokens, std::size_t at)
{
    if (tokens[at].text != "main" || tokens[at].in_directive || text_at(tokens, at - 1) != "int" ||
        text_at(tokens, at + 1) != "(") {
        return false;
    }
    const auto rest = std::span{tokens}.subspan(at);
    const auto end =
        std::ranges::find_if(rest, [](const Token& token) { return is_one_of(token.text, ") {"); });
    return rest.end() - end > 1 && std::next(end)->text != ";";
}

} // namespace

Outline outline_of(std::string_view code)
{
    const Tokens tokens = code_tokens_of(code);
    Outline outline;
    for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
        const bool is_directive = tokens[first].in_directive;
        end = is_directive ? end_of_directive(tokens, first) : end_of_declaration(tokens, first);
        const auto own = std::span{tokens}.subspan(first, end - first);
        Item item = is_directive ? directive_of(own) : declaration_of(own);
        item.first_row = own.front().row;
        item.last_row = own.back().row;
        for (std::size_t at = first; at < end; ++at) {
            if (tokens[at].kind == TokenKind::word) {
                item.uses.emplace(tokens[at].text);
            }
            item.has_gaps |= is_gap_at(tokens, at);
            item.has_launch |= is_launch_at(tokens, at);
        }
        outline.has_gaps |= item.has_gaps;
        outline.has_main |= item.kind == ItemKind::function && item.names.contains("main") &&
                            !is_one_of(own.front().text, "fn func def fun function public pub");
        if (item.kind != ItemKind::other || !item.uses.empty()) {
            outline.items.push_back(std::move(item));
        }
    }
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        outline.has_main = outline.has_main || defines_main_at(tokens, at);
        if (token.kind == TokenKind::word && text_at(tokens, at + 1) == "(") {
            outline.calls.emplace(token.text, token.row);
        }
        if (!token.in_directive && is_one_of(token.text, "{ }")) {
            outline.open_braces += nesting_of(token);
        }
    }
    return outline;
}

bool is_device_code(const Item& item)
{
    return item.kind == ItemKind::function &&
           (item.uses.contains("__global__") || item.uses.contains("__device__"));
}

} // namespace cuconform::audit::page
