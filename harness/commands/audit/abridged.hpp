#pragma once

#include "commands/audit/diagnostics.hpp"

namespace cuconform::audit {

/// Whether a comment such as `// ... set up as before` could explain all of a program's errors:
/// each is a name that is missing below the comment, and no slip for a name that is there.
bool may_be_abridged(const page::Page& page, std::size_t listing,
                     const std::vector<Diagnostic>& errors);

} // namespace cuconform::audit
