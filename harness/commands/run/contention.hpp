#pragma once

#include "model/protocol.hpp"

namespace cuconform::run {

/// The reply's outcome, with any contention named in whatever is inconclusive. A measured claim has
/// then timed the other work, so it is inconclusive and keeps no measurement.
model::Outcome allowing_for_contention(const model::Claim& claim, model::Reply reply);

} // namespace cuconform::run
