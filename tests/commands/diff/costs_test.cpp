#include "commands/diff/acceptance.hpp"
#include "commands/diff/compare.hpp"
#include "support/program.hpp"

#include <algorithm>
#include <random>

namespace cuconform::tests {
namespace {

using namespace model;

Report costing(double cost, double yardstick = 10, const char* unit = "µs",
               const char* id = "cost.calls")
{
    Result result = result_of(id, Verdict::holds);
    result.claim.kind = Kind::measured;
    result.outcome.measurements = {
        {"cudaFree", unit, cost, cost, cost, 11},
        {std::string{yardstick_mark} + "computing", "µs", yardstick, yardstick, yardstick, 11}};
    return report_of({result});
}

int exit_for_costs(const Report& before, const Report& after, bool strict = false)
{
    return static_cast<int>(exit_code_of(account_of(
        diff::compare(std::array{before}, std::array{after}, {.strict_timings = strict}))));
}

TEST_CASE("a cost that has tripled is a finding by default")
{
    CHECK(exit_for_costs(costing(4), costing(12)) == 1);
    CHECK(exit_for_costs(costing(0.02), costing(0.06)) == 1);
    CHECK(exit_for_costs(costing(100, 10, "MiB", "leaks.start-up"),
                         costing(300, 30, "MiB", "leaks.start-up")) == 1);
    CHECK(exit_for_costs(costing(12), costing(4)) == 0);
    CHECK(exit_for_costs(costing(4, 10, "µs", "launch.time"),
                         costing(12, 10, "µs", "launch.time")) == 0);
    Report elsewhere = costing(12);
    elsewhere.environment = rtx4090();
    const Report old = costing(4);
    CHECK(
        std::ranges::none_of(diff::diff({&old, &elsewhere, false}, false).changes, diff::is_worse));
}

TEST_CASE("a slower host explains a cost only as far as its yardstick goes")
{
    CHECK(exit_for_costs(costing(4), costing(12, 20)) == 0);
    CHECK(exit_for_costs(costing(4), costing(24, 20)) == 1);
    CHECK(exit_for_costs(costing(4), costing(12, 5)) == 1);
}

TEST_CASE("noise is never a finding, even with strict timings")
{
    std::mt19937 engine{18}; // NOLINT(bugprone-random-generator-seed): so that a failure repeats
    std::uniform_real_distribution noise{1.0, 1.7};
    for (int trial = 0; trial < 200; ++trial) {
        const double host = 1 + (trial % 3);
        CHECK(exit_for_costs(costing(4 * noise(engine)),
                             costing(4 * host * noise(engine), 10 * host), true) == 0);
    }
}

TEST_CASE("a cost that is no longer measured is not checked")
{
    Report after = costing(4);
    after.results[0].outcome.measurements.erase(after.results[0].outcome.measurements.begin());
    CHECK(exit_for_costs(costing(4), after) == 3);
}

TEST_CASE("a baseline takes the median of its runs' costs")
{
    const std::array reports{costing(3), costing(15), costing(4.5)};
    const std::array<diff::NamedRun, 3> runs{
        {{"a", &reports.front()}, {"b", &reports[1]}, {"c", &reports[2]}}};
    const Measurement kept =
        diff::accept(runs).at(0).baseline.results.at(0).outcome.measurements.at(0);
    CHECK(kept == Measurement{"cudaFree", "µs", 4.5, 3, 15, 11});
    CHECK(standing_of(diff::accept(runs).at(0).account) == Standing::fine);
}

class Costing : public Program {
public:
    Costing()
    {
        os::write_atomically(scratch() / "costs", "10");
        run({"cost.as-told"});
        std::filesystem::rename(scratch() / "out", scratch() / "old");
    }

    int run_measuring(const char* costs)
    {
        os::write_atomically(scratch() / "costs", costs);
        return run({"cost.as-told", "--baseline", "old"}).ending.code;
    }

    [[nodiscard]] double cost() const
    {
        return result("cost.as-told").outcome.measurements.at(0).value;
    }
};

TEST_CASE_FIXTURE(Costing, "a suspect is measured again in a fresh process, and only a suspect")
{
    CHECK(run_measuring("40 11 5") == 0);
    CHECK(cost() == 11);
    CHECK(run_measuring("17 5") == 0);
    CHECK(cost() == 17);
}

TEST_CASE_FIXTURE(Costing, "a cost that stays tripled is named and plotted against the old one")
{
    CHECK(run_measuring("40 31 35 33") == 1);
    CHECK(cost() == 31);
    const std::string page = os::read_file(scratch() / "out/diff.html");
    CHECK_HAS(page, "Costs, old against new");
    CHECK_HAS(page, "<title>10 µs (10 to 10)</title>");
    CHECK_HAS(page, "<title>31 µs (31 to 31)</title>");
    CHECK_HAS(os::read_file(report_folder() / "report.html"), "What each call costs");
}

TEST_CASE_FIXTURE(Program,
                  "a long claim runs only with --thorough, and is otherwise said to be left out")
{
    const os::Finished plain = run({"cost.long", "good.prints"});
    CHECK(plain.ending.code == 0);
    CHECK_HAS(plain.out, "--thorough");
    CHECK(result("cost.long").outcome.verdict == Verdict::not_run);
    std::filesystem::rename(scratch() / "out", scratch() / "plain");
    CHECK(run({"cost.long", "good.prints", "--thorough"}).ending.code == 0);
    CHECK(result("cost.long").outcome.verdict == Verdict::holds);
    CHECK(call({"diff", "out", "plain"}).ending.code == 0);
    CHECK(call({"diff", "plain", "out"}).ending.code == 3);
}

} // namespace
} // namespace cuconform::tests
