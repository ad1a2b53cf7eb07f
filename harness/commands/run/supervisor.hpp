#pragma once

#include "commands/run/results.hpp"
#include "commands/run/suite.hpp"
#include "commands/run/worker.hpp"

#include <atomic>
#include <functional>
#include <mutex>
#include <span>

namespace cuconform::run {

/// Runs claims in workers, so that whatever a case does to its process costs that claim alone.
class Supervisor {
public:
    /// Either may be called from any of the supervisor's threads.
    struct Listener {
        std::function<void(const model::Claim&)> began;
        std::function<void(const model::Result&)> ended; ///< again if the result turns out worse
    };

    /// The suite and the options must outlive the supervisor.
    Supervisor(const Suite& suite, model::Variables variables, const model::Options& options,
               Listener listener);

    /// Tries the GPU, in the worker that goes on to run the shared claims.
    model::Probe probe();

    /// Runs each claim in order, as often as the options say. One whose outcome is unexpected is
    /// run again alone. Side workers take the claims that share the GPU and need a process. No
    /// worker is left at the end.
    void run(std::span<Docket* const> dockets, unsigned side_workers);

    /// Gives those that are still in doubt a few more tries.
    void try_again(std::vector<Docket*> doubtful);

    /// A process can be slow by chance, so a suspect gets a few more, each fresh.
    void measure_again(std::vector<Docket*> dockets,
                       const std::function<bool(const Docket*)>& is_suspect);

    /// Kills the worker that an exception left behind.
    void stop() { shared_.reset(); }

    [[nodiscard]] int processes_started() const { return processes_started_; }
    [[nodiscard]] int child_processes() const { return child_processes_; }

private:
    void run_round(std::span<Docket* const> dockets, unsigned side_workers);
    void run_side_by_side(std::span<Docket* const> shared, std::span<Docket* const> loners,
                          unsigned side_workers);
    void rerun_unexpected();
    bool gpu_lacks_memory();
    /// With no claim, it starts the worker of the suite itself.
    Worker& start(std::optional<Worker>& worker, const model::Claim& claim = {});
    model::Outcome run_in(std::optional<Worker>& worker, const model::Claim& claim);
    model::Outcome run_alone(std::optional<Worker>& worker, const model::Claim& claim);
    void run_loners(std::span<Docket* const> loners);
    void run_shared(std::span<Docket* const> dockets);
    void retire_shared_worker();
    bool spoil_exit(std::span<Docket* const> dockets);
    void record(Docket& docket, model::Outcome outcome, bool alone);
    void announce(const Docket& docket) const;
    [[nodiscard]] os::Seconds exit_timeout() const;

    const Suite* suite_;
    model::Variables variables_;
    const model::Options* options_;
    Listener listener_;
    std::optional<Worker> shared_;
    std::vector<Docket*> served_by_shared_;
    std::vector<Docket*> to_rerun_;
    std::mutex recording_;
    bool is_last_round_ = false;
    bool is_last_try_ = false;
    std::atomic<int> processes_started_ = 0;
    std::atomic<int> child_processes_ = 0;
};

/// A thorough claim gets ten times what --timeout says.
os::Seconds timeout_for(const model::Claim& claim, const model::Options& options);

/// A driver's first start can take many seconds, whatever --timeout gives a claim.
os::Seconds start_timeout(const model::Options& options);

} // namespace cuconform::run
