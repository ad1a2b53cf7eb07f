#pragma once

#include "model/fields.hpp"
#include "model/layer.hpp"
#include "model/proof.hpp"

// The JSON form of a proof. The rules of fields.hpp hold here too.
namespace cuconform::model {

void fields(auto& io, Is<Trial> auto& trial)
{
    io.required("function", trial.function);
    io.required("change", trial.change);
    io.required("result", trial.result);
    io.optional("reason", trial.reason);
    io.optional("changed_codes", trial.changed_codes);
}

void fields(auto& io, Is<ClaimProof> auto& claim)
{
    io.required("id", claim.id);
    io.required("proof", claim.proof);
    io.required("verdict", claim.verdict);
    io.optional("reason", claim.reason);
    io.optional("uncalled", claim.uncalled);
    io.optional("calls", claim.calls);
    io.optional("trials", claim.trials);
}

void fields(auto& io, Is<FunctionProof> auto& function)
{
    io.required("name", function.name);
    io.required("status", function.status);
    io.optional("reason", function.reason);
    io.optional("documented_codes", function.documented_codes);
    io.optional("seen_codes", function.seen_codes);
}

void fields(auto& io, Is<Mutant> auto& mutant)
{
    io.required("function", mutant.function);
    io.required("change", mutant.change);
    io.required("status", mutant.status);
}

void fields(auto& io, Is<CatchRate> auto& rate)
{
    io.required("change", rate.change);
    io.required("fitted", rate.fitted);
    io.required("caught", rate.caught);
    io.required("fitted_common", rate.fitted_common);
    io.required("missed_common", rate.missed_common);
}

void fields(auto& io, Is<Proof> auto& proof)
{
    io.derived("format", [] { return proof_format; });
    io.required("complete", proof.complete);
    io.optional("problem", proof.problem);
    io.optional("started", proof.started);
    io.required("seconds", proof.seconds);
    io.optional("options", proof.options);
    io.required("environment", proof.environment);
    io.required("claims", proof.claims);
    io.required("functions", proof.functions);
    io.optional("mutants", proof.mutants);
    io.optional("driver_functions", proof.driver_functions);
    io.optional("driver_mutants", proof.driver_mutants);
    io.optional("catch_rates", proof.catch_rates);
}

namespace layer {

void fields(auto& io, Is<Mutation> auto& mutation)
{
    io.required("name", mutation.name);
    io.required("needs_error", mutation.needs_error);
    io.required("area", mutation.area);
}

void fields(auto& io, Is<Function> auto& function)
{
    io.required("name", function.name);
    io.required("codes", function.codes);
    io.required("mutations", function.mutations);
}

void fields(auto& io, Is<Api> auto& api)
{
    io.required("functions", api.functions);
}

} // namespace layer
} // namespace cuconform::model
