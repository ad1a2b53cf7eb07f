#include "base/text/printable.hpp"

#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

#include <algorithm>
#include <sstream>

namespace cuconform {
namespace {

bool is_printable(char32_t code)
{
    return code == '\n' || code == '\t' || (code >= 0x20 && code < 0x7F) ||
           (code >= 0xA0 && code < 0xD800) || (code >= 0xE000 && code < 0xFFFE) ||
           (code >= 0x10000 && code < 0x110000);
}

/// Up to where a line may next break. Chinese has no spaces, and breaks before any character but
/// its punctuation.
std::string_view first_piece_of(std::string_view word)
{
    std::size_t end = first_character_of(word).bytes;
    while (end < word.size()) {
        const std::string_view next = word.substr(end, first_character_of(word.substr(end)).bytes);
        if (next.size() > 1 && columns_of(next) > 1 && !contains("，。、；：！？）》", next)) {
            break;
        }
        end += next.size();
    }
    return word.substr(0, end);
}

} // namespace

std::string printable(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
        const std::string_view plain{text.begin(), std::ranges::find_if_not(text, is_plain)};
        if (!plain.empty()) { // most text is, and goes in one step
            result += plain;
            text.remove_prefix(plain.size());
            continue;
        }
        const auto [code, bytes] = first_character_of(text);
        result += is_printable(code.value_or(0)) ? text.substr(0, bytes) : "\uFFFD";
        text.remove_prefix(bytes);
    }
    return result;
}

std::string one_line(std::string_view text)
{
    std::string line = printable(text);
    std::ranges::replace_if(line, [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
    return line;
}

std::string wrapped(std::string_view text, std::string_view indent)
{
    constexpr std::size_t columns = 100;
    std::string result{indent};
    std::size_t used = 0; // of this line, past the indent
    std::istringstream words{printable(text)};
    for (std::string word; words >> word;) {
        std::string_view space = used > 0 ? " " : "";
        for (std::string_view rest = word; !rest.empty(); space = "") {
            const std::string_view piece = first_piece_of(rest);
            if (used > 0 && indent.size() + used + space.size() + columns_of(piece) > columns) {
                result.append("\n").append(indent);
                used = 0;
                space = "";
            }
            result.append(space).append(piece);
            used += space.size() + columns_of(piece);
            rest.remove_prefix(piece.size());
        }
    }
    return result + '\n';
}

} // namespace cuconform
