#pragma once

#include "base/os/process.hpp"
#include "commands/run/fitness.hpp"
#include "commands/run/observer.hpp"
#include "commands/run/suite.hpp"

#include <memory>

namespace cuconform::run {

class Survey;

/// Whether a result is so much slower than was expected on this GPU that it should be measured
/// again.
using Suspicion = std::function<bool(const model::Result&, const model::Report& its_run)>;

struct Job {
    Suite suite{}; ///< with only the claims to report on
    model::Options options{};
    std::filesystem::path driver{}; ///< a folder with the libcuda to load; empty for the system's
    std::shared_ptr<const Survey>
        survey{};           ///< if one was made already, so that the driver stays open
    Suspicion looks_slow{}; ///< may be empty
};

/// Gives the observer one report per GPU, or one in all where there is no GPU.
void run_job(const Job& job, const Observer& observer);

/// Goes as far as a kernel and a copy back on each GPU. Each step has `timeout` to answer.
std::vector<model::Checkup> check_up(const Job& job, os::Seconds timeout,
                                     Demand demand = Demand::kernel);

/// Of jobs that differ by toolkit, newest first: the first whose toolkit is no obstacle to running
/// a kernel here, or else the last. It is tried, since a driver can often run a later minor
/// version.
Job newest_runnable(std::vector<Job> jobs, os::Seconds timeout);

} // namespace cuconform::run
