#pragma once

#include "kit/ptx/form.hpp"

namespace cuconform::kit::ptx {

void add_conversion_forms(Table& table);

} // namespace cuconform::kit::ptx
