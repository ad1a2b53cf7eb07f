#include "commands/diff/runs.hpp"

#include "commands/report/files.hpp"
#include "commands/report/reruns.hpp"

#include <algorithm>

namespace cuconform::diff {

using model::Report;

Runs::Runs(std::span<const Report> reports)
{
    for (const Report& report : reports) {
        add(report, [report] { return report; });
    }
    outlines_ = report::latest_of(outlines_);
}

Runs Runs::in_files(const std::vector<std::filesystem::path>& files)
{
    Runs runs;
    for (const std::filesystem::path& file : files) {
        Report report = report::read_report(file);
        if (files.size() == 1) { // it may be a pipe, which can be read only once
            runs.add(report, [report] { return report; });
        } else {
            runs.add(std::move(report), [file] { return report::read_report(file); });
        }
    }
    runs.outlines_ = report::latest_of(runs.outlines_);
    return runs;
}

std::ptrdiff_t Runs::health_of(const Report& outline) const
{
    return outline.complete ? std::ranges::max(parts_of(outline), {}, &Part::health).health : -1;
}

const Report& Runs::in_full(const Report& outline)
{
    if (asked_for_ != &outline) {
        std::vector<Report> reports;
        for (const Part& part : parts_of(outline)) {
            reports.push_back(part.read());
        }
        full_ =
            std::move(reports.size() == 1 ? reports.front() : report::latest_of(reports).front());
        asked_for_ = &outline;
    }
    return full_;
}

void Runs::add(Report report, std::function<Report()> read)
{
    Part part{std::move(read)};
    for (const model::Result& result : std::exchange(report.results, {})) {
        part.health += result.outcome.verdict == model::Verdict::holds ? 1 : 0;
        ids_.insert(result.claim.id);
    }
    parts_[report::place_of(report)].push_back(std::move(part));
    outlines_.push_back(std::move(report));
}

const std::vector<Runs::Part>& Runs::parts_of(const Report& outline) const
{
    return parts_.at(report::place_of(outline));
}

} // namespace cuconform::diff
