#pragma once

#include "model/report.hpp"

// When two measurements of one thing differ by more than noise.
namespace cuconform::model {

bool is_bandwidth(const Measurement& measurement);
bool is_time(const Measurement& measurement);
bool is_yardstick(const Measurement& measurement);

/// Whether the claim's measurements are costs: time or memory that a program pays, and that is
/// judged against a baseline, not by the claim's verdict.
bool records_costs(const Claim& claim);

/// Whether other work on the machine would spoil what the run found.
bool depends_on_timing(const Claim& claim, const Outcome& outcome);

/// Judges the measurements of one claim in one run against those in another.
class TimingComparison {
public:
    TimingComparison(const Claim& claim, const Outcome& before, const Outcome& after);

    /// Whether they lie further apart than two processes on one machine do.
    [[nodiscard]] bool differ(const Measurement& before, const Measurement& after) const;

    /// They differ, and a rate fell or a time rose. A ratio is judged by its claim's verdict.
    /// Anything else should stay as it was.
    [[nodiscard]] bool got_worse(const Measurement& before, const Measurement& after) const;

    /// Whether a bandwidth fell to about a third, or a cost about tripled.
    [[nodiscard]] bool collapsed(const Measurement& before, const Measurement& after) const;

private:
    bool has_ratio_; ///< then its rates serve that, and may be the CPU's
    bool are_costs_;
    double host_slowdown_ = 1; ///< by the yardsticks; never less than 1
};

/// The names of the measurements that collapsed or, if `is_strict`, got worse.
std::vector<std::string> slowed_down(const Claim& claim, const Outcome& before,
                                     const Outcome& after, bool is_strict = false);

/// Keeps the better of each rate and cost. Noise only ever makes them worse.
void keep_better_timings(Outcome& kept, const Outcome& other);

} // namespace cuconform::model
