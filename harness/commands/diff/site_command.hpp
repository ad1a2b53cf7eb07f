#pragma once

#include "base/command_line.hpp"

namespace cuconform::diff {

/// `site`: all that `report` writes, a diff for each upgrade, and a front page.
void declare_site(const Command& program);

} // namespace cuconform::diff
