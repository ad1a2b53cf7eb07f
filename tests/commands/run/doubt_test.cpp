#include "commands/run/fitness.hpp"
#include "commands/run/results.hpp"
#include "model/account.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;

Outcome unsure_because(const std::string& reason)
{
    return {Verdict::inconclusive, reason, {{"default", Verdict::inconclusive, reason}}};
}

Result after_runs(const std::vector<Outcome>& outcomes, Kind kind = Kind::shared_context,
                  const Environment& environment = t4())
{
    const Claim claim{.id = "a.b", .kind = kind};
    run::Docket docket{claim, environment, false};
    for (const Outcome& outcome : outcomes) {
        docket.add(outcome, false);
    }
    return docket.result();
}

int exit_beside_a_sound_claim(std::vector<Result> results)
{
    results.push_back(result_of("a.sound", Verdict::holds));
    return static_cast<int>(exit_code_of(account_of(report_of(std::move(results)))));
}

TEST_CASE("a claim that stays undecided is exit 3 and a call that blocks is a finding")
{
    const Outcome busy = unsure_because("a gate expired; contention: the GPU is busy");
    const Outcome blocked = unsure_because("a gate expired");
    const Outcome held = outcome_of(Verdict::holds);
    CHECK(exit_beside_a_sound_claim({after_runs({busy, busy})}) == 3);
    CHECK(exit_beside_a_sound_claim({after_runs({busy, held})}) == 0);
    CHECK(exit_beside_a_sound_claim({after_runs({blocked, blocked})}) == 1);
    CHECK(exit_beside_a_sound_claim({after_runs({blocked, busy})}) == 3);
    CHECK(exit_beside_a_sound_claim({after_runs({blocked, held})}) == 0);
    CHECK(exit_beside_a_sound_claim(
              {after_runs({busy}), result_of("a.c", Verdict::error, false)}) == 1);
}

TEST_CASE("a measurement near its threshold is an answer and one beside other work is none")
{
    const Outcome near = unsure_because("it straddles 10");
    const Outcome busy = unsure_because("contention: the GPU is busy");
    CHECK(exit_beside_a_sound_claim({after_runs({near}, Kind::measured)}) == 0);
    CHECK(exit_beside_a_sound_claim({after_runs({busy}, Kind::measured)}) == 3);
    CHECK(exit_beside_a_sound_claim({after_runs({busy, near}, Kind::measured)}) == 0);
}

TEST_CASE("a call that needs a newer driver is unsupported only where the driver is older")
{
    const std::string refusal = "cudaErrorCallRequiresNewerDriver";
    const Outcome in_set_up =
        outcome_of({Variant{"default", Verdict::error, "set-up failed: " + refusal}});
    const Outcome in_a_check = outcome_of(
        {variant_with("x", Verdict::holds), variant_with("y", Verdict::refuted, refusal)});
    const Environment older{.driver_cuda = "12.2", .toolkit = "12.4"};
    const Environment level{.driver_cuda = "12.4", .toolkit = "12.4"};
    CHECK(after_runs({in_set_up}, Kind::host, older).outcome.verdict == Verdict::unsupported);
    CHECK(after_runs({in_a_check}, Kind::host, older).outcome.verdict == Verdict::holds);
    CHECK_FALSE(after_runs({in_set_up}, Kind::host, level).expected);
    CHECK_FALSE(after_runs({in_a_check}, Kind::host, level).expected);
    CHECK_FALSE(after_runs({outcome_of(Verdict::refuted)}, Kind::host, older).expected);
}

TEST_CASE("a full or busy GPU is one problem with its cause")
{
    using enum run::Demand;
    const auto cause_of = [](run::Demand demand, const Probe& probe) {
        return unmet_demand(demand, probe, t4()).value_or(Problem{}).cause;
    };
    const Probe full{.free_bytes = std::uint64_t{1} << 30U};
    const Probe busy{.free_bytes = std::uint64_t{8} << 30U, .contention = "the GPU is busy"};
    CHECK(cause_of(kernel, full) == "");
    CHECK_HAS(cause_of(memory, full), "too little free memory: 1 GiB is free");
    CHECK(cause_of(memory, busy) == "");
    CHECK_HAS(cause_of(calm, busy), "the GPU is busy");
}

TEST_CASE("faults are refused under MPS")
{
    Environment environment = t4();
    CHECK_FALSE(run::objection_to_faults(environment));
    environment.variables = {{"CUDA_MPS_PIPE_DIRECTORY", "/run/mps"}};
    CHECK(run::objection_to_faults(environment));
    environment.attributes["cudaDevAttrMpsEnabled"] = 0;
    CHECK_FALSE(run::objection_to_faults(environment));
    environment.variables.clear();
    environment.attributes["cudaDevAttrMpsEnabled"] = 1;
    CHECK(run::objection_to_faults(environment));
}

} // namespace
} // namespace cuconform::tests
