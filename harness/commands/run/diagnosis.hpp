#pragma once

#include "model/protocol.hpp"
#include "model/report.hpp"

#include <filesystem>

namespace cuconform::run {

/// Turns the first call that failed at start-up into a cause and a fix. `devices` is /dev.
model::Problem diagnose(const model::StartFailure& failure, const model::Environment& environment,
                        const std::filesystem::path& devices = "/dev");

} // namespace cuconform::run
