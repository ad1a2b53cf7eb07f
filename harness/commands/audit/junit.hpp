#pragma once

#include "model/audit.hpp"

namespace cuconform::render {

/// A test suite for each page. Its cases are the programs, the shown outputs, and whatever else
/// does not pass. A finding is a failure, and what could not be checked is an error.
std::string audit_junit(const model::Audit& audit);

} // namespace cuconform::render
