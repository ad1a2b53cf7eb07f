#include "commands/diff/site_command.hpp"

#include "base/output.hpp"
#include "base/user_files.hpp"
#include "commands/diff/compare.hpp"
#include "commands/diff/site_view.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/files.hpp"
#include "commands/report/site_files.hpp"
#include "model/conditions.hpp"

#include <algorithm>

namespace cuconform::diff {
namespace {

struct SiteFlags {
    Output output{};
    std::vector<std::string> paths{};
};

bool is_older_setup(const model::Environment& setup, const model::Environment& other)
{
    return std::is_lt(setup.toolkit == other.toolkit
                          ? model::compare_versions(setup.driver, other.driver)
                          : model::compare_versions(setup.toolkit, other.toolkit));
}

/// Between each GPU model's reference run and each of its runs with another driver or toolkit.
std::vector<Step> steps_of(const report::Site& site)
{
    std::vector<Step> steps;
    for (std::span<const model::Report> rest = site.matrix.reports; !rest.empty();) {
        const std::span runs{rest.begin(), std::ranges::find_if(rest, [&](const auto& run) {
                                 return run.environment.gpu != rest.front().environment.gpu;
                             })};
        const model::Report& reference = report::reference_among(runs, site.proofs);
        for (const model::Report& run : runs) {
            if (title_of(run.environment) == title_of(reference.environment)) {
                continue;
            }
            Step step{folder_of(run) + "/diff.html", &reference, &run};
            if (is_older_setup(run.environment, reference.environment)) {
                std::swap(step.before, step.after);
            }
            step.comparison = compare({step.before, 1}, {step.after, 1}, {});
            steps.push_back(std::move(step));
        }
        rest = rest.subspan(runs.size());
    }
    return steps;
}

ExitCode site_command(const SiteFlags& flags)
{
    const std::filesystem::path out = flags.output.folder.value_or("");
    const auto [reports, proofs] = report::read_stored(flags.paths);
    const report::Site site{report::matrix_of(reports), proofs, true};
    const std::vector<Step> steps = steps_of(site);
    std::vector<std::string> pages = report::write_site(site, out);
    for (const Step& step : steps) {
        pages.push_back(out / step.page);
        write_output(pages.back(), step_page(step, site));
    }
    pages.push_back(out / report::index_file);
    write_output(pages.back(), index_page(steps, site));
    report::print_paths(flags.output, pages);
    return ExitCode::success;
}

} // namespace

void declare_site(const Command& program)
{
    auto [command, flags] = add_command(
        program, "site", "Make linked pages from stored reports, with a diff for each upgrade",
        site_command);
    command.list("REPORT", "", flags.paths, "A report or baseline, or a folder of them").required();
    command.path("--out", "DIR", flags.output.folder, "Write below this folder").required();
}

} // namespace cuconform::diff
