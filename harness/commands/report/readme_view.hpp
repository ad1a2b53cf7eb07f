#pragma once

#include "commands/report/matrix.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// README.md for one architecture: its runs, where they differ, and what its reference run found.
/// Its lists are cut to keep it under 60 KB.
std::string architecture_page(const Matrix& matrix, std::span<const model::Proof> proofs = {});

} // namespace cuconform::report
