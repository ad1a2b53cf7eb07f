#include "kit/declarations.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <span>
#include <sstream>
#include <vector>

namespace cuconform::kit {
namespace {

using Names = std::map<std::string, std::string>;
using Tokens = std::span<const std::string>;

bool is_word_letter(char letter)
{
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_word(const std::string& token)
{
    return is_word_letter(token.front());
}

bool is_cudas(const std::string& name)
{
    return name.starts_with("cu") || name.starts_with("CU");
}

std::vector<std::string> tokens_in(const std::string& line)
{
    std::vector<std::string> tokens;
    for (auto at = line.begin(); at != line.end();) {
        const auto end =
            is_word_letter(*at) ? std::find_if_not(at, line.end(), is_word_letter) : at + 1;
        if (std::isspace(static_cast<unsigned char>(*at)) == 0) {
            tokens.emplace_back(at, end);
        }
        at = end;
    }
    return tokens;
}

/// The first of a token outside all brackets, or the size. A closing bracket counts as outside.
std::size_t outermost(Tokens tokens, std::string_view wanted)
{
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        depth -= tokens[at] == ")" || tokens[at] == "}" ? 1 : 0;
        if (depth == 0 && tokens[at] == wanted) {
            return at;
        }
        depth += tokens[at] == "(" || tokens[at] == "{" ? 1 : 0;
    }
    return tokens.size();
}

std::vector<Tokens> parts_between(Tokens tokens, std::string_view separator)
{
    std::vector<Tokens> parts;
    while (!tokens.empty()) {
        const std::size_t end = outermost(tokens, separator);
        if (end > 0) {
            parts.push_back(tokens.first(end));
        }
        tokens = tokens.subspan(std::min(end + 1, tokens.size()));
    }
    return parts;
}

/// What lies within the first outermost pair of brackets.
Tokens between(Tokens tokens, std::string_view opening, std::string_view closing)
{
    const std::size_t first = outermost(tokens, opening) + 1;
    return tokens.subspan(first, outermost(tokens, closing) - first);
}

std::vector<std::string> without_attributes(Tokens tokens)
{
    std::vector<std::string> kept;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "__attribute__") {
            at += outermost(tokens.subspan(at), ")");
        } else if (tokens[at] != "extern") {
            kept.push_back(tokens[at]);
        }
    }
    return kept;
}

struct Variable {
    std::string name;
    std::string type;
};

/// "const void* to" or "int sizes[3]". Toolkits differ in writing `struct` and `enum`.
Variable variable_of(Tokens tokens)
{
    const std::size_t end = std::min(outermost(tokens, "["), outermost(tokens, ":"));
    constexpr std::array<std::string_view, 4> ends_of_types{"int", "long", "short", "char"};
    const bool has_name = end > 1 && is_word(tokens[end - 1]) &&
                          std::ranges::count(ends_of_types, tokens[end - 1]) == 0;
    const std::size_t name = has_name ? end - 1 : tokens.size();
    Variable variable;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (at == name) {
            variable.name = tokens[at];
        } else if (tokens[at] != "struct" && tokens[at] != "enum" && tokens[at] != "union") {
            const bool is_apart = is_word(tokens[at]) && at > 0 && !variable.type.empty() &&
                                  tokens[at - 1] != "[" && tokens[at - 1] != "(";
            variable.type += (is_apart ? " " : "") + tokens[at];
        }
    }
    return variable;
}

bool is_filler(const std::string& field)
{
    return field.find("eserved") != std::string::npos || field.starts_with("pad") ||
           field.starts_with('_');
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the structs
void add_fields(Tokens body, const std::string& prefix, Names& fields)
{
    for (const Tokens member : parts_between(body, ";")) {
        if (outermost(member, "{") < member.size()) {
            const std::string name = member.back() == "}" ? "" : '.' + member.back();
            add_fields(between(member, "{", "}"), prefix + name, fields);
            continue;
        }
        const std::vector<Tokens> declarators = parts_between(member, ",");
        Variable field = variable_of(declarators.front());
        for (const Tokens declarator : declarators) {
            field.name = &declarator.front() == &member.front() ? field.name : declarator.back();
            if (!is_filler(field.name)) {
                fields[prefix + '.' + field.name] = field.type;
            }
        }
    }
}

/// "(void**, size_t)", after the result's type unless that is an error code.
std::string form_of_function(Tokens statement)
{
    std::string parameters;
    for (const Tokens parameter : parts_between(between(statement, "(", ")"), ",")) {
        parameters += (parameters.empty() ? "" : ", ") + variable_of(parameter).type;
    }
    const std::string result = variable_of(statement.first(outermost(statement, "("))).type;
    return (result == "cudaError_t" || result == "CUresult" ? "" : result + ' ') + '(' +
           parameters + ')';
}

class HeaderReader {
public:
    explicit HeaderReader(const std::string& header)
    {
        std::string code;
        std::istringstream lines{header};
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("#define cu")) {
                read_macro(tokens_in(line));
            } else if (!line.starts_with('#')) {
                code += line + ' ';
            }
        }
        const std::vector<std::string> tokens = without_attributes(tokens_in(code));
        for (Tokens statement : parts_between(tokens, ";")) {
            // The C library's inline functions end with no semicolon.
            while (outermost(statement, ")") < outermost(statement, "{") &&
                   outermost(statement, "}") < statement.size()) {
                statement = statement.subspan(outermost(statement, "}") + 1);
            }
            read_statement(statement);
        }
    }

    [[nodiscard]] Names declarations() const
    {
        Names all = functions_; // a program may name a version too
        for (const auto& [symbol, form] : functions_) {
            all[written_name(symbol)] = form;
        }
        for (const auto& [field, type] : fields_) {
            const std::size_t dot = field.find('.');
            all[written_name(field.substr(0, dot)) + field.substr(dot)] = type;
        }
        return all;
    }

private:
    /// `#define cuMemcpyHtoD __CUDA_API_PTDS(cuMemcpyHtoD_v2)`
    void read_macro(const std::vector<std::string>& tokens)
    {
        const std::string& name = tokens.at(2);
        const std::string& symbol = *std::ranges::find_if(tokens | std::views::reverse, is_word);
        if (symbol.starts_with(name + "_v")) {
            aliases_[symbol] = name;
        }
    }

    void read_statement(Tokens statement)
    {
        const std::size_t brace = outermost(statement, "{");
        const std::size_t bracket = outermost(statement, "(");
        const bool is_typedef = !statement.empty() && statement.front() == "typedef";
        if (brace < statement.size() && std::ranges::count(statement.first(brace), "enum") == 0) {
            const std::string& name = is_typedef ? statement.back() : statement[brace - 1];
            if (is_cudas(name)) {
                add_fields(between(statement, "{", "}"), name, fields_);
            }
        } else if (is_typedef && statement.size() <= 4 && statement.size() > 2) {
            // Each version of a struct has a type, and one of them also has the plain name.
            const std::string& known = statement[statement.size() - 2];
            if (known.starts_with(statement.back() + '_')) {
                aliases_[known] = statement.back();
            }
        } else if (!is_typedef && bracket > 1 && bracket < brace &&
                   is_cudas(statement[bracket - 1])) {
            functions_[statement[bracket - 1]] = form_of_function(statement);
        }
    }

    [[nodiscard]] std::string written_name(const std::string& name) const
    {
        const auto alias = aliases_.find(name);
        return alias == aliases_.end() ? name : alias->second;
    }

    Names functions_;
    Names fields_;
    Names aliases_;
};

} // namespace

std::map<std::string, std::string> declarations_in(const std::string& header)
{
    return HeaderReader{header}.declarations();
}

} // namespace cuconform::kit
