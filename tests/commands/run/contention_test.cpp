#include "base/os/thread.hpp"
#include "commands/run/contention.hpp"
#include "support/records.hpp"

#include <future>
#include <thread>

namespace cuconform::tests {
namespace {

using namespace model;

Outcome after_contention(Kind kind, Outcome outcome, const std::string& contention = "a busy GPU")
{
    outcome.measurements = {{.name = "rate"}};
    return run::allowing_for_contention({.kind = kind},
                                        {.outcome = std::move(outcome), .contention = contention});
}

TEST_CASE("contention undoes a measured verdict and its measurements")
{
    for (const Verdict verdict : {Verdict::holds, Verdict::refuted}) {
        const Outcome outcome = after_contention(Kind::measured, outcome_of(verdict));
        CHECK(outcome.verdict == Verdict::inconclusive);
        CHECK(outcome.reason == "contention: a busy GPU");
        CHECK(outcome.variants.at(0).verdict == Verdict::inconclusive);
        CHECK(outcome.measurements.empty());

        const Outcome calm = after_contention(Kind::measured, outcome_of(verdict), "");
        CHECK(calm.verdict == verdict);
        CHECK(calm.measurements.size() == 1);
    }
}

TEST_CASE("contention hides no error and no refutation that was not measured")
{
    CHECK(after_contention(Kind::measured, outcome_of(Verdict::error)).verdict == Verdict::error);
    Variant undecided = variant_with("gated", Verdict::inconclusive);
    undecided.reason = "a gate expired";
    const Outcome outcome = after_contention(
        Kind::shared_context, outcome_of({variant_with("plain", Verdict::refuted), undecided}));
    CHECK(outcome.verdict == Verdict::refuted);
    CHECK_LACKS(outcome.reason, "contention");
    CHECK(outcome.variants.at(1).reason == "a gate expired; contention: a busy GPU");
}

TEST_CASE("a thread that waits is asleep and one that asks is not")
{
    const os::ThreadWatch watch;
    const auto at_first = watch.time_on_a_core();
    CHECK_FALSE(watch.is_asleep());
    const auto sees_sleep = [&] {
        for (int look = 0; look < 60'000 && !watch.is_asleep(); ++look) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
        return watch.is_asleep();
    };
    CHECK(std::async(std::launch::async, sees_sleep).get());
    CHECK(watch.time_on_a_core() > at_first);
}

} // namespace
} // namespace cuconform::tests
