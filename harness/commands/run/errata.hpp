#pragma once

#include "model/report.hpp"

namespace cuconform::run {

struct ErratumFinding {
    model::ErratumStatus status{};
    std::string correction{};
};

/// How the claim's errata bear on an outcome in this environment.
ErratumFinding consult_errata(const model::Claim& claim, const model::Outcome& outcome,
                              const model::Environment& environment);

} // namespace cuconform::run
