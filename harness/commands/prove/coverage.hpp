#pragma once

#include "model/layer.hpp"
#include "model/proof.hpp"

namespace cuconform::prove {

/// The status of each function of the headers, in their order.
std::vector<model::FunctionProof> coverage_of(const model::layer::Api& api,
                                              std::span<const model::ClaimProof> claims);

/// The status of each mutant that met a claim, by function and mutation.
std::vector<model::Mutant> mutants_in(std::span<const model::ClaimProof> claims);

} // namespace cuconform::prove
