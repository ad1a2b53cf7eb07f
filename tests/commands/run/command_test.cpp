#include "commands/run/version.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace cuconform::tests {
namespace {

using namespace model;
namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Program, "a clean run exits 0 and writes four files")
{
    const os::Finished finished = run({"good.*", "gpu.*"});
    CHECK(finished.ending.code == 0);
    CHECK_HAS(finished.out, "9 claims: 5 hold, 1 refuted, 1 unsupported, 2 not-run");
    CHECK_HAS(finished.out, "Holds despite its erratum (1)");
    CHECK_HAS(finished.out, "no GPU was tested");
    CHECK_LACKS(finished.out, "\x1b");
    CHECK(std::distance(fs::directory_iterator{report_folder()}, {}) == 4);
    CHECK(std::distance(fs::directory_iterator{scratch() / "out"}, {}) == 1);
    CHECK(report().complete);
    CHECK(report().environment.variables.contains("CUDA_VISIBLE_DEVICES"));
    CHECK(result("good.known-wrong").correction == "It is four.");
    CHECK(result("gpu.shared").outcome.reason == "needs a GPU, and --no-gpu was given");
    CHECK_HAS(result("good.needs-the-future").outcome.reason, "needs toolkit >= 99.0");
}

TEST_CASE_FIXTURE(Program, "with no usable GPU a run names the cause and exits 3")
{
    const os::Finished finished = on_suite("run", {"--out", "out", "good.first", "gpu.*"});
    CHECK(finished.ending.code == 3);
    CHECK_HAS(finished.out, "Cause\n");
    CHECK_HAS(finished.out, "Fix\n");
    CHECK_FALSE(report().complete);
    CHECK(result("good.first").outcome.verdict == Verdict::holds);
    CHECK_HAS(result("gpu.shared").outcome.reason, "cudaGetDeviceCount returned");
    CHECK_HAS(result("gpu.fault").outcome.reason, "--allow-faults");
}

TEST_CASE_FIXTURE(Program, "a run that decides nothing exits 3")
{
    CHECK(run({"gpu.*", "good.needs-the-future"}).ending.code == 3);
    CHECK(report().complete);
}

TEST_CASE_FIXTURE(Program, "an undecided claim is tried again and then makes exit 3")
{
    const os::Finished decided = run({"good.first", "bad.unsure-once"});
    CHECK(decided.ending.code == 0);
    CHECK_LACKS(decided.out, "inconclusive");
    const os::Finished finished = run({"good.first", "bad.unsure*"});
    CHECK(finished.ending.code == 3);
    CHECK_HAS(finished.out, "Not checked: 1 claim (bad.unsure): the host was held up.");
    CHECK(result("bad.unsure").attempts.at(0).times == 3);
    CHECK_HAS(os::read_file(report_folder() / "junit.xml"), "errors=\"1\"");
    CHECK(run({"good.first", "bad.unsure*", "bad.crashes"}).ending.code == 1);
}

TEST_CASE_FIXTURE(Program, "a worker that cannot start is no success")
{
    fs::copy(CUCONFORM_TEST_SUITE "/catalog.json", scratch());
    const os::Finished finished = call({"run", "--suite", ".", "--no-gpu", "--out", "out"});
    CHECK(finished.ending.code == 3);
    CHECK_HAS(result("good.first").outcome.reason, "cannot start");
}

TEST_CASE_FIXTURE(Program, "bad usage exits 2 and says what is wrong")
{
    expect_bad_input(call({}), "cuconform [OPTIONS] [SUBCOMMAND]");
    expect_bad_input(call({"frobnicate"}), "frobnicate");
    expect_bad_input(run({"good.first", "nothing.*"}), "'nothing.*' matches no claim");
    expect_bad_input(run({"good"}), "write 'good.*'");
    expect_bad_input(on_suite("explain", {"good.frist"}), "did you mean good.first?");
    expect_bad_input(run({"--repeat", "0"}), "--repeat");
    expect_bad_input(run({"--shuffle", "-1"}), "--shuffle");
    expect_bad_input(run({"--timeout", "nan"}), "--timeout");
    expect_bad_input(run({"--device", "0"}), "excludes");
    expect_bad_input(call({"list", "--suite", "nowhere"}), "nowhere holds no usable suite");
    CHECK_FALSE(fs::exists(scratch() / "out"));
    CHECK_HAS(call({"--version"}).out, "cuconform 0.");
}

TEST_CASE_FIXTURE(Program, "an unwritable or full output folder is found before the run")
{
    const Argv small_disk{"--fsize=1000", CUCONFORM_PROGRAM,    "run",     "bad.fails-once",
                          "--suite",      CUCONFORM_TEST_SUITE, "--no-gpu"};
    CHECK_HAS(call(small_disk, "prlimit").err, "cannot write reports in 'reports/local': File too");
    os::write_atomically(scratch() / "out", "a file");
    expect_bad_input(run({"bad.fails-once"}), "cannot write reports in 'out'");
    CHECK_FALSE(fs::exists(scratch() / "ran"));
}

TEST_CASE_FIXTURE(Program, "results survive an output folder that fails during the run")
{
    const os::Finished finished = run({"bad.breaks-output-folder"});
    expect_bad_input(finished, "the report is in ");
    const auto from = finished.err.find(scratch());
    const fs::path refuge = finished.err.substr(from, finished.err.rfind(" instead") - from);
    CHECK(parse_report(os::read_file(refuge / "report.json")).results.size() == 1);
}

TEST_CASE_FIXTURE(Program, "explain shows the statement and sources and erratum and code")
{
    const std::string text = on_suite("explain", {"good.known-wrong"}).out;
    for (const char* part : {"Twice two is five.", "CUDA programming basics): A heading",
                             "It is four.", "When toolkit > 11, these variants fail: two: 4.",
                             "tests/suite/good/plain.cpp:", "int twice(int value)"}) {
        CHECK_HAS(text, part);
    }
    CHECK_LACKS(text, "good.first");
    CHECK_HAS(on_suite("explain", {"gpu.shared"}).out, "needs: cudaDevAttrManagedMemory == 1");
}

TEST_CASE_FIXTURE(Program, "with --json stdout holds nothing but JSON")
{
    using nlohmann::json;
    CHECK(json::parse(run({"--json", "good.*"}).out).at(0).at("claims").size() == 7);
    CHECK(json::parse(on_suite("list", {"--json", "gpu.*"}).out).size() == 2);
    CHECK(json::parse(on_suite("lint", {"--json"}).out).empty());
    const json claim = json::parse(on_suite("explain", {"--json", "good.known-wrong"}).out);
    CHECK(claim.at("basis").dump() == R"(["tutorial","reference"])");
    CHECK(claim.at("functions").dump() == R"(["cudaGetErrorName","cudaGetErrorString"])");
    CHECK(json::parse(call({"report", "out", "--out", "pages", "--json"}).out).size() >= 2);
}

TEST_CASE_FIXTURE(Program, "list gives a line per claim")
{
    CHECK(on_suite("list", {"gpu.*"}).out ==
          "gpu.shared  shared-context  A fixture.\ngpu.fault   fault           A fixture.\n");
}

TEST_CASE_FIXTURE(Program, "--exclude leaves claims out, and says so")
{
    const os::Finished narrower =
        run({"good.first", "good.second", "bad.*", "--exclude", "bad.*", "--exclude", "*.second"});
    CHECK(narrower.ending.code == 0);
    CHECK_HAS(narrower.out, "(named by --exclude)");
    CHECK(result("good.second").outcome.verdict == model::Verdict::not_run);
    CHECK(run({"good.first", "--exclude", "*"}).ending.code == 3);
    expect_bad_input(run({"--exclude", "good.frist"}), "did you mean good.first?");
}

TEST_CASE_FIXTURE(Program, "what one run excluded stays left out under a later, narrower run")
{
    run({"good.first", "good.second", "good.prints", "--exclude", "*.second"});
    run({"good.first"});
    CHECK(call({"diff", "out", "out"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Program, "a shell is told the commands and flags that fit")
{
    CHECK(call({"complete", "rep"}).out == "report\nrepro\n");
    CHECK(call({"complete", "fleet", ""}).out == "run\nmerge\n");
    CHECK(call({"complete", "run", "--quick", "--a"}).out == "--add-suite\n--allow-faults\n");
    CHECK(call({"complete", "diff", "--format", "j"}).out == "junit\njson\n");
    CHECK(call({"complete", "run", "--out", ""}).out.empty());
}

TEST_CASE_FIXTURE(Program, "a suite with a duplicate id fails the lint and is not run")
{
    const Environment built{.cuconform_version = std::string{run::version()}};
    os::write_atomically(scratch() / "catalog.json",
                         to_line(Catalog{built, {claim_named("a.b"), claim_named("a.b")}}));
    const os::Finished linted = call({"lint", "--suite", "."});
    CHECK(linted.ending.code == 1);
    CHECK_HAS(linted.out, "a.b: duplicate id");
    expect_bad_input(call({"run", "--suite", "."}), "duplicate id");
}

TEST_CASE_FIXTURE(Program, "report makes the same pages again and never rewrites a report")
{
    run({"good.*", "kit.hostile-text"});
    const fs::path again = scratch() / "pages" / fs::relative(report_folder(), scratch() / "out");
    CHECK(call({"report", report_folder() / "report.json", "--out", "pages"}).ending.code == 0);
    for (const char* name : {"report.html", "report.md", "junit.xml"}) {
        CHECK(os::read_file(again / name) == os::read_file(report_folder() / name));
    }
    CHECK_HAS(os::read_file(scratch() / "pages/none/README.md"), "It is four.");

    const std::string annotated =
        R"({"note": "mine",)" + os::read_file(report_folder() / "report.json").substr(1);
    os::write_atomically(report_folder() / "report.json", annotated);
    CHECK(call({"report", "out", "--out", "out"}).ending.code == 0);
    CHECK(os::read_file(report_folder() / "report.json") == annotated);
}

TEST_CASE_FIXTURE(Program, "report names a file that it cannot use")
{
    const auto report_on = [&](const char* path) { return call({"report", path, "--out", "o"}); };
    expect_bad_input(report_on("missing.json"), "missing.json: No such file");
    expect_bad_input(report_on("."), "there is no report.json below .");
    expect_bad_input(report_on("/dev/zero"), "larger than 256 MiB");
    os::write_atomically(scratch() / "cut.json", R"({"format": 1, "claims": [)");
    expect_bad_input(report_on("cut.json"), "cut.json: it is truncated");
    run({"good.first"});
    expect_bad_input(call({"report", "out", "out", "--out", "o"}), "a second run of the setup");
}

TEST_CASE_FIXTURE(Program, "--quick keeps the marked claims and a diff does not miss the others")
{
    run({"good.*"});
    std::filesystem::rename(scratch() / "out", scratch() / "whole");
    const std::string text = run({"--quick"}).out;
    CHECK_HAS(text, "Nothing unexpected in the quick check");
    CHECK_HAS(text, "Left out: all but the quick claims, and so every fault claim.");
    REQUIRE(report().results.size() == 1);
    CHECK(report().results.front().claim.id == "good.second");
    CHECK(report().options.quick);
    CHECK_HAS(call({"diff", "whole", "out", "--json"}).out, "left out by --quick");
    CHECK_LACKS(call({"diff", "whole", "out", "--json"}).out, "\"lost\"");
    CHECK_LACKS(on_suite("list", {"--quick"}).out, "good.first");
    expect_bad_input(run({"--quick", "good.first"}), "--quick leaves none");
}

} // namespace
} // namespace cuconform::tests
