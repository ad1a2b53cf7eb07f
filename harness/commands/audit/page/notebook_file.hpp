#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuconform::audit::page {

enum class CellKind : std::uint8_t { markdown, code, raw };

struct Cell {
    CellKind kind{};
    std::string source{};
    std::string output{}; ///< the text that is stored with it, without a terminal's colours
};

struct Notebook {
    std::string language{}; ///< of its kernel; may be empty
    std::vector<Cell> cells{};
};

/// From the JSON of Jupyter's format 4. Throws InputError with the cause.
Notebook parse_notebook(const std::string& text);

} // namespace cuconform::audit::page
