#pragma once

#include "commands/report/matrix.hpp"

namespace cuconform::report {

/// A row differs if a diff would show more than timings or edits between two of its runs.
Matrix matrix_of(std::span<const model::Report> reports);

/// Each is null if there is no such row.
const Row* row_of(const Matrix& matrix, const std::string& id);
const Row* differing_row_of(const Matrix& matrix, const std::string& id);

/// In the order of their first columns.
std::vector<Showing> showings_of(const Row& row);

/// Whether the column is outside the largest showing. Of two as large, the first is the usual one.
bool departs_from_most(const std::vector<Showing>& showings, std::size_t column);

bool differs_only_in_support(const Row& row);

} // namespace cuconform::report
