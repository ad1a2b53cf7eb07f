#include "commands/diff/compare.hpp"
#include "commands/diff/harms.hpp"
#include "commands/diff/view.hpp"
#include "model/digests.hpp"
#include "support/records.hpp"

#include <cmath>

namespace cuconform::tests {
namespace {

/// Its results at each of `changed_at` are not the usual ones.
model::Result math_result(const std::string& function, const std::vector<double>& changed_at = {},
                          double worst = 1, const std::string& inputs = "every float")
{
    model::Digest digest{function, inputs, changed_at.empty() ? "aaaa" : "bbbb",
                         std::string(model::range_count, 'a')};
    for (const double x : changed_at) {
        digest.by_range.at(model::range_of(x)) = 'b';
    }
    model::Result result = result_of("math.float." + function, model::Verdict::holds);
    result.outcome.observations = observations_of(digest);
    result.outcome.measurements = {
        {std::string{model::worst_error}, "ulps", worst, worst, worst, 1}};
    return result;
}

diff::Comparison upgrade_of(const std::vector<model::Result>& before,
                            const std::vector<model::Result>& after)
{
    return diff::compare(std::vector{report_of(before)}, std::vector{report_of(after)},
                         {.strict_timings = true});
}

diff::Difference difference_at(const std::vector<double>& places)
{
    const diff::Comparison comparison =
        upgrade_of({math_result("sinf")}, {math_result("sinf", places, 2)});
    return comparison.diffs.at(0).changes.at(0).details.at(0);
}

TEST_CASE("the functions that changed their bits are one finding, which names no other")
{
    const diff::Comparison comparison =
        upgrade_of({math_result("cbrtf"), math_result("expf"), math_result("sinf")},
                   {math_result("cbrtf", {3}), math_result("expf"), math_result("sinf", {3})});
    const std::vector<diff::Harm> harms = harms_in(comparison);
    REQUIRE(harms.size() == 1);
    CHECK(harms[0].kind == diff::HarmKind::bits);
    CHECK(harms[0].meaning.ends_with("changed their bits: cbrtf, sinf."));
    CHECK(findings_in(comparison) == 2);
    CHECK_LACKS(view::to_terminal({}, document_of(comparison)), "expf");
}

TEST_CASE("changed bits are told with their place and their errors")
{
    CHECK(difference_at({1.5, 3}) == diff::Difference{"sinf, for x from 1 to 8",
                                                      "aaaa, worst error 1 (ulps)",
                                                      "bbbb, worst error 2 (ulps)"});
    CHECK(difference_at({-0.0, 0, -1e30, NAN}).name ==
          "sinf, for |x| from 0 to 2^-126 and from 2^64 to inf");
    CHECK(difference_at({-HUGE_VAL, -0.75}).name ==
          "sinf, for x from -inf to -2^64 and from -1 to -2^-1");
}

TEST_CASE("an error that moves while the bits stay is the reference's doing, and no change")
{
    CHECK(upgrade_of({math_result("sinf")}, {math_result("sinf", {}, 2)})
              .diffs.at(0)
              .changes.empty());
}

TEST_CASE("a digest of fewer inputs is never compared with one of more")
{
    const model::Result fewer = math_result("sinf", {3}, 1, "one float in 127");
    CHECK(upgrade_of({math_result("sinf")}, {fewer}).diffs.at(0).changes.empty());
}

} // namespace
} // namespace cuconform::tests
