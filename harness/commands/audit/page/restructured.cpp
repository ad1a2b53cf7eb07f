#include "commands/audit/page/restructured.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/inclusion.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

std::size_t indent_of(const Line& line)
{
    return line.text.find_first_not_of(" \t");
}

void remove_common_indent(std::vector<Line>& lines)
{
    std::size_t common = std::string::npos;
    for (const Line& line : lines) {
        common = std::min(common, indent_of(line));
    }
    for (Line& line : lines) {
        line.text.erase(0, common);
    }
}

} // namespace

std::size_t read_rest_directive(std::span<const Line> lines, Folder& folder, Blocks& blocks)
{
    static const os::Pattern directive{
        R"(^\.\. +(literalinclude|code-block|code|sourcecode):: *(.*))"};
    const Line& first = lines.front();
    const std::string head = head_of(first.text);
    if (head.starts_with(".. cuconform:")) {
        blocks.add_comment(first.number, head.substr(3));
        return 1;
    }
    const auto match = head.starts_with("..") ? directive.find_in(head) : std::nullopt;
    if (!match) {
        return 0;
    }
    const auto end = std::find_if(lines.begin() + 1, lines.end(), [&](const Line& line) {
        return indent_of(line) <= indent_of(first);
    });
    std::vector<Line> body{lines.begin() + 1, end};
    DirectiveOptions options = take_options(body);
    if (match->at(1) == "literalinclude") {
        Block block = literal_include(first.number, match->at(2), options, folder);
        block.language = options["language"];
        blocks.add(std::move(block));
    } else {
        remove_common_indent(body);
        blocks.add({.line = first.number,
                    .lines = std::move(body),
                    .language = match->at(2),
                    .title = options["caption"]});
    }
    return static_cast<std::size_t>(end - lines.begin());
}

} // namespace cuconform::audit::page
