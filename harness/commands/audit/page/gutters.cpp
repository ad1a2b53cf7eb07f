#include "commands/audit/page/gutters.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/line_kinds.hpp"

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {
namespace {

std::string_view leading_digits(const Line& line)
{
    const std::string_view text = trimmed(line.text);
    return text.substr(0, text.find_first_not_of("0123456789"));
}

Line without_number(Line line)
{
    const std::string_view digits = leading_digits(line);
    std::string_view rest{digits.end(), std::string_view{line.text}.end()};
    for (const std::string_view mark : {" |", " │", ":", ".", "|", "\u00a0", " ", "\t"}) {
        rest.remove_prefix(!digits.empty() && rest.starts_with(mark) ? mark.size() : 0);
    }
    line.text = std::string{rest};
    return line;
}

std::vector<Line> without_column(std::span<const Line> lines)
{
    const std::size_t before = length_of_number_column(lines);
    const int after = number_in(trimmed(lines.back().text));
    if (after > 0 && std::cmp_less(after, lines.size()) &&
        std::cmp_equal(length_of_number_column(lines.last(static_cast<std::size_t>(after))),
                       after)) {
        lines = lines.first(lines.size() - static_cast<std::size_t>(after));
    } else {
        lines = lines.subspan(before);
    }
    return {lines.begin(), lines.end()};
}

} // namespace

std::size_t length_of_number_column(std::span<const Line> lines)
{
    std::size_t length = 0;
    while (length < lines.size() &&
           std::cmp_equal(number_in(trimmed(lines[length].text)), length + 1)) {
        ++length;
    }
    return length;
}

std::size_t length_of_numbered_run(std::span<const Line> lines)
{
    std::size_t length = 0;
    int last = -1;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (at > 0 && is_blank(lines[at])) {
            continue;
        }
        // Some number their blank lines, and some only count them.
        const int number = number_in(leading_digits(lines[at]));
        if (number <= last || (at > 0 && std::cmp_greater(number - last, at + 1 - length))) {
            break;
        }
        last = number;
        length = at + 1;
    }
    return length;
}

std::vector<Line> without_gutter(std::vector<Line> lines)
{
    drop_blank_ends(lines);
    if (lines.size() < 2) {
        return lines;
    }
    std::vector<Line> bare;
    if (length_of_numbered_run(lines) == lines.size()) {
        std::ranges::transform(lines, std::back_inserter(bare), without_number);
    } else {
        bare = without_column(lines);
    }
    drop_blank_ends(bare);
    return !bare.empty() && (looks_like_code(bare) || looks_like_command(bare.front().text))
               ? bare
               : lines;
}

} // namespace cuconform::audit::page
