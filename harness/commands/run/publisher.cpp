#include "commands/run/publisher.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/text/printable.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/files.hpp"
#include "commands/report/view.hpp"
#include "commands/run/waiver_notes.hpp"

#include <fmt/format.h>

#include <iostream>

namespace cuconform::run {
namespace {

namespace fs = std::filesystem;

/// If the output folder has failed since it was tried, the results go to a temporary one.
fs::path write_or_rescue(model::Report& report, const fs::path& out)
{
    try {
        return report::write_report(report, out);
    } catch (const InputError& error) {
        os::TemporaryFolder refuge;
        const fs::path rescued = report::write_report(report, refuge.path());
        refuge.keep();
        throw InputError{
            fmt::format("{}; the report is in {} instead", error.what(), rescued.string())};
    }
}

} // namespace

Publisher::Publisher(const Output& output, Waivers waivers)
    : out_{output.folder.value_or("")},
      console_{console_for(output).stream},
      style_{console_for(output).style},
      progress_{*console_, style_},
      waivers_{std::move(waivers)}
{
}

Observer Publisher::observer()
{
    return {.advanced = std::bind_front(&Progress::advanced, &progress_),
            .run_began =
                [this](const model::Environment& environment) {
                    environment_ = environment;
                    progress_.run_began(environment);
                },
            .claim_ended =
                [this](model::Result result) {
                    waivers_.excuse(result, environment_);
                    progress_.claim_ended(result);
                },
            .run_ended = std::bind_front(&Publisher::publish_report, this)};
}

void Publisher::say(const std::string& sentences)
{
    *console_ << to_terminal(style_, view::Blocks{view::prose(sentences)}) << std::flush;
}

void Publisher::publish_waivers()
{
    for (const std::string& note : waiver_notes(waivers_.uses())) {
        *console_ << paint(style_, Tone::notable, note) << '\n';
    }
}

void Publisher::publish_shortfall(const model::Account& account)
{
    if (const std::string shortfall = report::shortfall_of(account); !shortfall.empty()) {
        *console_ << paint(style_, Tone::bad, "In all, the job fails. " + shortfall) << '\n';
    }
}

void Publisher::publish_report(const model::Report& unwaived)
{
    model::Report& report = reports_.emplace_back(unwaived);
    for (model::Result& result : report.results) {
        waivers_.excuse(result, report.environment);
    }
    waivers_.meet(report);
    progress_.print("\n");
    *console_ << to_terminal(style_, report::document_of(report));
    const fs::path page = write_or_rescue(report, out_) / "report.html";
    *console_ << "Report: " << one_line(page.string()) << '\n' << std::flush;
}

} // namespace cuconform::run
