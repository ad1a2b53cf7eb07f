#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cuconform {

struct Character {
    std::optional<char32_t> code{}; ///< none for a byte that is not UTF-8
    std::size_t bytes = 1;
};

/// The text must not be empty.
Character first_character_of(std::string_view text);

/// The columns that printable text takes on a terminal: two for a Chinese character.
std::size_t columns_of(std::string_view text);

} // namespace cuconform
