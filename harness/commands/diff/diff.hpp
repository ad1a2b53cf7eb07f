#pragma once

#include "commands/diff/pairing.hpp"

namespace cuconform::diff {

/// Of runs with their results.
Diff diff(const Pair& pair, bool strict_timings);

} // namespace cuconform::diff
