#include "commands/fleet/speeds.hpp"

#include "model/quantities.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::fleet {
namespace {

using namespace model;

/// In speeds.
struct Norm {
    double median{};
    double floor{};
    std::size_t count{};
};

bool is_bandwidth(const Gauge& gauge)
{
    return gauge.unit == bandwidth_unit;
}

/// More is faster. It is its own inverse.
double speed_of(const Gauge& gauge, double value)
{
    return is_bandwidth(gauge) ? value : 1 / value;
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
Norm norm_of(const Gauge& gauge, std::vector<double> speeds)
{
    const double least_share_of_fastest = is_bandwidth(gauge) ? 0.4 : 0.2;
    std::ranges::sort(speeds, std::greater{});
    const double fastest = speeds[speeds.size() / 20];
    const double cut = std::min(fastest, least_share_of_fastest * fastest);
    std::erase_if(speeds, [&](double speed) { return speed < cut; });
    const double median = speeds[(speeds.size() - 1) / 2];
    return {median, is_bandwidth(gauge) ? std::max(cut, floor_below(median, speeds)) : cut,
            speeds.size()};
}

void name_if_slow(Entry& entry, const std::map<const Gauge*, Norm>& norms, Ledger& ledger)
{
    // A slow link shows in a whole sweep of sizes. The fastest of them tells it best.
    const auto clarity = [&](const Gauge* gauge) {
        return std::pair{is_bandwidth(*gauge), norms.at(gauge).median};
    };
    std::map<std::string_view, std::pair<const Gauge*, double>> by_claim;
    for (const auto& reading : entry.digest.readings) {
        const auto& [gauge, value] = reading;
        if (speed_of(*gauge, value) < norms.at(gauge).floor) {
            auto& telling = by_claim.try_emplace(gauge->claim, reading).first->second;
            telling = clarity(gauge) > clarity(telling.first) ? reading : telling;
        }
    }
    for (const auto& [claim, telling] : by_claim) {
        const Gauge& gauge = *telling.first;
        const Norm& norm = norms.at(&gauge);
        ledger.deviate(entry,
                       {is_bandwidth(gauge) ? DeviationKind::bandwidth : DeviationKind::time,
                        gauge.claim, gauge.name, format_number(telling.second) + ' ' + gauge.unit,
                        format_number(speed_of(gauge, norm.median)) + ' ' + gauge.unit, norm.count},
                       {.claim = gauge.claim, .seen = {"slow"}});
    }
}

} // namespace

void compare_speeds(const Peers& of_model, Ledger& ledger)
{
    std::map<const Gauge*, std::vector<double>> speeds;
    for (const Entry* entry : of_model) {
        for (const auto& [gauge, value] : entry->digest.readings) {
            speeds[gauge].push_back(speed_of(*gauge, value));
        }
    }
    std::map<const Gauge*, Norm> norms;
    for (auto& [gauge, all] : speeds) {
        norms[gauge] = norm_of(*gauge, std::move(all));
    }
    for (Entry* entry : of_model) {
        name_if_slow(*entry, norms, ledger);
    }
}

} // namespace cuconform::fleet
