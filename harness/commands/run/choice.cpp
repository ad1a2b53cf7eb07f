#include "commands/run/choice.hpp"

#include "base/user_files.hpp"
#include "commands/run/clock.hpp"
#include "commands/run/driver.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

namespace cuconform::run {
namespace {

/// A library that a node lacks must not make each claim of that suite look broken.
void try_added_workers(const Job& job, os::Seconds timeout)
{
    for (const AddedSuite& added : job.suite.added) {
        Worker worker{added.folder, variables_for(job.driver)};
        try {
            worker.finish(timeout);
        } catch (const WorkerFailure& failure) {
            throw std::runtime_error{fmt::format("the suite in {} cannot run here: {}\n{}",
                                                 added.folder.string(), failure.what(),
                                                 worker.output())};
        }
    }
}

} // namespace

void take_suite(const Command& command, Choice& choice)
{
    command.text("--suite", "DIR", choice.suite, "Use the worker in this folder");
    command.list("--add-suite", "DIR", choice.added_suites,
                 "Also the claims of your own suite, built in this folder");
    command
        .list("--toolkit", "VERSION", choice.options.toolkits,
              "Use this toolkit's worker, such as 13.0; `run` and `doctor` take several, or all")
        .split_at(',');
}

void take_patterns(const Command& command, Choice& choice)
{
    command.list("PATTERN", "", choice.options.patterns,
                 "Globs on claim ids, such as 'streams.*' (default: all)");
}

void take_quick(const Command& command, Choice& choice)
{
    command.flag("--quick", choice.options.quick,
                 "Only the health check: a few claims of every area");
}

Flag take_devices(const Command& command, Choice& choice)
{
    return command
        .list("--device", "GPU", choice.options.devices,
              "A GPU, by ordinal, UUID prefix or MIG name (default: all visible; prove and audit "
              "use one)")
        .split_at(',');
}

Flag take_driver(const Command& command, Choice& choice)
{
    return command.path("--driver", "DIR", choice.driver,
                        "Load the user-mode driver from this folder");
}

void take_timeout(const Command& command, Choice& choice, const char* of_what)
{
    command.number<double>(
        "--timeout", "SECONDS", {0.001, 86'400},
        [&choice](double seconds) { choice.options.timeout = seconds; },
        fmt::format("Time limit for {} (default: {})", of_what, choice.options.timeout));
}

void take_experiments(const Command& command, Choice& choice, Output& output,
                      const char* default_out)
{
    take_patterns(command, choice);
    command.list("--exclude", "PATTERN", choice.options.excluded,
                 "Leave out the claims that this glob matches");
    take_suite(command, choice);
    output.folder = default_out;
    command.path("--out", "DIR", output.folder,
                 fmt::format("Write below this folder (default: {})", default_out));
    command.flag("--no-gpu", choice.options.no_gpu, "Run only the claims that need no GPU");
    take_timeout(command, choice, "one claim");
    take_driver(command, choice).excludes("--no-gpu");
    command.flag("--thorough", choice.options.thorough,
                 "Also the long claims, which take up to 5 GiB of the host's memory");
    command.flag("--allow-faults", choice.options.allow_faults,
                 "Allow kernels to fault, which can log an Xid");
}

void take_judging(const Command& command, std::optional<std::string>& waivers, bool& strict_timings)
{
    command.path("--waivers", "FILE", waivers, "Excuse what this TOML file names");
    command.flag("--strict-timings", strict_timings,
                 "Let measured claims and timings fail the job too");
}

std::vector<Suite> allowed_suites(const Choice& choice)
{
    std::vector<Suite> suites = choice.suite.empty() ? installed_suites(Unusable::refuse)
                                                     : std::vector{load_suite(choice.suite)};
    std::vector<Suite> others;
    std::ranges::transform(choice.added_suites, std::back_inserter(others), load_suite);
    const std::size_t added = others.size();
    while (choice.suite.empty() && !suites.empty() && !suites.back().catalog.name.empty()) {
        // A build that is being worked on stands in for the one that is installed.
        if (std::ranges::none_of(std::span{others}.first(added), [&](const Suite& other) {
                return other.catalog.name == suites.back().catalog.name;
            })) {
            others.push_back(std::move(suites.back()));
        }
        suites.pop_back();
    }
    if (suites.empty()) {
        throw std::runtime_error{
            fmt::format("no worker is installed beside {}; keep bin/ and libexec/ together",
                        os::own_executable().string())};
    }
    const std::vector<std::string>& toolkits = choice.options.toolkits;
    if (!toolkits.empty()) {
        suites = suites_named(std::move(suites), toolkits);
    }
    return with_added(std::move(suites), others, !toolkits.empty());
}

Suite chosen_suite(const Choice& choice)
{
    Suite suite = allowed_suites(choice).front();
    suite.catalog.claims = select_claims(std::move(suite.catalog.claims), choice.options);
    return suite;
}

std::vector<Job> chosen_jobs(const Choice& choice, std::vector<Suite> suites,
                             const std::vector<std::string>& preferred_toolkits,
                             os::Seconds timeout)
{
    const std::filesystem::path driver = choice.driver ? driver_folder(*choice.driver) : "";
    std::vector<Job> jobs;
    for (Suite& suite : suites) {
        suite.catalog.claims = select_claims(std::move(suite.catalog.claims), choice.options);
        Job& job = jobs.emplace_back(Job{std::move(suite), choice.options, driver});
        std::ranges::transform(job.suite.added, std::back_inserter(job.options.suites),
                               &AddedSuite::name);
        if (!job.suite.catalog.name.empty()) {
            job.options.suites.push_back(job.suite.catalog.name);
        }
    }
    const auto is_preferred = [&](const Job& job) {
        return std::ranges::count(preferred_toolkits, job.suite.catalog.environment.toolkit) > 0;
    };
    if (choice.options.toolkits.empty()) {
        if (std::ranges::any_of(jobs, is_preferred)) {
            std::erase_if(jobs, std::not_fn(is_preferred));
        } else {
            jobs = {newest_runnable(std::move(jobs), timeout)};
        }
    }
    for (const Job& job : jobs) {
        try_added_workers(job, timeout);
    }
    return jobs;
}

Waivers chosen_waivers(const std::optional<std::string>& file,
                       const std::vector<model::Claim>& known)
{
    const auto parse = [&](std::string_view text) {
        std::vector<Waiver> waivers = parse_waivers(text);
        for (const Waiver& waiver : waivers) {
            const auto fault = fault_of_pattern(waiver.claim, known);
            if (fault && !known.empty() && waiver.fact.empty()) {
                throw InputError{fmt::format("line {}: {}", waiver.line, *fault)};
            }
        }
        return waivers;
    };
    return {file ? read_input(*file, "the waivers", parse) : std::vector<Waiver>{}, utc_today()};
}

} // namespace cuconform::run
