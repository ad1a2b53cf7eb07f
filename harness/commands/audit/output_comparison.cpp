#include "commands/audit/output_comparison.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace cuconform::audit {
namespace {

void replace_all(std::string& text, std::string_view from, std::string_view to)
{
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    text = result.append(text, done);
}

/// A timing with no unit: "Elapsed: 3" or "gpu_time for 4 streams = 1.5". Its label must be about
/// the time, which "time step 2" and "error after time integration: 0.1" are not.
bool is_named_a_timing(std::string_view before, const std::string& number)
{
    static const os::Pattern cue{
        R"(^(.*)(time|elapsed|took|bandwidth|speedup|throughput|latency|耗时|时间|带宽|用时|耗時|時間)([^a-z].*)?$)"};
    static const os::Pattern names_a_moment{R"(\b(at|after|before|over|until) +([a-z]+ +)?$)"};
    static const os::Pattern nothing_between{R"(^( ?\([^)]*\))?( |:|=|：|为|是)*$)"};
    static const os::Pattern says_of_what{
        R"(^[ _](by|consumed|cost|for|in|is|of|on|per|spent|taken|to|used|using|was|with|without|cpu|gpu|[mnu]?s)\b[^:=]*[:=]? *$)"};
    static const os::Pattern names_a_result{
        R"(error|residual|mismatch|checksum|tolerance|result|value|\bstep|误差|結果|结果)"};
    before.remove_prefix(before.size() - std::min<std::size_t>(before.size(), 80));
    const auto match = cue.find_in(lowered(before.substr(before.find_last_of(",;") + 1)));
    if (!match || names_a_moment.is_in(match->at(1))) {
        return false;
    }
    return nothing_between.is_in(match->back()) ||
           (contains(number, ".") && says_of_what.is_in(match->back()) &&
            !names_a_result.is_in(match->front()));
}

/// What of a line must be the same in every run.
std::string essence_of(std::string line)
{
    static const os::Pattern address{R"(^(0x[0-9a-fA-F]{9,16}|0000[0-9A-F]{12})\b)"};
    static const os::Pattern number{R"(^[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?)"};
    static const os::Pattern unit{
        R"(^ *(([mnu]|µ|μ)?s(ec(ond)?s?)?\b|(milli|micro|nano)seconds|cycles|clocks|[KMGT]i?B/s|[MGT](FLOP|Flop|flop)|毫秒|微秒|秒))"};
    for (const auto& [from, to] : {std::pair{"\u00a0", " "},
                                   {"…", "..."},
                                   {"“", "\""},
                                   {"”", "\""},
                                   {"‘", "'"},
                                   {"’", "'"}}) {
        replace_all(line, from, to);
    }
    constexpr std::size_t look_ahead = 48;
    std::string essence;
    for (std::size_t at = 0; at < line.size();) {
        const auto byte = static_cast<unsigned char>(line[at]);
        const std::string ahead = std::isdigit(byte) != 0 ? line.substr(at, look_ahead) : "";
        std::size_t length = 1;
        if (ahead.empty()) {
            essence.append(std::isspace(byte) != 0 ? 0 : 1, line[at]);
        } else if (const auto place = address.find_in(ahead)) {
            length = place->front().size();
            essence += "<address>";
        } else if (const auto value = number.find_in(ahead)) {
            length = value->front().size();
            essence +=
                unit.is_in(ahead.substr(length)) ||
                        is_named_a_timing(std::string_view{line}.substr(0, at), value->front())
                    ? "<time>"
                    : value->front();
            essence += ' '; // 1 23 is not 12 3
        }
        at += length;
    }
    return essence;
}

struct OutputLine {
    int number{};
    std::string text{};
    std::string essence{};
};

using OutputLines = std::vector<OutputLine>;

OutputLines essentials_of(const std::vector<page::Line>& lines)
{
    OutputLines essentials;
    for (const page::Line& line : lines) {
        if (std::string essence = essence_of(line.text); !essence.empty()) {
            essentials.push_back(
                {line.number, head_of(line.text).substr(0, 120), std::move(essence)});
        }
    }
    return essentials;
}

bool is_ellipsis(const OutputLine& line)
{
    return line.essence.size() >= 3 && line.essence.find_first_not_of(".[]()") == std::string::npos;
}

bool fits(const OutputLine& shown, const OutputLine& printed)
{
    std::string_view wanted = shown.essence;
    std::string_view got = printed.essence;
    bool follows_gap = false;
    for (std::size_t gap = wanted.find("..."); gap != std::string_view::npos;
         gap = wanted.find("...")) {
        const std::size_t at = got.find(wanted.substr(0, gap));
        if (at == std::string_view::npos || (at > 0 && !follows_gap)) {
            return false;
        }
        got.remove_prefix(at + gap);
        wanted.remove_prefix(gap + 3);
        follows_gap = true;
    }
    return follows_gap ? got.ends_with(wanted) : got == wanted;
}

std::optional<OutputDifference> first_difference(const OutputLines& shown,
                                                 const OutputLines& printed)
{
    auto next = printed.begin();
    for (auto line = shown.begin(); line != shown.end();) {
        const bool follows_gap = is_ellipsis(*line);
        line = std::find_if_not(line, shown.end(), is_ellipsis);
        const auto end = std::find_if(line, shown.end(), is_ellipsis);
        if (line == shown.end()) {
            return std::nullopt;
        }
        if (follows_gap) {
            const auto swapped = [](const OutputLine& got, const OutputLine& wanted) {
                return fits(wanted, got);
            };
            const auto found = end == shown.end()
                                   ? std::find_end(next, printed.end(), line, end, swapped)
                                   : std::search(next, printed.end(), line, end, swapped);
            next = found != printed.end()
                       ? found
                       : std::search(next, printed.end(), line, line + 1, swapped);
        }
        for (; line != end; ++line, ++next) {
            if (next == printed.end()) {
                return OutputDifference{
                    line->number,
                    fmt::format("the page shows `{}`, which the program did not print",
                                line->text)};
            }
            if (!fits(*line, *next)) {
                return OutputDifference{
                    line->number, fmt::format("the page shows `{}`, and the program printed `{}`",
                                              line->text, next->text)};
            }
        }
    }
    if (next != printed.end() && !shown.empty()) {
        return OutputDifference{shown.back().number,
                                fmt::format("the program went on to print `{}`", next->text)};
    }
    return std::nullopt;
}

bool has_same_lines(const OutputLines& shown, const OutputLines& printed)
{
    std::map<std::string_view, int> spare;
    for (const OutputLine& line : printed) {
        ++spare[line.essence];
    }
    return (shown.size() == printed.size() || std::ranges::any_of(shown, is_ellipsis)) &&
           std::ranges::all_of(shown, [&](const OutputLine& line) {
               return is_ellipsis(line) || --spare[line.essence] >= 0;
           });
}

std::string joined(const OutputLines& lines)
{
    std::string all;
    for (const OutputLine& line : lines) {
        all += line.essence;
    }
    return all;
}

/// The words of each line that has enough of them to tell it by.
std::set<std::string> wordings_of(const std::vector<page::Line>& lines)
{
    constexpr std::size_t enough = 3;
    std::set<std::string> wordings;
    for (const page::Line& line : lines) {
        std::string letters = line.text;
        std::erase_if(letters,
                      [](unsigned char byte) { return byte < 0x80 && std::isalpha(byte) == 0; });
        if (letters.size() >= enough) {
            wordings.insert(std::move(letters));
        }
    }
    return wordings;
}

} // namespace

bool resembles(const std::vector<page::Line>& shown, const std::string& printed)
{
    const std::set<std::string> wordings = wordings_of(page::numbered_lines(printed, 1));
    const std::set<std::string> wanted = wordings_of(shown);
    const auto shared = std::ranges::count_if(
        wanted, [&](const std::string& wording) { return wordings.contains(wording); });
    return shared > 0 && 2 * shared >= std::ssize(wanted);
}

std::optional<OutputDifference> compare_output(const std::vector<page::Line>& shown,
                                               const std::string& printed, LineOrder order)
{
    const OutputLines wanted = essentials_of(shown);
    const OutputLines got = essentials_of(page::numbered_lines(printed, 1));
    if (joined(wanted) == joined(got) || (order == LineOrder::any && has_same_lines(wanted, got))) {
        return std::nullopt;
    }
    return first_difference(wanted, got);
}

} // namespace cuconform::audit
