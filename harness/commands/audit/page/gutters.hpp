#pragma once

#include "commands/audit/page/block.hpp"

// The line numbers that come along when code is copied from a page.
namespace cuconform::audit::page {

/// How many of the first lines are just 1, 2, 3 and so on.
std::size_t length_of_number_column(std::span<const Line> lines);

/// How many of the first lines start with numbers that count up.
std::size_t length_of_numbered_run(std::span<const Line> lines);

/// The lines as they are, unless they are code with a gutter: a program may well print numbers.
std::vector<Line> without_gutter(std::vector<Line> lines);

} // namespace cuconform::audit::page
