#include "commands/prove/trials.hpp"

#include "model/timings.hpp"

#include <algorithm>

namespace cuconform::prove {
namespace {

using namespace model;

std::vector<std::string> codes_from(const Calls& calls, const std::string& function)
{
    const auto called = calls.find(function);
    return called != calls.end() ? called->second : std::vector<std::string>{};
}

std::ptrdiff_t errors_from(const Calls& calls, const std::string& function)
{
    const std::vector<std::string> codes = codes_from(calls, function);
    return std::ranges::count_if(codes, [](const std::string& code) {
        return code != "cudaSuccess" && code != "CUDA_SUCCESS";
    });
}

std::vector<Check> checks_of(const Outcome& outcome)
{
    std::vector<Check> checks;
    for (const Variant& variant : outcome.variants) {
        checks.insert(checks.end(), variant.checks.begin(), variant.checks.end());
    }
    return checks;
}

/// A control that changed what is expected, or reached another CHECK, would prove nothing.
bool failed_a_check_that_passed(const Outcome& plain, const Outcome& changed)
{
    const std::vector<Check> passed = checks_of(plain);
    return std::ranges::any_of(checks_of(changed), [&](const Check& now) {
        return !now.passed && std::ranges::any_of(passed, [&](const Check& then) {
            return then.expression == now.expression && then.expected == now.expected;
        });
    });
}

bool names_function(const std::string& name, const std::string& function)
{
    std::string words = ' ' + name + ' ';
    std::ranges::replace(words, ',', ' ');
    return !function.empty() && words.find(' ' + function + ' ') != std::string::npos;
}

/// The variants that failed, and the costs that a diff from the unbroken run would find.
std::vector<std::string> wrong_parts(const Claim& claim, const TracedRun& plain,
                                     const TracedRun& broken)
{
    std::vector<std::string> names = slowed_down(claim, plain.outcome, broken.outcome);
    std::ranges::transform(failures_of(broken.outcome), std::back_inserter(names),
                           &Failure::variant);
    return names;
}

/// Why this refutation does not count; null if it does.
const char* objection_to(const Trial& trial, const Claim& claim, const TracedRun& plain,
                         const TracedRun& broken)
{
    if (!trial.function.empty()) {
        const auto expected = errors_from(plain.calls, trial.function);
        // At scale, a call that fails is the very thing that is looked for.
        return trial.changed_codes && area_of_mutants(claim).empty() &&
                       (expected == 0 || errors_from(broken.calls, trial.function) > expected)
                   ? "it changed a return code where the claim expects no error"
                   : nullptr;
    }
    if (!claim.functions.empty() && claim.kind != Kind::measured) {
        return "a claim about a function needs a mutant";
    }
    return failed_a_check_that_passed(plain.outcome, broken.outcome)
               ? nullptr
               : "no CHECK that had passed failed while expecting the same";
}

} // namespace

bool got_error(const Calls& calls, const std::string& function)
{
    return errors_from(calls, function) > 0;
}

ClaimProof before_trials(const Claim& claim, const TracedRun& plain)
{
    const Outcome& outcome = plain.outcome;
    ClaimProof proof{.id = claim.id,
                     .proof = outcome.verdict == Verdict::refuted ? ProvenBy::refuted
                                                                  : ProvenBy::nothing,
                     .verdict = outcome.verdict,
                     .reason = outcome.reason,
                     .calls = plain.calls};
    // A variant that stopped early may have been the one to make the call. So may a child that
    // crashed, since a call is traced only once it returns.
    const bool lost_a_child = std::ranges::any_of(outcome.variants, [](const Variant& variant) {
        return std::ranges::any_of(variant.evidence, [](const auto& evidence) {
            return evidence.label.find(" ended with SIG") != std::string::npos;
        });
    });
    if (ran_through(outcome) && !lost_a_child) {
        std::ranges::copy_if(claim.functions, std::back_inserter(proof.uncalled),
                             [&](const std::string& name) { return !plain.calls.contains(name); });
    }
    return proof;
}

Trial judged(Trial trial, const Claim& claim, const TracedRun& plain, const TracedRun& broken)
{
    const Verdict verdict = broken.outcome.verdict;
    trial.reason = broken.outcome.reason;
    trial.changed_codes =
        codes_from(plain.calls, trial.function) != codes_from(broken.calls, trial.function);
    if (broken.faulted && !plain.faulted) {
        trial.result = TrialResult::faulted;
    } else if (verdict == Verdict::error) {
        trial.result = TrialResult::broke;
    } else if (area_of(claim) == "cost" && !trial.function.empty()) {
        const auto is_its = [&](const std::string& name) {
            return names_function(name, trial.function);
        };
        trial.result = std::ranges::any_of(wrong_parts(claim, plain, broken), is_its)
                           ? TrialResult::caught
                           : TrialResult::missed;
    } else if (verdict != Verdict::refuted) {
        trial.result = TrialResult::missed;
    } else if (const char* objection = objection_to(trial, claim, plain, broken)) {
        trial.result = TrialResult::discarded;
        trial.reason = objection;
    } else {
        trial.result = TrialResult::caught;
    }
    return trial;
}

std::string area_of_mutants(const Claim& claim)
{
    const std::string area = area_of(claim);
    return area == "scale" || records_costs(claim) ? area : "";
}

std::vector<std::string> needless_variants(const std::string& function, const Claim& claim,
                                           const TracedRun& plain)
{
    std::vector<std::string> others;
    for (const Variant& variant : plain.outcome.variants) {
        if (!names_function(variant.name, function)) {
            others.push_back(variant.name);
        }
    }
    if (area_of(claim) != "scale" || others.empty() ||
        others.size() == plain.outcome.variants.size()) {
        return {};
    }
    return {others.begin() + 1, others.end()};
}

bool points_at(const std::string& function, const Claim& claim, const TracedRun& plain,
               const TracedRun& broken)
{
    const std::vector<std::string> wrong = wrong_parts(claim, plain, broken);
    const std::size_t parts = broken.outcome.variants.size() + broken.outcome.measurements.size();
    return !area_of_mutants(claim).empty() && !wrong.empty() && wrong.size() < parts &&
           std::ranges::all_of(
               wrong, [&](const std::string& name) { return names_function(name, function); });
}

ProvenBy proof_by(const std::vector<Trial>& trials)
{
    ProvenBy best = ProvenBy::nothing;
    for (const Trial& trial : trials) {
        if (trial.result == TrialResult::caught) {
            best = std::min(best, trial.function.empty() ? ProvenBy::control : ProvenBy::mutant);
        }
    }
    return best;
}

} // namespace cuconform::prove
