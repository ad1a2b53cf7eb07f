#pragma once

#include "model/layer.hpp"
#include "model/proof.hpp"

namespace cuconform::prove {

/// One for each mutation that has an area. A function that no claim is about counts as missed.
/// `claims` are the suite's: what only a thorough or a fault claim catches is missed too.
std::vector<model::CatchRate> catch_rates(const model::layer::Api& api,
                                          std::span<const model::ClaimProof> proofs,
                                          std::span<const model::Claim> claims);

} // namespace cuconform::prove
