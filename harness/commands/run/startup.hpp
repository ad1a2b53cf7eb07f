#pragma once

#include "model/protocol.hpp"
#include "model/report.hpp"

#include <filesystem>
#include <functional>

namespace cuconform::run {

/// How far CUDA gets on this machine.
struct Startup {
    model::Environment environment{};
    model::Probe probe{};
    std::optional<model::Problem> problem{};
};

/// Adds the host's facts and cuconform's own to what a suite's build recorded.
model::Environment environment_here(model::Environment built, const model::Variables& set_by_us);

/// Asks a worker, and diagnoses a failure or the lack of an answer. `known` is the environment
/// to report if there is no answer.
Startup try_startup(const model::Environment& known, const std::filesystem::path& driver,
                    const std::function<model::Probe()>& ask);

} // namespace cuconform::run
