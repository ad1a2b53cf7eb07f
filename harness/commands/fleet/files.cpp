#include "commands/fleet/files.hpp"

#include "base/os/parallel.hpp"
#include "base/user_files.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

namespace cuconform::fleet {

namespace fs = std::filesystem;

namespace {

void add_missing_nodes(const fs::path& file, std::vector<Gap>& gaps)
{
    for (const Node& node : read_roster(file).nodes) {
        const fs::path folder = file.parent_path() / "nodes" / node.name;
        std::error_code gone;
        if (node.status != NodeStatus::done) {
            gaps.push_back(
                {GapKind::missing, node.name,
                 node.reason.empty() ? "`fleet run` has not seen its job end" : node.reason});
        } else if (!fs::is_directory(folder, gone) || files_below(folder, "report.json").empty()) {
            gaps.push_back({GapKind::missing, node.name, "it ran, and its reports are gone"});
        }
    }
}

} // namespace

Roster read_roster(const fs::path& file)
{
    return read_input(file, "the list of nodes", parse_roster);
}

Fleet read_fleet(const fs::path& folder, Aggregator aggregator)
{
    const std::vector<fs::path> reports = files_below(folder, "report.json");
    const std::vector<fs::path> rosters = files_below(folder, roster_name);
    if (reports.empty() && rosters.empty()) {
        throw InputError{fmt::format("there is no report.json below {}", folder.string())};
    }
    std::vector<Gap> gaps;
    for (const fs::path& file : rosters) {
        try {
            add_missing_nodes(file, gaps);
        } catch (const InputError& error) {
            gaps.push_back({GapKind::broken, file, error.what()});
        }
    }
    const auto parse =
        aggregator.has_referee() ? model::parse_report : model::parse_report_without_bulk;
    std::mutex counting;
    constexpr unsigned most_readers = 8; // each holds a whole report
    // One more than there are cores, which would stand idle while a reader waits for the disk.
    os::in_parallel(reports.size(), std::min(os::usable_cores() + 1, most_readers),
                    [&](std::size_t at) {
                        try {
                            model::Report report = parse(read_text(reports[at]));
                            aggregator.add(report, reports[at]);
                        } catch (const InputError& error) {
                            const std::scoped_lock lock{counting};
                            gaps.push_back({GapKind::broken, reports[at], error.what()});
                        }
                    });
    return std::move(aggregator).fleet(std::move(gaps));
}

} // namespace cuconform::fleet
