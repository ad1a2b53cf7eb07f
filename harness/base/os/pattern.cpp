#include "base/os/pattern.hpp"

#include <stdexcept>

namespace cuconform::os {

Pattern::Pattern(const char* expression)
{
    if (regcomp(&compiled_, expression, REG_EXTENDED | REG_NEWLINE) != 0) {
        throw std::logic_error{std::string{"not a regular expression: "} + expression};
    }
}

bool Pattern::is_in(const std::string& text) const
{
    return regexec(&compiled_, text.c_str(), 0, nullptr, 0) == 0;
}

std::optional<std::vector<std::string>> Pattern::find_in(const std::string& text) const
{
    std::vector<regmatch_t> spans(compiled_.re_nsub + 1);
    if (regexec(&compiled_, text.c_str(), spans.size(), spans.data(), 0) != 0) {
        return std::nullopt;
    }
    std::vector<std::string> groups;
    groups.reserve(spans.size());
    for (const auto& [begin, end] : spans) {
        groups.push_back(begin < 0 ? "" : std::string{text.begin() + begin, text.begin() + end});
    }
    return groups;
}

} // namespace cuconform::os
