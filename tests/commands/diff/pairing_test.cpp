#include "base/input_error.hpp"
#include "commands/diff/comparing.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;
using namespace diff;
using enum Verdict;

Report run_on(const char* uuid, const char* gpu, const char* toolkit = "13.0",
              const char* driver = "580")
{
    return report_of(
        {result_of("a.b", holds)},
        {.host = "node", .gpu = gpu, .gpu_uuid = uuid, .driver = driver, .toolkit = toolkit});
}

/// "a>a b>c -d +e": the pairs by UUID, then the runs that are only old or only new.
std::string pairs_of(const std::vector<Report>& before, const std::vector<Report>& after)
{
    const Comparison comparison = diff::compare(before, after, {});
    std::string text;
    for (const Diff& diff : comparison.diffs) {
        text += diff.before.gpu_uuid + ">" + diff.after.gpu_uuid +
                (diff.before.toolkit == diff.after.toolkit ? " " : "' ");
    }
    for (const Environment& gone : comparison.only_before) {
        text += "-" + gone.gpu_uuid;
    }
    for (const Environment& come : comparison.only_after) {
        text += "+" + come.gpu_uuid;
    }
    return text;
}

TEST_CASE("runs pair by UUID and then by model")
{
    const Report a = run_on("a", "T4");
    const Report b = run_on("b", "T4");
    const Report c = run_on("c", "T4");
    const Report h = run_on("h", "H100");
    CHECK(pairs_of({a, b}, {b, a}) == "a>a b>b ");
    CHECK(pairs_of({a, b}, {a, c}) == "a>a b>c ");
    CHECK(pairs_of({a}, {a, b, h}) == "a>a a>b +h");
    CHECK(exit_of({a}, {a, b, h}) == 3);
    CHECK(pairs_of({a, b}, {a}) == "a>a -b");
    CHECK(pairs_of({a, b}, {c}) == "a>c -b");
    CHECK(pairs_of({a}, {h}) == "a>h ");
    CHECK_THROWS_WITH_AS(pairs_of({a, b}, {h}), doctest::Contains{"no old run"}, InputError);

    Report failed = run_on("", "none");
    CHECK(pairs_of({a, failed}, {a}) == "a>a ");
    failed.complete = false;
    CHECK(exit_of({a, b}, {failed}) == 3);
}

TEST_CASE("another node's GPUs of the same model compare cleanly")
{
    const auto on = [](const char* host, const char* uuid, const char* gpu = "T4") {
        Report report = run_on(uuid, gpu);
        report.environment.host = host;
        return report;
    };
    const std::vector old{on("n1", "a"), on("n1", "b"), on("n2", "c"), on("n3", "h", "H100")};
    CHECK(exit_of(old, {on("n9", "x")}) == 0);
    CHECK(pairs_of(old, {on("renamed", "a")}) == "a>a -h-b-c");
    CHECK(exit_of(old, {on("n2", "c")}) == 1);
    CHECK(exit_of(old, {on("n2", "c")}, diff::Extent::one_host) == 0);
    CHECK(exit_of(old, {on("n1", "a")}, diff::Extent::one_host) == 1);

    Report sick = on("n1", "a");
    sick.results[0] = result_of("a.b", refuted);
    Report alike = sick;
    alike.environment = on("n9", "x").environment;
    CHECK(exit_of({sick, on("n1", "b")}, {alike}) == 1);
}

TEST_CASE("runs pair by toolkit and driver and a toolkit that was dropped is unchecked")
{
    const std::vector before{run_on("a", "T4", "12.4"), run_on("a", "T4", "13.0")};
    CHECK(pairs_of(before, {run_on("a", "T4", "13.0", "595"), run_on("a", "T4", "12.4", "595")}) ==
          "a>a a>a ");
    CHECK(pairs_of({before[0]}, before) == "a>a a>a' ");
    Report one = before[0];
    CHECK(exit_of(before, {one}) == 3);
    one.options.toolkits = {"12.4"};
    CHECK(exit_of(before, {one}) == 0);

    const std::vector drivers{run_on("a", "T4", "13.0", "550"), run_on("a", "T4", "13.0", "580"),
                              run_on("a", "T4", "13.0", "595")};
    CHECK(diff::compare(drivers, std::vector{run_on("a", "T4", "13.0", "590")}, {})
              .diffs.at(0)
              .before.driver == "580");
}

TEST_CASE("a later run replaces only what it ran and a failure to start that it mends")
{
    Report good = report_of({result_of("a.a", holds), result_of("a.b", holds)});
    good.started = "2027-01-02";
    Report broken = good;
    broken.results[1] = result_of("a.b", error, false);
    Report rerun = report_of({result_of("a.a", holds)});
    rerun.started = "2027-01-03";
    rerun.options.patterns = {"a.a"};
    CHECK(exit_of({good}, {broken, rerun}) == 1);
    CHECK(exit_of({good}, {good, rerun}) == 0);

    Report failure{.started = "2027-01-01", .environment = {.host = "node", .toolkit = "12.4"}};
    CHECK(exit_of({good}, {failure, good}) == 0);
    failure.started = "2027-01-09";
    CHECK(exit_of({good}, {failure, good}) == 3);
    failure.started = "2027-01-01";
    failure.environment.host = "another";
    CHECK(exit_of({good}, {failure, good}) == 3);
}

} // namespace
} // namespace cuconform::tests
