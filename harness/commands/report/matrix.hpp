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

/// Claims against setups. It points into the reports, which must outlive it.
struct Matrix {
    std::span<const model::Report> reports{};
    std::vector<Row> differing{};
    std::vector<Row> alike{};
};

} // namespace cuconform::report
