#pragma once

#include "commands/audit/audit.hpp"

namespace cuconform::audit {

/// A test suite for each page. Its cases are the programs, the shown outputs, and whatever else
/// does not pass. A finding is a failure, and what could not be checked is an error.
std::string audit_junit(const Audit& audit);

} // namespace cuconform::audit
