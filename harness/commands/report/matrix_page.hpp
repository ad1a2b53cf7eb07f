#pragma once

#include "commands/report/matrix.hpp"

namespace cuconform::report {

/// Claims against setups, differences first. Each cell links to the claim on its run's page, so
/// the page belongs beside the architectures' folders.
std::string matrix_page(const Matrix& matrix);

} // namespace cuconform::report
