#include "commands/fleet/records.hpp"
#include "commands/fleet/view.hpp"
#include "commands/run/fitness.hpp"
#include "commands/run/prometheus.hpp"

namespace cuconform::tests::fleets {
namespace {

TEST_CASE("a host's name stays text in a fleet's page and in metrics")
{
    Reports reports = sound_fleet(3);
    reports[0].environment.host = reports[0].environment.driver = "<b>\"\\\n";
    CHECK_LACKS(to_html(document_of(merged(reports))), "<b>");
    const std::string metrics = run::prometheus({reports[0]}, 1, {});
    CHECK_HAS(metrics, R"(driver="<b>\"\\ ")");
    CHECK_HAS(metrics, "\ncuconform_exit_code 1\n");
    CHECK_HAS(metrics, "measurement=\"copy\"} 50000000000\n");
}

TEST_CASE("the metrics call a dead GPU broken, and not one that is busy or full")
{
    const auto is_broken = [](const std::string& problem, int exit_code) {
        model::Report report = report_of({result_of("a.b", model::Verdict::holds)});
        if (!problem.empty()) {
            report.complete = false;
            report.problem = {.cause = problem};
        }
        return contains(run::prometheus({report}, exit_code, {}), "\ncuconform_broken 1\n");
    };
    CHECK_FALSE(is_broken("", 0));
    CHECK_FALSE(is_broken("", 3));
    CHECK_FALSE(is_broken(std::string{run::too_little_memory}, 3));
    CHECK(is_broken("", 1));
    CHECK(is_broken("the GPU has an uncorrectable ECC error", 3));
    CHECK_HAS(run::prometheus({}, 2, {}), "\ncuconform_broken 1\n");
}

} // namespace
} // namespace cuconform::tests::fleets
