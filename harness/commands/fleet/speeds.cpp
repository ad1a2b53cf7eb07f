#include "commands/fleet/rules.hpp"

#include "model/quantities.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::fleet {
namespace {

using namespace model;

/// In speeds.
struct UsualSpeed {
    double median{};
    double floor{};
    std::size_t count{};
};

bool is_bandwidth(const Metric& metric)
{
    return metric.unit == bandwidth_unit;
}

/// More is faster. It is its own inverse.
double speed_of(const Metric& metric, double value)
{
    return is_bandwidth(metric) ? value : 1 / value;
}

/// Half a PCIe link's lanes give 50%. Where the peers themselves scatter, the floor is lower.
double floor_below(double median, std::vector<double> speeds)
{
    constexpr double least_share = 0.7;
    constexpr double most_spreads = 6;
    for (double& speed : speeds) {
        speed = std::abs(speed - median);
    }
    std::ranges::sort(speeds);
    return std::min(least_share * median,
                    median - (most_spreads * speeds[(speeds.size() - 1) / 2]));
}

/// What is far below the fastest is slow, however common, and has no say in the median. Sound
/// machines lie up to 1.7 times apart. A large fleet's fastest twentieth may be flukes.
UsualSpeed usual_speed_of(const Metric& metric, std::vector<double> speeds)
{
    const double least_share_of_fastest = is_bandwidth(metric) ? 0.36 : 0.2;
    std::ranges::sort(speeds, std::greater{});
    const double fastest = speeds[speeds.size() / 20];
    const double cut = std::min(fastest, least_share_of_fastest * fastest);
    std::erase_if(speeds, [&](double speed) { return speed < cut; });
    const double median = speeds[(speeds.size() - 1) / 2];
    return {median, is_bandwidth(metric) ? std::max(cut, floor_below(median, speeds)) : cut,
            speeds.size()};
}

void name_if_slow(Entry& entry, const std::map<const Metric*, UsualSpeed>& usual_speeds,
                  Findings& findings)
{
    // A slow link shows in a whole sweep of sizes. The fastest of them tells it best.
    const auto clarity = [&](const Metric* metric) {
        return std::pair{is_bandwidth(*metric), usual_speeds.at(metric).median};
    };
    std::map<std::string_view, std::pair<const Metric*, double>> by_claim;
    for (const auto& reading : entry.summary.readings) {
        const auto& [metric, value] = reading;
        if (speed_of(*metric, value) < usual_speeds.at(metric).floor) {
            auto& telling = by_claim.try_emplace(metric->claim, reading).first->second;
            telling = clarity(metric) > clarity(telling.first) ? reading : telling;
        }
    }
    for (const auto& [claim, telling] : by_claim) {
        const Metric& metric = *telling.first;
        const UsualSpeed& usual = usual_speeds.at(&metric);
        findings.add_deviation(
            entry,
            {is_bandwidth(metric) ? DeviationKind::bandwidth : DeviationKind::time, metric.claim,
             metric.name, format_number(telling.second) + ' ' + metric.unit,
             format_number(speed_of(metric, usual.median)) + ' ' + metric.unit, usual.count},
            {.claim = metric.claim, .seen = {"slow"}});
    }
}

} // namespace

void compare_speeds(const Peers& of_model, Findings& findings)
{
    std::map<const Metric*, std::vector<double>> speeds;
    for (const Entry* entry : of_model) {
        for (const auto& [metric, value] : entry->summary.readings) {
            speeds[metric].push_back(speed_of(*metric, value));
        }
    }
    std::map<const Metric*, UsualSpeed> usual_speeds;
    for (auto& [metric, all] : speeds) {
        usual_speeds[metric] = usual_speed_of(*metric, std::move(all));
    }
    for (Entry* entry : of_model) {
        name_if_slow(*entry, usual_speeds, findings);
    }
}

} // namespace cuconform::fleet
