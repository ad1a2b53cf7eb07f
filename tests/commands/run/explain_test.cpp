#include "commands/report/terminal.hpp"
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

TEST_CASE("a function's explanation says how the setups differ, also of an overload")
{
    model::Result old_result = result_of("math.half.hsin", model::Verdict::holds);
    old_result.claim.sources = {
        {model::SourceKind::type, "Math", "hsin(__half)", "https://x/hsin"}};
    model::Result new_result = old_result;
    new_result.outcome = outcome_of(model::Verdict::refuted);
    std::vector runs{report_of({old_result}), report_of({new_result})};
    runs[0].environment.toolkit = "12.4";
    runs[1].environment.toolkit = "13.0";

    const std::string text = report::explanation({}, "hsin", {old_result.claim}, runs);
    CHECK_HAS(text, "https://x/hsin");
    CHECK_HAS(text, "toolkit 12.4: holds");
    CHECK_HAS(text, "toolkit 13.0: refuted");
    CHECK_LACKS(report::explanation({}, "hsin", {old_result.claim}, {}), "differ");
    CHECK(report::source_for("sin", old_result.claim) == nullptr);
}

} // namespace
} // namespace cuconform::tests
