#include "commands/prove/coverage.hpp"
#include "commands/prove/trials.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;

prove::TracedRun traced(Verdict verdict, std::vector<std::string> codes, bool faulted = false)
{
    return {.outcome = outcome_of({variant_with("x", verdict)}),
            .calls = {{"cudaMemset", std::move(codes)}},
            .faulted = faulted};
}

Trial mutant_trial(const prove::TracedRun& plain, const prove::TracedRun& broken)
{
    return prove::judged({"cudaMemset", "some-way"}, claim_named("a.b"), plain, broken);
}

TEST_CASE("a changed code proves only a claim that expects an error")
{
    const auto refuted = traced(Verdict::refuted, {"cudaErrorUnknown"});
    CHECK(mutant_trial(traced(Verdict::holds, {"cudaSuccess"}), refuted).result ==
          TrialResult::discarded);
    CHECK(mutant_trial(traced(Verdict::holds, {"cudaErrorInvalidValue"}), refuted).result ==
          TrialResult::caught);
}

TEST_CASE("an error elsewhere in a claim does not let a mutant make a good call fail")
{
    const auto plain = traced(Verdict::holds, {"cudaSuccess", "cudaErrorInvalidValue"});
    const auto broken =
        traced(Verdict::refuted, {"cudaErrorInvalidValue", "cudaSuccess", "cudaErrorInvalidValue"});
    CHECK(mutant_trial(plain, broken).result == TrialResult::discarded);
}

TEST_CASE("a mutant is retired for a fault unless the claim faults by itself")
{
    const auto faulting = traced(Verdict::refuted, {"cudaSuccess"}, true);
    const Trial innocent = mutant_trial(traced(Verdict::holds, {"cudaSuccess"}, true), faulting);
    const Trial guilty = mutant_trial(traced(Verdict::holds, {"cudaSuccess"}), faulting);
    CHECK(innocent.result == TrialResult::caught);
    CHECK(prove::proof_by({guilty}) == ProvenBy::nothing);
    const std::vector claims{ClaimProof{.trials = {guilty}}, ClaimProof{.trials = {innocent}}};
    CHECK(prove::mutants_in(claims) ==
          std::vector<Mutant>{{"cudaMemset", "some-way", MutantStatus::retired}});
}

TEST_CASE("a control does not prove a claim about a function unless it is measured")
{
    Claim claim = claim_named("a.b");
    claim.functions = {"cudaMemset"};
    const auto result = [&] {
        return prove::judged({.change = "1 → 2"}, claim, traced(Verdict::holds, {}),
                             traced(Verdict::refuted, {}))
            .result;
    };
    CHECK(result() == TrialResult::discarded);
    claim.kind = Kind::measured;
    CHECK(result() == TrialResult::caught);
}

} // namespace
} // namespace cuconform::tests
