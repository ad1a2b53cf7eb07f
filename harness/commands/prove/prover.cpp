#include "commands/prove/prover.hpp"

#include "commands/prove/catch_rates.hpp"
#include "commands/prove/coverage.hpp"
#include "commands/prove/mutant_runner.hpp"
#include "commands/run/clock.hpp"
#include "commands/run/old_driver.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/startup.hpp"
#include "commands/run/supervisor.hpp"
#include "model/conditions.hpp"

#include <algorithm>
#include <set>

namespace cuconform::prove {
namespace {

using namespace model;

class Prover {
public:
    /// All three must outlive the prover.
    Prover(MutantRunner& runner, const layer::Api& api, const Options& options)
        : runner_{&runner}, api_{&api}, options_{&options}
    {
    }

    ClaimProof prove(const Claim& claim, const Environment& environment)
    {
        TracedRun plain = run_plain(claim);
        plain.outcome = run::allowing_for_old_driver(std::move(plain.outcome), environment);
        ClaimProof proof = before_trials(claim, plain);
        if (proof.verdict != Verdict::holds || !proof.uncalled.empty()) {
            return proof;
        }
        for (const layer::Function& function : api_->functions) {
            if (std::ranges::count(claim.functions, function.name) > 0 &&
                plain.calls.contains(function.name)) {
                try_mutants(claim, plain, function, proof.trials);
            }
        }
        for (const std::string& control : plain.controls) {
            proof.trials.push_back(attempt(claim, plain, {.change = control}));
        }
        proof.proof = proof_by(proof.trials);
        return proof;
    }

private:
    /// What mutants left in a worker must not count against a later claim.
    TracedRun run_plain(const Claim& claim)
    {
        const bool is_fresh = !runner_->has_worker() || needs_own_process(claim);
        TracedRun plain = runner_->run(claim, {}, run::timeout_for(claim, *options_));
        const Verdict verdict = plain.outcome.verdict;
        if (!is_fresh &&
            (verdict == Verdict::error || (verdict == Verdict::refuted && claim.errata.empty()))) {
            runner_->replace_worker();
            plain = runner_->run(claim, {}, run::timeout_for(claim, *options_));
        }
        if (plain.outcome.verdict == Verdict::error) {
            runner_->replace_worker();
        }
        return plain;
    }

    /// A worker in which the claim no longer holds unbroken is replaced.
    bool still_holds(const Claim& claim, os::Seconds timeout)
    {
        if (!runner_->has_worker() ||
            runner_->run(claim, {}, timeout).outcome.verdict == Verdict::holds) {
            return true;
        }
        runner_->replace_worker();
        return false;
    }

    void try_mutants(const Claim& claim, const TracedRun& plain, const layer::Function& function,
                     std::vector<Trial>& trials)
    {
        for (const layer::Mutation& mutation : function.mutations) {
            const std::pair mutant{function.name, mutation.name};
            // The large experiments take long, so each tries only what it or the suite still needs.
            const bool is_settled = !mutation.area.empty() && caught_.contains(mutant) &&
                                    proof_by(trials) == ProvenBy::mutant;
            if (mutation.area != area_of_mutants(claim) || is_settled) {
                continue;
            }
            if (mutation.needs_error && !got_error(plain.calls, function.name)) {
                trials.push_back({function.name, mutation.name, TrialResult::missed,
                                  "the claim never makes it fail"});
            } else if (!retired_.contains(mutant)) {
                trials.push_back(attempt(claim, plain, {function.name, mutation.name}));
                if (trials.back().result == TrialResult::faulted) {
                    retired_.insert(mutant);
                } else if (trials.back().result == TrialResult::caught && !claim.thorough) {
                    caught_.insert(mutant);
                }
            }
        }
    }

    Trial attempt(const Claim& claim, const TracedRun& plain, const Trial& order)
    {
        // A mutant can leave a claim waiting for ever, and that should not cost the whole timeout.
        const os::Seconds timeout = std::min(run::timeout_for(claim, *options_),
                                             os::Seconds{5 + (5 * plain.outcome.seconds)});
        bool is_beyond_chance = false;
        const auto try_once = [&] {
            const TracedRun broken = runner_->run(claim, order, timeout,
                                                  needless_variants(order.function, claim, plain));
            Trial tried = judged(order, claim, plain, broken);
            is_beyond_chance = points_at(order.function, claim, plain, broken);
            if (tried.result == TrialResult::broke) {
                still_holds(claim, timeout); // a hundred times cheaper than a new process
            }
            return tried;
        };
        Trial trial = try_once();
        if (trial.result != TrialResult::caught || is_beyond_chance) {
            return trial;
        }
        // Chance, or what an earlier run left behind, must not pass for the change's doing.
        if (!still_holds(claim, timeout)) {
            trial.result = TrialResult::discarded;
            trial.reason = "the claim then failed with nothing broken too";
            return trial;
        }
        return try_once();
    }

    MutantRunner* runner_;
    const layer::Api* api_;
    const Options* options_;
    std::set<std::pair<std::string, std::string>> retired_;
    std::set<std::pair<std::string, std::string>> caught_;
};

std::optional<ClaimProof> untried_proof(const Claim& claim, const Proof& proof)
{
    if (auto reason = run::left_out_by(proof.options, claim)) {
        return ClaimProof{
            .id = claim.id, .verdict = Verdict::not_run, .reason = std::move(*reason)};
    }
    if (auto reason = model::first_unmet(claim.needs, proof.environment)) {
        return ClaimProof{
            .id = claim.id, .verdict = Verdict::unsupported, .reason = std::move(*reason)};
    }
    return std::nullopt;
}

void prove_claims(const run::Job& job, const layer::Api& api, Proof& proof,
                  const Observer& observer)
{
    // While a worker with no context holds the driver open, the others start sooner.
    std::optional<run::Worker> holder;
    if (!job.options.no_gpu) {
        holder.emplace(job.suite.folder, proof.environment.harness_variables)
            .survey(run::start_timeout(job.options));
    }
    MutantRunner runner{job.suite, proof.environment.harness_variables};
    proof.environment.harness_variables = runner.variables();
    Prover prover{runner, api, job.options};
    std::vector<Claim> claims = job.suite.catalog.claims;
    std::ranges::stable_sort(claims, {}, needs_own_process);
    run::Headway headway;
    for (const Claim& claim : claims) {
        headway.plan(claim, untried_proof(claim, proof) ? 0 : 1);
    }
    for (const Claim& claim : claims) {
        const std::optional<ClaimProof> untried = untried_proof(claim, proof);
        if (!untried) {
            headway.begin(claim);
            observer.advanced(headway);
        }
        observer.claim_ended(
            proof.claims.emplace_back(untried ? *untried : prover.prove(claim, proof.environment)));
    }
}

} // namespace

Proof prove(const run::Job& job, const Observer& observer)
{
    const auto began = os::Clock::now();
    const layer::Api api = run::api_of(job.suite);
    Proof proof{.started = run::utc_now(), .options = job.options};
    if (job.options.no_gpu) {
        proof.environment = run::environment_here(job.suite.catalog.environment, {});
    } else {
        const Checkup checkup =
            run::check_up(job, run::start_timeout(job.options), run::Demand::memory).front();
        proof.environment = checkup.environment;
        proof.problem = checkup.problem;
    }
    try {
        if (!proof.problem) {
            prove_claims(job, api, proof, observer);
        }
    } catch (const std::runtime_error& error) { // interrupted, or no worker can be had
        proof.problem = {.cause = error.what()};
    }
    std::ranges::sort(proof.claims, {}, &ClaimProof::id);
    for (FunctionProof& function : coverage_of(api, proof.claims)) {
        (layer::is_driver_function(function.name) ? proof.driver_functions : proof.functions)
            .push_back(std::move(function));
    }
    for (Mutant& mutant : mutants_in(proof.claims)) {
        (layer::is_driver_function(mutant.function) ? proof.driver_mutants : proof.mutants)
            .push_back(std::move(mutant));
    }
    proof.catch_rates = catch_rates(api, proof.claims, job.suite.catalog.claims);
    proof.complete = !proof.problem;
    proof.seconds = os::Seconds{os::Clock::now() - began}.count();
    return proof;
}

} // namespace cuconform::prove
