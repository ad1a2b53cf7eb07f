#include "cli/publisher.hpp"

#include "cli/context.hpp"
#include "cli/files.hpp"
#include "cli/report_files.hpp"
#include "judge/diff.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "render/account_words.hpp"
#include "render/diff_text.hpp"
#include "render/junit.hpp"
#include "render/terminal.hpp"
#include "render/text.hpp"
#include "render/waiver_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace cuconform::cli {
namespace {

namespace fs = std::filesystem;

/// If the output folder has failed since it was tried, the results go to a temporary one.
fs::path write_or_rescue(model::Report& report, const fs::path& out)
{
    try {
        return write_report(report, out);
    } catch (const model::InputError& error) {
        os::TemporaryFolder refuge;
        const fs::path rescued = write_report(report, refuge.path());
        refuge.keep();
        throw model::InputError{
            fmt::format("{}; the report is in {} instead", error.what(), rescued.string())};
    }
}

} // namespace

Publisher::Publisher(const Arguments& arguments, judge::Waivers waivers)
    : out_{arguments.out.value_or(default_reports)},
      console_{console_for(arguments).stream},
      style_{console_for(arguments).style},
      progress_{*console_, style_},
      waivers_{std::move(waivers)}
{
}

run::Observer Publisher::observer()
{
    return {.run_began =
                [this](const model::Environment& environment, std::size_t claims) {
                    environment_ = environment;
                    progress_.run_began(environment, claims);
                },
            .claim_began = std::bind_front(&render::Progress::claim_began, &progress_),
            .claim_ended =
                [this](model::Result result) {
                    waivers_.excuse(result, environment_);
                    progress_.claim_ended(result);
                },
            .run_ended = std::bind_front(&Publisher::publish_report, this)};
}

model::Account Publisher::publish_diff(const std::vector<model::Report>& baseline,
                                       bool strict_timings)
{
    model::Comparison comparison;
    try {
        comparison = judge::compare(baseline, reports_, strict_timings, judge::Extent::one_host);
    } catch (const model::InputError& error) {
        add_to_junit(reports_.front(),
                     {{model::Standing::incomplete, "run", "against the baseline", error.what()}});
        throw;
    }
    waivers_.excuse(comparison);
    model::Account more = account_of_unpaired(comparison); // the first report takes these
    for (const model::Report& report : reports_) {
        for (const model::Diff& diff : comparison.diffs) {
            if (diff.after == report.environment) {
                std::ranges::move(account_of(diff), std::back_inserter(more));
            }
        }
        add_to_junit(report, std::exchange(more, {}));
    }
    *console_ << '\n' << render::diff_summary(style_, comparison);
    const fs::path page = write_comparison(comparison, out_);
    *console_ << "Diff: " << render::one_line(page.string()) << '\n';
    return account_of(comparison);
}

void Publisher::publish_waivers()
{
    for (const std::string& note : render::waiver_notes(waivers_.uses())) {
        *console_ << render::paint(style_, render::Tone::notable, note) << '\n';
    }
}

void Publisher::publish_shortfall(const model::Account& account)
{
    if (const std::string shortfall = render::shortfall_of(account); !shortfall.empty()) {
        *console_ << render::paint(style_, render::Tone::bad, "In all, the job fails. " + shortfall)
                  << '\n';
    }
}

void Publisher::add_to_junit(const model::Report& report, const model::Account& more) const
{
    write_output(out_ / folder_of(report) / "junit.xml", render::junit(report, more));
}

void Publisher::publish_report(const model::Report& unwaived)
{
    model::Report& report = reports_.emplace_back(unwaived);
    for (model::Result& result : report.results) {
        waivers_.excuse(result, report.environment);
    }
    waivers_.meet(report);
    progress_.run_ended();
    *console_ << render::summary(style_, report);
    const fs::path page = write_or_rescue(report, out_) / "report.html";
    *console_ << "Report: " << render::one_line(page.string()) << '\n' << std::flush;
}

} // namespace cuconform::cli
