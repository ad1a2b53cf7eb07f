#pragma once

#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

/// Adds the diff, or only its GPU to one of the same setups that has the same changes. Timings
/// always differ, so they need only be findings in the same claims.
void fold_into(std::vector<Diff>& diffs, Diff diff);

/// The new run's, and those of the GPUs alike.
std::vector<std::string> hosts_of(const Diff& diff);

} // namespace cuconform::diff
