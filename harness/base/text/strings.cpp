#include "base/text/strings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace cuconform {

std::string_view trimmed(std::string_view text)
{
    constexpr auto spaces =
        std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\u00a0", "\u2003", "\u3000"});
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string lowered(std::string_view text)
{
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(),
                           [](unsigned char byte) { return std::tolower(byte); });
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
    }
    return parts;
}

std::vector<std::string> words_of(std::string_view text)
{
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = '\0';
    for (const char byte : text) {
        if (quote == '\0' && std::isspace(static_cast<unsigned char>(byte)) != 0) {
            is_in_word = false;
            continue;
        }
        if (!is_in_word) {
            words.emplace_back();
            is_in_word = true;
        }
        if (quote == '\0' ? byte == '"' || byte == '\'' : byte == quote) {
            quote = quote == '\0' ? byte : '\0';
        } else {
            words.back() += byte;
        }
    }
    return words;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool is_one_of(std::string_view word, std::string_view list)
{
    for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
         at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return !contains(word, " ");
        }
    }
    return false;
}

std::string head_of(std::string_view line)
{
    return std::string{trimmed(line).substr(0, 400)};
}

int number_in(std::string_view text)
{
    int number = -1;
    const auto parsed = std::from_chars(text.begin(), text.end(), number);
    return parsed.ptr == text.end() && number >= 0 && number < 100'000'000 ? number : -1;
}

} // namespace cuconform
