#include "commands/run/diagnosis.hpp"
#include "commands/run/lint.hpp"
#include "commands/run/results.hpp"
#include "model/account.hpp"
#include "model/conditions.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;
using namespace run;

Result judged(const Claim& claim, const std::vector<Outcome>& outcomes,
              const Environment& environment = t4(), bool strict_timings = false)
{
    Docket docket{claim, environment, strict_timings};
    for (const Outcome& outcome : outcomes) {
        docket.add(outcome, false);
    }
    return docket.result();
}

Claim with_erratum(std::vector<Condition> when, std::vector<Failure> seen)
{
    Claim claim = claim_named("a.b");
    claim.errata = {{.when = std::move(when), .correction = "Instead.", .seen = std::move(seen)}};
    return claim;
}

/// The exit codes on a T4, an RTX 4090, a GH200 and WSL if each saw the erratum's failure.
std::string exit_codes_when(const Condition& when)
{
    const Claim claim = with_erratum({when}, {{"default", "seen"}});
    std::string codes;
    for (const Environment& environment : {t4(), rtx4090(), gh200(), wsl()}) {
        const Result result = judged(claim, {outcome_of(Verdict::refuted)}, environment);
        CHECK(result.outcome.verdict == Verdict::refuted);
        codes += std::to_string(
            static_cast<int>(exit_code_of(account_of(report_of({result}, environment)))));
    }
    return codes;
}

TEST_CASE("an erratum excuses a refutation only where it applies")
{
    CHECK(exit_codes_when({"toolkit", Relation::at_least, "13.0"}) == "1001");
    CHECK(exit_codes_when({"toolkit", Relation::below, "12.10"}) == "0110");
    CHECK(exit_codes_when({"driver", Relation::equal, "580"}) == "1011");
    CHECK(exit_codes_when({"driver", Relation::unequal, "580"}) == "0101"); // WSL's is unknown
    CHECK(exit_codes_when({"compute_capability", Relation::above, "8.6"}) == "1001");
    CHECK(exit_codes_when({"compute_capability", Relation::at_most, "8.6"}) == "0110");
    CHECK(exit_codes_when({"cudaDevAttrPageableMemoryAccess", Relation::equal, "1"}) == "1101");
    CHECK(exit_codes_when({"cudaDevAttrConcurrentManagedAccess", Relation::equal, "0"}) == "1110");
    CHECK(exit_codes_when({"cudaDevAttrNotInThisToolkit", Relation::equal, "0"}) == "1111");
    CHECK(exit_codes_when({"gpu_count", Relation::at_least, "2"}) == "1111");
}

TEST_CASE("an erratum matches when just its variants fail with its values")
{
    const Claim claim = with_erratum({}, {{"big", "cudaErrorInvalidValue"}, {"race"}});
    const Variant big = variant_with("big", Verdict::refuted, "cudaErrorInvalidValue");
    const Variant race = variant_with("race", Verdict::refuted, "17");
    const auto status = [&](std::vector<Variant> variants) {
        return name_of(judged(claim, {outcome_of(std::move(variants))}).erratum);
    };
    CHECK(status({big, race, variant_with("small", Verdict::holds)}) == "matches");
    CHECK(status({big, variant_with("race", Verdict::unsupported)}) == "matches");
    CHECK(status({big, variant_with("race", Verdict::holds)}) == "differs");
    CHECK(status({big, race, variant_with("small", Verdict::refuted)}) == "differs");
    CHECK(status({variant_with("big", Verdict::refuted, "cudaErrorUnknown"), race}) == "differs");
    CHECK(status({big, race, variant_with("small", Verdict::error)}) == "absent");

    Variant fails_twice = big;
    fails_twice.checks.push_back({false, "other == 1", "2", "1"});
    CHECK(status({fails_twice, race}) == "differs");
}

TEST_CASE("a claim that holds despite its erratum is pointed out and passes")
{
    const Claim claim = with_erratum({}, {{"default"}});
    const Result result = judged(claim, {outcome_of(Verdict::holds)});
    CHECK(result.erratum == ErratumStatus::superseded);
    CHECK(result.expected);
    const Outcome untested = outcome_of(
        {variant_with("default", Verdict::unsupported), variant_with("other", Verdict::holds)});
    CHECK(judged(claim, {untested}).erratum == ErratumStatus::absent);
}

TEST_CASE("a measured refutation is unexpected only with strict timings")
{
    Claim claim = claim_named("a.b");
    claim.kind = Kind::measured;
    const std::vector wavering{outcome_of(Verdict::refuted), outcome_of(Verdict::holds)};
    CHECK(judged(claim, {outcome_of(Verdict::refuted)}).expected);
    CHECK(judged(claim, wavering).expected);
    CHECK_FALSE(judged(claim, {outcome_of(Verdict::refuted)}, t4(), true).expected);
    CHECK_FALSE(judged(claim, wavering, t4(), true).expected);
    CHECK_FALSE(judged(claim, {outcome_of(Verdict::error), outcome_of(Verdict::holds)}).expected);
}

TEST_CASE("runs that disagree are flaky but an inconclusive run contradicts nothing")
{
    const Claim claim = with_erratum({}, {{"default", "seen"}});
    const Result flaky = judged(claim, {outcome_of(Verdict::refuted), outcome_of(Verdict::holds)});
    CHECK(flaky.flaky);
    CHECK_FALSE(flaky.expected);
    CHECK(flaky.outcome.reason == "runs disagree: refuted, then holds");

    const Outcome unsure = outcome_of(Verdict::inconclusive);
    CHECK(judged(claim, {unsure, outcome_of(Verdict::holds)}).outcome.verdict == Verdict::holds);
    CHECK(judged(claim, {unsure}).expected);
    CHECK_FALSE(judged(claim, {outcome_of(Verdict::error), unsure}).expected);
}

TEST_CASE("a bound may be another fact of the machine")
{
    const std::vector<Condition> newer{{"toolkit", Relation::above, "driver_cuda"}};
    CHECK_FALSE(first_unmet(newer, {.driver_cuda = "13.0", .toolkit = "13.1"}));
    CHECK(first_unmet(newer, {.driver_cuda = "13.0", .toolkit = "13.0"}));
    CHECK(first_unmet(newer, {.toolkit = "13.1"}));
}

TEST_CASE("each start-up failure has its own cause and a fix")
{
    Environment environment = t4();
    const auto cause = [&](int code) {
        const Problem problem = diagnose({"cudaGetDeviceCount", code, "name"}, environment);
        CHECK_FALSE(problem.fix.empty());
        return problem.cause;
    };
    const std::map<int, std::string> causes{
        {2, "GPU is full"},     {3, "nvidia_uvm"},
        {34, "stub"},           {35, "no NVIDIA"},
        {46, "exclusive"},      {100, "sees no GPU"},
        {209, "no code for"},   {214, "ECC"},
        {222, "PTX is newer"},  {802, "fabric"},
        {803, "kernel module"}, {804, "forward-compatibility"},
        {805, "MPS"},           {999, "nvidia_uvm"},
        {700, "returned 700"},  {221, "compiler is missing"},
        {223, "turned off"},    {500, "a container was not given"}};
    for (const auto& [code, words] : causes) {
        CHECK_HAS(cause(code), words);
    }
    environment.driver_cuda = "12.2";
    environment.variables = {{"CUDA_VISIBLE_DEVICES", "GPU-ffff"}};
    CHECK_HAS(cause(35), "supports CUDA 12.2, which is too old for toolkit 12.4");
    CHECK_HAS(cause(101), "CUDA_VISIBLE_DEVICES=\"GPU-ffff\"");
}

TEST_CASE("the lint rejects sloppy metadata")
{
    const auto finding = [](auto spoil) {
        Claim claim = claim_named("area.name");
        spoil(claim);
        const std::vector<std::string> findings = lint({claim});
        REQUIRE(findings.size() == 1);
        return findings.front();
    };
    CHECK(lint({claim_named("area.name"), claim_named("area.other-1")}).empty());
    CHECK(finding([](Claim& claim) { claim.sources.clear(); }) ==
          "cases/area/topic.cu:1: area.name: it has no source");
    CHECK_HAS(finding([](Claim& claim) { claim.id = "other.name"; }), "not its folder, area");
    CHECK_HAS(finding([](Claim& claim) { claim.id = "area.Name"; }), "lower case");
    CHECK(lint({claim_named("area.group.name")}).empty());
    CHECK_HAS(finding([](Claim& claim) { claim.id = "area..name"; }), "area.group.name");
    CHECK_HAS(finding([](Claim& claim) { claim.id = "area"; }), "area.group.name");
    CHECK_HAS(finding([](Claim& claim) { claim.statement.clear(); }), "statement");
    CHECK_HAS(finding([](Claim& claim) { claim.sources[0].section.clear(); }), "no section");
    CHECK_HAS(finding([](Claim& claim) { claim.errata.resize(1); }), "an erratum needs");
    Claim recent = claim_named("area.name");
    recent.file = "cases/area/topic_since_12_8.cpp";
    CHECK_HAS(lint({recent}).at(0), "it needs toolkit >= 12.8");
    recent.needs = {{"toolkit", Relation::at_least, "12.8"}};
    CHECK(lint({recent}).empty());
    CHECK_HAS(lint({claim_named("a.b"), claim_named("a.b")}).at(0), "duplicate id");
}

} // namespace
} // namespace cuconform::tests
