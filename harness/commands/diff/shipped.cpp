#include "commands/diff/shipped.hpp"

#include "base/input_error.hpp"
#include "commands/diff/contrast.hpp"
#include "commands/report/files.hpp"
#include "model/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace cuconform::diff {
namespace {

using model::Report;

/// The reference setup of each GPU is its one full report. The others each differ from it in one
/// thing.
bool is_variation(const Report& run, const std::vector<Report>& all,
                  std::string model::Environment::* kept)
{
    return std::ranges::any_of(all, [&](const Report& reference) {
        return !reference.is_baseline && reference.environment.gpu == run.environment.gpu &&
               reference.environment.*kept == run.environment.*kept;
    });
}

} // namespace

bool names_reference_run(const std::string& name)
{
    std::error_code unreadable;
    return !name.empty() && name.find_first_not_of("0123456789.") == std::string::npos &&
           !std::filesystem::exists(name, unreadable);
}

Runs runs_named(const std::string& name)
{
    const std::filesystem::path shipped = report::reference_folder();
    if (!names_reference_run(name) || !report::holds_reports(shipped)) {
        return Runs::in_files(report::report_files_in(name));
    }
    static const std::vector<Report> all = report::read_reports(shipped); // OLD and NEW share them
    std::vector<Report> named;
    std::set<std::string> toolkits;
    std::set<std::string> drivers;
    for (const Report& run : all) {
        const model::Environment& setup = run.environment;
        if ((setup.toolkit == name && is_variation(run, all, &model::Environment::driver)) ||
            (std::is_eq(model::compare_versions(setup.driver, name)) &&
             is_variation(run, all, &model::Environment::toolkit))) {
            named.push_back(run);
        }
        toolkits.insert(setup.toolkit);
        drivers.insert(setup.driver);
    }
    if (named.empty()) {
        throw InputError{fmt::format("{} is no file, and no reference run has it: they have the "
                                     "toolkits {} and the drivers {}",
                                     name, fmt::join(toolkits, ", "), fmt::join(drivers, ", "))};
    }
    return Runs{named};
}

std::string contrast_with_reference(const Report& run)
{
    if (!run.complete || !has_gpu(run.environment) ||
        !report::holds_reports(report::reference_folder())) {
        return "";
    }
    Runs shipped = Runs::in_files(report::report_files_in(report::reference_folder()));
    return contrast(shipped, run);
}

} // namespace cuconform::diff
