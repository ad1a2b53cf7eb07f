#pragma once

#include "model/comparison.hpp"

namespace cuconform::render::html {

std::string diff_page(const model::Comparison& comparison);

} // namespace cuconform::render::html
