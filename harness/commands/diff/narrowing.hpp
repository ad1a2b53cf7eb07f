#pragma once

#include "commands/diff/comparison.hpp"
#include "commands/run/usage/usage.hpp"

namespace cuconform::diff {

/// Leaves out the change if it is known not to touch the program. Of one that stays, only the bad
/// values that touch it are shown. `claim` is as much as is known of it.
void narrow(Change& change, const model::Claim& claim, const run::Usage& usage);

/// Of the findings, as they would count with no program given.
std::size_t findings_set_aside(const Comparison& comparison);

} // namespace cuconform::diff
