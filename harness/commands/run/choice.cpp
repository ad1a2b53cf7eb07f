#include "cli/context.hpp"

#include "cli/files.hpp"
#include "model/json.hpp"
#include "render/text.hpp"
#include "run/clock.hpp"
#include "run/driver.hpp"
#include "run/plan.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace cuconform::cli {

render::Style style_of(int descriptor)
{
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return render::style_for(isatty(descriptor) != 0, size.ws_col, os::variables());
}

Console console_for(const Arguments& arguments)
{
    return arguments.json || arguments.format != "text"
               ? Console{&std::cerr, style_of(STDERR_FILENO)}
               : Console{&std::cout, style_of(STDOUT_FILENO)};
}

std::vector<run::Suite> allowed_suites(const Arguments& arguments)
{
    std::vector<run::Suite> suites = arguments.suite.empty()
                                         ? run::installed_suites()
                                         : std::vector{run::load_suite(arguments.suite)};
    if (suites.empty()) {
        throw std::runtime_error{
            fmt::format("no worker is installed beside {}; keep bin/ and libexec/ together",
                        os::own_executable().string())};
    }
    if (arguments.options.toolkits.empty()) {
        return suites;
    }
    return run::suites_named(std::move(suites), arguments.options.toolkits);
}

run::Suite chosen_suite(const Arguments& arguments)
{
    run::Suite suite = allowed_suites(arguments).front();
    suite.catalog.claims = run::select_claims(std::move(suite.catalog.claims), arguments.options);
    return suite;
}

std::vector<run::Job> chosen_jobs(const Arguments& arguments, std::vector<run::Suite> suites,
                                  const std::vector<model::Report>& baseline, os::Seconds timeout)
{
    const std::filesystem::path driver =
        arguments.driver ? run::driver_folder(*arguments.driver) : "";
    std::vector<run::Job> jobs;
    std::vector<run::Job> as_in_baseline;
    for (run::Suite& suite : suites) {
        suite.catalog.claims =
            run::select_claims(std::move(suite.catalog.claims), arguments.options);
        const run::Job& job =
            jobs.emplace_back(run::Job{std::move(suite), arguments.options, driver});
        if (std::ranges::any_of(baseline, [&](const model::Report& report) {
                return report.environment.toolkit == job.suite.catalog.environment.toolkit;
            })) {
            as_in_baseline.push_back(job);
        }
    }
    if (!arguments.options.toolkits.empty()) {
        return jobs;
    }
    return as_in_baseline.empty() ? std::vector{run::newest_runnable(std::move(jobs), timeout)}
                                  : as_in_baseline;
}

judge::Waivers chosen_waivers(const Arguments& arguments, const std::vector<model::Claim>& known)
{
    const auto parse = [&](std::string_view text) {
        std::vector<model::Waiver> waivers = model::parse_waivers(text);
        for (const model::Waiver& waiver : waivers) {
            const auto fault = run::fault_of_pattern(waiver.claim, known);
            if (fault && !known.empty() && waiver.fact.empty()) {
                throw model::InputError{fmt::format("line {}: {}", waiver.line, *fault)};
            }
        }
        return waivers;
    };
    return {arguments.waivers ? read_input(*arguments.waivers, "the waivers", parse)
                              : std::vector<model::Waiver>{},
            run::utc_today()};
}

void print_paths(const Arguments& arguments, const std::vector<std::string>& paths)
{
    if (arguments.json) {
        std::cout << model::to_json(paths);
        return;
    }
    for (const std::string& path : paths) {
        std::cout << render::one_line(path) << '\n';
    }
}

} // namespace cuconform::cli
