#include "support/program.hpp"

namespace cuconform::tests {
namespace {

using namespace model;

/// Runs a bad claim among good ones, and returns its result.
Result expect_one_casualty(Program& program, const std::string& id, Argv flags = {})
{
    flags.insert(flags.end(), {id, "good.first", "good.second", "kit.unsupported-in-part"});
    CHECK(program.run(flags).ending.code == 1);
    const Report report = program.report();
    CHECK(report.complete);
    for (const Result& result : report.results) {
        CHECK(result.outcome.verdict == (result.claim.id == id ? Verdict::error : Verdict::holds));
        CHECK(result.expected == (result.claim.id != id));
    }
    return program.result(id);
}

TEST_CASE_FIXTURE(Program, "a misbehaving worker costs one claim")
{
    const Variables reasons{{"bad.crashes", "ended with SIGSEGV"},
                            {"bad.is-killed", "ended with SIGKILL"},
                            {"bad.exits", "ended with exit 0 before it answered"},
                            {"bad.crashes-at-exit", "failed at exit with SIGSEGV"},
                            {"bad.floods", "flooded its output"},
                            {"bad.garbles", "garbled its channel"},
                            {"bad.answers-for-another", "answered for another claim"},
                            {"bad.floods-channel", "sent more than 16 MiB"},
                            {"bad.closes-channel", "before it answered"},
                            {"kit.leaks-a-handle", "left 1 of the kit's handles"},
                            {"kit.checks-nothing", "checks nothing"}};
    for (const auto& bad : reasons) {
        CAPTURE(bad.first);
        const Result result = expect_one_casualty(*this, bad.first);
        CHECK_HAS(result.outcome.reason, bad.second);
        CHECK(result.outcome.output.size() <= 4096);
        REQUIRE(result.attempts.size() == 2);
        CHECK(result.attempts[1].alone);
    }
}

TEST_CASE_FIXTURE(Program, "a crashed worker's last output is kept")
{
    CHECK_HAS(run({"bad.crashes"}).out, "| last words");
    CHECK_HAS(result("bad.crashes").outcome.output, "last words");
}

TEST_CASE_FIXTURE(Program, "a hung worker is killed with all that it started")
{
    CHECK(expect_one_casualty(*this, "bad.hangs", {"--timeout", "2"}).outcome.reason ==
          "timed out after 2 s");
    CHECK(survivors() == 0);
}

TEST_CASE_FIXTURE(Program, "a hang at exit is traced to the claim that caused it")
{
    CHECK_HAS(expect_one_casualty(*this, "bad.hangs-at-exit", {"--timeout", "2"}).outcome.reason,
              "hung at exit");
}

TEST_CASE_FIXTURE(Program, "a claim that passes on its rerun is flaky and never a pass")
{
    const os::Finished finished = run({"bad.fails-once", "good.first"});
    CHECK(finished.ending.code == 1);
    CHECK_HAS(finished.out, "\nflaky        bad.fails-once");
    const Result flaky = result("bad.fails-once");
    CHECK(flaky.outcome.verdict == Verdict::inconclusive);
    REQUIRE(flaky.attempts.size() == 2);
    CHECK(flaky.attempts[0].outcome.verdict == Verdict::refuted);
    CHECK(flaky.attempts[1].outcome.verdict == Verdict::holds);
}

TEST_CASE_FIXTURE(Program, "a signal leaves a valid partial report and no process")
{
    for (const char* id : {"bad.sends-sigint", "bad.sends-sigterm"}) {
        CHECK(run({"bad.crashes-at-exit", id, "good.first"}).ending.code == 3);
        CHECK_FALSE(report().complete);
        CHECK(result("bad.crashes-at-exit").outcome.verdict == Verdict::holds);
        CHECK(result(id).outcome.verdict == Verdict::not_run);
        CHECK_HAS(result("good.first").outcome.reason, "interrupted by SIG");
        CHECK_HAS(os::read_file(report_folder() / "junit.xml"), "errors=\"3\""); // the run too
        CHECK(survivors() == 0);
    }
}

TEST_CASE_FIXTURE(Program, "claims share a process unless they are isolated")
{
    const auto share_process = [&] {
        return result("good.first").outcome.observations.at("process") ==
               result("good.second").outcome.observations.at("process");
    };
    run({"good.first", "good.second"});
    CHECK(share_process());
    CHECK(report().processes == 1);
    run({"good.first", "good.second", "--isolate"});
    CHECK_FALSE(share_process());
}

TEST_CASE_FIXTURE(Program, "repeats are counted and announced once")
{
    const os::Finished finished = run({"good.first", "--repeat", "3"});
    CHECK(finished.ending.code == 0);
    CHECK(finished.out.find("holds  ") == finished.out.rfind("holds  "));
    CHECK(result("good.first").attempts.at(0).times == 3);
}

TEST_CASE_FIXTURE(Program, "a seed changes the running order but not the report's")
{
    const auto second_runs_first = [&](int seed) {
        const std::string log =
            run({"good.first", "good.second", "--shuffle", std::to_string(seed)}).out;
        CHECK(report().results.at(0).claim.id == "good.first");
        return log.find("good.second") < log.find("good.first");
    };
    CHECK(second_runs_first(1));
    CHECK_FALSE(second_runs_first(3));
}

TEST_CASE_FIXTURE(Program, "a worker that is killed after it has answered costs no claim")
{
    CHECK(run({"bad.is-killed-at-exit", "good.first"}).ending.code == 0);
    CHECK(report().processes == 1);
    CHECK(run({"bad.is-killed-at-exit", "--isolate"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Program, "a worker that is killed as CUDA starts is started again")
{
    const auto cause_with = [&](const std::string& script) {
        const std::filesystem::path suite = scratch() / "suite";
        os::write_atomically(suite / "catalog.json",
                             os::read_file(CUCONFORM_TEST_SUITE "/catalog.json"));
        os::write_atomically(suite / "worker", "#!/bin/sh\n" + script + "\n");
        permissions(suite / "worker", std::filesystem::perms::owner_all);
        return call({"doctor", "--suite", suite}).out;
    };
    CHECK_HAS(cause_with("kill -KILL $$"), "ended with SIGKILL");
    const std::string second_try =
        cause_with("if mkdir once; then kill -KILL $$; fi; exec '" CUCONFORM_TEST_SUITE "/worker'");
    CHECK_HAS(second_try, "cudaGetDeviceCount returned");
}

TEST_CASE_FIXTURE(Program, "each isolated claim gets its own variables and one worker")
{
    CHECK(run({"good.first", "good.has-variable", "good.prints", "--isolate"}).ending.code == 0);
    CHECK(report().processes == 3);
}

TEST_CASE_FIXTURE(Program, "a bare worker runs one claim and knows no erratum")
{
    const auto bare = [&](const char* id) {
        return call({"--run", id}, CUCONFORM_TEST_SUITE "/worker");
    };
    CHECK(bare("good.first").ending.code == 0);
    CHECK(bare("good.known-wrong").ending.code == 1);
    CHECK(bare("good.known-wrong").out == "verdict: refuted\ntwo: expected 5, saw 4\n");
    CHECK_HAS(bare("gpu.fault").err, "--allow-faults");
    CHECK_HAS(bare("good.absent").out, "no such claim");
}

} // namespace
} // namespace cuconform::tests
