#include "commands/report/cost_plots.hpp"

#include "model/timings.hpp"

#include <algorithm>

namespace cuconform::report {

std::vector<model::Plot> cost_plots(const model::Result& result, const model::Result* old)
{
    using namespace model;
    std::vector<Plot> plots;
    if (!records_costs(result.claim)) {
        return plots;
    }
    for (const Measurement& now : result.outcome.measurements) {
        if (is_yardstick(now) || !(is_time(now) || is_bandwidth(now) || now.unit == "MiB")) {
            continue;
        }
        auto plot = std::ranges::find(plots, now.unit, &Plot::unit);
        if (plot == plots.end()) {
            plot = plots.insert(
                plot, {PlotKind::bars, is_time(now) ? "A call takes" : "Measured", now.unit});
        }
        Series& bars = plot->series.emplace_back(Series{now.name});
        if (old != nullptr) {
            const auto then =
                std::ranges::find(old->outcome.measurements, now.name, &Measurement::name);
            if (then != old->outcome.measurements.end()) {
                bars.points.push_back({0, then->value, then->low, then->high, "old"});
            }
        }
        bars.points.push_back({0, now.value, now.low, now.high, old != nullptr ? "new" : ""});
    }
    return plots;
}

} // namespace cuconform::report
