#pragma once

#include "base/os/process.hpp"
#include "model/claim.hpp"

namespace cuconform::run {

/// How far a run is. It counts each claim once for each GPU and each round.
class Headway {
public:
    void plan(const model::Claim& claim, int times = 1);

    /// Reruns are not planned, so the count stops at the total.
    void begin(const model::Claim& claim);

    /// "[1200/3771]", and once there is enough to go by, "[1200/3771] about 15 s left".
    [[nodiscard]] std::string text(os::Seconds elapsed) const;

    /// Since this plan was made. Each toolkit of a run has its own.
    [[nodiscard]] os::Seconds elapsed() const { return os::Clock::now() - made_; }

    [[nodiscard]] const std::string& current() const { return current_; }

private:
    struct Work {
        std::uint64_t claims{};
        double seconds{}; ///< on a typical machine
    };

    os::Clock::time_point made_ = os::Clock::now();
    Work planned_;
    Work begun_;
    double seconds_of_current_ = 0;
    std::string current_;
};

} // namespace cuconform::run
