#include "commands/prove/catch_rates.hpp"
#include "commands/prove/trials.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

using namespace model;

prove::TracedRun timed_run(double of_free, double of_free_host)
{
    prove::TracedRun run{.outcome = outcome_of(Verdict::holds)};
    run.outcome.measurements = {{"cudaFree of 1 KiB", "µs", of_free},
                                {"cudaFreeHost", "µs", of_free_host}};
    return run;
}

TEST_CASE("a slow mutant is caught where a diff would name its own function")
{
    const Claim claim = claim_named("cost.memory");
    const auto result_with = [&](const prove::TracedRun& broken) {
        return prove::judged({"cudaFree", "slow"}, claim, timed_run(2, 2), broken).result;
    };
    CHECK(result_with(timed_run(6, 2)) == TrialResult::caught);
    CHECK(result_with(timed_run(3.4, 2)) == TrialResult::missed);
    CHECK(result_with(timed_run(2, 6)) == TrialResult::missed);
    CHECK(prove::points_at("cudaFree", claim, timed_run(2, 2), timed_run(6, 2)));
    CHECK_FALSE(prove::points_at("cudaFree", claim, timed_run(2, 2), timed_run(6, 6)));
}

TEST_CASE("a mutant at scale runs the variants of its function, and one other as the control")
{
    using Names = std::vector<std::string>;
    const prove::TracedRun plain{
        .outcome = outcome_of({variant_with("cudaMemcpy from device", Verdict::holds),
                               variant_with("cudaMemcpyAsync from device", Verdict::holds),
                               variant_with("cuMemcpy", Verdict::holds),
                               variant_with("pinned, cudaMemcpy", Verdict::holds)})};
    const Claim claim = claim_named("scale.copy");
    CHECK(prove::needless_variants("cudaMemcpy", claim, plain) == Names{"cuMemcpy"});
    CHECK(prove::needless_variants("cudaLaunchKernel", claim, plain).empty());
    CHECK(prove::needless_variants("", claim, plain).empty());
    CHECK(prove::needless_variants("cudaMemcpy", claim_named("copy.small"), plain).empty());
}

TEST_CASE("a catch rate counts every function that fits, and only what a plain run catches")
{
    const std::vector<layer::Mutation> both{{"leaks", false, "leaks"}, {"does-nothing"}};
    const layer::Api api{{{"cudaFree", {}, both},
                          {"cudaMalloc", {}, both},
                          {"cudaMallocArray", {}, both},
                          {"cudaMemset", {}, both}}};
    const auto catching = [](const char* id, const char* function) {
        return ClaimProof{.id = id, .trials = {{function, "leaks", TrialResult::caught}}};
    };
    const std::array proofs{catching("leaks.plain", "cudaFree"),
                            catching("leaks.long", "cudaMemset")};
    const std::array claims{Claim{.id = "leaks.plain"},
                            Claim{.id = "leaks.long", .thorough = true}};
    CHECK(prove::catch_rates(api, proofs, claims) ==
          std::vector<CatchRate>{{"leaks", 4, 1, 3, {"cudaMalloc", "cudaMemset"}}});
}

TEST_CASE_FIXTURE(Program,
                  "a claim about leaks gets the leaking mutant alone, which proves no function")
{
    const os::Finished finished = on_suite("prove", {"leaks.version", "--no-gpu", "--out", "out"});
    const Proof proof = parse_proof(os::read_file(scratch() / "out/none/proof.json"));
    REQUIRE(proof.claims.at(0).trials.size() == 1);
    CHECK(proof.claims[0].trials[0].change == "leaks");
    CHECK(proof.claims[0].proof == ProvenBy::mutant);
    CHECK(std::ranges::count(proof.functions, Coverage::proven, &FunctionProof::status) == 0);
    CHECK_HAS(finished.out, "that a plain run catches");
}

TEST_CASE_FIXTURE(Program, "a real worker skips the variants that a mutant at scale does not need")
{
    static_cast<void>(on_suite("prove", {"scale.queries", "--no-gpu", "--out", "out"}));
    const Proof proof = parse_proof(os::read_file(scratch() / "out/none/proof.json"));
    REQUIRE(proof.claims.at(0).trials.size() == 1);
    CHECK(proof.claims[0].trials[0].change == "lost-once-in-300");
    CHECK(proof.claims[0].trials[0].result == TrialResult::caught);
}

} // namespace
} // namespace cuconform::tests
