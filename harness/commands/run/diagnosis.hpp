#pragma once

#include "model/protocol.hpp"
#include "model/report.hpp"

namespace cuconform::run {

/// Turns the first call that failed at start-up into a cause and a fix.
model::Problem diagnose(const model::StartFailure& failure, const model::Environment& environment);

} // namespace cuconform::run
