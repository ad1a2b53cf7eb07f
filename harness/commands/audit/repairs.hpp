#pragma once

#include "commands/audit/diagnostics.hpp"

namespace cuconform::audit {

/// The next plan to try, if anything harmless answers these errors. It makes one kind of change at
/// a time, the smallest first, so that an error which only follows from another gets no repair.
std::optional<BuildPlan> next_plan(const page::Page& page, BuildPlan plan,
                                   const std::vector<Diagnostic>& errors);

} // namespace cuconform::audit
