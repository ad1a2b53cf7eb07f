#pragma once

#include "model/matrix.hpp"

namespace cuconform::judge {

/// A row differs if a diff would show more than timings or edits between two of its runs.
model::Matrix matrix_of(std::span<const model::Report> reports);

} // namespace cuconform::judge
