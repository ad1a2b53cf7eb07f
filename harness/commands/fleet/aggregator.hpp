#pragma once

#include "commands/fleet/run_summary.hpp"
#include "commands/run/waivers.hpp"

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

    /// Also applies the waivers to the report's results.
    void add(model::Report& report, const std::string& file);

    /// `gaps` are those that the caller knows of.
    [[nodiscard]] Fleet fleet(std::vector<Gap> gaps) &&;

private:
    bool strict_timings_;
    run::Waivers waivers_;
    run::Referee referee_;
    InternPool pool_;
    std::vector<RunSummary> runs_;
};

} // namespace cuconform::fleet
