#include "commands/diff/baseline.hpp"

#include "base/user_files.hpp"
#include "commands/diff/compare.hpp"
#include "commands/diff/forms.hpp"
#include "commands/diff/shipped.hpp"
#include "commands/diff/view.hpp"
#include "commands/report/files.hpp"
#include "commands/report/junit.hpp"
#include "commands/report/slots.hpp"
#include "model/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace cuconform::diff {
namespace {

namespace fs = std::filesystem;

/// Throws InputError if a run into `out` could replace it: the next run would then pass.
std::vector<model::Report> read_baseline(const fs::path& baseline, const fs::path& out)
{
    std::vector<model::Report> reports;
    for (const fs::path& file : report::report_files_in(baseline)) {
        const model::Environment& setup =
            reports.emplace_back(report::read_report(file)).environment;
        std::error_code missing;
        for (const auto& slot :
             fs::directory_iterator{(out / folder_of(setup)).parent_path(), missing}) {
            const fs::path place = slot.path() / "report.json";
            if (report::slot_of(slot, setup) > 0 && fs::equivalent(place, file, missing)) {
                throw InputError{fmt::format("this run could overwrite its baseline, {}; choose "
                                             "another folder with --out",
                                             place.string())};
            }
        }
    }
    return reports;
}

void add_to_junit(const model::Report& run, const model::Account& more, const fs::path& out)
{
    write_output(out / folder_of(run) / "junit.xml", report::junit(run, more));
}

/// Shows and stores what changed, in the reports' JUnit too.
model::Account publish_diff(const std::vector<model::Report>& baseline,
                            const std::vector<model::Report>& runs, run::Waivers& waivers,
                            const std::optional<run::Usage>& usage, const Output& output)
{
    const fs::path out = output.folder.value_or("");
    Comparison comparison;
    try {
        comparison = compare(baseline, runs,
                             {.strict_timings = runs.front().options.strict_timings,
                              .extent = Extent::one_host,
                              .waivers = &waivers,
                              .usage = usage ? &*usage : nullptr});
    } catch (const InputError& error) {
        add_to_junit(runs.front(),
                     {{model::Standing::incomplete, "run", "against the baseline", error.what()}},
                     out);
        throw;
    }
    model::Account more = account_of_unpaired(comparison); // the first report takes these
    for (const model::Report& run : runs) {
        for (const Diff& diff : comparison.diffs) {
            if (diff.after == run.environment) {
                std::ranges::move(account_of(diff), std::back_inserter(more));
            }
        }
        add_to_junit(run, std::exchange(more, {}), out);
    }
    const Console console = console_for(output);
    *console.stream << '\n' << to_terminal(console.style, document_of(comparison));
    forms().publish({.folder = out}, comparison);
    point_to(output, "Diff", "diff.html");
    return account_of(comparison);
}

/// Against any old run of the model: one measurement too many costs little.
bool looks_slow(const std::vector<model::Report>& baseline, const model::Result& now,
                const model::Report& run)
{
    // A yardstick can be slow by chance too, so it excuses nothing yet.
    model::Outcome bare{.measurements = now.outcome.measurements};
    std::erase_if(bare.measurements, model::is_yardstick);
    const auto is_slower_than = [&](const model::Result& then) {
        return then.claim.id == now.claim.id &&
               !slowed_down(now.claim, then.outcome, bare, run.options.strict_timings).empty();
    };
    return !now.outcome.measurements.empty() &&
           std::ranges::any_of(baseline, [&](const model::Report& old) {
               return old.environment.gpu == run.environment.gpu &&
                      std::ranges::any_of(old.results, is_slower_than);
           });
}

run::FollowUp follow_up_for(const std::optional<std::string>& path, const Output& output,
                            const std::optional<run::Usage>& usage)
{
    forms().remove_old(output);
    run::FollowUp follow_up;
    if (!path) {
        follow_up.remark = [](const model::Report& run) {
            return run.options.quick ? ""
                                     : contrast_with_reference(run); // a health check cannot wait
        };
        return follow_up;
    }
    const auto baseline = std::make_shared<const std::vector<model::Report>>(
        read_baseline(*path, output.folder.value_or("")));
    for (const model::Report& old : *baseline) {
        follow_up.toolkits.push_back(old.environment.toolkit);
        std::ranges::transform(old.results, std::back_inserter(follow_up.claims),
                               &model::Result::claim);
    }
    follow_up.looks_slow = [baseline](const model::Result& now, const model::Report& run) {
        return looks_slow(*baseline, now, run);
    };
    follow_up.judge = [baseline, usage, output](const std::vector<model::Report>& runs,
                                                run::Waivers& waivers) {
        return publish_diff(*baseline, runs, waivers, usage, output);
    };
    return follow_up;
}

} // namespace

void declare_baseline(const run::Extensible& running)
{
    const auto path = std::make_shared<std::optional<std::string>>();
    running.command.path("--baseline", "OLD", *path,
                         "Diff against this baseline or report, or folder of them");
    *running.extension = [path](const Output& output, const std::optional<run::Usage>& usage) {
        return follow_up_for(*path, output, usage);
    };
}

} // namespace cuconform::diff
