// No command loses a result, leaves a stale one or gives away a secret.
#include "model/json.hpp"
#include "support/program.hpp"

#include <sys/stat.h>

#include <set>

namespace cuconform::tests {
namespace {

using namespace model;
namespace fs = std::filesystem;

std::size_t claims_in(const fs::path& folder)
{
    return parse_report(os::read_file(folder / "report.json")).results.size();
}

TEST_CASE_FIXTURE(Program, "a narrower run goes beside a fuller one and a full run clears both")
{
    run({"good.*"});
    const fs::path first = report_folder();
    const fs::path second = first.string() + ".2";
    CHECK_HAS(run({"good.prints"}).out, second.filename().string() + "/report.html");
    run({"good.prints", "good.known-wrong"});
    CHECK(claims_in(first) == 7);
    CHECK(claims_in(second) == 2);
    CHECK(call({"report", "out", "--out", "out"}).ending.code == 0);
    run({"good.*", "gpu.*"});
    CHECK(claims_in(first) == 9);
    CHECK_FALSE(fs::exists(second));
}

TEST_CASE_FIXTURE(Program, "two hosts with no driver keep a report each")
{
    const std::string command =
        R"(for node in n1 n2 n3; do SLURMD_NODENAME=$node "$0" run good.first --suite "$1" --out out & done; wait)";
    call({"-c", command, CUCONFORM_PROGRAM, CUCONFORM_TEST_SUITE}, "sh");
    std::set<std::string> hosts;
    for (const auto& slot : fs::directory_iterator{scratch() / "out/none"}) {
        const std::string host =
            parse_report(os::read_file(slot.path() / "report.json")).environment.host;
        CHECK_HAS(os::read_file(slot.path() / "junit.xml"), "hostname=\"" + host);
        hosts.insert(host);
    }
    CHECK(hosts == std::set<std::string>{"n1", "n2", "n3"});
}

TEST_CASE_FIXTURE(Program, "a narrower proof goes beside a fuller one")
{
    const auto prove = [&](const char* pattern) {
        on_suite("prove", {pattern, "--no-gpu", "--out", "out"});
    };
    const auto claims_of = [&](const char* file) {
        return parse_proof(os::read_file(scratch() / file)).claims.size();
    };
    prove("good.*");
    prove("good.first");
    CHECK(claims_of("out/none/proof.json") == 7);
    CHECK(claims_of("out/none/proof.2/proof.json") == 1);
    CHECK(call({"report", "out", "--out", "out"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Program, "a baseline is not overwritten through a link")
{
    run({"good.prints"});
    fs::create_directory(scratch() / "base");
    fs::create_directory_symlink("../out/none", scratch() / "base/none");
    expect_bad_input(run({"good.prints", "--baseline", "base"}), "could overwrite its baseline");
}

TEST_CASE_FIXTURE(Program, "metrics follow a link and replace only metrics")
{
    run({"good.prints"});
    fs::copy(report_folder() / "report.json", scratch() / "old.json");
    const std::string old = os::read_file(scratch() / "old.json");
    expect_bad_input(run({"good.prints", "--baseline", "old.json", "--prometheus", "old.json"}),
                     "no such output of cuconform");
    CHECK(os::read_file(scratch() / "old.json") == old);
    REQUIRE(mkfifo((scratch() / "fifo").c_str(), 0600) == 0);
    expect_bad_input(run({"good.prints", "--prometheus", "fifo"}), "not a plain file");

    fs::create_symlink("metrics/real.prom", scratch() / "link");
    CHECK(run({"good.prints", "--prometheus", "link"}).ending.code == 0);
    CHECK(run({"good.prints", "--prometheus", "link"}).ending.code == 0);
    CHECK(fs::is_symlink(scratch() / "link"));
    CHECK_HAS(os::read_file(scratch() / "metrics/real.prom"), "cuconform_exit_code 0");
}

TEST_CASE_FIXTURE(Program, "a file that cuconform did not write stays")
{
    run({"good.prints"});
    for (const char* name : {"none/README.md", "diff.md", "diff.json", "diff.html"}) {
        os::write_atomically(scratch() / "docs" / name, "# Mine\n");
    }
    expect_bad_input(call({"report", "out", "--out", "docs"}), "docs/none/README.md");
    expect_bad_input(call({"diff", "out", "out", "--out", "docs"}), "no such output of cuconform");
    for (const char* name : {"none/README.md", "diff.md", "diff.json", "diff.html"}) {
        CHECK(os::read_file(scratch() / "docs" / name) == "# Mine\n");
    }
}

TEST_CASE_FIXTURE(Program, "the last diff does not outlive the next run")
{
    run({"good.prints"});
    fs::rename(scratch() / "out", scratch() / "old");
    for (const Argv& next : {Argv{"good.prints"}, {"good.prints", "--baseline", "missing"}}) {
        run({"good.prints", "--baseline", "old"});
        CHECK(fs::exists(scratch() / "out/diff.md"));
        run(next);
        CHECK(std::distance(fs::directory_iterator{scratch() / "out"}, {}) == 1);
    }
}

TEST_CASE_FIXTURE(Program, "only the values of documented variables are stored")
{
    const os::Finished finished =
        call({"CUDA_REGISTRY_PASSWORD=hunter2", "CUDA_LAUNCH_BLOCKING=1", CUCONFORM_PROGRAM, "run",
              "kit.runs-undisturbed", "--no-gpu", "--suite", CUCONFORM_TEST_SUITE, "--out", "out"},
             "env");
    CHECK(finished.ending.code == 0);
    for (const auto& file : fs::directory_iterator{report_folder()}) {
        CHECK_HAS(os::read_file(file), "PASSWORD");
        CHECK_LACKS(os::read_file(file), "hunter2");
    }
    Report stored = report();
    CHECK(stored.environment.variables.at("CUDA_LAUNCH_BLOCKING") == "1");
    CHECK(stored.environment.unset_variables == Strings{"CUDA_LAUNCH_BLOCKING"});

    stored.environment.variables["CUDA_REGISTRY_PASSWORD"] = "hunter2"; // as the first release did
    os::write_atomically(scratch() / "old.json", to_json(stored));
    CHECK_LACKS(call({"diff", "old.json", "out", "--json"}).out, "hunter2");
}

} // namespace
} // namespace cuconform::tests
