#pragma once

#include <optional>
#include <string>

namespace cuconform {

/// Nothing if the bytes are not text in that character set, or the system does not know the set.
std::optional<std::string> to_utf8(std::string bytes, const std::string& charset);

bool is_known_charset(const std::string& charset);

/// What uchardet takes the bytes for; empty if it cannot tell.
std::string detect_charset(std::string_view bytes);

} // namespace cuconform
