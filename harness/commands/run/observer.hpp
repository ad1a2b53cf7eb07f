#pragma once

#include "commands/run/headway.hpp"
#include "model/report.hpp"

#include <functional>

namespace cuconform::run {

/// Hears of a run as it goes, from one thread at a time, and of the GPUs one after another.
struct Observer {
    std::function<void(const Headway&)> advanced; ///< also before any GPU's run_began
    std::function<void(const model::Environment&)> run_began;
    /// Called again for a claim whose result turns out worse, as when it hangs its worker's exit.
    std::function<void(const model::Result&)> claim_ended;
    std::function<void(const model::Report&)> run_ended;
};

} // namespace cuconform::run
