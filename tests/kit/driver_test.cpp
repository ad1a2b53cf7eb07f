#include "model/json.hpp"
#include "support/program.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

/// Runs the program so that its workers load a given file as libcuda.
class WithLibcuda : public Program {
public:
    os::Finished with(const std::filesystem::path& libcuda, const Strings& command)
    {
        std::filesystem::create_symlink(libcuda, scratch() / "libcuda.so.1");
        Strings words{"LD_LIBRARY_PATH=" + scratch().string(), CUCONFORM_PROGRAM};
        words.insert(words.end(), command.begin(), command.end());
        words.insert(words.end(), {"--suite", CUCONFORM_TEST_SUITE, "--no-gpu", "--out", "out"});
        return call(words, "env");
    }

    static bool has_stub()
    {
        const bool exists = std::filesystem::exists(CUCONFORM_STUB_LIBCUDA);
        if (!exists) {
            MESSAGE("SKIPPED: this toolkit has no stub of libcuda");
        }
        return exists;
    }
};

TEST_CASE_FIXTURE(WithLibcuda, "a driver call without a driver is an error")
{
    os::write_atomically(scratch() / "broken", "not a library");
    with(scratch() / "broken", {"run", "driver.set-up"});
    CHECK(result("driver.set-up").outcome.verdict == model::Verdict::error);
    CHECK_HAS(result("driver.set-up").outcome.reason, "cannot be loaded, to call cuInit");
}

TEST_CASE_FIXTURE(WithLibcuda, "a function that the driver lacks makes a claim unsupported")
{
    for (const auto& file : std::filesystem::directory_iterator{CUCONFORM_TEST_SUITE}) {
        if (file.path().filename().string().starts_with("libcudart")) { // it exports none of them
            std::filesystem::copy_file(file, scratch() / "other");
        }
    }
    with(scratch() / "other", {"run", "driver.by-error"});
    CHECK(result("driver.by-error").outcome.verdict == model::Verdict::unsupported);
    CHECK(result("driver.by-error").outcome.reason == "needs a driver that has cuMemAlloc_v2");
}

TEST_CASE_FIXTURE(WithLibcuda, "the driver's codes are reported by name")
{
    if (has_stub()) {
        with(CUCONFORM_STUB_LIBCUDA, {"run", "driver.set-up", "driver.by-error"});
        CHECK(result("driver.set-up").outcome.reason ==
              "set-up failed: cuInit(~0U) returned CUDA_ERROR_STUB_LIBRARY");
        CHECK(result("driver.by-error").outcome.observations.at("error") ==
              "CUDA_ERROR_STUB_LIBRARY");
    }
}

TEST_CASE_FIXTURE(WithLibcuda, "a mutant of a driver function proves a claim and is counted apart")
{
    if (!has_stub()) {
        return;
    }
    CHECK(with(CUCONFORM_STUB_LIBCUDA, {"prove", "driver.by-error"}).ending.code == 0);
    const model::Proof proof = model::parse_proof(os::read_file(scratch() / "out/none/proof.json"));
    CHECK(proof.claims.at(0).proof == model::ProvenBy::mutant);
    CHECK(proof.claims.at(0).calls == model::Calls{{"cuMemAlloc", {"CUDA_ERROR_STUB_LIBRARY"}}});
    CHECK(proof.mutants.empty());
    CHECK(std::ranges::count(proof.driver_mutants, model::Mutant{"cuMemAlloc", "swallows-the-error",
                                                                 model::MutantStatus::caught}) ==
          1);
    CHECK(std::ranges::count(proof.functions, "cuMemAlloc", &model::FunctionProof::name) == 0);
    CHECK(std::ranges::count(proof.driver_functions, model::Coverage::called,
                             &model::FunctionProof::status) == 1);
    CHECK(proof.driver_functions.size() > 380);
    // Its declaration is broken over two lines.
    CHECK(std::ranges::count(proof.driver_functions, "cuLinkCreate", &model::FunctionProof::name) ==
          1);
}

TEST_CASE_FIXTURE(Program, "a handle that cannot be destroyed is reported")
{
    run({"driver.failed-destroy"});
    const std::vector<model::Variant> variants = result("driver.failed-destroy").outcome.variants;
    CHECK(variants.at(0).verdict == model::Verdict::error);
    CHECK(variants.at(0).reason == "destroying a handle failed with CUDA_ERROR_INVALID_HANDLE");
    CHECK(variants.at(1).verdict == model::Verdict::holds);
    CHECK(variants.at(1).evidence.at(0).text == "cudaErrorInvalidValue");
}

} // namespace
} // namespace cuconform::tests
