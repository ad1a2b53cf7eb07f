#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/report_files.hpp"
#include "judge/acceptance.hpp"
#include "model/doubt.hpp"
#include "model/input_error.hpp"
#include "model/quantities.hpp"
#include "render/account_words.hpp"
#include "render/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <list>

namespace cuconform::cli {
namespace {

std::string objections_to(const judge::Acceptance& acceptance)
{
    constexpr std::size_t most_shown = 20;
    std::string text = render::one_line(fmt::format("No baseline for {}",
                                                    title_of(acceptance.baseline.environment))) +
                       '\n';
    std::size_t disagreements = 0;
    for (const model::Item& item : acceptance.account) {
        if (item.standing == model::Standing::worse && ++disagreements <= most_shown) {
            text += render::wrapped(fmt::format("{}: {}", item.name, item.cause), "  ");
        }
    }
    if (disagreements > 0) {
        text +=
            fmt::format("  The runs disagree on {}.\n", model::count_of(disagreements, "claim"));
    }
    for (const std::string& line : render::unchecked_lines(acceptance.account)) {
        text += render::wrapped(line, "  ");
    }
    return text;
}

} // namespace

ExitCode accept_command(const Arguments& arguments)
{
    std::list<model::Report> reports;
    std::vector<judge::NamedRun> runs;
    for (const std::string& path : arguments.paths) {
        for (const std::filesystem::path& file : report_files_in(path)) {
            if (model::Report report = read_report(file); !report.is_baseline) {
                runs.push_back({file, &reports.emplace_back(std::move(report))});
            }
        }
    }
    if (runs.empty()) {
        throw model::InputError{"these are baselines already; `accept` takes the reports of `run`"};
    }
    model::Account account;
    std::vector<std::string> written;
    for (const judge::Acceptance& acceptance : judge::accept(runs)) {
        std::ranges::copy(acceptance.account, std::back_inserter(account));
        if (standing_of(acceptance.account) != model::Standing::fine) {
            *console_for(arguments).stream << objections_to(acceptance);
            continue;
        }
        written.push_back(write_baseline(acceptance.baseline, arguments.out.value_or("")));
        if (const auto broken =
                std::ranges::count_if(acceptance.baseline.results, model::is_broken);
            broken > 0) {
            std::cerr
                << render::one_line(fmt::format(
                       "cuconform: {} has {}; `run` still needs a waiver for each", written.back(),
                       model::count_of(static_cast<std::size_t>(broken), "unexpected result")))
                << '\n';
        }
    }
    print_paths(arguments, written);
    return judge::exit_code_of(account);
}

} // namespace cuconform::cli
