#pragma once

#include "model/comparison.hpp"

#include <chrono>

namespace cuconform::judge {

/// Excuses what the waivers name, and remembers which of them were needed.
class Waivers {
public:
    Waivers(const std::vector<model::Waiver>& waivers, std::chrono::sys_days today);

    /// The reason of a waiver that is in force there and names the symptom; empty if there is none.
    std::string excuse(const model::Symptom& symptom, const model::Environment& environment);

    /// Makes an unexpected result expected, or waives the lack of one. The verdict stays.
    void excuse(model::Result& result, const model::Environment& environment);

    /// The same for each result. A waiver that is stored in the report and has expired is
    /// withdrawn.
    void excuse(model::Report& report);

    /// Withdraws findings, in the scope of each diff's new run, and proposes waivers for the rest.
    void excuse(model::Comparison& comparison);

    /// Notes that the run had these claims, so that a waiver for one can turn out unused.
    void meet(const model::Report& report);

    /// Notes that this claim or fact was looked at there.
    void meet(const model::Symptom& subject, const model::Environment& environment);

    /// A waiver for just this symptom, for the user to give a reason. It lasts 90 days.
    [[nodiscard]] model::Waiver proposal_for(const model::Symptom& symptom) const;

    [[nodiscard]] const std::vector<model::WaiverUse>& uses() const { return uses_; }

private:
    std::vector<model::WaiverUse> uses_;
    std::chrono::sys_days today_;
};

} // namespace cuconform::judge
