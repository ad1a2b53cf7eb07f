#pragma once

#include "model/claim.hpp"

#include <chrono>

namespace cuconform::worker {

/// Watches for other work on the machine while this thread runs a claim.
class ContentionWatch {
public:
    /// The claim must outlive the watch.
    explicit ContentionWatch(const model::Claim& claim);

    /// What got in the way, in words. Empty if nothing did, or if it cannot bear on the outcome.
    [[nodiscard]] std::string finding_for(const model::Outcome& outcome) const;

private:
    const model::Claim* claim_;
    std::chrono::nanoseconds waited_before_;
};

} // namespace cuconform::worker
