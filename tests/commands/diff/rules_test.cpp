#include "commands/diff/comparing.hpp"
#include "support/records.hpp"

#include <fmt/format.h>

namespace cuconform::tests {
namespace {

using namespace model;
using namespace diff;
using enum Verdict;

/// "regression! | timing": the kinds of change, with ! on a finding and ? on what is unchecked.
std::string gist_of(const Diff& diff)
{
    constexpr std::array marks{"", "", "?", "!"};
    std::string gist;
    for (const Change& change : diff.changes) {
        gist += fmt::format("{}{}{}", gist.empty() ? "" : " | ", name_of(change.kind),
                            marks.at(static_cast<std::size_t>(change.standing)));
    }
    return gist;
}

Diff diff_runs(const Report& before, const Report& after, bool strict)
{
    return diff::diff({&before, &after, true}, strict);
}

Diff diff_of(const Result& before, const Result& after, const Environment& later = t4(),
             bool strict = false)
{
    return diff_runs(report_of({before}), report_of({after}, later), strict);
}

Result with_variants(std::vector<Variant> variants)
{
    return {.claim = claim_named("a.b"), .outcome = outcome_of(std::move(variants))};
}

Result timed(const char* unit, double low, double high, Verdict verdict = holds)
{
    Result result = result_of("a.b", verdict);
    result.claim.kind = Kind::measured;
    result.outcome.measurements = {{"speed", unit, (low + high) / 2, low, high, 15}};
    return result;
}

TEST_CASE("a claim that held and no longer does is a finding even with an erratum")
{
    const auto between = [](Verdict before, Verdict after) {
        return gist_of(diff_of(result_of("a.b", before, before != error),
                               result_of("a.b", after, after != error)));
    };
    CHECK(between(holds, holds) == "");
    CHECK(between(holds, refuted) == "regression!");
    CHECK(between(holds, unsupported) == "regression!");
    CHECK(between(refuted, error) == "regression!");
    CHECK(between(inconclusive, error) == "regression!");
    CHECK(between(refuted, holds) == "fix");
    CHECK(between(holds, inconclusive) == "verdict!");
    CHECK(between(unsupported, refuted) == "verdict");
    CHECK(between(refuted, unsupported) == "verdict?");
    CHECK(between(inconclusive, inconclusive) == "not-compared?");
    CHECK(between(error, error) == "not-compared?");

    Result flaky = result_of("a.b", inconclusive, false);
    flaky.flaky = true;
    CHECK(gist_of(diff_of(result_of("a.b", holds), flaky)) == "regression!");
}

TEST_CASE("a regression shows what each variant saw before and sees now")
{
    const Diff diff = diff_of(
        with_variants({variant_with("big", holds, "wanted"), variant_with("small", holds)}),
        with_variants({variant_with("big", refuted, "other"), variant_with("small", holds)}));
    CHECK(diff.changes.at(0).details ==
          std::vector<Difference>{{"verdict", "holds", "refuted"}, {"big", "wanted", "other"}});
}

TEST_CASE("a claim that is refuted on both sides is compared by its failures")
{
    Result before = with_variants({variant_with("x", refuted, "1"), variant_with("y", holds)});
    const Result other_value =
        with_variants({variant_with("x", refuted, "2"), variant_with("y", holds)});
    const Result more =
        with_variants({variant_with("x", refuted, "1"), variant_with("y", refuted)});
    CHECK(gist_of(diff_of(before, other_value)) == "failure!");
    CHECK(gist_of(diff_of(before, other_value, gh200())) == "failure");
    CHECK(gist_of(diff_of(before, more)) == "failure!");
    CHECK(gist_of(diff_of(more, before)) == "failure");

    before.claim.errata = {{.correction = "A race.", .seen = {{"x"}}}};
    CHECK(gist_of(diff_of(before, other_value)) == "");
}

TEST_CASE("a changed observation is a finding on the same GPU model only")
{
    Result before = result_of("a.b", holds);
    Result after = before;
    before.outcome.observations = {{"fact", "1"}};
    CHECK(gist_of(diff_of(before, after)) == "observation!");
    CHECK(gist_of(diff_of(before, result_of("a.b", inconclusive))) == "verdict!");
    after.claim.code = "edited";
    CHECK(gist_of(diff_of(before, after)) == "observation");
    after.outcome.observations = {{"fact", "2"}};
    CHECK(gist_of(diff_of(before, after)) == "observation!");
    CHECK(diff_of(before, after).changes.at(0).code_changed);
    CHECK(gist_of(diff_of(before, after, rtx4090())) == "observation");
    after.outcome.observations = before.outcome.observations;
    CHECK(gist_of(diff_of(before, after)) == "edited");
}

TEST_CASE("timings change beyond their spread and fail only when strict and worse")
{
    const auto strictly = [](const Result& before, const Result& after) {
        return gist_of(diff_of(before, after, t4(), true));
    };
    CHECK(strictly(timed("GB/s", 49, 51), timed("GB/s", 45, 46)) == "");
    CHECK(strictly(timed("GB/s", 30, 70), timed("GB/s", 29, 31)) == "");
    CHECK(strictly(timed("GB/s", 49, 51), timed("GB/s", 29, 31)) == "timing");
    CHECK(strictly(timed("GB/s", 49, 51), timed("GB/s", 24, 26)) == "timing!");
    CHECK(strictly(timed("GB/s", 29, 31), timed("GB/s", 49, 51)) == "timing");
    const auto pageable = [](double low, double high) {
        Result result = timed("GB/s", low, high);
        result.outcome.measurements.at(0).name = "from pageable";
        return result;
    };
    CHECK(strictly(pageable(49, 51), pageable(24, 26)) == "timing");
    CHECK(strictly(pageable(49, 51), pageable(14, 16)) == "timing!");
    Result with_ratio = timed("GB/s", 24, 26);
    with_ratio.outcome.measurements.push_back({"a / b", "×", 1, 1, 1, 15});
    CHECK(strictly(timed("GB/s", 49, 51), with_ratio) == "timing");
    CHECK(strictly(timed("ms", 1, 1), timed("ms", 1.7, 1.7)) == "");
    CHECK(strictly(timed("ms", 1, 1), timed("ms", 2.2, 2.2)) == "timing!");
    CHECK(strictly(timed("cycles", 29, 31), timed("cycles", 49, 51)) == "timing!");
    CHECK(strictly(timed("cycles", 49, 51), timed("cycles", 29, 31)) == "timing");
    CHECK(strictly(timed("×", 1, 1), timed("×", 2, 2)) == "timing");
    CHECK(strictly(timed("×", 1, 1), timed("×", 1, 1, refuted)) == "timing!");
    CHECK(gist_of(diff_of(timed("GB/s", 49, 51), timed("GB/s", 29, 31, refuted))) == "timing");
    CHECK(gist_of(diff_of(timed("×", 1, 1), timed("×", 1, 1, inconclusive))) == "timing");
    CHECK(gist_of(diff_of(timed("×", 1, 1), timed("×", 1, 1, unsupported))) == "regression!");
}

TEST_CASE("a missing claim is lost unless a flag or pattern left it out")
{
    const Report before =
        report_of({result_of("a.b", holds), result_of("c.d", holds), result_of("c.e", refuted)});
    Report after = report_of({result_of("a.b", holds)});
    CHECK(gist_of(diff_runs(before, after, false)) == "lost! | lost?");
    CHECK(gist_of(diff_runs(after, before, false)) == "added? | added?");
    Report newer = after;
    newer.environment.cuconform_version = "9.0";
    CHECK(gist_of(diff_runs(before, newer, false)) == "lost! | lost");
    CHECK(gist_of(diff_runs(newer, before, false)) == "added | added");
    after.options.patterns = {"a.*", "c.e"};
    CHECK(gist_of(diff_runs(before, after, false)) == "lost? | not-compared");
    CHECK(gist_of(diff_runs(after, before, false)) == "added? | not-compared?");

    Result left_out = result_of("a.b", not_run);
    left_out.planned = false;
    CHECK(gist_of(diff_of(result_of("a.b", holds), left_out)) == "not-compared?");
    left_out.claim.kind = Kind::fault;
    CHECK(gist_of(diff_of(result_of("a.b", holds), left_out)) == "not-compared");
}

TEST_CASE("a quick run passes against a full one unless it lacks a quick claim")
{
    Report full = report_of(
        {result_of("a.quick", holds), result_of("a.slow", holds), result_of("a.fault", holds)});
    full.results[0].claim.quick = true;
    full.results[2].claim.kind = Kind::fault;
    Report quick = report_of({full.results[0]});
    quick.options.quick = true;
    CHECK(exit_of({full}, {quick}) == 0);
    CHECK_HAS(diff_runs(full, quick, false).changes.at(0).cause, "--allow-faults");
    CHECK(exit_of({quick}, {full}) == 3);
    full.results[1].claim.quick = true;
    CHECK(exit_of({full}, {quick}) == 1);
}

TEST_CASE("a run that is incomplete or has nothing to compare exits 3")
{
    const Report good = report_of({result_of("a.b", holds)});
    Report bad = report_of({result_of("a.b", refuted)});
    CHECK(exit_of({good}, {good}) == 0);
    CHECK(exit_of({good}, {bad}) == 1);
    bad.complete = false;
    CHECK(exit_of({good}, {bad}) == 3);
    CHECK(exit_of({bad}, {good}) == 3);
    const Report lacking = report_of({result_of("a.b", unsupported)});
    CHECK(exit_of({lacking}, {lacking}) == 3);
    CHECK(exit_of({good}, {report_of({result_of("a.b", holds)}, {})}) == 3); // with no GPU
}

TEST_CASE("only a cause that was seen excuses an answer that is lost")
{
    const auto undecided = [](Verdict verdict, const std::string& reason) {
        Result result = result_of("a.b", verdict);
        result.outcome.reason = result.outcome.variants[0].reason = reason;
        return result;
    };
    const Result held = result_of("a.b", holds);
    const Result blocked = undecided(inconclusive, "a gate expired before it was opened");
    CHECK(gist_of(diff_of(held, blocked)) == "regression!");
    const Diff busy = diff_of(
        held, undecided(inconclusive, "a gate expired; contention: the GPU is busy, and so on"));
    CHECK(gist_of(busy) == "verdict?");
    CHECK(busy.changes.at(0).cause == "the GPU is busy");

    Environment blocking = t4();
    blocking.variables = {{"CUDA_LAUNCH_BLOCKING", "1"}};
    CHECK(gist_of(diff_of(held, undecided(unsupported, "needs x"), blocking)) == "regression?");
    CHECK(gist_of(diff_of(held, blocked, blocking)) == "regression?");
    CHECK(gist_of(diff_of(held, result_of("a.b", refuted, false), blocking)) == "regression!");
    blocking.unset_variables = {"CUDA_LAUNCH_BLOCKING"};
    CHECK(gist_of(diff_of(held, blocked, blocking)) == "regression!");
}

TEST_CASE("a variant that held and is unsupported or gone is a finding")
{
    const Result both = with_variants({variant_with("x", holds), variant_with("y", holds)});
    CHECK(gist_of(diff_of(both, with_variants({variant_with("x", holds),
                                               variant_with("y", unsupported)}))) == "verdict!");
    Result one = with_variants({variant_with("x", holds)});
    CHECK(gist_of(diff_of(both, one)) == "verdict!");
    Environment upgraded = t4();
    upgraded.toolkit = "13.0";
    CHECK(gist_of(diff_of(both, one, upgraded)) == "verdict");
    one.claim.code = "edited";
    CHECK(gist_of(diff_of(both, one)) == "verdict");
}

TEST_CASE("the lack of a second GPU is no finding on another machine or under --device")
{
    Report before = report_of({result_of("a.a", holds), result_of("a.b", holds)});
    Report after = before;
    before.environment.gpu_count = 2;
    after.results[1].outcome = {unsupported, "needs gpu_count >= 2, and here it is 1"};
    CHECK(exit_of({before}, {after}) == 1);
    after.options.devices = {"0"};
    CHECK(exit_of({before}, {after}) == 0);
    after.options.devices.clear();
    after.environment.host = after.environment.gpu_uuid = "other";
    CHECK(exit_of({before}, {after}) == 0);
}

TEST_CASE("one report tells that its host has lost GPUs")
{
    Report before = report_of({result_of("a.b", holds)});
    Report after = before;
    before.environment.gpu_count = 4;
    CHECK(exit_of({before}, {after}) == 1);
    after.environment.variables = {{"CUDA_VISIBLE_DEVICES", "0"}};
    CHECK(exit_of({before}, {after}) == 0);
}

TEST_CASE("bandwidth that falls to a third is a finding on one model")
{
    const Result fast = timed("GB/s", 53, 55);
    CHECK(gist_of(diff_of(fast, timed("GB/s", 17.9, 18.1))) == "timing!");
    CHECK(gist_of(diff_of(fast, timed("GB/s", 31, 32))) == "timing");
    CHECK(gist_of(diff_of(fast, timed("GB/s", 17.9, 18.1), gh200())) == "timing");
    Result unsteady = fast;
    unsteady.outcome.measurements[0].value = unsteady.outcome.measurements[0].low = 5;
    CHECK(diff_of(fast, unsteady).changes.at(0).symptom.seen ==
          std::vector<std::string>{"slower", "over 10 times slower"});
    Result unmeasured = fast;
    unmeasured.outcome.measurements.clear();
    CHECK(gist_of(diff_of(fast, unmeasured)) == "timing?");
}

TEST_CASE("what a mended claim now observes is no finding")
{
    Result before = result_of("a.b", refuted);
    Result after = result_of("a.b", holds);
    before.outcome.observations = {{"bytes", "1024"}};
    after.outcome.observations = {{"bytes", "1000"}};
    CHECK(gist_of(diff_of(before, after)) == "fix | observation");
}

TEST_CASE("a broken claim is a finding even if the old run says nothing of it")
{
    const Result broken = result_of("a.b", error, false);
    Result left_out = result_of("a.b", not_run);
    left_out.planned = false;
    CHECK(gist_of(diff_of(left_out, broken)) == "not-compared!");
    CHECK(gist_of(diff_runs(report_of({}), report_of({broken}), false)) == "added!");
}

TEST_CASE("another error or a new variant is shown and is no finding")
{
    Result crashed = result_of("a.b", error, false);
    crashed.outcome.reason = "SIGSEGV";
    CHECK(gist_of(diff_of(result_of("a.b", error, false), crashed)) == "verdict?");
    const Diff diff = diff_of(with_variants({variant_with("x", holds)}),
                              with_variants({variant_with("x", holds), variant_with("y", holds)}));
    CHECK(gist_of(diff) == "verdict");
    CHECK(diff.changes.at(0).details == std::vector<Difference>{{"y", "absent", "holds"}});
}

TEST_CASE("the environment differs by facts and by the attributes that both sides know")
{
    Environment later = t4();
    later.driver = "580.95.05";
    later.attributes["cudaDevAttrPageableMemoryAccess"] = 1;
    later.attributes["cudaDevAttrNew"] = 1;
    CHECK(diff_runs(report_of({}), report_of({}, later), false).environment ==
          std::vector<Difference>{{"Driver", "550.54.15", "580.95.05"},
                                  {"cudaDevAttrPageableMemoryAccess", "0", "1"}});
}

} // namespace
} // namespace cuconform::tests
