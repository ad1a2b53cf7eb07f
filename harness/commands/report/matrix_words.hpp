#pragma once

#include "model/matrix.hpp"

// What each form of the matrix says alike.
namespace cuconform::render {

/// "3 of 180 claims differ between 4 setups."
std::string headline(const model::Matrix& matrix);

/// A title for each run, with only what sets it apart from the others.
std::vector<std::string> column_titles(const model::Matrix& matrix);

/// The result's label, or "absent".
std::string label(const model::Cell& cell);

} // namespace cuconform::render
