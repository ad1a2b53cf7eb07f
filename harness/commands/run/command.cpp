#include "commands/run/command.hpp"

#include "base/input_error.hpp"
#include "base/os/process.hpp"
#include "base/output.hpp"
#include "base/user_files.hpp"
#include "commands/report/files.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/interrupt.hpp"
#include "commands/run/lint.hpp"
#include "commands/run/other_commands.hpp"
#include "commands/run/prometheus.hpp"
#include "commands/run/publisher.hpp"
#include "commands/run/supervisor.hpp"
#include "commands/run/usage/scan.hpp"
#include "model/json.hpp"

#include <algorithm>
#include <iostream>

namespace cuconform::run {
namespace {

struct RunFlags {
    Output output{};
    Choice choice{};
    std::optional<std::string> waivers{};
    std::optional<std::string> prometheus{};
    std::vector<std::string> program{};
    Extension extension{};
};

/// `kept` outlives an exception, and keeps the reports made until then.
ExitCode run_claims(const RunFlags& flags, std::optional<Publisher>& kept)
{
    const std::filesystem::path out = flags.output.folder.value_or("");
    const std::optional<Usage> usage = usage_of(flags.program);
    const FollowUp follow_up = flags.extension(flags.output, usage);
    std::vector<Suite> suites = allowed_suites(flags.choice);
    std::vector<model::Claim> known = suites.front().catalog.claims;
    if (const auto findings = lint(known); !findings.empty()) {
        throw InputError{findings.front() + " (`cuconform lint` lists every finding)"};
    }
    known.insert(known.end(), follow_up.claims.begin(), follow_up.claims.end());
    Publisher& publisher = kept.emplace(flags.output, chosen_waivers(flags.waivers, known));

    catch_interrupts();
    os::adopt_orphans();
    std::vector<Job> jobs = chosen_jobs(flags.choice, std::move(suites), follow_up.toolkits,
                                        start_timeout(flags.choice.options));
    report::prepare_output(out, jobs.size() * jobs.front().suite.catalog.claims.size());

    if (usage) {
        publisher.say(to_string(*usage, known));
    }

    model::Account account;
    for (Job& job : jobs) {
        if (usage) {
            job.options.unused = ruled_out_by(*usage, job.suite.catalog.claims);
        }
        job.looks_slow = follow_up.looks_slow;
        if (publisher.reports().empty() || !is_interrupted()) {
            run_job(job, publisher.observer());
        } else {
            account.push_back({model::Standing::incomplete, "toolkit",
                               job.suite.catalog.environment.toolkit, "the run was interrupted"});
        }
    }
    const bool has_several_answers =
        !account.empty() || publisher.reports().size() > 1 || follow_up.judge;
    for (const model::Report& report : publisher.reports()) {
        std::ranges::move(account_of(report), std::back_inserter(account));
    }
    if (follow_up.remark && !publisher.reports().empty()) {
        publisher.say(follow_up.remark(publisher.reports().front()));
    }
    if (flags.output.json) {
        std::cout << model::to_json(publisher.reports());
    }
    if (!follow_up.judge) {
        publisher.publish_waivers();
    } else {
        std::ranges::move(follow_up.judge(publisher.reports(), publisher.waivers()),
                          std::back_inserter(account));
    }
    if (has_several_answers) {
        publisher.publish_shortfall(account);
    }
    return exit_code_of(account);
}

ExitCode run_command(const RunFlags& flags)
{
    std::optional<Publisher> publisher;
    const auto export_metrics = [&](ExitCode code) {
        if (flags.prometheus) {
            const auto now =
                std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
            write_output(*flags.prometheus,
                         prometheus(publisher ? publisher->reports() : std::vector<model::Report>{},
                                    static_cast<int>(code), now));
        }
        return code;
    };
    if (flags.prometheus) {
        check_writable(*flags.prometheus, prometheus({}, 0, {}));
    }
    try {
        return export_metrics(run_claims(flags, publisher));
    } catch (const std::exception& error) {
        export_metrics(exit_code_of(error)); // else the last good run would go on being scraped
        throw;
    }
}

} // namespace

Extensible declare(const Command& program)
{
    auto [command, flags] =
        add_command(program, "run", "Run claims and write a report for each GPU", run_command);
    model::Options& options = flags.choice.options;
    take_experiments(command, flags.choice, flags.output, report::default_folder);
    take_devices(command, flags.choice).excludes("--no-gpu");
    take_quick(command, flags.choice);
    take_program(command, flags.program);
    take_judging(command, flags.waivers, options.strict_timings);
    command.path("--prometheus", "FILE", flags.prometheus,
                 "Also write metrics for node-exporter's textfile collector");
    command.flag("--isolate", options.isolate, "Give every claim a process of its own");
    command.number<std::uint64_t>(
        "--shuffle", "SEED", {0, std::numeric_limits<std::uint64_t>::max()},
        [&options](std::uint64_t seed) { options.shuffle = seed; },
        "Run in the order that this seed gives");
    command.number<int>(
        "--repeat", "N", {1, 1'000'000}, [&options](int count) { options.repeat = count; },
        "Run each claim N times; runs that disagree are flaky");
    declare_catalog_commands(program);
    declare_doctor(program);
    return {command, &flags.extension};
}

} // namespace cuconform::run
