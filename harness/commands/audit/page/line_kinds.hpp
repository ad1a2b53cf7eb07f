#pragma once

#include "commands/audit/page/block.hpp"

#include <cstdint>
#include <optional>

// What a line or a block seems to be, where the page does not say.
namespace cuconform::audit::page {

enum class LineKind : std::uint8_t { blank, code, prose, unsure };

/// `code` is C++.
LineKind kind_of_line(std::string_view line);

bool looks_like_code(std::span<const Line> lines);
bool looks_like_other_code(std::span<const Line> lines);
bool looks_like_drawing(std::span<const Line> lines);

/// What follows a shell's prompt, if the line starts with one.
std::optional<std::string> after_prompt(std::string_view line);

/// With a prompt, or by its first word.
bool looks_like_command(std::string_view line);

/// Whether this prose says that what a program prints comes next.
bool announces_output(std::string_view prose);

/// Whether it says that something else does, such as a file, a diagram or a profile.
bool announces_other_text(std::string_view prose);

} // namespace cuconform::audit::page
