#pragma once

#include "model/fleet.hpp"

namespace cuconform::render::html {

std::string fleet_page(const model::Fleet& fleet);

} // namespace cuconform::render::html
