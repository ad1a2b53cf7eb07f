#pragma once

#include "model/matrix.hpp"

namespace cuconform::render::html {

/// Claims against setups, differences first. Each cell links to the claim on its run's page, so
/// the page belongs beside the architectures' folders.
std::string matrix_page(const model::Matrix& matrix);

} // namespace cuconform::render::html
