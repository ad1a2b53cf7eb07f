#pragma once

#include "kit/ptx/form.hpp"

namespace cuconform::kit::ptx {

void add_real_forms(Table& table);

} // namespace cuconform::kit::ptx
