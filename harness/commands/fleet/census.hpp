#pragma once

#include "judge/fleet_digest.hpp"
#include "judge/waivers.hpp"

namespace cuconform::judge {

/// Takes reports one at a time and keeps little of each, so a fleet may be any size.
/// docs/fleets.md gives the rules.
class Census {
public:
    /// Measured claims' verdicts are compared only with `strict_timings`.
    Census(bool strict_timings, Waivers waivers)
        : strict_timings_{strict_timings}, waivers_{std::move(waivers)}
    {
    }

    /// Also applies the waivers to the report's results.
    void add(model::Report& report, const std::string& file);

    /// `gaps` are those that the caller knows of.
    [[nodiscard]] model::Fleet fleet(std::vector<model::Gap> gaps) &&;

private:
    bool strict_timings_;
    Waivers waivers_;
    merging::Pool pool_;
    std::vector<merging::Digest> runs_;
};

} // namespace cuconform::judge
