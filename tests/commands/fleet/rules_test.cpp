#include "base/text/host_ranges.hpp"
#include "commands/fleet/records.hpp"
#include "commands/fleet/view.hpp"
#include "commands/run/waiver_notes.hpp"
#include "model/json.hpp"

#include <algorithm>
#include <random>

namespace cuconform::tests::fleets {
namespace {

std::string waiver_with(const std::string& lines, const std::string& expires = "2027-01-01")
{
    return fmt::format("[[waiver]]\n{}\nreason = 'On purpose'\nexpires = {}\n", lines, expires);
}

void take_gpu_from(Report& report)
{
    report.environment = {.host = report.environment.host, .toolkit = report.environment.toolkit};
    report.options.no_gpu = true;
    for (Result& result : report.results) {
        if (needs_gpu(result.claim)) {
            result.outcome = {.reason = "--no-gpu was given"};
            result.planned = false;
        }
    }
}

TEST_CASE("a fleet's outliers are those unlike their peers")
{
    Reports reports = sound_fleet(7);
    CHECK(exit_of(reports) == ExitCode::success);
    crash(reports[0].results[plain]);
    reports[1].results[plain].outcome.observations["levels"] = "2";
    bandwidth_of(reports[2]) = 25;
    reports[3].environment.driver = reports[3].environment.kernel_module = "1.2";
    CHECK(outliers_of(reports) == "node1 a.plain: error, where 6 peers have holds\n"
                                  "node2 a.plain, levels: 2, where 5 peers have 6\n"
                                  "node3 a.timed, copy: 25 GB/s, where the median of 7 is 50 GB/s\n"
                                  "node4 driver: 1.2, where 6 peers have " +
                                      t4().driver + "\n");
    CHECK(exit_of(reports) == ExitCode::unexpected);
    const Fleet fleet = merged(reports);
    REQUIRE(fleet.setups.size() == 2);
    CHECK_HAS(told_of(reports), "Setups\n  6 × " + title_of(t4()));
    CHECK(host_ranges(fleet.setups[0].behaviours.at(0).hosts) == "node[5-7]");
}

TEST_CASE("a fleet's account has each node, GPU, toolkit and claim")
{
    Reports reports = sound_fleet(2);
    CHECK(count_items(account_of(merged(reports)), Standing::fine) == 2 + 2 + 1 + 3);
    hold_up(reports[1].results[plain]);
    const Account expected{{Standing::unchecked, "claim", "a.plain", "the GPU is busy, on node2"},
                           {Standing::fine, "node", "node1"},
                           {Standing::fine, "GPU", "node1 GPU-1-0"},
                           {Standing::fine, "claim", "a.on-host"},
                           {Standing::fine, "claim", "a.timed"}};
    CHECK(account_of(merged(reports)) == expected);
    CHECK_LACKS(to_html(document_of(merged(reports))), "\"answer clean\"");
    CHECK_HAS(to_json(merged(reports)), "\n \"standing\": \"unchecked\"");
}

TEST_CASE("noise, other models and claims near a threshold leave a fleet sound")
{
    Reports reports = sound_fleet(5);
    bandwidth_of(reports[0]) = 38;
    bandwidth_of(reports[1]) = 85;
    reports[1].results[timed].outcome.measurements[1].value = 6;
    Outcome& near = reports[2].results[timed].outcome;
    near.verdict = near.variants[0].verdict = Verdict::inconclusive;
    for (const std::size_t node : {6U, 7U}) {
        Report& other = reports.emplace_back(sound_report(node, 0, 1, gh200()));
        bandwidth_of(other) = 400;
        other.results[plain].outcome = outcome_of(Verdict::unsupported);
    }
    CHECK(exit_of(reports) == ExitCode::success);
    CHECK_HAS(outliers_of(reports, true), "node3 a.timed: inconclusive");

    Reports scattered = sound_fleet(9);
    for (double value = 36; Report & report : scattered) {
        bandwidth_of(report) = value += 6;
    }
    CHECK(exit_of(scattered) == ExitCode::success);
}

TEST_CASE("a fleet's node needs only one GPU whose neighbour is a peer")
{
    Reports reports = sound_fleet(3, 4);
    for (std::size_t at = 1; at < reports.size(); at += 2) {
        reports[at].results[paired].outcome = outcome_of(Verdict::unsupported);
        CHECK(exit_of(reports) == ExitCode::success);
    }
    reports[0].results[paired].outcome = reports[2].results[paired].outcome =
        outcome_of(Verdict::unsupported);
    CHECK(merged(reports).outliers.size() == 4);
    CHECK(
        outliers_of(reports).starts_with("node1 a.paired: unsupported, where 4 peers have holds"));
}

TEST_CASE("of two in a fleet that disagree, both are outliers")
{
    Reports reports = sound_fleet(2);
    reports[0].results[plain].outcome.observations["levels"] = "2";
    CHECK(merged(reports).outliers.size() == 2);
    CHECK(exit_of(reports, waiver_with("claim = 'a.plain'\nseen = 'levels=2'")) ==
          ExitCode::success);
}

TEST_CASE("most of a fleet can be its bad side")
{
    const auto of_three = [](const std::string& text, const auto& spoil) {
        Reports reports = sound_fleet(5);
        std::for_each_n(reports.begin(), 3, spoil);
        CHECK(outliers_of(reports) == fmt::format("node1 {0}\nnode2 {0}\nnode3 {0}\n", text));
    };
    of_three("a.timed, copy: 6.25 GB/s, where the median of 2 is 50 GB/s",
             [](Report& report) { bandwidth_of(report) /= 8; });
    of_three("a.timed, fault: 16 ms, where the median of 2 is 2 ms",
             [](Report& report) { report.results[timed].outcome.measurements[1].value *= 8; });
    of_three("pcie_link: Gen 4 x8, where 2 peers have Gen 4 x16",
             [](Report& report) { report.environment.pcie_link = "Gen 4 x8"; });
    of_three("a.plain: error, where 2 peers have holds",
             [](Report& report) { crash(report.results[plain]); });
    of_three("a.plain: unsupported, where 2 peers have holds", [](Report& report) {
        report.results[plain].outcome = outcome_of(Verdict::unsupported);
    });
    of_three("a.plain, large: absent, where 2 peers have holds",
             [](Report& report) { report.results[plain].outcome.variants.pop_back(); });
}

TEST_CASE("a fleet's node with other hardware is named")
{
    Reports reports = sound_fleet(4);
    reports[3].environment.attributes["cudaDevAttrEccEnabled"] = 0;
    reports[3].environment.kernel_module = "535.1";
    CHECK(outliers_of(reports) == "node4 cudaDevAttrEccEnabled: 0, where 3 peers have 1\n"
                                  "node4 kernel_module: 535.1, where 3 peers have 550.54.15\n");
    CHECK_HAS(told_of(reports), "1 unlike the others (node4)");

    reports = sound_fleet(4);
    reports[3].environment.pcie_link = unknown;
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "(pcie_link): it is unknown, though peers tell it, on node4.");
}

TEST_CASE("a fleet's node that lacks a GPU, or its report, is named")
{
    Reports reports = sound_fleet(3, 4);
    reports.pop_back();
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "Not checked: 1 node (node3): it tested 3 of 4 GPUs.");
    for (std::size_t at = 8; at < reports.size(); ++at) {
        reports[at].environment.gpu_count = 3;
    }
    CHECK(exit_of(reports) == ExitCode::unexpected);
    CHECK(outliers_of(reports).starts_with("node3 gpu_count: 3, where 8 peers have 4\n"));

    for (Report& report : reports) {
        report.environment.gpu_count = 1; // each in a container of its own
    }
    CHECK_HAS(told_of(reports), "(node3): it tested 3 of 4 GPUs.");
}

TEST_CASE("a fleet's node that tested no GPU is not as usual, unless none was to")
{
    Reports reports = sound_fleet(3);
    reports[2] = spot_run(reports[2], on_host);
    CHECK_HAS(told_of(reports), "Not checked: 1 node (node3): it tested no GPU.");
    reports = sound_fleet(3);
    take_gpu_from(reports[2]);
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "1 not fully checked (node3)");
    std::ranges::for_each(reports, take_gpu_from);
    CHECK(exit_of(reports) == ExitCode::success);
    CHECK(told_of(reports).ends_with("No outliers. Left out: 3 claims (--no-gpu was given).\n"));
}

TEST_CASE("a fleet's node that nothing can be compared with is not checked")
{
    const auto unchecked_for = [](const std::string& cause, const auto& spoil) {
        Reports reports = sound_fleet(4);
        spoil(reports[3]);
        CHECK(exit_of(reports) == ExitCode::unusable);
        CHECK_HAS(told_of(reports), "Not checked: 1 node (node4): " + cause);
    };
    unchecked_for("no other node has its GPU and toolkit 13.0",
                  [](Report& report) { report.environment.toolkit = "13.0"; });
    unchecked_for("no other node has the GPU Tesla V100",
                  [](Report& report) { report.environment.gpu = "Tesla V100"; });
    unchecked_for("it ran over 30 days before the newest report, of 2026-12-01",
                  [](Report& report) { report.started = "2026-02-01T10:00:00Z"; });
    unchecked_for("its report has no date", [](Report& report) { report.started.clear(); });
    unchecked_for("it ran cuconform 0.0.1",
                  [](Report& report) { report.environment.cuconform_version = "0.0.1"; });
    CHECK(exit_of(sound_fleet(1)) == ExitCode::success);
}

TEST_CASE("a claim that a fleet's node lacks is left out only by a flag")
{
    Reports reports = sound_fleet(3);
    reports[0].results.resize(1);
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "peers have it, and the report lacks it, on node1.");
    reports[0].options.quick = true;
    CHECK(exit_of(reports) == ExitCode::success);
    CHECK_HAS(told_of(reports), "Left out: 3 claims (not chosen for the run, on node1).");
}

TEST_CASE("a fleet that fails alike, or in part, is not clean")
{
    Reports reports = sound_fleet(2);
    for (Report& report : reports) {
        report.results[plain].outcome = {.verdict = Verdict::inconclusive,
                                         .reason = std::string{blocked_mark}};
    }
    CHECK(told_of(reports).ends_with("No outliers, 2 reports with unexpected results.\n"));
    hold_up(reports[0].results[timed]);
    CHECK(exit_of(reports) == ExitCode::unexpected);
    reports[1].problem = {.cause = "No GPU answers."};
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "incomplete node2 GPU-");
}

TEST_CASE("a later run in a fleet replaces only the claims that it decides")
{
    Reports reports = sound_fleet(3);
    const Report sound = reports[2];
    crash(reports[2].results[plain]);
    reports.push_back(spot_run(sound, timed));
    CHECK(outliers_of(reports) == "node3 a.plain: error, where 2 peers have holds\n");
    CHECK(merged(reports).outliers.at(0).member.report == "GPU-3-0/" + sound.started);

    reports.back() = spot_run(sound, plain);
    CHECK(exit_of(reports) == ExitCode::success);
    CHECK_LACKS(told_of(reports), "Left out");
    hold_up(reports.back().results[0]);
    CHECK(exit_of(reports) == ExitCode::unexpected);
    reports.back().results[0].outcome = outcome_of(Verdict::unsupported);
    CHECK_HAS(outliers_of(reports), "a.plain: error");

    reports[2] = sound;
    bandwidth_of(reports[2]) = 5;
    reports.back() = spot_run(sound, plain);
    CHECK_HAS(outliers_of(reports), "node3 a.timed, copy: 5 GB/s");
}

TEST_CASE("a later run in a fleet does not refresh what an outdated one passed")
{
    Reports reports = sound_fleet(3);
    const Report sound = reports[2];
    reports.push_back(spot_run(sound, plain));
    SUBCASE("of another driver")
    {
        reports[2].environment.driver = "1.2";
    }
    SUBCASE("old")
    {
        reports[2].started = "2026-02-01T10:00:00Z";
    }
    CHECK(exit_of(reports) == ExitCode::unusable);
    CHECK_HAS(told_of(reports), "its last run is too old, or of another setup, on node3.");
    reports.back().results = sound.results;
    reports.back().options = {};
    CHECK(exit_of(reports) == ExitCode::success);
}

TEST_CASE("a fleet's node is mended by a run after the one that found no driver")
{
    Reports reports = sound_fleet(2);
    Report& failed = reports.emplace_back(reports[1]);
    take_gpu_from(failed);
    failed.options = {};
    failed.problem = {.cause = "There is no driver."};
    failed.started = "2026-11-30T10:00:00Z";
    CHECK(exit_of(reports) == ExitCode::success);
    failed.started = "2026-12-02T10:00:00Z";
    CHECK(exit_of(reports) == ExitCode::unusable);
}

TEST_CASE("a fleet's run that adds nothing is a duplicate, in whatever order they come")
{
    Reports reports = sound_fleet(6);
    reports[1].results[plain].outcome.observations["levels"] = "2";
    Report& earlier = reports.emplace_back(reports[0]);
    earlier.started = "1999-01-01T00:00:00Z";
    earlier.environment.driver = "1.2";
    const Fleet fleet = merged(reports);
    CHECK(document_of(fleet).answer.headline == "1 outlier, 1 duplicate.");
    CHECK(fleet.gaps.at(0).name == "GPU-1-0/1999-01-01T00:00:00Z");
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::ranges::shuffle(reports, std::mt19937{seed});
        CHECK(to_json(merged(reports)) == to_json(fleet));
    }
}

TEST_CASE("a waiver excuses just the fact, value and hosts of a fleet that it names")
{
    Reports reports = sound_fleet(4);
    reports[3].environment.attributes["cudaDevAttrEccEnabled"] = 0;
    const std::string lines =
        "fact = 'attributes'\nseen = 'cudaDevAttrEccEnabled=0'\nhosts = 'node4'";
    const std::string waiver = waiver_with(lines);
    CHECK(run::waivers_to_paste(merged(reports).proposals)
              .starts_with("[[waiver]]\nfact = \"attributes\"\n"
                           "seen = \"cudaDevAttrEccEnabled=0\"\nhosts = \"node4\"\n"));
    CHECK(exit_of(reports, waiver) == ExitCode::success);
    CHECK_HAS(told_of(reports, waiver), "1 fact (waived: On purpose (until 2027-01-01), on node4)");
    CHECK_LACKS(told_of(reports, waiver), "The waiver");
    CHECK_HAS(told_of(sound_fleet(4), waiver), "is unused");
    CHECK_HAS(told_of(sound_fleet(3), waiver), "its scope or hosts do not match");
    CHECK(exit_of(reports, waiver_with(lines, "2026-12-14")) == ExitCode::unexpected);
    CHECK_HAS(told_of(reports, waiver_with(lines, "2026-12-14")), "expired on 2026-12-14");

    SUBCASE("another host")
    {
        reports[0].environment.attributes["cudaDevAttrEccEnabled"] = 0;
    }
    SUBCASE("another attribute")
    {
        reports[3].environment.attributes["cudaDevAttrConcurrentManagedAccess"] = 0;
    }
    CHECK(exit_of(reports, waiver) == ExitCode::unexpected);
}

TEST_CASE("a fleet of small and large nodes needs one waiver")
{
    Reports reports = sound_fleet(2, 4);
    reports.push_back(sound_report(3, 0, 1, t4()));
    CHECK(exit_of(reports) == ExitCode::unexpected);
    for (const char* seen : {"1", "4"}) {
        CHECK(exit_of(reports, waiver_with(fmt::format("fact = 'gpu_count'\nseen = '{}'", seen))) ==
              ExitCode::success);
    }
}

TEST_CASE("a waiver for a fleet's claim does not excuse its crash")
{
    Reports reports = sound_fleet(3);
    const std::string waiver = waiver_with("claim = 'a.plain'");
    reports[0].results[plain].outcome.observations["levels"] = "2";
    CHECK(exit_of(reports, waiver) == ExitCode::success);
    crash(reports[0].results[plain]);
    CHECK(exit_of(reports, waiver) == ExitCode::unexpected);
    CHECK_HAS(told_of(reports, waiver), "does not name what was seen");
}

} // namespace
} // namespace cuconform::tests::fleets
