#pragma once

#include "model/environment.hpp"

namespace cuconform::run {

/// A driver may be older than its toolkit, and then refuses the calls that it does not know with
/// cudaErrorCallRequiresNewerDriver. What failed by that is unsupported.
model::Outcome allowing_for_old_driver(model::Outcome outcome,
                                       const model::Environment& environment);

} // namespace cuconform::run
