#include "commands/diff/diff.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using Declared = std::map<std::string, std::string>;

std::vector<diff::Change> changes_in_header(const Declared& before, const Declared& after)
{
    const auto run_with = [](const Declared& declared, const model::Environment& machine) {
        model::Result result = result_of("toolchain.declarations.runtime", model::Verdict::holds);
        result.outcome.observations = declared;
        return report_of({result}, machine);
    };
    const model::Report old_run = run_with(before, t4());
    const model::Report new_run = run_with(after, rtx4090()); // a header is the same for every GPU
    return diff::diff({&old_run, &new_run, true}, false).changes;
}

TEST_CASE("a declaration that is gone or changed is a finding, with both forms")
{
    const auto changes =
        changes_in_header({{"cudaA", "(int)"}, {"cudaB", "(void)"}, {"cudaC", "(int)"}},
                          {{"cudaA", "(int, int)"}, {"cudaC", "(int)"}, {"cudaD", "(int)"}});
    REQUIRE(changes.size() == 1);
    CHECK(is_worse(changes[0]));
    CHECK(changes[0].details == std::vector<diff::Difference>{{"cudaA", "(int)", "(int, int)"},
                                                              {"cudaB", "(void)", "(gone)"}});
}

TEST_CASE("a new declaration is no change")
{
    CHECK(
        changes_in_header({{"cudaA", "(int)"}}, {{"cudaA", "(int)"}, {"cudaB", "(int)"}}).empty());
}

} // namespace
} // namespace cuconform::tests
