#pragma once

#include "commands/run/job.hpp"
#include "model/proof.hpp"

namespace cuconform::prove {

struct Observer {
    std::function<void(const run::Headway&)> advanced;
    std::function<void(const model::ClaimProof&)> claim_ended;
};

/// Tries each claim of the job against its controls and the mutants of its functions, on the job's
/// first GPU. A machine that is unusable, or an interruption, gives an incomplete proof.
model::Proof prove(const run::Job& job, const Observer& observer);

} // namespace cuconform::prove
