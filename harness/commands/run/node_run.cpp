#include "commands/run/node_run.hpp"

#include "base/os/parallel.hpp"
#include "commands/run/gpu_run.hpp"

#include <deque>
#include <mutex>

namespace cuconform::run {
namespace {

/// Passes on what the GPUs' threads say. The results of a GPU wait until it is its turn to be
/// shown.
class Relay {
public:
    Relay(const Observer& observer, std::size_t gpus, Headway plan)
        : observer_{&observer}, headway_{std::move(plan)}, waiting_(gpus)
    {
    }

    Supervisor::Listener listener_for(std::size_t gpu)
    {
        return {.began =
                    [this](const model::Claim& claim) {
                        const std::scoped_lock lock{mutex_};
                        headway_.begin(claim);
                        observer_->advanced(headway_);
                    },
                .ended =
                    [this, gpu](const model::Result& result) {
                        const std::scoped_lock lock{mutex_};
                        if (shown_ == gpu) {
                            observer_->claim_ended(result);
                        } else {
                            waiting_[gpu].push_back(result);
                        }
                    }};
    }

    void show(std::size_t gpu, const model::Environment& environment)
    {
        const std::scoped_lock lock{mutex_};
        if (std::exchange(shown_, gpu) != gpu) {
            observer_->run_began(environment);
        }
        for (const model::Result& result : std::exchange(waiting_[gpu], {})) {
            observer_->claim_ended(result);
        }
    }

private:
    std::mutex mutex_;
    const Observer* observer_;
    Headway headway_;
    std::vector<std::vector<model::Result>> waiting_;
    std::optional<std::size_t> shown_;
};

Headway plan_of(const Job& job, std::size_t gpus)
{
    Headway headway;
    for (const model::Claim& claim : job.suite.catalog.claims) {
        if (!left_out_by(job.options, claim)) {
            headway.plan(claim, job.options.repeat * static_cast<int>(gpus));
        }
    }
    return headway;
}

void run_in_turn(std::deque<GpuRun>& runs, Pace pace, Relay& relay, const Observer& observer)
{
    for (std::size_t gpu = 0; gpu < runs.size(); ++gpu) {
        runs[gpu].start();
        relay.show(gpu, runs[gpu].environment());
        runs[gpu].run([](const model::Claim&) { return true; }, pace.side_workers);
        observer.run_ended(runs[gpu].finish());
    }
}

void run_side_by_side(std::deque<GpuRun>& runs, Pace pace, Relay& relay, const Observer& observer)
{
    os::in_parallel(runs.size(), pace.gpus, [&](std::size_t gpu) {
        runs[gpu].start();
        if (gpu == 0) {
            relay.show(gpu, runs[gpu].environment());
        }
        runs[gpu].run(std::not_fn(needs_whole_node), pace.side_workers);
    });
    for (std::size_t gpu = 0; gpu < runs.size(); ++gpu) {
        relay.show(gpu, runs[gpu].environment());
        runs[gpu].run(needs_whole_node, 0);
        observer.run_ended(runs[gpu].finish());
    }
}

} // namespace

void run_on_each(const Job& job, std::vector<Startup> startups, Pace pace, const Observer& observer,
                 os::Clock::time_point began)
{
    Relay relay{observer, startups.size(), plan_of(job, startups.size())};
    std::deque<GpuRun> runs;
    for (Startup& startup : startups) {
        runs.emplace_back(job, std::move(startup), relay.listener_for(runs.size()), began);
    }
    if (pace.gpus > 1) {
        run_side_by_side(runs, pace, relay, observer);
    } else {
        run_in_turn(runs, pace, relay, observer);
    }
}

} // namespace cuconform::run
