#pragma once

#include "commands/report/matrix.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// Claims against setups, differences first. Each cell links to the claim on its run's page, so
/// the page belongs beside the architectures' folders.
std::string matrix_page(const Matrix& matrix);

/// README.md for one architecture: its runs, where they differ, and one of them in full: the first
/// that has a proof, or else whose toolkit is its driver's own, or else the first.
std::string architecture_page(const Matrix& matrix, std::span<const model::Proof> proofs = {});

} // namespace cuconform::report
