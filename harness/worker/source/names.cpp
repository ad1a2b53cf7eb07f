#include "worker/source/names.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

namespace cuconform::source {
namespace {

/// Without comments and string literals, whose words name nothing.
std::string bare_code(const std::string& text)
{
    std::string code;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view{text}.substr(at);
        std::size_t skip = 0;
        if (rest.starts_with("//")) {
            skip = rest.find('\n');
        } else if (rest.starts_with("R\"(")) {
            skip = rest.find(")\"") + 2;
        } else if (rest.starts_with('"')) {
            for (skip = 1; skip < rest.size() && rest[skip] != '"';) {
                skip += rest[skip] == '\\' ? 2 : 1;
            }
            ++skip;
        } else {
            code += text[at++];
        }
        at += std::min(skip, rest.size());
    }
    return code;
}

} // namespace

std::vector<std::string> lines_of(const std::string& text)
{
    std::vector<std::string> lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

Names names_used_in(const std::string& text)
{
    static const std::regex word{R"([A-Za-z_]\w*)"};
    const std::string code = bare_code(text);
    return {std::sregex_token_iterator{code.begin(), code.end(), word}, {}};
}

Names names_defined_in(const std::string& text)
{
    static const std::regex decoration{R"((__\w+__|alignas)\([^)]*\)|^template *<.*>)"};
    static const std::regex definition{R"(^(?=\S).*?(\w+) *([(\[{=;]|: |$))"};
    static const std::regex no_definition{R"(^(CLAIM|#|namespace|public:|private:))"};
    Names names;
    for (const std::string& line : lines_of(bare_code(text))) {
        const std::string plain = std::regex_replace(line, decoration, "_");
        if (std::smatch match; !std::regex_search(line, no_definition) &&
                               std::regex_search(plain, match, definition)) {
            names.insert(match.str(1));
        }
    }
    return names;
}

bool overlap(const Names& some, const Names& others)
{
    return std::ranges::any_of(some,
                               [&](const std::string& name) { return others.contains(name); });
}

} // namespace cuconform::source
