#include "commands/audit/page/inclusion.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace cuconform::audit::page {
namespace {

void fail_inclusion(Block& block, const std::string& cause)
{
    if (block.failed_inclusion.empty()) {
        block.failed_inclusion = fmt::format("cannot include {}: {}", block.title, cause);
    }
    block.lines.clear();
}

/// `ranges` is as "1,4-6,9-".
void keep_ranges(Block& block, std::string_view ranges)
{
    std::vector<std::pair<int, int>> bounds;
    for (const std::string_view range : split(ranges.substr(0, 400), ',')) {
        const std::size_t dash = range.find('-');
        const std::string_view from = trimmed(range.substr(0, dash));
        const std::string_view to = trimmed(range.substr(dash + 1));
        bounds.emplace_back(from.empty() ? 1 : number_in(from),
                            to.empty() ? std::numeric_limits<int>::max() : number_in(to));
    }
    int number = 0;
    std::vector<Line> kept;
    for (Line& line : block.lines) {
        ++number;
        if (std::ranges::any_of(bounds, [&](const auto& bound) {
                return bound.first > 0 && bound.first <= number && number <= bound.second;
            })) {
            kept.push_back(std::move(line));
        }
    }
    block.lines = std::move(kept);
    if (block.lines.empty()) {
        fail_inclusion(block, fmt::format("it has no lines {}", ranges));
    }
}

enum class Side : std::uint8_t { start, end };

void cut_at(Block& block, std::string_view marker, Side side, bool keeps_marker)
{
    const auto at = std::ranges::find_if(
        block.lines, [&](const Line& line) { return contains(line.text, marker); });
    if (at == block.lines.end()) {
        fail_inclusion(block, fmt::format("no line holds '{}'", marker));
    } else if (side == Side::start) {
        block.lines.erase(block.lines.begin(), keeps_marker ? at : at + 1);
    } else {
        block.lines.erase(keeps_marker ? at + 1 : at, block.lines.end());
    }
}

/// `target` is "file", "file:first:last" or "file:section".
Block snippet(int line, std::string_view target, bool is_mdbook, Folder& folder)
{
    const std::size_t colon = target.find(':');
    Block block = folder.include(line, std::string{target.substr(0, colon)});
    if (colon == std::string_view::npos) {
        return block;
    }
    std::string part{target.substr(colon + 1)};
    if (part.find_first_not_of("0123456789:,") == std::string::npos) {
        std::ranges::replace(part, ':', '-');
        keep_ranges(block, part + (is_mdbook || contains(part, "-") ? "" : "-"));
    } else {
        cut_at(block, is_mdbook ? "ANCHOR: " + part : "[start:" + part + "]", Side::start, false);
        cut_at(block, is_mdbook ? "ANCHOR_END: " + part : "[end:" + part + "]", Side::end, false);
    }
    return block;
}

} // namespace

DirectiveOptions take_options(std::vector<Line>& lines)
{
    static const os::Pattern option{R"re(^:?([-a-z]+): *["']?(.*[^"'])?["']?$)re"};
    const bool is_yaml = !lines.empty() && trimmed(lines.front().text) == "---";
    DirectiveOptions options;
    auto line = lines.begin() + (is_yaml ? 1 : 0);
    for (; line != lines.end() && (is_yaml || trimmed(line->text).starts_with(':')); ++line) {
        if (trimmed(line->text) == "---") {
            ++line;
            break;
        }
        if (const auto match = option.find_in(head_of(line->text))) {
            options[match->at(1)] = match->at(2);
        }
    }
    lines.erase(lines.begin(), line);
    return options;
}

Block literal_include(int line, const std::string& name, const DirectiveOptions& options,
                      Folder& folder)
{
    Block block = folder.include(line, name);
    for (const std::string option : {"start-after", "start-at", "end-before", "end-at"}) {
        if (const auto given = options.find(option); given != options.end()) {
            cut_at(block, given->second, option.starts_with("start") ? Side::start : Side::end,
                   option.ends_with("-at"));
        }
    }
    if (const auto lines = options.find("lines"); lines != options.end()) {
        keep_ranges(block, lines->second);
    }
    for (const std::string option : {"prepend", "append"}) {
        if (const auto given = options.find(option);
            given != options.end() && !block.lines.empty()) {
            block.lines.insert(option == "prepend" ? block.lines.begin() : block.lines.end(),
                               {line, given->second});
        }
    }
    return block;
}

void expand_inclusions(Block& block, Folder& folder)
{
    static const os::Pattern inclusion{
        R"re(^(-+8<-+ +"([^"]+)"|\{\{ *#include +([^ }]+) *\}\}|\{% *include_relative +([^ ]+) *%\})$)re"};
    std::vector<Line> lines;
    for (Line& line : block.lines) {
        const auto match = inclusion.find_in(head_of(line.text));
        if (!match || !block.failed_inclusion.empty()) {
            lines.push_back(std::move(line));
            continue;
        }
        Block included = snippet(line.number, match->at(2) + match->at(3) + match->at(4),
                                 !match->at(3).empty(), folder);
        std::ranges::move(included.lines, std::back_inserter(lines));
        block.file = included.file;
        block.failed_inclusion = included.failed_inclusion;
    }
    block.lines = std::move(lines);
}

} // namespace cuconform::audit::page
