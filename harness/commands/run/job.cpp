#include "commands/run/job.hpp"

#include "commands/run/clock.hpp"
#include "commands/run/driver.hpp"
#include "commands/run/interrupt.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/startup.hpp"
#include "commands/run/supervisor.hpp"
#include "commands/run/survey.hpp"
#include "model/conditions.hpp"

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

Result without_running(const Claim& claim, Verdict verdict, std::string reason, bool planned = true)
{
    return {.claim = claim,
            .outcome = {.verdict = verdict, .reason = std::move(reason)},
            .planned = planned};
}

/// The result of a claim that is not to be run here.
std::optional<Result> settle_beforehand(const Claim& claim, const Report& report)
{
    if (auto reason = left_out_by(report.options, claim)) {
        return without_running(claim, Verdict::not_run, std::move(*reason), false);
    }
    if (report.problem && needs_gpu(claim)) {
        return without_running(claim, Verdict::not_run, report.problem->cause);
    }
    if (auto reason = model::first_unmet(claim.needs, report.environment)) {
        return without_running(claim, Verdict::unsupported, std::move(*reason));
    }
    return std::nullopt;
}

void run_claims(const Job& job, Supervisor& supervisor, Report& report, const Observer& observer)
{
    const std::vector<Claim>& claims = job.suite.catalog.claims;
    std::map<std::size_t, Docket> dockets;
    std::vector<Docket*> in_order;
    report.results.resize(claims.size());
    for (const std::size_t index : running_order(claims.size(), report.options.shuffle)) {
        if (auto result = settle_beforehand(claims[index], report)) {
            observer.claim_ended(report.results[index] = std::move(*result));
        } else {
            const Docket docket{claims[index], report.environment, report.options.strict_timings};
            in_order.push_back(&dockets.emplace(index, docket).first->second);
        }
    }

    std::string stopped_because;
    try {
        supervisor.run(in_order);
        if (job.looks_slow) {
            supervisor.measure_again(in_order, [&](const Docket* docket) {
                return job.looks_slow(docket->result(), report);
            });
        }
    } catch (const std::runtime_error& error) { // interrupted, or no process can be started
        stopped_because = error.what();
        report.problem = {.cause = stopped_because};
    }
    for (const auto& [index, docket] : dockets) {
        report.results[index] =
            docket.empty() ? without_running(docket.claim(), Verdict::not_run, stopped_because)
                           : docket.result();
    }
}

struct Stopwatch {
    std::string started = utc_now();
    os::Clock::time_point began = os::Clock::now();
};

Startup try_gpu(const Job& job, const Environment& known, Demand demand,
                const std::function<Probe()>& probe)
{
    Startup startup = try_startup(known, job.driver, probe);
    if (!startup.problem && job.options.allow_faults) {
        startup.problem = objection_to_faults(startup.environment);
    }
    if (!startup.problem) {
        startup.problem = unmet_demand(demand, startup.probe, startup.environment);
    }
    return startup;
}

/// Probes the GPU first, unless `startup` already tells that there is none to use.
void report_on(const Job& job, Startup startup, const Stopwatch& stopwatch,
               const Observer& observer)
{
    const int surveyors = job.options.no_gpu ? 0 : 1;
    Report report{.started = stopwatch.started, .options = job.options};
    {
        Supervisor supervisor{job.suite, startup.environment.harness_variables, job.options,
                              observer};
        if (!job.options.no_gpu && !startup.problem) {
            startup = try_gpu(job, startup.environment, Demand::memory,
                              [&] { return supervisor.probe(); });
        }
        report.environment = std::move(startup.environment);
        report.problem = std::move(startup.problem);
        observer.run_began(report.environment, job.suite.catalog.claims.size());
        run_claims(job, supervisor, report, observer);
        report.processes = supervisor.processes_started() + surveyors;
        report.child_processes = supervisor.child_processes();
    }
    report.complete = !report.problem;
    report.seconds = os::Seconds{os::Clock::now() - stopwatch.began}.count();
    observer.run_ended(report);
}

std::shared_ptr<const Survey> survey_for(const Job& job, os::Seconds timeout)
{
    return job.survey ? job.survey : std::make_shared<Survey>(job.suite, job.driver, timeout);
}

} // namespace

bool run_job(const Job& job, const Observer& observer)
{
    Stopwatch stopwatch;
    if (job.options.no_gpu) {
        report_on(job,
                  {.environment =
                       environment_here(job.suite.catalog.environment, variables_for(job.driver))},
                  stopwatch, observer);
        return true;
    }
    const auto survey = survey_for(job, start_timeout(job.options));
    bool has_reported = false;
    for (Startup& startup : survey->startups(job.options.devices)) {
        if (std::exchange(has_reported, true) && is_interrupted()) {
            return false;
        }
        report_on(job, std::move(startup), stopwatch, observer);
        stopwatch = {};
    }
    return true;
}

std::vector<Checkup> check_up(const Job& job, os::Seconds timeout, Demand demand)
{
    const auto survey = survey_for(job, timeout);
    std::vector<Checkup> checkups;
    for (Startup& startup : survey->startups(job.options.devices)) {
        if (!startup.problem) {
            const auto probe = [&] {
                return Worker{job.suite.folder, startup.environment.harness_variables}.probe(
                    timeout);
            };
            startup =
                try_gpu(job, startup.environment, demand, [&] { return outlasting_kills(probe); });
        }
        checkups.push_back({std::move(startup.environment), std::move(startup.problem)});
    }
    return checkups;
}

Job newest_runnable(std::vector<Job> jobs, os::Seconds timeout)
{
    const auto blames_toolkit = [](const Checkup& checkup) {
        return checkup.problem && checkup.problem->blames_toolkit;
    };
    for (Job& job : std::span{jobs}.first(jobs.size() - 1)) {
        if (job.options.no_gpu) {
            return std::move(job);
        }
        job.survey = survey_for(job, timeout);
        if (std::ranges::none_of(check_up(job, timeout), blames_toolkit)) {
            return std::move(job);
        }
    }
    return std::move(jobs.back());
}

} // namespace cuconform::run
