#pragma once

#include "model/report.hpp"

namespace cuconform::repro {

/// A check that failed. A baseline has only the variant and what was seen.
struct FailedCheck {
    std::string variant{};
    std::string expression{};
    std::string expected{};
    std::string seen{};

    bool operator==(const FailedCheck&) const = default;
};

/// What became of a claim on one setup. It holds no host name or UUID.
struct Sighting {
    std::string gpu{};
    std::string driver{};
    std::string kernel_module{};
    std::string toolkit{};
    std::string system{};
    model::Verdict verdict{};
    bool is_flaky{};
    bool has_other_code{}; ///< than the reproducer
    std::string reason{};  ///< if it was not decided
    std::vector<FailedCheck> failures{};

    bool operator==(const Sighting&) const = default;
};

/// Nothing if the run did not try the claim.
std::optional<Sighting> sighting_in(const model::Report& report, const model::Claim& claim);

} // namespace cuconform::repro
