#pragma once

#include "model/audit.hpp"

namespace cuconform::render::html {

std::string audit_page(const model::Audit& audit);

} // namespace cuconform::render::html
