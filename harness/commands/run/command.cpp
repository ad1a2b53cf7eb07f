#include "cli/baseline.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/files.hpp"
#include "cli/publisher.hpp"
#include "cli/report_files.hpp"
#include "judge/lint.hpp"
#include "model/input_error.hpp"
#include "model/json.hpp"
#include "os/process.hpp"
#include "render/prometheus.hpp"
#include "run/interrupt.hpp"
#include "run/supervisor.hpp"

#include <algorithm>
#include <iostream>

namespace cuconform::cli {

namespace {

/// `kept` outlives an exception, and keeps the reports made until then.
ExitCode run_claims(const Arguments& arguments, std::optional<Publisher>& kept)
{
    const std::filesystem::path out = arguments.out.value_or(default_reports);
    remove_comparison(out);
    std::vector<run::Suite> suites = allowed_suites(arguments);
    const std::vector<model::Report> baseline =
        arguments.baseline ? read_baseline(*arguments.baseline, out) : std::vector<model::Report>{};
    std::vector<model::Claim> known = suites.front().catalog.claims;
    if (const auto findings = judge::lint(known); !findings.empty()) {
        throw model::InputError{findings.front() + " (`cuconform lint` lists every finding)"};
    }
    for (const model::Report& report : baseline) { // a waiver may be for a claim that was lost
        std::ranges::transform(report.results, std::back_inserter(known), &model::Result::claim);
    }
    Publisher& publisher = kept.emplace(arguments, chosen_waivers(arguments, known));

    run::catch_interrupts();
    os::adopt_orphans();
    const std::vector<run::Job> jobs =
        chosen_jobs(arguments, std::move(suites), baseline, run::start_timeout(arguments.options));
    prepare_output(out, jobs.size() * jobs.front().suite.catalog.claims.size());

    model::Account account;
    for (const run::Job& job : jobs) {
        const bool is_too_late = !publisher.reports().empty() && run::is_interrupted();
        if (is_too_late || !run::run_job(job, publisher.observer())) {
            account.push_back({model::Standing::incomplete, "toolkit",
                               job.suite.catalog.environment.toolkit, "the run was interrupted"});
        }
    }
    const bool has_several_answers =
        !account.empty() || publisher.reports().size() > 1 || !baseline.empty();
    for (const model::Report& report : publisher.reports()) {
        std::ranges::move(account_of(report), std::back_inserter(account));
    }
    if (arguments.json) {
        std::cout << model::to_json(publisher.reports());
    }
    if (baseline.empty()) {
        publisher.publish_waivers();
    } else {
        std::ranges::move(publisher.publish_diff(baseline, arguments.options.strict_timings),
                          std::back_inserter(account));
    }
    if (has_several_answers) {
        publisher.publish_shortfall(account);
    }
    return judge::exit_code_of(account);
}

} // namespace

ExitCode run_command(const Arguments& arguments)
{
    std::optional<Publisher> publisher;
    const auto export_metrics = [&](ExitCode code) {
        if (arguments.prometheus) {
            const auto now =
                std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
            write_output(
                *arguments.prometheus,
                render::prometheus(publisher ? publisher->reports() : std::vector<model::Report>{},
                                   static_cast<int>(code), now));
        }
        return code;
    };
    if (arguments.prometheus) {
        check_writable(*arguments.prometheus, render::prometheus({}, 0, {}));
    }
    try {
        return export_metrics(run_claims(arguments, publisher));
    } catch (const std::exception& error) {
        export_metrics(
            judge::exit_code_of(error)); // else the last good run would go on being scraped
        throw;
    }
}

} // namespace cuconform::cli
