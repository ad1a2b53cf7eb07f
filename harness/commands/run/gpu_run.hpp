#pragma once

#include "commands/run/job.hpp"
#include "commands/run/startup.hpp"
#include "commands/run/supervisor.hpp"

namespace cuconform::run {

/// Probes a GPU, and sees that it is fit for the job.
Startup try_gpu(const Job& job, const model::Environment& known, Demand demand,
                const std::function<model::Probe()>& probe);

/// A job's run on one GPU, in steps, so that other GPUs can take some of theirs meanwhile.
class GpuRun {
public:
    /// The job must outlive the run. `began` is when the work on `startup` did.
    GpuRun(const Job& job, Startup startup, Supervisor::Listener listener,
           os::Clock::time_point began);

    /// Probes the GPU, unless it is known that there is none to use. The first `run` must follow in
    /// the same thread, since it goes on with that worker.
    void start();

    /// Runs those of its claims that `is_due` picks. After an interruption it runs none.
    void run(const std::function<bool(const model::Claim&)>& is_due, unsigned side_workers);

    /// Tries again what is in doubt or looks slow, and gives the report.
    const model::Report& finish();

    [[nodiscard]] const model::Environment& environment() const { return report_.environment; }

private:
    void attempt(const std::function<void()>& step);

    const Job* job_;
    Startup startup_;
    Supervisor::Listener listener_;
    Supervisor supervisor_;
    model::Report report_;
    std::map<std::size_t, Docket> dockets_; ///< by the claim's place in the catalog
    std::string stopped_because_;
};

} // namespace cuconform::run
