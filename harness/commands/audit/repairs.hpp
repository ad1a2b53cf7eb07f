#pragma once

#include "commands/audit/diagnostics.hpp"

namespace cuconform::audit {

/// The next draft to try, if anything harmless answers these errors. It makes one kind of change at
/// a time, the smallest first, so that an error which only follows from another gets no repair.
std::optional<Draft> next_draft(const page::Page& page, Draft draft,
                                const std::vector<Diagnostic>& errors);

} // namespace cuconform::audit
