#pragma once

#include "model/report.hpp"

#include <span>

namespace cuconform::report {

struct Cell {
    const model::Result* result{};     ///< null if that run lacks the claim
    std::vector<std::string> values{}; ///< of whatever differs along the row
};

struct Row {
    const model::Claim* claim{};
    std::vector<Cell> cells{};
};

/// The setups of a row that gave the same.
struct Showing {
    std::string label{}; ///< the verdict, or "absent"
    std::vector<std::string> values{};
    std::vector<std::size_t> columns{};
};

/// Claims against setups. It points into the reports, which must outlive it.
struct Matrix {
    std::span<const model::Report> reports{};
    std::vector<Row> differing{}; ///< by id, as are those alike
    std::vector<Row> alike{};
};

} // namespace cuconform::report
