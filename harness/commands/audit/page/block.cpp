#include "commands/audit/page/block.hpp"

#include "base/input_error.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {

void Blocks::add_prose(std::string_view text)
{
    constexpr std::size_t longest = 300;
    text = trimmed(text);
    if (!text.empty()) {
        lead_ = text.substr(text.size() - std::min(text.size(), longest));
    }
}

void Blocks::add_comment(int line, std::string_view text)
{
    std::ranges::move(numbered_lines(text, line), std::back_inserter(comments_));
}

void Blocks::add(Block block)
{
    constexpr std::size_t most = 10'000;
    if (blocks_.size() == most) {
        throw InputError{fmt::format("it has more than {} listings; split it", most)};
    }
    block.lead = std::exchange(lead_, {});
    block.comments = std::exchange(comments_, {});
    blocks_.push_back(std::move(block));
}

void check_length_of_page(std::ptrdiff_t lines)
{
    if (constexpr std::ptrdiff_t most = 2'000'000; lines > most) {
        throw InputError{fmt::format("it has more than {} lines; split it", most)};
    }
}

std::vector<Line> numbered_lines(std::string_view text, int first_number)
{
    std::vector<Line> lines;
    for (const std::string_view line : split(text, '\n')) {
        lines.push_back({first_number++, std::string{line}});
    }
    return lines;
}

std::string text_of(std::span<const Line> lines)
{
    std::string text;
    for (const Line& line : lines) {
        text.append(line.text).append("\n");
    }
    return text;
}

bool is_blank(const Line& line)
{
    return trimmed(line.text).empty();
}

void drop_blank_ends(std::vector<Line>& lines)
{
    while (!lines.empty() && is_blank(lines.back())) {
        lines.pop_back();
    }
    lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_blank));
}

} // namespace cuconform::audit::page
