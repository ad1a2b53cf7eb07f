#include "base/view/style.hpp"

#include "base/text/printable.hpp"

#include <fmt/format.h>

namespace cuconform {

Style style_for(bool is_terminal, std::size_t columns,
                const std::map<std::string, std::string>& variables)
{
    const auto value_of = [&](const char* name) {
        return variables.contains(name) ? variables.at(name) : "";
    };
    const bool live = is_terminal && value_of("TERM") != "dumb";
    return {.colour = live && value_of("NO_COLOR").empty(),
            .live = live,
            .columns = columns > 0 ? columns : Style{}.columns};
}

std::string paint(const Style& style, Tone tone, std::string_view text)
{
    constexpr std::array codes{"0", "1", "2", "32", "33", "1;31"};
    if (!style.colour || tone == Tone::plain) {
        return one_line(text);
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)),
                       one_line(text));
}

} // namespace cuconform
