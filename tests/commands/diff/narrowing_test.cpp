#include "commands/diff/compare.hpp"
#include "commands/diff/contrast.hpp"
#include "commands/diff/harms.hpp"
#include "commands/diff/narrowing.hpp"
#include "commands/diff/view.hpp"
#include "commands/run/usage/words.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

using enum model::Verdict;

/// A claim about two functions, with a variant for each.
model::Result copying(model::Verdict blocking, model::Verdict queued)
{
    model::Result result{.claim = claim_named("a.copies"),
                         .outcome = outcome_of({variant_with("cudaMemcpy", blocking, "1"),
                                                variant_with("cudaMemcpyAsync", queued, "2")})};
    result.claim.functions = {"cudaMemcpy", "cudaMemcpyAsync"};
    return result;
}

diff::Comparison narrowed_to(const char* source, const model::Result& after)
{
    const run::Usage usage = run::usage_in_source(source);
    return diff::compare(std::array{report_of({copying(holds, holds)})},
                         std::array{report_of({after})}, {.usage = &usage});
}

TEST_CASE("a finding in what the program does not use is set aside, and counted")
{
    for (const char* source : {"cudaFree(p);", "cudaMemcpy(a, b, 4, kind);"}) {
        const diff::Comparison comparison = narrowed_to(source, copying(holds, refuted));
        CHECK(exit_code_of(account_of(comparison)) == ExitCode::success);
        CHECK(findings_set_aside(comparison) == 1);
        CHECK(view::to_terminal({}, document_of(comparison))
                  .starts_with("Nothing that the program uses got worse.\n"));
    }
    const diff::Comparison used = narrowed_to("cudaMemcpyAsync(", copying(refuted, refuted));
    CHECK(findings_in(used) == 1);
    CHECK(harms_in(used).at(0).values.size() == 1);
    CHECK(used.diffs.at(0).changes.at(0).details.size() == 3); // the JSON keeps all
}

TEST_CASE("a crash stays for every function of its claim")
{
    model::Result crashed = copying(holds, error);
    crashed.expected = false;
    CHECK(findings_in(narrowed_to("cudaMemcpy(", crashed)) == 1);
}

TEST_CASE_FIXTURE(Program, "the reference runs answer for one program")
{
    os::write_atomically(scratch() / "copy.c", "cudaMemcpy(a, b, 4, cudaMemcpyDefault);");
    const os::Finished spared = call({"diff", "12.4", "13.0", "--for", "copy.c"});
    CHECK_HAS(spared.out, "Set aside: ");
    CHECK_LACKS(spared.out, "cudaErrorInvalidConfiguration");
    CHECK_LACKS(spared.out, "ptx.");

    os::write_atomically(scratch() / "launch.cu", "add<<<blocks, threads>>>(a);");
    const os::Finished hit =
        call({"diff", "12.4", "13.0", "--for", "copy.c", "--for", "launch.cu"});
    CHECK(hit.ending.code == 1);
    CHECK_HAS(hit.out, "cudaErrorInvalidConfiguration → cudaErrorInvalidValue");
    CHECK_LACKS(hit.out, "cudaFuncSetCacheConfig");
}

TEST_CASE("a run with no baseline is set beside the reference of its own model")
{
    const auto run_of = [](model::Environment setup, model::Verdict first, model::Verdict second) {
        return report_of({result_of("a.first", first), result_of("a.second", second)},
                         std::move(setup));
    };
    diff::Runs references{
        std::array{run_of(gh200(), refuted, refuted), run_of(t4(), holds, holds)}};
    CHECK_HAS(contrast(references, run_of(t4(), holds, holds)), "no answer differs in 2 claims.");
    const std::string sentence = contrast(references, run_of(t4(), refuted, unsupported));
    CHECK_HAS(sentence, t4().gpu);
    CHECK_HAS(sentence, ": 1 claim worse here (a.first), 1 claim supported only there.");
}

} // namespace
} // namespace cuconform::tests
