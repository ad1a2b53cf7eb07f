#pragma once

#include "commands/audit/audit.hpp"

namespace cuconform::audit {

std::string audit_page(const Audit& audit);

} // namespace cuconform::audit
