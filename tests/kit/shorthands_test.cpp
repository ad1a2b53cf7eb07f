#include "support/program.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE_FIXTURE(Program, "the shorthands judge a call, and show it as it was written")
{
    run({"kit.shorthands"});
    const std::vector<model::Variant> variants = result("kit.shorthands").outcome.variants;
    REQUIRE(variants.size() == 6);
    for (const std::size_t index : {0U, 2U, 4U}) {
        CHECK(variants[index].verdict == model::Verdict::holds);
    }
    CHECK(variants[1].reason == "expected cudaSuccess, saw cudaErrorInvalidValue");
    CHECK(variants[1].checks.at(0).expression == "cudaDriverGetVersion(NULL) == cudaSuccess");
    CHECK(variants[3].reason == "expected cudaErrorInvalidValue, saw cudaSuccess");
    CHECK(variants[5].reason ==
          "set-up failed: cudaDriverGetVersion(out) returned cudaErrorInvalidValue");
}

} // namespace
} // namespace cuconform::tests
