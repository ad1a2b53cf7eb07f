#pragma once

#include "model/proof.hpp"

// What a run with one thing broken shows of a claim.
namespace cuconform::prove {

/// One run of a claim under the layer.
struct TracedRun {
    model::Outcome outcome{};
    model::Calls calls{};
    std::vector<std::string> controls{};
    bool faulted{};
};

/// Whether the function returned an error to the claim.
bool got_error(const model::Calls& calls, const std::string& function);

/// What is known of a claim from its run with nothing broken.
model::ClaimProof before_trials(const model::Claim& claim, const TracedRun& plain);

/// Fills in the result of a trial that names its mutant or control.
model::Trial judged(model::Trial trial, const model::Claim& claim, const TracedRun& plain,
                    const TracedRun& broken);

/// "scale", "leaks" or "cost" for a claim of that area, which has mutations of its own; else empty.
std::string area_of_mutants(const model::Claim& claim);

/// The variants of a claim about scale that a mutant of the function need not wait for: those named
/// for other functions, but for the first, which stays as the control.
std::vector<std::string> needless_variants(const std::string& function, const model::Claim& claim,
                                           const TracedRun& plain);

/// Whether a claim of those areas went wrong only where it names the function, and was sound
/// elsewhere. Its other variants then show that the mutant was the cause.
bool points_at(const std::string& function, const model::Claim& claim, const TracedRun& plain,
               const TracedRun& broken);

/// How the trials so far prove a claim that holds.
model::ProvenBy proof_by(const std::vector<model::Trial>& trials);

} // namespace cuconform::prove
