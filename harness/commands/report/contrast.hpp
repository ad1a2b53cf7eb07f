#pragma once

#include "commands/report/matrix.hpp"

namespace cuconform::report {

/// A row differs if a diff would show more than timings or edits between two of its runs.
Matrix matrix_of(std::span<const model::Report> reports);

} // namespace cuconform::report
