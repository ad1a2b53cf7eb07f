#pragma once

#include "base/command_line.hpp"

namespace cuconform::run {

/// `list`, `explain` and `lint`
void declare_catalog_commands(const Command& program);

void declare_doctor(const Command& program);

} // namespace cuconform::run
