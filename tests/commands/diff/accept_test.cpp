#include "model/json.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace cuconform::tests {
namespace {

using namespace model;

constexpr const char* accepted = "base/sm_75/tesla-t4_driver-550.54.15_cuda-12.4/baseline.json";

/// Has a.json and b.json: like runs on two nodes.
class TwoNodes : public Program {
public:
    TwoNodes()
    {
        store("a.json", run_on("alpha"));
        store("b.json", run_on("bravo"));
    }

    static Report run_on(const std::string& host)
    {
        Report report = report_of(
            {result_of("a.holds", Verdict::holds), result_of("a.known", Verdict::refuted)});
        report.results[0].claim.code = "some code";
        report.results[0].outcome.observations = {{"fact", "1"}};
        report.options.devices = {"GPU-" + host};
        Environment& where = report.environment;
        where.host = host;
        where.gpu_uuid = "GPU-" + host;
        where.libcuda = "/nodes/" + host + "/libcuda.so.1";
        where.variables = where.harness_variables = {{"CUDA_VISIBLE_DEVICES", where.gpu_uuid}};
        return report;
    }

    void store(const std::string& name, const Report& report) const
    {
        os::write_atomically(scratch() / name, to_json(report));
    }

    os::Finished accept() { return call({"accept", "a.json", "b.json", "--out", "base"}); }
};

TEST_CASE_FIXTURE(TwoNodes, "runs that agree give one baseline that names no machine")
{
    const os::Finished finished = accept();
    CHECK(finished.ending.code == 0);
    CHECK(finished.out == std::string{accepted} + '\n');
    const std::string text = os::read_file(scratch() / accepted);
    for (const char* part : {"alpha", "bravo", "some code", "It is so"}) {
        CHECK_LACKS(text, part);
    }
    CHECK_HAS(text, "\n"
                    R"({"id":"a.holds","verdict":"holds",)");
    CHECK_HAS(text, "},\n"
                    R"({"id":"a.known","verdict":"refuted",)");
    CHECK(nlohmann::json::parse(text).at("claims").at(1).at("observations").is_object());
    accept();
    CHECK(os::read_file(scratch() / accepted) == text);

    Report elsewhere = run_on("charlie");
    store("c.json", elsewhere);
    CHECK_HAS(call({"diff", "base", "c.json", "--all"}).out,
              "Environment\n  the same\n\n2 claims compared.\n\nNo findings.");
    elsewhere.results[1].outcome =
        outcome_of({variant_with("default", Verdict::refuted, "another value")});
    store("c.json", elsewhere);
    CHECK(call({"diff", accepted, "c.json"}).ending.code == 1);
    CHECK(call({"report", "base", "c.json", "--out", "pages"}).ending.code == 0);
    CHECK_HAS(os::read_file(scratch() / "pages/matrix.html"), "another value");
    CHECK(os::read_file(scratch() / "pages" / (accepted + std::strlen("base/"))) == text);
}

TEST_CASE_FIXTURE(TwoNodes, "runs that disagree are named and give no baseline")
{
    Report odd = run_on("bravo");
    odd.results[0].outcome.observations = {{"fact", "2"}};
    store("b.json", odd);
    const os::Finished finished = accept();
    CHECK(finished.ending.code == 1);
    CHECK_HAS(finished.out, "a.holds: fact is 1 in a.json, and 2 in b.json");
    CHECK_FALSE(std::filesystem::exists(scratch() / "base"));
}

TEST_CASE_FIXTURE(TwoNodes, "a baseline needs an answer to each claim from some run")
{
    Report busy = run_on("alpha");
    busy.results[0].outcome = {Verdict::inconclusive, "contention: the GPU is busy"};
    store("a.json", busy);
    CHECK(call({"accept", "a.json", "--out", "base"}).ending.code == 3);
    CHECK(accept().ending.code == 0);
    CHECK(call({"diff", "base", "b.json"}).ending.code == 0);
    busy.complete = false;
    store("a.json", busy);
    CHECK(accept().ending.code == 3);
}

TEST_CASE_FIXTURE(TwoNodes, "a narrower run does not replace a baseline")
{
    accept();
    Report narrow = run_on("alpha");
    narrow.results.pop_back();
    narrow.options.patterns = {"a.holds"};
    store("a.json", narrow);
    expect_bad_input(call({"accept", "a.json", "--out", "base"}),
                     "has results that these runs lack");
    CHECK(accept().ending.code == 0);
    expect_bad_input(call({"accept", "base", "--out", "base"}), "baselines already");
}

TEST_CASE_FIXTURE(Program, "a narrower run passes against a baseline and says what it left out")
{
    run({"good.known-wrong", "good.prints", "good.second", "gpu.*"});
    CHECK(call({"accept", "out", "--out", "base"}).ending.code == 0);
    const os::Finished narrower = run({"good.prints", "gpu.*", "--baseline", "base"});
    CHECK(narrower.ending.code == 0);
    CHECK_HAS(narrower.out,
              "No findings. Left out: 2 claims (--no-gpu); 2 claims (left out by a pattern).");
    const os::Finished wider = run({"good.prints", "good.has-variable", "--baseline", "base"});
    CHECK(wider.ending.code == 3);
    CHECK_HAS(wider.out, "Not checked: 1 claim (good.has-variable): OLD has no result");
}

} // namespace
} // namespace cuconform::tests
