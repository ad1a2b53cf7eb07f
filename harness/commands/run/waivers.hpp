#pragma once

#include "commands/run/waiver.hpp"
#include "model/report.hpp"

#include <chrono>

namespace cuconform::run {

/// Excuses what the waivers name, and remembers which of them were needed.
class Waivers {
public:
    Waivers(const std::vector<Waiver>& waivers, std::chrono::sys_days today);

    /// The reason of a waiver that is in force there and names the symptom; empty if there is none.
    std::string excuse(const Symptom& symptom, const model::Environment& environment);

    /// Makes an unexpected result expected, or waives the lack of one. The verdict stays.
    void excuse(model::Result& result, const model::Environment& environment);

    /// The same for each result. A waiver that is stored in the report and has expired is
    /// withdrawn.
    void excuse(model::Report& report);

    /// Notes that the run had these claims, so that a waiver for one can turn out unused.
    void meet(const model::Report& report);

    /// Notes that this claim or fact was looked at there.
    void meet(const Symptom& subject, const model::Environment& environment);

    /// A waiver for just this symptom, for the user to give a reason. It lasts 90 days.
    [[nodiscard]] Waiver proposal_for(const Symptom& symptom) const;

    [[nodiscard]] const std::vector<WaiverUse>& uses() const { return uses_; }

private:
    std::vector<WaiverUse> uses_;
    std::chrono::sys_days today_;
};

} // namespace cuconform::run
