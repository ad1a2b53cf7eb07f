#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cuconform::audit::page {

struct Straightened {
    std::string text{};
    std::map<std::string, std::uint32_t> changes{}; ///< such as "curly quotes", and its first row
};

/// Undoes what a blog's typesetter does to code. Comments and the insides of strings stay as they
/// are, and so does the number of lines.
Straightened straighten(std::string_view text);

} // namespace cuconform::audit::page
