#pragma once

#include "commands/fleet/run_summary.hpp"
#include "commands/run/waivers.hpp"

#include <memory>
#include <mutex>

namespace cuconform::fleet {

/// Takes reports one at a time and keeps little of each, so a fleet may be any size.
/// docs/fleets.md gives the rules.
class Aggregator {
public:
    /// Measured claims' verdicts are compared only with `strict_timings`. A referee, if there is
    /// one, judges results in place of their peers.
    Aggregator(bool strict_timings, run::Waivers waivers, run::Referee referee = {})
        : strict_timings_{strict_timings},
          waivers_{std::move(waivers)},
          referee_{std::move(referee)}
    {
    }

    /// Also applies the waivers to the report's results. Several threads may call it at once.
    void add(model::Report& report, const std::string& file);

    /// A referee needs the whole of a report.
    [[nodiscard]] bool has_referee() const { return static_cast<bool>(referee_); }

    /// `gaps` are those that the caller knows of.
    [[nodiscard]] Fleet fleet(std::vector<Gap> gaps) &&;

private:
    bool strict_timings_;
    run::Waivers waivers_;
    run::Referee referee_;
    std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
    InternPool pool_;
    std::vector<RunSummary> runs_;
};

} // namespace cuconform::fleet
