#include "commands/audit/page/wishes.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/typography.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit::page {
namespace {

void take_wish(const Line& line, const os::Pattern& comment, Wishes& wishes)
{
    const auto match =
        contains(line.text, "cuconform:") ? comment.find_in(head_of(line.text)) : std::nullopt;
    if (!match) {
        return;
    }
    std::string_view text = match->back();
    text = text.substr(0, std::min(text.find("-->"), text.find("*/")));
    const std::vector<std::string> words = words_of(straighten(text).text);
    const std::string wish = words.empty() ? "" : words.front();
    if (wish == "skip") {
        wishes.skip = true;
    } else if (wish == "fails") {
        wishes.fails = true;
    } else if (wish == "fails-to-build") {
        wishes.fails = wishes.fails_to_build = true;
    } else if (wish == "fails-to-run") {
        wishes.fails = wishes.fails_to_run = true;
    } else if (wish == "args") {
        wishes.arguments.emplace(words.begin() + 1, words.end());
    } else if (wish == "input") {
        wishes.input = fmt::format("{}\n", fmt::join(words.begin() + 1, words.end(), "\n"));
    } else {
        throw InputError{fmt::format("line {}: 'cuconform: {}' is none of skip, args, input, "
                                     "fails, fails-to-build and fails-to-run",
                                     line.number, wish)};
    }
}

} // namespace

Wishes wishes_for(const Block& block)
{
    static const os::Pattern in_page{R"((^|<!--|%|/\*) *cuconform:(.*))"};
    static const os::Pattern in_code{R"((//|/\*) *cuconform:(.*))"};
    Wishes wishes;
    for (const Line& line : block.comments) {
        take_wish(line, in_page, wishes);
    }
    for (const Line& line : block.lines) {
        take_wish(line, in_code, wishes);
    }
    return wishes;
}

} // namespace cuconform::audit::page
