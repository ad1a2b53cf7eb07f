#include "commands/audit/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {

Cells::Cells(std::vector<int> first_lines)
    : first_lines_{std::make_shared<std::vector<int>>(std::move(first_lines))}
{
}

int Cells::cell_of(int line) const
{
    return static_cast<int>(std::ranges::upper_bound(*first_lines_, line) - first_lines_->begin());
}

int Cells::within_cell(int line) const
{
    const auto next = std::ranges::upper_bound(*first_lines_, line);
    return next == first_lines_->begin() ? line : line - *std::prev(next) + 1;
}

std::string Cells::place(int line) const
{
    return cell_of(line) == 0 ? std::to_string(line)
                              : fmt::format("cell {}:{}", cell_of(line), within_cell(line));
}

std::string Cells::words(int line) const
{
    return cell_of(line) == 0 ? fmt::format("line {}", line)
                              : fmt::format("line {} of cell {}", within_cell(line), cell_of(line));
}

} // namespace cuconform::audit
