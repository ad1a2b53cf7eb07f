#pragma once

#include "model/report.hpp"

namespace cuconform::report {

/// How many results have each verdict.
class Tally {
public:
    Tally() = default;
    explicit Tally(const std::vector<model::Result>& results);

    void add(const model::Result& result);

    [[nodiscard]] int of(model::Verdict verdict) const;
    [[nodiscard]] int decided() const
    {
        return of(model::Verdict::holds) + of(model::Verdict::refuted);
    }
    [[nodiscard]] int unexpected() const { return unexpected_; }
    [[nodiscard]] int total() const { return total_; }

private:
    std::array<int, model::all_verdicts.size()> by_verdict_{};
    int unexpected_ = 0;
    int total_ = 0;
};

struct Score {
    std::string title{};
    model::SourceKind kind{};
    std::string url{}; ///< of the document's front page
    Tally tally{};
};

/// The claim's area, and its part of that if the id names one: "driver" and "driver.virtual".
std::vector<std::string> areas_of(const model::Claim& claim);

/// A tally per cited document. A claim counts once for each document that it cites.
std::vector<Score> scores_of(const model::Report& report);

} // namespace cuconform::report
