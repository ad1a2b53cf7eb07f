#include "base/view/markdown_text.hpp"

#include "base/text/printable.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cuconform::md {

std::string text(std::string_view plain)
{
    constexpr std::string_view special = "\\`*_[]<>|~&#!$@";
    std::string escaped;
    for (const char byte : one_line(plain)) {
        if (special.find(byte) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += byte;
    }
    return escaped;
}

std::string code(std::string_view plain)
{
    // No escape works inside backticks, and a bar would end a table cell even there.
    const bool is_safe = !plain.empty() && plain.find_first_of("`|\\") == std::string_view::npos;
    return is_safe ? fmt::format("`{}`", one_line(plain)) : text(plain);
}

std::string block(std::string_view lines)
{
    std::string fence = "```";
    while (lines.find(fence) != std::string_view::npos) {
        fence += '`';
    }
    return fence + '\n' + printable(lines) + fence + '\n';
}

std::string table_row(const std::vector<std::string>& cells)
{
    return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string table_head(const std::vector<std::string>& titles)
{
    return table_row(titles) + table_row(std::vector<std::string>(titles.size(), "---"));
}

std::string folded(std::string_view title, const std::string& content)
{
    return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n\n", title, content);
}

} // namespace cuconform::md
