#pragma once

#include "model/report.hpp"

namespace cuconform::run {

/// Gathers the runs of one claim into its result. Runs that end alike are counted, not kept, so
/// memory stays flat under --repeat.
class Docket {
public:
    /// The claim and the environment must outlive the docket.
    Docket(const model::Claim& claim, const model::Environment& environment, bool strict_timings);

    /// Returns whether the outcome is expected.
    bool add(model::Outcome outcome, bool alone);

    /// Takes what a further run measured, where that is better.
    void add_timings(const model::Outcome& outcome);
    void clear() { attempts_.clear(); }

    /// Whether no run so far has given a full answer, so that another may.
    [[nodiscard]] bool is_in_doubt() const;
    [[nodiscard]] bool empty() const { return attempts_.empty(); }
    [[nodiscard]] const model::Claim& claim() const { return *claim_; }

    /// Needs at least one outcome.
    [[nodiscard]] model::Result result() const;

private:
    [[nodiscard]] bool excuses_timings() const;
    [[nodiscard]] bool is_expected(const model::Outcome& outcome) const;
    [[nodiscard]] auto weakness_of(const model::Outcome& outcome) const;
    [[nodiscard]] bool agree(const model::Outcome& first, const model::Outcome& second) const;

    const model::Claim* claim_;
    const model::Environment* environment_;
    bool strict_timings_;
    std::vector<model::Attempt> attempts_;
};

} // namespace cuconform::run
