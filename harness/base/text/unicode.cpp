#include "base/text/unicode.hpp"

#include <utf8proc.h>

namespace cuconform {

Character first_character_of(std::string_view text)
{
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t bytes = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    return bytes > 0 ? Character{static_cast<char32_t>(code), static_cast<std::size_t>(bytes)}
                     : Character{};
}

std::size_t columns_of(std::string_view text)
{
    std::size_t columns = 0;
    while (!text.empty()) {
        const auto [code, bytes] = first_character_of(text);
        columns += static_cast<std::size_t>(
            utf8proc_charwidth(static_cast<utf8proc_int32_t>(code.value_or(U'?'))));
        text.remove_prefix(bytes);
    }
    return columns;
}

} // namespace cuconform
