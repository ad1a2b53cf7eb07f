#include "base/text/printable.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>

namespace cuconform {
namespace {

struct Character {
    char32_t code;
    std::size_t bytes;
};

/// A malformed sequence gives code 0 for its first byte.
Character first_character(std::string_view text)
{
    constexpr Character malformed{0, 1};
    constexpr std::array<char32_t, 5> smallest_of_length{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text.front());
    const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
    if (bytes == 0) {
        return {lead, 1};
    }
    if (bytes == 1 || bytes > 4 || bytes > text.size()) {
        return malformed;
    }
    char32_t code = lead & (0x7FU >> bytes);
    for (const char byte : text.substr(1, bytes - 1)) {
        const auto next = static_cast<unsigned char>(byte);
        if (std::countl_one(next) != 1) {
            return malformed;
        }
        code = (code << 6U) | (next & 0x3FU);
    }
    return code >= smallest_of_length.at(bytes) ? Character{code, bytes} : malformed;
}

bool is_printable(char32_t code)
{
    return code == '\n' || code == '\t' || (code >= 0x20 && code < 0x7F) ||
           (code >= 0xA0 && code < 0xD800) || (code >= 0xE000 && code < 0xFFFE) ||
           (code >= 0x10000 && code < 0x110000);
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
        const auto [code, bytes] = first_character(text);
        result += is_printable(code) ? text.substr(0, bytes) : "\uFFFD";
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
    std::string result;
    std::string line;
    std::istringstream words{printable(text)};
    for (std::string word; words >> word;) {
        if (!line.empty() && indent.size() + line.size() + 1 + word.size() > columns) {
            result.append(indent).append(line).append("\n");
            line.clear();
        }
        line += (line.empty() ? "" : " ") + word;
    }
    return result.append(indent).append(line).append("\n");
}

} // namespace cuconform
