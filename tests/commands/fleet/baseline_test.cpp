#include "commands/diff/compare.hpp"
#include "commands/diff/folding.hpp"
#include "commands/diff/referee.hpp"
#include "commands/fleet/records.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

namespace cuconform::tests::fleets {
namespace {

using Hosts = std::vector<std::string>;

/// Half-way through a rollout: nodes 3 and 4 have the new driver, which records another value.
Reports rollout()
{
    Reports reports = sound_fleet(4, 2);
    for (Report& report : std::span{reports}.subspan(4)) {
        report.environment.driver = report.environment.kernel_module = "595.45.04";
        report.results[plain].outcome.observations["levels"] = "7";
    }
    return reports;
}

Fleet judged(Reports reports, const Reports& baseline, const std::string& waivers = "")
{
    using namespace std::chrono_literals;
    Aggregator aggregator{false,
                          {run::parse_waivers(waivers), 2026y / 12 / 15},
                          diff::referee_with(diff::Runs{baseline}, false)};
    for (Report& report : reports) {
        aggregator.add(report, report.environment.gpu_uuid + '/' + report.started);
    }
    return std::move(aggregator).fleet({});
}

/// One old run for each driver, of a machine that is not in the fleet.
Reports both_drivers()
{
    Reports baseline{rollout().front(), rollout().back()};
    for (Report& report : baseline) {
        report.environment = anonymous(report.environment);
    }
    return baseline;
}

TEST_CASE("against a baseline, a rollout makes no outliers, and only a bad node is drained")
{
    CHECK(merged(rollout()).outliers.size() == 8);
    CHECK(exit_code_of(account_of(judged(rollout(), both_drivers()))) == ExitCode::success);

    Reports reports = rollout();
    reports[5].results[plain].outcome.observations["levels"] = "1";
    const Fleet fleet = judged(reports, both_drivers());
    CHECK(fleet.drain == Hosts{"node3"});
    CHECK(exit_code_of(account_of(fleet)) == ExitCode::unexpected);
    CHECK(to_string(fleet.outliers.at(0).deviations.at(0)) ==
          "a.plain, levels: 1, where the baseline has 7");
    CHECK(judged(reports, both_drivers(), to_toml(fleet.proposals.at(0))).drain.empty());
}

TEST_CASE("a baseline finds what most of a fleet shares, and a rerun mends a node")
{
    Reports reports = rollout();
    const Reports old_driver{both_drivers().front()};
    CHECK(judged(reports, old_driver).drain == Hosts{"node3", "node4"});

    for (const std::size_t at : {4U, 5U}) {
        reports.push_back(spot_run(reports[at], plain));
        reports.back().results[0].outcome.observations["levels"] = "6";
    }
    CHECK(judged(reports, old_driver).drain == Hosts{"node4"});
}

TEST_CASE("a GPU whose model the baseline lacks is not checked, and not drained")
{
    const Fleet fleet = judged(sound_fleet(2, 2, gh200()), both_drivers());
    CHECK(exit_code_of(account_of(fleet)) == ExitCode::unusable);
    CHECK(fleet.drain.empty());
}

TEST_CASE("a fleet's diff folds the GPUs that changed alike, and keeps their timings")
{
    Reports after = rollout();
    bandwidth_of(after[7]) = 30;
    after[7].results[timed].outcome.measurements[0].high = 30;
    Reports before = sound_fleet(4, 2);
    before[7].results[timed].outcome.measurements[0].low = 50;
    const diff::Comparison comparison = diff::compare(before, after, {.folds = true});
    REQUIRE(comparison.diffs.size() == 2);
    CHECK(hosts_of(comparison.diffs[0]) == Hosts{"node1", "node2"});
    CHECK(hosts_of(comparison.diffs[1]) == Hosts{"node3", "node4"});
    CHECK(findings_in(comparison) == 1);
    CHECK(comparison.diffs[1].alike.at(2).timings.size() == 1);
}

TEST_CASE_FIXTURE(Program, "fleet merge --drain prints only hosts, and diff reads the same folders")
{
    const auto store = [&](const std::string& folder, const Reports& reports) {
        for (const Report& report : reports) {
            os::write_atomically(scratch() / folder / report.environment.gpu_uuid / "report.json",
                                 to_json(report));
        }
    };
    store("before", sound_fleet(4, 2));
    store("after", rollout());
    const os::Finished merge = call({"fleet", "merge", "after", "--baseline", "before", "--drain"});
    CHECK(merge.ending.code == 1);
    CHECK(merge.out == "node3\nnode4\n");
    CHECK_HAS(merge.err, "To drain: node[3-4].");
    CHECK_HAS(call({"diff", "before", "after"}).out, "on node[3-4]");
    expect_bad_input(call({"fleet", "merge", "after", "--baseline", "absent"}), "absent");
}

} // namespace
} // namespace cuconform::tests::fleets
