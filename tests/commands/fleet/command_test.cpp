#include "model/json.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE_FIXTURE(Program, "fleet merge names what it cannot use, and merges the rest")
{
    const auto store = [&](const std::string& folder, const std::string& host,
                           model::Verdict verdict) {
        model::Report report = report_of({result_of("a.b", verdict)});
        report.environment.host = host;
        os::write_atomically(scratch() / "fleet" / folder / "report.json", model::to_json(report));
    };
    store("1", "one", model::Verdict::holds);
    store("deep/er/2", "two", model::Verdict::holds);
    CHECK(call({"fleet", "merge", "fleet"}).ending.code == 0);

    store("3", "three", model::Verdict::refuted);
    store("4", "one", model::Verdict::holds);
    const os::Finished odd = call({"fleet", "merge", "fleet", "--out", "out"});
    CHECK(odd.ending.code == 1);
    CHECK(odd.out.starts_with("Outliers\n  three GPU-"));
    CHECK_HAS(odd.out, "duplicate  fleet/4/report.json");
    CHECK_HAS(os::read_file(scratch() / "out/fleet.html"), "1 outlier, 1 duplicate.");

    os::write_atomically(scratch() / "fleet/fleet-nodes.json",
                         os::read_file(CUCONFORM_SOURCE_DIR "/tests/formats/1/fleet-nodes.json"));
    const os::Finished lacking = call({"fleet", "merge", "fleet"});
    CHECK(lacking.ending.code == 3);
    CHECK_HAS(lacking.out, "n1: it ran, and its reports are gone");
    CHECK_HAS(lacking.out, "n2: its job ended as NODE_FAIL");

    os::write_atomically(scratch() / "fleet/5/report.json", "{\"format\": 1");
    const os::Finished broken = call({"fleet", "merge", "fleet", "--json"});
    CHECK(broken.ending.code == 2);
    CHECK_HAS(broken.err, "fleet/5/report.json: it is truncated");
    CHECK_HAS(broken.out, "\"host\": \"three\"");
}

TEST_CASE_FIXTURE(Program, "fleet merge reads runs side by side, no baseline, and waivers")
{
    model::Report report = report_of({result_of("a.b", model::Verdict::holds)});
    const auto store = [&](const std::string& file, const std::string& host) {
        report.environment.host = host;
        os::write_atomically(scratch() / "fleet" / file, model::to_json(report));
    };
    store("setup/report.json", "one");
    store("setup.2/report.json", "two");
    report.environment.driver = "1.2";
    store("setup/baseline.json", "nobody");
    CHECK(call({"fleet", "merge", "fleet"}).out.ends_with("2 hosts, in 1 setup.\nNo outliers.\n"));

    store("setup.3/report.json", "three");
    const os::Finished mixed = call({"fleet", "merge", "fleet"});
    CHECK(mixed.ending.code == 1);
    const std::size_t start = mixed.out.find("[[waiver]]");
    os::write_atomically(scratch() / "pasted.toml",
                         mixed.out.substr(start, mixed.out.find("\n\n", start) - start));
    const os::Finished waived = call({"fleet", "merge", "fleet", "--waivers", "pasted.toml"});
    CHECK(waived.ending.code == 0);
    CHECK_HAS(waived.out, "No outliers. Left out: 1 fact (waived: ");

    os::write_atomically(scratch() / "typo.toml",
                         "[[waiver]]\nfact = 'drivers'\nreason = 'x'\nexpires = 2999-01-01\n");
    expect_bad_input(call({"fleet", "merge", "fleet", "--waivers", "typo.toml"}),
                     "line 2: there is no fact 'drivers'");
}

TEST_CASE_FIXTURE(Program, "fleet's mistakes are named before any job is made")
{
    expect_bad_input(call({"fleet"}), "subcommand");
    expect_bad_input(call({"fleet", "merge", "."}), "there is no report.json below");
    expect_bad_input(call({"fleet", "merge", "absent"}), "cannot search absent");
    expect_bad_input(call({"fleet", "run", "--bundle", "absent.tar.gz"}),
                     "cannot unpack absent.tar.gz");
    expect_bad_input(call({"fleet", "run", "--bundle", "."}), "has no bin/cuconform");
    expect_bad_input(call({"fleet", "run", "--suite", CUCONFORM_TEST_SUITE, "nothing.*"}),
                     "nothing.*");
    expect_bad_input(call({"fleet", "run", "--suite", CUCONFORM_TEST_SUITE, "--missing"}),
                     "holds no earlier fleet run");
}

TEST_CASE_FIXTURE(Program, "run --prometheus writes its file however the run ends")
{
    const auto metrics = [&] { return os::read_file(scratch() / "cuconform.prom"); };
    CHECK(run({"good.*", "--prometheus", "cuconform.prom"}).ending.code == 0);
    CHECK_HAS(metrics(), "\ncuconform_exit_code 0\n");
    CHECK(on_suite("run", {"gpu.*", "--prometheus", "cuconform.prom"}).ending.code == 3);
    CHECK_HAS(metrics(), "\ncuconform_exit_code 3\n");
    CHECK_HAS(metrics(), "\"} 0\n# HELP cuconform_duration");
    CHECK(run({"nothing.*", "--prometheus", "cuconform.prom"}).ending.code == 2);
    CHECK_HAS(metrics(), "\ncuconform_exit_code 2\n");
    CHECK_LACKS(metrics(), "cuconform_claims");
    expect_bad_input(run({"good.*", "--prometheus", "."}), "Is a directory");
}

} // namespace
} // namespace cuconform::tests
