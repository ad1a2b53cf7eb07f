#include "commands/report/contrast.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;
using enum Verdict;

TEST_CASE("a matrix sets apart the claims that differ and says how")
{
    const auto with_speed = [](double speed) {
        Result result = result_of("a.b", holds);
        result.claim.kind = Kind::measured;
        result.outcome.measurements = {{"speed", "GB/s", speed, speed, speed, 15}};
        return result;
    };
    Result observing = result_of("c.observes", holds);
    observing.outcome.observations = {{"fact", "1"}};
    std::vector reports{report_of(
        {with_speed(1), observing, result_of("c.breaks", holds), result_of("c.goes", holds)})};
    observing.outcome.observations = {{"fact", "2"}};
    reports.push_back(
        report_of({with_speed(8), observing, result_of("c.breaks", refuted)}, gh200()));

    const report::Matrix matrix = report::matrix_of(reports);
    REQUIRE(matrix.differing.size() == 3);
    CHECK(matrix.alike.at(0).claim->id == "a.b");
    CHECK(matrix.differing[1].cells.at(1).result == nullptr);
    CHECK(matrix.differing[2].cells.at(0).values == std::vector<std::string>{"fact: 1"});
    CHECK(matrix.differing[2].cells.at(1).values == std::vector<std::string>{"fact: 2"});
}

} // namespace
} // namespace cuconform::tests
