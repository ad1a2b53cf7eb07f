// A pass needs evidence: whatever is spoiled or taken away, the exit code is not 0.
#include "commands/diff/acceptance.hpp"
#include "commands/diff/compare.hpp"
#include "model/account.hpp"
#include "model/json.hpp"
#include "support/records.hpp"

#include <fmt/format.h>

#include <functional>
#include <random>

namespace cuconform::tests {
namespace {

using namespace model;
using namespace diff;
using Runs = std::vector<Report>;

bool passes(const Account& account)
{
    return exit_code_of(account) == ExitCode::success;
}

/// A sound host: two or three GPUs, two toolkits, and claims of each sort.
Runs sound_host(std::mt19937& dice)
{
    std::vector<Result> results;
    for (unsigned index = 0, count = 3 + (dice() % 4); index < count; ++index) {
        Result& result = results.emplace_back(Result{
            .claim = claim_named(fmt::format("a.c{}", index)),
            .outcome = outcome_of(
                {variant_with("x", Verdict::holds),
                 variant_with("y", dice() % 3 == 0 ? Verdict::refuted : Verdict::holds, "7")})});
        result.claim.code = "code";
        result.outcome.observations = {{"fact", "1"}};
        result.outcome.measurements = {{"copy", "GB/s", 50, 49, 51, 15}};
    }
    Runs runs;
    for (unsigned gpu = 0, count = 2 + (dice() % 2); gpu < count; ++gpu) {
        for (const char* toolkit : {"12.4", "13.0"}) {
            Environment& where = runs.emplace_back(report_of(results)).environment;
            where.gpu_uuid = fmt::format("GPU-{}", gpu);
            where.toolkit = toolkit;
        }
    }
    return runs;
}

void undecide(Result& result, Verdict verdict, const std::string& reason)
{
    Variant& variant = result.outcome.variants.at(0);
    variant = {variant.name, verdict, reason};
    result.outcome.verdict = std::max(result.outcome.verdict, verdict);
}

struct Spoiler {
    const char* name;
    bool shows_without_baseline;
    std::function<void(Runs&, Report&, Result&)> spoil;
};

std::vector<Spoiler> spoilers()
{
    const auto by_result = [](auto spoil) {
        return [spoil](Runs& /*runs*/, Report& /*run*/, Result& result) { spoil(result); };
    };
    return {
        {"a GPU is gone", false,
         [](Runs& runs, Report& run, Result& /*result*/) {
             std::erase_if(runs, [uuid = run.environment.gpu_uuid](const Report& each) {
                 return each.environment.gpu_uuid == uuid;
             });
         }},
        {"a toolkit is gone from one GPU", false,
         [](Runs& runs, Report& run, Result& /*result*/) { std::erase(runs, Report{run}); }},
        {"no GPU was met", false,
         [](Runs& /*runs*/, Report& run, Result& /*result*/) {
             run.environment = {.toolkit = run.environment.toolkit};
         }},
        {"a run is incomplete", true,
         [](Runs& /*runs*/, Report& run, Result& /*result*/) { run.complete = false; }},
        {"a run has no claims", true,
         [](Runs& /*runs*/, Report& run, Result& /*result*/) { run.results.clear(); }},
        {"a claim is gone", false,
         [](Runs& /*runs*/, Report& run, Result& result) {
             std::erase(run.results, Result{result});
         }},
        {"a claim is not run", true,
         by_result([](Result& result) { result.outcome = {Verdict::not_run}; })},
        {"a claim is left out by no flag", true, by_result([](Result& result) {
             result.outcome = {Verdict::not_run};
             result.planned = false;
         })},
        {"a claim crashes", true, by_result([](Result& result) {
             result.outcome = {Verdict::error, "SIGSEGV"};
             result.expected = false;
         })},
        {"a claim is unsupported", false,
         by_result([](Result& result) { result.outcome = {Verdict::unsupported}; })},
        {"a variant is unsupported", false,
         by_result([](Result& result) { undecide(result, Verdict::unsupported, "needs x"); })},
        {"a variant is blocked", true, by_result([](Result& result) {
             undecide(result, Verdict::inconclusive, "a gate expired");
         })},
        {"a variant meets other work", true, by_result([](Result& result) {
             undecide(result, Verdict::inconclusive, "contention: busy");
         })},
        {"a variant is gone", false, by_result([](Result& result) {
             result.outcome.variants.erase(result.outcome.variants.begin());
         })},
        {"a variant fails", false, by_result([](Result& result) {
             result.outcome =
                 outcome_of({variant_with("x", Verdict::refuted), result.outcome.variants.at(1)});
         })},
        {"an observation is gone", false,
         by_result([](Result& result) { result.outcome.observations.clear(); })},
        {"a bandwidth is gone", false,
         by_result([](Result& result) { result.outcome.measurements.clear(); })},
        {"a bandwidth is a third", false, by_result([](Result& result) {
             result.outcome.measurements = {{"copy", "GB/s", 16.6, 16, 17, 15}};
         })},
    };
}

Runs baselines_of(const Runs& runs)
{
    std::vector<diff::NamedRun> named;
    for (const Report& run : runs) {
        named.push_back({"a run", &run});
    }
    Runs baselines;
    for (const diff::Acceptance& acceptance : diff::accept(named)) {
        CHECK(passes(acceptance.account));
        baselines.push_back(parse_report(to_baseline_json(acceptance.baseline)));
    }
    return baselines;
}

TEST_CASE("nothing that is spoiled or removed passes a run or a diff")
{
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::mt19937 dice{seed};
        const Runs sound = sound_host(dice);
        const Runs baselines = baselines_of(sound);
        CAPTURE(seed);
        CHECK(passes(account_of(sound.front())));
        CHECK(passes(account_of(diff::compare(sound, sound, {}))));
        CHECK(passes(account_of(diff::compare(baselines, sound, {}))));
        for (const Spoiler& spoiler : spoilers()) {
            const std::string name = spoiler.name;
            CAPTURE(name);
            Runs runs = sound;
            const std::size_t chosen = dice() % runs.size();
            spoiler.spoil(runs, runs[chosen],
                          runs[chosen].results[dice() % runs[chosen].results.size()]);
            CHECK_FALSE(passes(account_of(diff::compare(sound, runs, {}))));
            if (name != "a GPU is gone") { // a baseline fits any number
                CHECK_FALSE(passes(account_of(diff::compare(baselines, runs, {}))));
            }
            if (spoiler.shows_without_baseline) {
                CHECK_FALSE(passes(account_of(runs[chosen])));
            }
        }
    }
}

TEST_CASE("a claim that the old side lacks does not pass")
{
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::mt19937 dice{seed};
        const Runs sound = sound_host(dice);
        Runs old = sound;
        std::vector<Result>& results = old[dice() % old.size()].results;
        results.erase(results.begin() + static_cast<std::ptrdiff_t>(dice() % results.size()));
        CHECK_FALSE(passes(account_of(diff::compare(old, sound, {}))));
    }
}

} // namespace
} // namespace cuconform::tests
