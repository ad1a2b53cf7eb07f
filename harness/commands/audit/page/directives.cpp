#include "commands/audit/page/directives.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/typography.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit::page {
namespace {

void take_directive(const Line& line, const os::Pattern& comment, Directives& directives)
{
    const auto match =
        contains(line.text, "cuconform:") ? comment.find_in(head_of(line.text)) : std::nullopt;
    if (!match) {
        return;
    }
    std::string_view text = match->back();
    text = text.substr(0, std::min(text.find("-->"), text.find("*/")));
    const std::vector<std::string> words = words_of(straighten(text).text);
    const std::string name = words.empty() ? "" : words.front();
    if (name == "skip") {
        directives.skip = true;
    } else if (name == "fails") {
        directives.fails = true;
    } else if (name == "fails-to-build") {
        directives.fails = directives.fails_to_build = true;
    } else if (name == "fails-to-run") {
        directives.fails = directives.fails_to_run = true;
    } else if (name == "args") {
        directives.arguments.emplace(words.begin() + 1, words.end());
    } else if (name == "input") {
        directives.input = fmt::format("{}\n", fmt::join(words.begin() + 1, words.end(), "\n"));
    } else {
        throw InputError{fmt::format("line {}: 'cuconform: {}' is none of skip, args, input, "
                                     "fails, fails-to-build and fails-to-run",
                                     line.number, name)};
    }
}

} // namespace

Directives directives_for(const Block& block)
{
    static const os::Pattern in_page{R"((^|<!--|%|/\*) *cuconform:(.*))"};
    static const os::Pattern in_code{R"((//|/\*) *cuconform:(.*))"};
    Directives directives;
    for (const Line& line : block.comments) {
        take_directive(line, in_page, directives);
    }
    for (const Line& line : block.lines) {
        take_directive(line, in_code, directives);
    }
    return directives;
}

} // namespace cuconform::audit::page
