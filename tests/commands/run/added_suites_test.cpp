#include "commands/run/suite.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

run::Suite suite_with(const std::string& name, const std::string& toolkit, const std::string& id)
{
    return {.folder = name + '-' + toolkit,
            .catalog = {{.toolkit = toolkit}, {claim_named(id)}, name}};
}

TEST_CASE("a user's claims join the suite of their toolkit, and no run goes without them")
{
    const std::vector ours{suite_with("", "13.0", "a.b"), suite_with("", "12.4", "a.b")};
    const run::Suite older = suite_with("acme", "12.4", "acme.x");
    const auto joined = with_added(ours, {older}, false);
    REQUIRE(joined.size() == 1);
    const std::vector<model::Claim>& claims = joined[0].catalog.claims;
    REQUIRE(claims.size() == 2);
    CHECK(folder_of(joined[0], claims[0]) == "-12.4");
    CHECK(folder_of(joined[0], claims[1]) == "acme-12.4");

    CHECK(with_added(ours, {older, suite_with("acme", "13.0", "acme.x")}, true).size() == 2);
    const doctest::Contains gap{"built with toolkit 12.4, and cannot run beside"};
    CHECK_THROWS_WITH(with_added(ours, {older}, true), gap);
    CHECK_THROWS_WITH(with_added(ours, {older, suite_with("other", "13.0", "other.x")}, false),
                      gap);
    CHECK_THROWS_WITH(with_added(ours, {suite_with("acme", "13.0", "a.b")}, false),
                      doctest::Contains{"in -13.0 and acme-13.0 both have a claim a.b"});
}

TEST_CASE_FIXTURE(Program, "a suite for another version, or no suite, cannot be added")
{
    expect_bad_input(run({"--add-suite", "."}), "holds no usable suite");
    os::write_atomically(scratch() / "catalog.json",
                         model::to_line(model::Catalog{{.cuconform_version = "0.0.9"}}));
    expect_bad_input(run({"--add-suite", "."}), "another version of cuconform (0.0.9)");
}

} // namespace
} // namespace cuconform::tests
