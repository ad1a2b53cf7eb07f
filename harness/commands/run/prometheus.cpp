#include "commands/run/prometheus.hpp"

#include "base/text/printable.hpp"
#include "commands/report/tally.hpp"
#include "commands/run/fitness.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

std::string metric_label(std::string_view name, std::string_view value)
{
    std::string escaped;
    for (const char byte : one_line(value)) {
        escaped.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
    return fmt::format("{}=\"{}\"", name, escaped);
}

/// The format wants a metric's samples together, and each set of labels once.
class Gauges {
public:
    void set(const char* name, const char* help, const std::string& labels, double value)
    {
        families_[fmt::format("# HELP cuconform_{0} {1}\n# TYPE cuconform_{0} gauge\n", name, help)]
                 [fmt::format("cuconform_{}{}", name, labels.empty() ? "" : '{' + labels + '}')] =
                     value;
    }

    [[nodiscard]] std::string text() const
    {
        std::string text;
        for (const auto& [heading, samples] : families_) {
            text += heading;
            for (const auto& [series, value] : samples) {
                text += fmt::format("{} {}\n", series, value);
            }
        }
        return text;
    }

private:
    std::map<std::string, std::map<std::string, double>> families_;
};

void add_gauges(Gauges& gauges, const Report& report)
{
    const Environment& where = report.environment;
    const std::string gpu =
        metric_label("gpu_uuid", where.gpu_uuid) + ',' + metric_label("toolkit", where.toolkit);
    const report::Tally tally{report.results};
    gauges.set("setup_info", "What was tested.",
               fmt::format("{},{},{},{}", gpu, metric_label("gpu", where.gpu),
                           metric_label("driver", where.driver),
                           metric_label("version", where.cuconform_version)),
               1);
    gauges.set("complete", "Whether every planned claim was attempted.", gpu,
               report.complete ? 1 : 0);
    gauges.set("duration_seconds", "How long the claims took.", gpu, report.seconds);
    gauges.set("unexpected_claims", "Claims with an unexpected result.", gpu, tally.unexpected());
    gauges.set("unchecked_claims", "Claims that were planned and could not be decided.", gpu,
               static_cast<double>(std::ranges::count_if(account_of(report), [](const Item& item) {
                   return item.standing == Standing::unchecked && item.kind == "claim";
               })));
    for (const Verdict verdict : all_verdicts) {
        gauges.set("claims", "Claims by verdict.",
                   gpu + ',' + metric_label("verdict", name_of(verdict)), tally.of(verdict));
    }
    for (const Result& result : report.results) {
        const std::string claim = gpu + ',' + metric_label("claim", result.claim.id);
        if (!result.expected) {
            gauges.set("unexpected_claim_info", "Names each unexpected result.",
                       claim + ',' + metric_label("verdict", label(result)), 1);
        }
        for (const Measurement& measurement : result.outcome.measurements) {
            if (measurement.unit == "GB/s") {
                gauges.set("bandwidth_bytes_per_second", "The median of a measured bandwidth.",
                           claim + ',' + metric_label("measurement", measurement.name),
                           measurement.value * 1e9);
            }
        }
    }
}

} // namespace

std::string prometheus(const std::vector<Report>& reports, int exit_code,
                       std::chrono::sys_seconds ended)
{
    Gauges gauges;
    gauges.set("exit_code", "0 clean, 1 unexpected, 2 bad input, 3 not all checked.", "",
               exit_code);
    const auto is_usable = [](const Report& report) {
        return report.complete || (report.problem && is_due_to_other_work(*report.problem));
    };
    const bool is_worse = exit_code == 1 || std::ranges::any_of(reports, [](const Report& report) {
                              return report::Tally{report.results}.unexpected() > 0;
                          });
    gauges.set("broken", "Something is worse, or cannot run for another cause than other work.", "",
               is_worse || reports.empty() || !std::ranges::all_of(reports, is_usable) ? 1 : 0);
    gauges.set("last_run_timestamp_seconds", "When the run ended.", "",
               static_cast<double>(ended.time_since_epoch().count()));
    for (const Report& report : reports) {
        add_gauges(gauges, report);
    }
    return gauges.text();
}

} // namespace cuconform::run
