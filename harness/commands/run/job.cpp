#include "commands/run/job.hpp"

#include "base/os/parallel.hpp"
#include "commands/run/driver.hpp"
#include "commands/run/gpu_run.hpp"
#include "commands/run/node_run.hpp"
#include "commands/run/survey.hpp"

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

std::shared_ptr<const Survey> survey_for(const Job& job, os::Seconds timeout)
{
    return job.survey ? job.survey : std::make_shared<Survey>(job.suite, job.driver, timeout);
}

} // namespace

void run_job(const Job& job, const Observer& observer)
{
    const auto began = os::Clock::now();
    std::shared_ptr<const Survey> survey;
    std::vector<Startup> startups(1);
    if (job.options.no_gpu) {
        startups[0].environment =
            environment_here(job.suite.catalog.environment, variables_for(job.driver));
    } else {
        survey = survey_for(job, start_timeout(job.options));
        startups = survey->startups(job.options.devices);
    }
    const Pace pace = pace_for(os::usable_cores(), startups.size());
    run_on_each(job, std::move(startups), pace, observer, began);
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
