#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace cuconform {

enum class Tone : std::uint8_t { plain, strong, faint, good, notable, bad };

/// What the terminal can do. The default suits a log.
struct Style {
    bool colour{};
    bool live{}; ///< a status line may be redrawn
    std::size_t columns = 80;
};

Style style_for(bool is_terminal, std::size_t columns,
                const std::map<std::string, std::string>& variables);

/// One line of printable text.
std::string paint(const Style& style, Tone tone, std::string_view text);

} // namespace cuconform
