#include "commands/prove/coverage.hpp"

#include "commands/prove/exemptions.hpp"
#include "model/timings.hpp"

#include <algorithm>
#include <set>

namespace cuconform::prove {
namespace {

using namespace model;

/// Such a function has no effect or output that a mutant could break behind a good code.
bool answers_by_code(const std::string& function)
{
    return function.ends_with("Query") || function.ends_with("LastError");
}

bool proves(const Trial& trial, const std::string& function)
{
    return trial.function == function && trial.result == TrialResult::caught &&
           (!trial.changed_codes || answers_by_code(function));
}

FunctionProof coverage_of(const layer::Function& function, std::span<const ClaimProof> claims)
{
    FunctionProof proof{
        .name = function.name, .status = Coverage::uncovered, .documented_codes = function.codes};
    std::set<std::string> seen;
    for (const ClaimProof& claim : claims) {
        if (const auto called = claim.calls.find(function.name); called != claim.calls.end()) {
            // To catch a leak or a slowdown shows nothing of what a function does.
            const bool is_proven = !records_costs({.id = claim.id}) &&
                                   std::ranges::any_of(claim.trials, [&](const Trial& trial) {
                                       return proves(trial, function.name);
                                   });
            proof.status = std::min(proof.status, is_proven ? Coverage::proven : Coverage::called);
            seen.insert(called->second.begin(), called->second.end());
        }
    }
    proof.seen_codes.assign(seen.begin(), seen.end());
    if (auto reason = exemption_of(function.name); reason && proof.status != Coverage::proven) {
        proof.status = Coverage::exempt;
        proof.reason = std::move(*reason);
    }
    return proof;
}

MutantStatus status_after(TrialResult result)
{
    if (result == TrialResult::faulted) {
        return MutantStatus::retired;
    }
    return result == TrialResult::caught ? MutantStatus::caught : MutantStatus::missed;
}

} // namespace

std::vector<FunctionProof> coverage_of(const layer::Api& api, std::span<const ClaimProof> claims)
{
    std::vector<FunctionProof> functions;
    functions.reserve(api.functions.size());
    for (const layer::Function& function : api.functions) {
        functions.push_back(coverage_of(function, claims));
    }
    return functions;
}

std::vector<Mutant> mutants_in(std::span<const ClaimProof> claims)
{
    std::map<std::pair<std::string, std::string>, MutantStatus> statuses;
    for (const ClaimProof& claim : claims) {
        for (const Trial& trial : claim.trials) {
            if (!trial.function.empty()) {
                MutantStatus& status = statuses[{trial.function, trial.change}];
                status = std::max(status, status_after(trial.result));
            }
        }
    }
    std::vector<Mutant> mutants;
    mutants.reserve(statuses.size());
    for (const auto& [mutant, status] : statuses) {
        mutants.push_back({mutant.first, mutant.second, status});
    }
    return mutants;
}

} // namespace cuconform::prove
