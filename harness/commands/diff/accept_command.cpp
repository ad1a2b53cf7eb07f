#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text/printable.hpp"
#include "commands/diff/acceptance.hpp"
#include "commands/diff/baseline.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/files.hpp"
#include "model/doubt.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <list>

namespace cuconform::diff {
namespace {

struct AcceptFlags {
    Output output{};
    std::vector<std::string> paths{};
};

std::string objections_to(const Acceptance& acceptance)
{
    constexpr std::size_t most_shown = 20;
    std::string text =
        one_line(fmt::format("No baseline for {}", title_of(acceptance.baseline.environment))) +
        '\n';
    std::size_t disagreements = 0;
    for (const model::Item& item : acceptance.account) {
        if (item.standing == model::Standing::worse && ++disagreements <= most_shown) {
            text += wrapped(fmt::format("{}: {}", item.name, item.cause), "  ");
        }
    }
    if (disagreements > 0) {
        text +=
            fmt::format("  The runs disagree on {}.\n", model::count_of(disagreements, "claim"));
    }
    for (const std::string& line : report::unchecked_lines(acceptance.account)) {
        text += wrapped(line, "  ");
    }
    return text;
}

ExitCode accept_command(const AcceptFlags& flags)
{
    std::list<model::Report> reports;
    std::vector<NamedRun> runs;
    for (const std::string& path : flags.paths) {
        for (const std::filesystem::path& file : report::report_files_in(path)) {
            if (model::Report report = report::read_report(file); !report.is_baseline) {
                runs.push_back({file, &reports.emplace_back(std::move(report))});
            }
        }
    }
    if (runs.empty()) {
        throw InputError{"these are baselines already; `accept` takes the reports of `run`"};
    }
    model::Account account;
    std::vector<std::string> written;
    for (const Acceptance& acceptance : accept(runs)) {
        std::ranges::copy(acceptance.account, std::back_inserter(account));
        if (standing_of(acceptance.account) != model::Standing::fine) {
            *console_for(flags.output).stream << objections_to(acceptance);
            continue;
        }
        written.push_back(
            report::write_baseline(acceptance.baseline, flags.output.folder.value_or("")));
        if (const auto broken =
                std::ranges::count_if(acceptance.baseline.results, model::is_broken);
            broken > 0) {
            std::cerr
                << one_line(fmt::format(
                       "cuconform: {} has {}; `run` still needs a waiver for each", written.back(),
                       model::count_of(static_cast<std::size_t>(broken), "unexpected result")))
                << '\n';
        }
    }
    report::print_paths(flags.output, written);
    return exit_code_of(account);
}

} // namespace

void declare_accept(const Command& program)
{
    auto [command, flags] =
        add_command(program, "accept", "Turn runs that agree into a small baseline for each setup",
                    accept_command);
    command.list("REPORT", "", flags.paths, "A report.json, or a folder of them").required();
    command.path("--out", "DIR", flags.output.folder, "Write below this folder").required();
}

} // namespace cuconform::diff
