#include "commands/diff/compare.hpp"
#include "commands/diff/harms.hpp"
#include "commands/diff/view.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::tests {
namespace {

using diff::HarmKind;

model::Result seeing(const std::string& id, const std::string& seen)
{
    return {.claim = claim_named(id),
            .outcome = outcome_of({variant_with("default", model::Verdict::refuted, seen)})};
}

model::Result explained(model::Result result, model::ErratumKind kind, const std::string& cause)
{
    result.claim.errata = {
        {.kind = kind, .cause = cause, .correction = "Do otherwise.", .seen = {{"default"}}}};
    return result;
}

/// Each of these claims was `before`, on each of that many hosts.
diff::Comparison after_upgrade(const std::vector<model::Result>& results,
                               model::Verdict before = model::Verdict::holds, int hosts = 1)
{
    std::vector<model::Result> old_results;
    for (const model::Result& result : results) {
        old_results.push_back(result_of(result.claim.id, before));
        old_results.back().claim = result.claim;
    }
    std::vector<model::Report> old_runs;
    std::vector<model::Report> new_runs;
    for (int host = 0; host < hosts; ++host) {
        model::Environment machine = t4();
        machine.host = fmt::format("node{:02}", host);
        machine.gpu_uuid = fmt::format("GPU-{:08}", host);
        old_runs.push_back(report_of(old_results, machine));
        new_runs.push_back(report_of(results, machine));
    }
    return diff::compare(old_runs, new_runs, {.folds = true});
}

std::string screen_of(const diff::Comparison& comparison)
{
    return view::to_terminal({}, document_of(comparison));
}

TEST_CASE("the causes come worst first, and what nobody explained is a wrong result")
{
    model::Result build = seeing("a.build", "rejected");
    build.claim.kind = model::Kind::compile;
    const std::vector<diff::Harm> harms = harms_in(after_upgrade(
        {result_of("a.gone", model::Verdict::unsupported),
         seeing("a.code", "cudaErrorInvalidValue"), build,
         result_of("a.crash", model::Verdict::error, false), seeing("a.number", "5")}));
    std::vector<HarmKind> kinds;
    std::ranges::transform(harms, std::back_inserter(kinds), &diff::Harm::kind);
    CHECK(kinds == std::vector{HarmKind::wrong_result, HarmKind::crash, HarmKind::build,
                               HarmKind::value, HarmKind::untested});
}

TEST_CASE("a wrong number stays one beside a lost variant, and whatever its variant is called")
{
    using enum model::Verdict;
    const auto run_with = [](model::Verdict first, model::Verdict second) {
        return std::vector{
            report_of({{.claim = claim_named("a.b"),
                        .outcome = outcome_of({variant_with("many blocks", first, "7"),
                                               variant_with("other", second)})}})};
    };
    const std::vector<diff::Harm> harms =
        harms_in(diff::compare(run_with(holds, holds), run_with(refuted, unsupported), {}));
    REQUIRE(harms.size() == 1);
    CHECK(harms[0].kind == HarmKind::wrong_result);
    CHECK(harms[0].values.size() == 1);
}

TEST_CASE("claims with one cause are one entry, in the words of their erratum")
{
    const auto alike = [](const char* id) {
        return explained(seeing(id, "5"), model::ErratumKind::fault, "one");
    };
    const std::string screen = screen_of(after_upgrade({alike("a.b"), alike("a.c")}));
    CHECK(screen.starts_with("NEW is worse than OLD in 1 way.\n"));
    CHECK_HAS(screen, "Wrong results (1)\n  Do otherwise. [a.b and 1 more]\n");
}

TEST_CASE("what became supported is a count, but a fault in it is named")
{
    const std::string screen = screen_of(
        after_upgrade({result_of("a.fine", model::Verdict::holds),
                       explained(seeing("a.bad", "5"), model::ErratumKind::fault, ""),
                       explained(seeing("a.text", "5"), model::ErratumKind::documentation, "")},
                      model::Verdict::unsupported));
    CHECK(screen.starts_with("Nothing got worse.\n"));
    CHECK_HAS(screen, "Faults in what is newly supported (1)\n  Do otherwise. [a.bad]\n");
    CHECK_HAS(screen, "Better: 3 claims newly supported.");
    CHECK_LACKS(screen, "a.fine");
}

TEST_CASE("a fleet's findings are told once, with their hosts")
{
    const diff::Comparison comparison =
        after_upgrade({seeing("a.b", "5")}, model::Verdict::holds, 60);
    const std::string screen = screen_of(comparison);
    CHECK(std::ranges::count(screen, '\n') < 15);
    CHECK_HAS(screen, "on 60 GPUs");
    CHECK_HAS(screen, "on node[00-59]");
    CHECK(comparison.diffs.size() == 1);
    CHECK_HAS(model::to_json(comparison), "node59");
}

TEST_CASE_FIXTURE(Program, "the reference runs answer by their versions, on one screen")
{
    const os::Finished upgrade = call({"diff", "12.4", "13.0"});
    CHECK(upgrade.ending.code == 1);
    CHECK(std::ranges::count(upgrade.out, '\n') <= 60);
    CHECK_HAS(upgrade.out, "H100 80GB HBM3, driver 580");
    CHECK_HAS(upgrade.out, "atan2f, cbrtf, ");
    CHECK_HAS(upgrade.out, "cudaErrorInvalidConfiguration → cudaErrorInvalidValue");
    CHECK_HAS(call({"diff", "580", "595", "--all"}).out,
              "streams.host-code-after-fault  [FINDING]");

    CHECK_HAS(call({"diff", "13.0", "12.4", "--format", "markdown"}).out,
              "cudaGetDeviceProperties: 0.");
    CHECK_HAS(call({"diff", "595", "580"}).out, "now 14");

    const std::string newer = call({"diff", "13.0", "13.2"}).out;
    CHECK_HAS(newer, "[ptx.ptxas.saturated-half]\n    now wrong\n");
    CHECK_HAS(newer, "1 claim fixed (ptx.ptxas.packed-add)");

    const os::Finished unknown = call({"diff", "11.8", "13.0"});
    CHECK(unknown.ending.code == 2);
    CHECK_HAS(unknown.err, "toolkits 12.4, ");
}

} // namespace
} // namespace cuconform::tests
