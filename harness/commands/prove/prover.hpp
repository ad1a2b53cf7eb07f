#pragma once

#include "commands/run/job.hpp"
#include "model/proof.hpp"

namespace cuconform::prove {

/// Tries each claim of the job against its controls and the mutants of its functions, on the job's
/// first GPU. A machine that is unusable, or an interruption, gives an incomplete proof.
model::Proof prove(const run::Job& job,
                   const std::function<void(const model::ClaimProof&)>& on_claim);

} // namespace cuconform::prove
