#pragma once

#include "commands/run/job.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/startup.hpp"

namespace cuconform::run {

/// Runs the job on each GPU: on several at once, and then in turn for the claims that need the
/// whole node. `began` is when the work on `startups` did.
void run_on_each(const Job& job, std::vector<Startup> startups, Pace pace, const Observer& observer,
                 os::Clock::time_point began = os::Clock::now());

} // namespace cuconform::run
