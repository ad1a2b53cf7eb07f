#pragma once

#include "commands/report/matrix.hpp"

// What each form of the matrix says alike.
namespace cuconform::report {

/// "3 of 180 claims differ between 4 setups."
std::string headline(const Matrix& matrix);

/// A title for each run, with only what sets it apart from the others.
std::vector<std::string> column_titles(const Matrix& matrix);

/// The result's label, or "absent".
std::string label(const Cell& cell);

} // namespace cuconform::report
