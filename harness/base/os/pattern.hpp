#pragma once

#include <regex.h>

#include <optional>
#include <string>
#include <vector>

namespace cuconform::os {

/// A POSIX extended regular expression, with GNU's \s, \w and \b. Neither `.` nor `[^…]` matches a
/// newline. std::regex recurses on each byte of its input, which a long line turns into a crash.
class Pattern {
public:
    explicit Pattern(const char* expression);
    Pattern(const Pattern&) = delete;
    Pattern& operator=(const Pattern&) = delete;
    Pattern(Pattern&&) = delete;
    Pattern& operator=(Pattern&&) = delete;
    ~Pattern() { regfree(&compiled_); }

    [[nodiscard]] bool is_in(const std::string& text) const;

    /// The first match, followed by its groups.
    [[nodiscard]] std::optional<std::vector<std::string>> find_in(const std::string& text) const;

private:
    regex_t compiled_{};
};

} // namespace cuconform::os
