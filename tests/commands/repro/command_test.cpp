#include "base/os/lines.hpp"
#include "commands/repro/read_me.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

std::string bug_report_from(const std::vector<model::Report>& runs)
{
    const model::Claim claim = claim_named("a.b");
    std::vector<repro::Sighting> sightings;
    for (const model::Report& run : runs) {
        if (const auto sighting = repro::sighting_in(run, claim)) {
            sightings.push_back(*sighting);
        }
    }
    return repro::read_me(claim, sightings, "");
}

model::Report run_that_saw(const std::string& seen, const model::Environment& setup = t4())
{
    model::Result result = result_of("a.b", model::Verdict::refuted);
    result.outcome = outcome_of({variant_with("default", model::Verdict::refuted, seen)});
    return report_of({result}, setup);
}

TEST_CASE_FIXTURE(Program, "a reproducer holds only what its claim uses and spares an edited copy")
{
    CHECK(on_suite("repro", {"good.known-wrong"}).ending.code == 0);
    const std::filesystem::path folder = scratch() / "repro-good.known-wrong";
    CHECK(std::distance(std::filesystem::directory_iterator{folder}, {}) == 2);
    CHECK_HAS(os::read_file(folder / "README.md"), "It is four.");
    const std::string program = os::read_file(folder / "repro.cu");
    for (const char* unused : {"Gate", "posix_spawn", "allow-faults", "CUCONFORM_BIND"}) {
        CHECK_LACKS(program, unused);
    }
    const std::vector<std::string> lines = os::lines_of(program);
    CHECK(lines.size() < 1000);
    int first = 0;
    int last = 0;
    std::string word;
    std::istringstream{lines.at(0).substr(lines.at(0).find("lines "))} >> word >> first >> word >>
        last;
    CHECK(lines.at(static_cast<std::size_t>(first - 1)) == "int twice(int value)");
    CHECK_HAS(lines.at(static_cast<std::size_t>(last - 2)), "twice(3) == 6");

    CHECK(on_suite("repro", {"good.known-wrong"}).ending.code == 0);
    os::write_atomically(folder / "repro.cu", "trimmed");
    expect_bad_input(on_suite("repro", {"good.known-wrong"}), "repro.cu is already there");

    on_suite("repro", {"kit.compiles", "--out", "compiles"});
    CHECK_HAS(os::read_file(scratch() / "compiles/repro.cu"), "Compilation run_nvcc(");
    expect_bad_input(on_suite("repro", {"good.first"}), "must spell its id");
}

TEST_CASE_FIXTURE(Program, "a bug report is made from reports and baselines that ran the claim")
{
    const auto from = [&](const std::string& path) {
        std::filesystem::remove_all(scratch() / "bug");
        return on_suite("repro", {"good.known-wrong", "--from", path, "--out", "bug"});
    };
    run({"good.known-wrong"});
    REQUIRE(from("out").ending.code == 0);
    std::string page = os::read_file(scratch() / "bug/README.md");
    CHECK_HAS(page, "| 1 | fails | ");
    CHECK_HAS(page, "| 1 | two | twice(2) == 5 | 5 | 4 |\n");
    CHECK_HAS(page, "cudaGetErrorName <https://docs.nvidia.com/");
    CHECK_LACKS(page, "twice(3)");

    model::Report other_node = report();
    other_node.environment.host = "other";
    os::write_atomically(scratch() / "out/report.json", model::to_json(other_node));
    REQUIRE(from("out").ending.code == 0);
    CHECK(os::read_file(scratch() / "bug/README.md") == page);
    std::filesystem::remove(scratch() / "out/report.json");

    call({"accept", "out", "--out", "accepted"});
    REQUIRE(from("accepted").ending.code == 0);
    page = os::read_file(scratch() / "bug/README.md");
    CHECK_HAS(page, "| 1 | fails | ");
    CHECK_HAS(page, "| what the statement says | 4 |\n");

    os::write_atomically(scratch() / "other.json", model::to_json(run_that_saw("1")));
    expect_bad_input(from("other.json"), "good.known-wrong was not run in other.json");
    os::write_atomically(scratch() / "broken.json", "{\"format\": 1, ");
    expect_bad_input(from("broken.json"), "cannot read the report broken.json");
    expect_bad_input(from("missing"), "cannot read the report missing");
    CHECK(!std::filesystem::exists(scratch() / "bug"));
}

TEST_CASE("a bug report tells the setups that fail from those that do not")
{
    model::Result changed = result_of("a.b", model::Verdict::inconclusive);
    changed.outcome.reason = "too busy";
    changed.claim.code += "more";
    model::Result flaky = result_of("a.b", model::Verdict::holds);
    flaky.flaky = true;
    flaky.attempts = {{.outcome = run_that_saw("7").results.at(0).outcome}};
    const std::string page =
        bug_report_from({report_of({result_of("a.b", model::Verdict::holds)}, gh200()),
                         report_of({result_of("a.b", model::Verdict::not_run)}),
                         report_of({changed}), run_that_saw("7", rtx4090()), report_of({flaky})});
    CHECK_HAS(page, "It fails on 2 of 4 setups.");
    CHECK_HAS(page, "| 1 | fails | " + rtx4090().gpu);
    CHECK_HAS(page, " | " + rtx4090().driver + " ");
    CHECK_HAS(page, "| 2 | fails in some runs | ");
    CHECK_HAS(page, "| 3 | holds | " + gh200().gpu);
    CHECK_HAS(page, "| 4 | inconclusive: too busy (with another version of this code) |");
    CHECK_HAS(page, "| 1, 2 | default | call() == wanted | wanted | 7 |");
}

TEST_CASE("a bug report names no machine and takes no markup from a report")
{
    model::Environment setup = t4();
    setup.host = "node7.example.org";
    setup.gpu_uuid = "GPU-short";
    setup.gpu = "<b>T4</b>";
    const std::string page =
        bug_report_from({run_that_saw("node7.example.org node7 node77 GPU-short "
                                      "MIG-0123abcd-0123-4567-89ab-0123456789ab",
                                      setup),
                         run_that_saw("a | b\n# [c](d)")});
    CHECK_HAS(page, "| (host) (host) node77 (UUID) MIG-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx |");
    CHECK_HAS(page, R"(| \<b\>T4\</b\> )");
    CHECK_HAS(page, R"(| a \| b)");
    CHECK_HAS(page, R"(\# \[c\](d) |)");
    CHECK_LACKS(page, "\n\\#");
}

} // namespace
} // namespace cuconform::tests
