#pragma once

#include "model/report.hpp"

namespace cuconform::report {

/// A bar for each of the claim's costs, a plot to a unit; none if it records no costs. With `old`,
/// each has that run's bar above its own.
std::vector<model::Plot> cost_plots(const model::Result& result,
                                    const model::Result* old = nullptr);

} // namespace cuconform::report
