#include "support/program.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE_FIXTURE(Program, "explain gives a function's entry and claims, and no other claim")
{
    const os::Finished finished = on_suite("explain", {"cudaRuntimeGetVersion"});
    CHECK(finished.ending.code == 0);
    CHECK_HAS(finished.out, "https://docs.nvidia.com/cuda/");
    CHECK_HAS(finished.out, "proof.by-output");
    CHECK_LACKS(finished.out, "proof.by-error");
    CHECK_HAS(on_suite("explain", {"cudaGetErrorName"}).out, "[good.known-wrong]");
    expect_bad_input(on_suite("explain", {"cudaNothing"}), "cudaNothing");
}

} // namespace
} // namespace cuconform::tests
