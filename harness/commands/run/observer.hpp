#pragma once

#include "model/report.hpp"

#include <functional>

namespace cuconform::run {

/// Hears of a run as it goes.
struct Observer {
    std::function<void(const model::Environment&, std::size_t claims)> run_began;
    std::function<void(const model::Claim&)> claim_began;
    /// Called again for a claim whose result turns out worse, as when it hangs its worker's exit.
    std::function<void(const model::Result&)> claim_ended;
    std::function<void(const model::Report&)> run_ended;
};

} // namespace cuconform::run
