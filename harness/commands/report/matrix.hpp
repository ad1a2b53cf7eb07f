#pragma once

#include "model/report.hpp"

#include <span>

namespace cuconform::model {

struct Cell {
    const Result* result{};            ///< null if that run lacks the claim
    std::vector<std::string> values{}; ///< of whatever differs along the row
};

struct Row {
    const Claim* claim{};
    std::vector<Cell> cells{};
};

/// Claims against setups. It points into the reports, which must outlive it.
struct Matrix {
    std::span<const Report> reports{};
    std::vector<Row> differing{};
    std::vector<Row> alike{};
};

} // namespace cuconform::model
