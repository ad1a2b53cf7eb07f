#pragma once

#include "commands/fleet/fleet.hpp"

namespace cuconform::fleet {

std::string fleet_page(const Fleet& fleet);

} // namespace cuconform::fleet
