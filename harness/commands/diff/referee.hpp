#pragma once

#include "commands/diff/runs.hpp"
#include "commands/run/referee.hpp"

namespace cuconform::diff {

/// Objects to each finding of a diff from the nearest of these runs, and to all that it cannot
/// check.
run::Referee referee_with(Runs baseline, bool strict_timings);

/// A run::RefereeFor.
run::Referee referee_for(const std::filesystem::path& baseline, bool strict_timings);

} // namespace cuconform::diff
