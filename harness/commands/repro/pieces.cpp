#include "commands/repro/pieces.hpp"

#include <algorithm>
#include <utility>

namespace cuconform::repro {
namespace {

constexpr std::string_view private_opening = "namespace {\n";

std::string_view space_between(const cpp::Token& one, const cpp::Token& next)
{
    return {one.text.end(), next.text.begin()};
}

bool is_line_comment(const cpp::Token& token)
{
    return token.kind == cpp::TokenKind::comment && token.text.starts_with("//");
}

/// Whether no code follows this token on its line. A backslash continues a line.
bool ends_line(Tokens tokens, std::size_t at)
{
    if (at + 1 >= tokens.size() || is_line_comment(tokens[at + 1])) {
        return true;
    }
    const std::string_view space = space_between(tokens[at], tokens[at + 1]);
    return space.find('\n') != std::string_view::npos && space.find('\\') == std::string_view::npos;
}

/// Whether a namespace's or a class's body starts after the `{` that these tokens end with.
bool opens_body(Tokens tokens)
{
    const std::vector<cpp::Token> code = without_comments(tokens);
    return text_at(code, 0) == "namespace" ||
           (text_at(code, 0) != "enum" && declarator_of(code).sort == Sort::type);
}

/// How many tokens the first piece has.
std::size_t length_of_piece(Tokens tokens)
{
    std::size_t at = 0;
    if (tokens.front().in_directive) {
        while (!ends_line(tokens, at)) {
            ++at;
        }
        return at + 1;
    }
    if (text_at(tokens, 1) == ":") { // such as `public:`
        return 2;
    }
    while (at < tokens.size()) {
        if (tokens[at].text == "{" && ends_line(tokens, at) && opens_body(tokens.first(at + 1))) {
            return at + 1;
        }
        at = after_group(tokens, at);
        const std::string_view last = tokens[at - 1].text;
        // A constructor's body follows the braces of its last initializer.
        const auto next = std::ranges::find_if_not(tokens.subspan(at), is_line_comment);
        const bool is_before_body = next != tokens.end() && next->text == "{";
        if (ends_line(tokens, at - 1) && (last == ";" || (last == "}" && !is_before_body))) {
            break;
        }
    }
    return at;
}

class Cutter {
public:
    explicit Cutter(std::string_view text) : text_{text} {}

    CutFile cut_all()
    {
        const std::vector<cpp::Token> all = tokens_of(text_);
        std::string comment;
        for (Tokens rest = all; !rest.empty();) {
            std::size_t length = 1;
            if (const std::string_view first = rest.front().text; !is_line_comment(rest.front())) {
                length = length_of_piece(rest);
                take(rest.first(length), std::exchange(comment, {}));
            } else if (first.starts_with("/// ")) {
                comment += lines_of(rest.first(1));
            }
            rest = rest.subspan(length);
        }
        return std::move(file_);
    }

private:
    [[nodiscard]] std::string lines_of(Tokens tokens) const
    {
        const std::string_view before{text_.begin(), tokens.front().text.begin()};
        std::string lines{before.substr(before.find_last_not_of(' ') + 1)};
        lines += tokens.front().text;
        for (std::size_t at = 1; at < tokens.size(); ++at) {
            if (!is_line_comment(tokens[at])) {
                lines.append(space_between(tokens[at - 1], tokens[at])).append(tokens[at].text);
            }
        }
        return lines + '\n';
    }

    void take(Tokens tokens, std::string comment)
    {
        const std::string lines = lines_of(tokens);
        if (classes_.empty() && (takes_include(lines) || takes_scope(tokens, lines))) {
            return;
        }
        Piece& piece = file_.pieces.emplace_back(
            Piece{.text = lines, .comment = std::move(comment), .scopes = scopes_});
        for (const Scope& scope : scopes_) {
            piece.home += scope.name;
            piece.is_private = piece.is_private || scope.opening == private_opening;
        }
        for (const std::string& name : classes_) {
            piece.home += "::" + name;
        }
        piece.declares = declarator_of(without_comments(tokens));
        piece.home += piece.declares.qualifier;
        piece.mentions = mentions_in(tokens);
        if (tokens.back().text == "{" && !tokens.back().in_directive) {
            classes_.push_back(piece.declares.name);
        } else if (tokens.front().text == "}" && !classes_.empty()) {
            classes_.pop_back();
        }
    }

    bool takes_include(const std::string& line)
    {
        constexpr std::string_view ours = "#include \"";
        if (line.starts_with(ours)) {
            file_.includes.push_back(line.substr(ours.size(), line.rfind('"') - ours.size()));
        } else if (line.starts_with("#include <")) {
            file_.system_includes.insert(line);
        }
        return line.starts_with("#include ") || line == "#pragma once\n";
    }

    bool takes_scope(Tokens tokens, const std::string& line)
    {
        if (line.starts_with("namespace") && line.ends_with("{\n")) {
            std::string name = tokens.size() > 2 ? "::" : "";
            for (const cpp::Token& token : tokens.subspan(1, tokens.size() - 2)) {
                name += token.text;
            }
            scopes_.push_back({line, "}\n", name});
        } else if (line.starts_with("#if")) {
            scopes_.push_back({line, "#endif\n"});
        } else if (!scopes_.empty() && line.starts_with("#el")) {
            scopes_.back().opening += line;
        } else if (!scopes_.empty() && line == scopes_.back().closing) {
            scopes_.pop_back();
        } else {
            return false;
        }
        return true;
    }

    std::string_view text_;
    std::vector<Scope> scopes_;
    std::vector<std::string> classes_;
    CutFile file_;
};

} // namespace

CutFile cut(std::string_view text)
{
    return Cutter{text}.cut_all();
}

} // namespace cuconform::repro
