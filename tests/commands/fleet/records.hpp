#pragma once

#include "commands/fleet/aggregator.hpp"
#include "commands/fleet/view.hpp"
#include "model/account.hpp"
#include "support/records.hpp"

#include <fmt/format.h>

// Made-up fleets, and what a merge makes of them.
namespace cuconform::tests::fleets {

using namespace model;
using namespace fleet;
using Reports = std::vector<Report>;

/// The places of the claims in a sound report.
inline constexpr std::size_t plain = 0;
inline constexpr std::size_t timed = 1;
inline constexpr std::size_t paired = 2;
inline constexpr std::size_t on_host = 3;

inline Report sound_report(std::size_t node, int gpu, int gpus, Environment environment)
{
    environment.host = fmt::format("node{}", node);
    environment.gpu_uuid = fmt::format("GPU-{}-{}", node, gpu);
    environment.gpu_count = gpus;
    environment.pcie_link = "Gen 4 x16";
    environment.kernel_module = environment.driver;
    environment.attributes["cudaDevAttrEccEnabled"] = 1;
    environment.attributes["cudaDevAttrPciBusId"] =
        environment.attributes["cudaDevAttrHostNumaId"] = gpu;
    Report report =
        report_of({result_of("a.plain", Verdict::holds), result_of("a.timed", Verdict::holds),
                   result_of("a.paired", gpus > 1 ? Verdict::holds : Verdict::unsupported),
                   result_of("a.on-host", Verdict::holds)},
                  std::move(environment));
    report.started = "2026-12-01T10:00:00Z";
    std::vector<Result>& results = report.results;
    results[plain].claim.quick = true;
    results[plain].outcome =
        outcome_of({variant_with("small", Verdict::holds), variant_with("large", Verdict::holds)});
    results[plain].outcome.observations["levels"] = "6";
    results[timed].claim.kind = Kind::measured;
    results[timed].outcome.measurements = {{.name = "copy", .unit = "GB/s", .value = 50},
                                           {.name = "fault", .unit = "ms", .value = 2}};
    results[paired].claim.needs = {{"gpu_count", Relation::at_least, "2"}};
    results[on_host].claim.kind = Kind::host;
    return report;
}

/// Node by node, from "node1".
inline Reports sound_fleet(std::size_t nodes, int gpus = 1, const Environment& environment = t4())
{
    Reports reports;
    for (std::size_t node = 1; node <= nodes; ++node) {
        for (int gpu = 0; gpu < gpus; ++gpu) {
            reports.push_back(sound_report(node, gpu, gpus, environment));
        }
    }
    return reports;
}

inline double& bandwidth_of(Report& report)
{
    return report.results[timed].outcome.measurements[0].value;
}

inline void crash(Result& result)
{
    result.outcome = {.verdict = Verdict::error, .reason = "SIGSEGV"};
    result.expected = false;
}

inline void hold_up(Result& result)
{
    result.outcome = {.verdict = Verdict::inconclusive, .reason = "contention: the GPU is busy"};
}

/// A run of just this claim, a day later.
inline Report spot_run(Report report, std::size_t claim)
{
    report.results = {Result{report.results[claim]}};
    report.options.patterns = {report.results[0].claim.id};
    report.started = "2026-12-02T10:00:00Z";
    return report;
}

inline Fleet merged(Reports reports, const std::string& waivers = "", bool strict_timings = false)
{
    using namespace std::chrono_literals;
    fleet::Aggregator aggregator{strict_timings, {run::parse_waivers(waivers), 2026y / 12 / 15}};
    for (Report& report : reports) {
        aggregator.add(report, report.environment.gpu_uuid + '/' + report.started);
    }
    return std::move(aggregator).fleet({});
}

inline ExitCode exit_of(const Reports& reports, const std::string& waivers = "")
{
    return exit_code_of(account_of(merged(reports, waivers)));
}

inline std::string told_of(const Reports& reports, const std::string& waivers = "")
{
    return to_terminal({}, document_of(merged(reports, waivers)));
}

inline std::string outliers_of(const Reports& reports, bool strict_timings = false)
{
    std::string text;
    for (const Fleet fleet = merged(reports, "", strict_timings);
         const Outlier& outlier : fleet.outliers) {
        for (const Deviation& deviation : outlier.deviations) {
            text += fmt::format("{} {}\n", outlier.member.host, fleet::to_string(deviation));
        }
    }
    return text;
}

} // namespace cuconform::tests::fleets
