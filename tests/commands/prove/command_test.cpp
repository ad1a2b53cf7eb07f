#include "model/json.hpp"
#include "model/layer.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cuconform::tests {
namespace {

class Proving : public Program {
public:
    os::Finished prove(Argv words)
    {
        words.insert(words.end(), {"--no-gpu", "--out", "out"});
        os::Finished finished = on_suite("prove", words);
        proof_ = model::parse_proof(os::read_file(scratch() / "out/none/proof.json"));
        return finished;
    }

    [[nodiscard]] model::ClaimProof claim(const std::string& id) const
    {
        return only(proof_.claims, id, &model::ClaimProof::id);
    }

    [[nodiscard]] std::string proof_of(const std::string& id) const
    {
        return std::string{model::name_of(claim(id).proof)};
    }

    [[nodiscard]] model::FunctionProof function(const std::string& name) const
    {
        return only(proof_.functions, name, &model::FunctionProof::name);
    }

    [[nodiscard]] const model::Proof& proof() const { return proof_; }

private:
    template <class Item>
    static Item only(const std::vector<Item>& items, const std::string& key,
                     std::string Item::* field)
    {
        REQUIRE(std::ranges::count(items, key, field) == 1);
        return *std::ranges::find(items, key, field);
    }

    model::Proof proof_;
};

TEST_CASE_FIXTURE(Proving, "a mutant or a control proves a claim that has teeth")
{
    CHECK(prove({"proof.by-*", "proof.in-a-child", "good.known-wrong"}).ending.code == 1);
    CHECK(proof_of("proof.by-output") == "mutant");
    CHECK(proof_of("proof.by-error") == "mutant");
    CHECK(proof_of("proof.by-another-name") == "mutant");
    CHECK(proof_of("proof.in-a-child") == "mutant");
    CHECK(proof_of("proof.by-control") == "control");
    CHECK(proof_of("good.known-wrong") == "refuted");
    CHECK(claim("good.known-wrong").uncalled == Strings{"cudaGetErrorName", "cudaGetErrorString"});
}

TEST_CASE_FIXTURE(Proving,
                  "a claim whose child crashed is not rejected for a call that has no trace")
{
    CHECK(prove({"proof.crashes-in-its-call"}).ending.code == 0);
    CHECK(proof_of("proof.crashes-in-its-call") == "refuted");
}

TEST_CASE_FIXTURE(Proving, "a toothless claim comes out as none")
{
    const Strings ids{"proof.toothless",       "proof.only-breaks",     "proof.moves-the-goal",
                      "proof.holds-only-once", "proof.fails-by-chance", "good.prints"};
    const os::Finished finished = prove(ids);
    CHECK(finished.ending.code == 0);
    for (const std::string& id : ids) {
        CAPTURE(id);
        CHECK(claim(id).verdict == model::Verdict::holds);
        CHECK(proof_of(id) == "none");
    }
    CHECK_HAS(finished.out, "Proven able to fail: 0 of the 6 claims that hold.");
    CHECK(function("cudaRuntimeGetVersion").status == model::Coverage::called);
    CHECK(std::ranges::count(proof().mutants,
                             model::Mutant{"cudaRuntimeGetVersion", "spoils-an-output",
                                           model::MutantStatus::missed}) == 1);
}

TEST_CASE_FIXTURE(Proving, "coverage is counted against the header")
{
    CHECK(prove({"proof.by-*"}).ending.code == 0);
    CHECK(proof().functions.size() > 290);
    CHECK(function("cudaRuntimeGetVersion").status == model::Coverage::proven);
    CHECK(function("cudaStreamQuery").status == model::Coverage::proven);
    CHECK(function("cudaGraphicsMapResources").status == model::Coverage::exempt);
    const auto drivers = proof().driver_functions;
    const auto multicast =
        std::ranges::find(drivers, "cuMulticastCreate", &model::FunctionProof::name);
    REQUIRE(multicast != drivers.end());
    CHECK(multicast->reason == "needs two GPUs that an NVSwitch joins");
    CHECK(function("cudaGetDeviceProperties").status == model::Coverage::uncovered);
    // It has an output, and only its code was checked.
    CHECK(function("cudaDriverGetVersion") ==
          model::FunctionProof{"cudaDriverGetVersion",
                               model::Coverage::called,
                               "",
                               {"cudaSuccess", "cudaErrorInvalidValue"},
                               {"cudaErrorInvalidValue"}});
}

TEST_CASE_FIXTURE(Proving, "the kit's calls are not the claim's")
{
    const os::Finished finished = prove({"proof.only-the-kit-calls", "proof.half-true"});
    CHECK(proof_of("proof.half-true") == "none");
    CHECK(finished.ending.code == 1);
    CHECK(claim("proof.only-the-kit-calls").calls.empty());
    CHECK_HAS(finished.out, "rejected: it never calls cudaMalloc");
}

TEST_CASE_FIXTURE(Proving, "only prove loads the layer")
{
    CHECK(run({"proof.no-layer"}).ending.code == 0);
    prove({"proof.no-layer"});
    CHECK(proof_of("proof.no-layer") == "refuted");
}

TEST_CASE_FIXTURE(Proving, "prove needs leave to fault and a usable GPU")
{
    expect_bad_input(on_suite("prove", {}), "prove needs --allow-faults");
    const os::Finished finished =
        on_suite("prove", {"--allow-faults", "--json", "proof.by-output"});
    CHECK(finished.ending.code == 3);
    CHECK_FALSE(model::parse_proof(finished.out).complete);
}

TEST_CASE_FIXTURE(Proving, "report shows a proof on the pages of its setup")
{
    prove({"proof.by-output"});
    CHECK(call({"report", "out", "--out", "alone"}).ending.code == 0);
    CHECK_HAS(os::read_file(scratch() / "alone/none/proof.html"),
              "Only proof.by-output was tried.");
    run({"proof.by-output"});
    CHECK(call({"report", "out", "--out", "out"}).ending.code == 0);
    for (const auto& page : {report_folder() / "report.html", report_folder() / "report.md",
                             scratch() / "out/none/proof.html"}) {
        CHECK_HAS(os::read_file(page), "it catches cudaRuntimeGetVersion does-nothing");
    }
    CHECK_HAS(os::read_file(scratch() / "out/none/README.md"), "Claims: 1 proven by a mutant");
}

TEST_CASE("a proof of format 1 opens whole")
{
    const std::string stored = os::read_file(CUCONFORM_SOURCE_DIR "/tests/formats/1/proof.json");
    const auto again = nlohmann::json::parse(model::to_json(model::parse_proof(stored)));
    for (const auto& step : nlohmann::json::diff(nlohmann::json::parse(stored), again)) {
        CHECK(step.at("op") == "add");
    }
    CHECK(again.at("claims").at(1).at("proof") == "control");
}

TEST_CASE("no mutant can leave a caller with a bad address or a bad new handle")
{
    const auto api =
        model::from_line<model::layer::Api>(os::read_file(CUCONFORM_TEST_SUITE "/api.json"));
    const auto mutations_of = [&](const std::string& name) {
        Strings mutations;
        for (const auto& mutation :
             std::ranges::find(api.functions, name, &model::layer::Function::name)->mutations) {
            if (!mutation.needs_error && mutation.area.empty()) {
                mutations.push_back(mutation.name);
            }
        }
        return mutations;
    };
    CHECK(mutations_of("cudaMalloc") == Strings{"gives-pinned-memory"});
    for (const char* function : {"cuMemAlloc", "cuModuleGetGlobal", "cuGraphClone"}) {
        CHECK(std::ranges::count(mutations_of(function), "does-nothing") == 0);
    }
    CHECK(mutations_of("cuMemSetAccess") == Strings{"grants-all-access"});
    CHECK(mutations_of("cuStreamWaitValue32") == Strings{"does-nothing"});
    CHECK(mutations_of("cuCheckpointProcessUnlock").empty());
    CHECK(mutations_of("cuGraphAddMemFreeNode") == mutations_of("cudaGraphAddMemFreeNode"));
    CHECK(mutations_of("cuMemcpyHtoDAsync") ==
          Strings{"does-nothing", "stops-short", "blocks", "uses-another-stream"});
    CHECK(mutations_of("cudaGetSymbolAddress") == Strings{"gives-another-address"});
    CHECK(mutations_of("cudaUserObjectRetain") == Strings{"retains-one-more"});
    CHECK(mutations_of("cudaGraphAddMemAllocNode") == Strings{"drops-the-dependencies"});
    CHECK(mutations_of("cudaGraphAddMemFreeNode") == Strings{"adds-an-empty-node-instead"});
    for (const auto& function : api.functions) {
        for (const char* verb : {"Create", "Malloc", "Open", "Import", "Instantiate"}) {
            if (function.name.find(verb) != std::string::npos) {
                CAPTURE(function.name);
                CHECK(std::ranges::count(mutations_of(function.name), "does-nothing") == 0);
            }
        }
    }
    CHECK(mutations_of("cudaMemcpyToSymbol") ==
          Strings{"does-nothing", "ignores-the-offset", "stops-short", "uses-another-stream"});
}

} // namespace
} // namespace cuconform::tests
