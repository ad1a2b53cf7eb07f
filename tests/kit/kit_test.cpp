#include "support/program.hpp"

#include <fmt/format.h>

namespace cuconform::tests {
namespace {

using namespace model;

/// "name: verdict: reason" for each variant of a claim of the test suite.
std::string variants_of(Program& program, const std::string& id)
{
    program.run({id});
    std::string text;
    for (const Variant& variant : program.result(id).outcome.variants) {
        text += fmt::format("{}: {}{}{}\n", variant.name, name_of(variant.verdict),
                            variant.reason.empty() ? "" : ": ", variant.reason);
    }
    return text;
}

TEST_CASE_FIXTURE(Program, "each variant has its own verdict and the claim takes the worst")
{
    CHECK(variants_of(*this, "kit.variants") == R"(holds: holds
refuted: refuted: expected >= 3, saw 2
throws: error: thrown
throws oddly: error: an exception of unknown type was thrown
requires: error: REQUIRE(two == 1) expected 1, saw 2
only requires: error: it checks nothing
set-up fails: error: set-up failed: cudaErrorInvalidValue returned cudaErrorInvalidValue
unsupported: unsupported: needs a third
inconclusive: inconclusive: cannot tell
outer, inner: holds
observes twice: error: "fact" was observed as both 1 and 2
faults without saying so: error: only a claim of Kind::fault may fault a kernel
too much managed memory: error: a claim may hold at most 16 MiB of this kind of memory
from a thread: holds
many checks: refuted: expected < 0, saw 0
holds: error: two variants have this name
)");
    const Outcome outcome = result("kit.variants").outcome;
    CHECK(outcome.verdict == Verdict::error);
    CHECK(outcome.variants.at(9).evidence.at(0).text.size() < 5000);
    CHECK(outcome.variants.at(14).checks_run == 1000);
    CHECK(outcome.variants.at(14).checks.size() == 8);
}

TEST_CASE_FIXTURE(Program, "values are reported by name and never by address")
{
    CHECK(variants_of(*this, "kit.values") ==
          R"(error: refuted: expected cudaSuccess, saw cudaErrorInvalidValue
enum: refuted: expected cudaMemoryTypeDevice, saw cudaMemoryTypeHost
pointer: refuted: expected null, saw an address
text: refuted: expected "", saw a == b\n\x1f
sequence: refuted: expected [1, 2], saw [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, … 20 in all]
real: refuted: expected < 0.25, saw 1
as written: refuted: expected 2, saw 1
truth: refuted: expected true, saw false
mismatches: refuted: expected 0, saw 3
enum of the header: refuted: expected cudaGraphNodeTypeEmpty, saw cudaGraphNodeTypeHost
enum without a name: refuted: expected cudaGraphInstantiateError, saw 7
any error: holds
no error: refuted: expected != cudaSuccess, saw cudaSuccess
)");
    CHECK(result("kit.values").outcome.variants.at(6).checks.at(0).expression ==
          "EXIT_FAILURE == two");
}

TEST_CASE_FIXTURE(Program, "a claim puts back what it changed, and waits only so long")
{
    CHECK(variants_of(*this, "kit.restores-and-waits") == R"(throws: error: thrown
restored: holds
soon: holds
never: refuted: expected true, saw false
another thread: holds
a scratch folder: holds
)");
}

TEST_CASE_FIXTURE(Program, "a measurement decides only when its interval does")
{
    // Of 15 samples, the 3rd to the 13th hold the median with a chance of 99.3%.
    CHECK(variants_of(*this, "kit.measures") == R"(above: holds
below: refuted: expected < 4.5, saw 10 m (5 to 15)
straddles: inconclusive: rising is 10 m (5 to 15), which straddles 10
about: holds
not about: refuted: expected 20 to 30, saw 10 m (5 to 15)
interleaved: holds
timed: holds
few rounds: holds
not finite: error: "nothing" needs at least 8 samples, all of them finite
)");
    CHECK(result("kit.measures").outcome.measurements.at(3).name == "interleaved, fast / slow");
}

TEST_CASE_FIXTURE(Program, "plots reach the report with their measurements")
{
    run({"kit.plots"});
    const std::vector<Plot> plots = result("kit.plots").outcome.plots;
    CHECK(plots.at(0).series == std::vector<Series>{{"curve", {{1024, 10, 5, 15}}}});
    CHECK(plots.at(1).series == std::vector<Series>{{"rising", {{0, 10, 5, 15}}}});
    CHECK(plots.at(2).series.at(0) == Series{"a", {{0, 1, 0, 1, "copy"}, {0, 3, 1, 4, "kernel"}}});
}

TEST_CASE_FIXTURE(Program, "a program that the build stored runs later")
{
    CHECK(variants_of(*this, "kit.programs") == R"(alone: holds
under a tool: holds
without the tool: unsupported: needs no-such-tool on PATH
)");
}

TEST_CASE_FIXTURE(Program, "a child process may crash but its set-up may not fail")
{
    CHECK(variants_of(*this, "kit.children") == R"(prints: holds
crashes: holds
set-up fails: error: in the child process: set-up failed: cudaErrorInvalidValue returned cudaErrorInvalidValue
unsupported: unsupported: needs more
inconclusive: inconclusive: unsure
captured: holds
so far: holds
)");
    CHECK(report().child_processes == 2 * 5); // an error is rerun
}

TEST_CASE_FIXTURE(Program, "a rejection needs the right diagnostic and a control that compiles")
{
    CHECK(variants_of(*this, "kit.compiles") == R"(rejected: holds
accepted: refuted: expected rejected, saw accepted
another diagnostic: error: nvcc rejects the snippet, but not with "too many arguments"
broken control: error: the control does not compile
output: holds
)");
    CHECK_HAS(variants_of(*this, "kit.compiles-unannounced"), "error: the build stored no record");
}

TEST_CASE_FIXTURE(Program, "a compiler's messages name no folder of the build machine")
{
    CHECK(run({"kit.hides-folders"}).ending.code == 0);
}

} // namespace
} // namespace cuconform::tests
