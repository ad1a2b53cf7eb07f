#include "commands/repro/reproducer.hpp"
#include "model/architecture.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE_FIXTURE(Program, "each row is a claim with its own fields and its table's")
{
    CHECK(run({"tables.twice.*", "tables.other"}).ending.code == 0);
    const model::Result one = result("tables.twice.one");
    CHECK(one.outcome.verdict == model::Verdict::holds);
    CHECK(one.claim.sources.size() == 1);
    CHECK(one.claim.errata.empty());
    CHECK(to_string(one.claim.needs) == "toolkit >= 12.4");
    CHECK_HAS(one.claim.code, "void check_twice(");
    CHECK_LACKS(one.claim.code, "tables.twice.two");

    const model::Result two = result("tables.twice.two");
    CHECK(two.correction == "It is four.");
    CHECK(two.claim.sources.size() == 2);
    CHECK(two.claim.remark == "Of the row. Of the table.");
    CHECK(result("tables.other").claim.needs.empty());
}

TEST_CASE_FIXTURE(Program, "a row is explained and proven and reproduced alone")
{
    CHECK_HAS(on_suite("explain", {"tables.twice.one"}).out, "tests/suite/tables/rows.cpp:14");

    on_suite("prove", {"tables.twice.one", "--no-gpu", "--out", "out"});
    const auto proof = model::parse_proof(os::read_file(scratch() / "out/none/proof.json"));
    CHECK(model::name_of(proof.claims.at(0).proof) == "control");

    CHECK(on_suite("repro", {"tables.twice.one", "--out", "bug"}).ending.code == 0);
    CHECK_HAS(os::read_file(scratch() / "bug/repro.cu"), "check_twice(1, 2)");
    CHECK_LACKS(os::read_file(scratch() / "bug/repro.cu"), "check_twice(2, 5)");
}

TEST_CASE_FIXTURE(Program, "a file's architecture is a need of its claims")
{
    CHECK_HAS(on_suite("explain", {"tables.specific"}).out, "compute_capability == 9.0");
    CHECK_HAS(on_suite("explain", {"tables.unknown.gpu"}).out, "compute_capability >= 99.0");
    run({"tables.unknown.host"});
    CHECK(result("tables.unknown.host").outcome.verdict == model::Verdict::unsupported);
}

TEST_CASE("only the end of a file's name gives its architecture")
{
    const auto need = [](const char* file) {
        const auto architecture = model::architecture_of_file(file);
        return architecture ? to_string(need_of(*architecture)) : "none";
    };
    CHECK(need("a/topic_sm_80.cu") == "compute_capability >= 8.0");
    CHECK(need("a/topic_sm_100a_since_13_0.cu") == "compute_capability == 10.0");
    for (const char* file : {"a/topic.cu", "a/topic_sm_80.cpp", "a/per_sm_limits.cu",
                             "a_sm_80/topic.cu", "a/topic_sm_80_more.cu"}) {
        CHECK(need(file) == "none");
    }
}

TEST_CASE("a reproducer is built with the flags that its code needs")
{
    const auto command = [](const char* file, const char* code = "") {
        return repro::build_command({.file = file, .code = code},
                                    {{.built_for = "sm_75 sm_80 sm_90 compute_75"}});
    };
    CHECK(command("a.cu") == "nvcc -std=c++20 -arch=native -o repro repro.cu");
    CHECK_HAS(command("a_sm_80.cu"), " -arch=compute_80 -code=sm_80,sm_90,compute_80 ");
    CHECK_HAS(command("a_sm_100.cu"), " -arch=compute_100 -code=compute_100 ");
    CHECK_HAS(command("a_sm_90a.cu"), " -arch=compute_90a -code=sm_90a ");
    CHECK_HAS(command("a.cu", "run([] __device__() {});"), " --extended-lambda ");
}

} // namespace
} // namespace cuconform::tests
