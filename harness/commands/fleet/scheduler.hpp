#pragma once

#include "base/text/strings.hpp"
#include "commands/fleet/fleet.hpp"

#include <filesystem>

namespace cuconform::fleet {

enum class JobPhase : std::uint8_t { queued, running, ended, lost };

struct JobState {
    JobPhase phase{};
    std::string reason{}; ///< why it is still queued, or was lost
    int exit_code{};      ///< of cuconform, once it has ended
};

/// Slurm or Kubernetes, set up to run one command on any node. Its jobs are its own, and no other
/// run's. Each function throws std::runtime_error with the cluster's own words.
class Scheduler {
public:
    Scheduler() = default;
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    Scheduler(Scheduler&&) = delete;
    Scheduler& operator=(Scheduler&&) = delete;
    virtual ~Scheduler() = default;

    /// Those that the user's flags pick. Throws InputError if there is none.
    virtual Strings chosen_nodes() = 0;

    /// Asks after all nodes and jobs at once. The next two answer from that.
    virtual void refresh() = 0;

    /// Why the node can take no job; empty if it can.
    [[nodiscard]] virtual std::string outage_of(const std::string& node) const = 0;

    /// When a job has ended, its reports are in `folder`.
    virtual JobState state_of(const std::string& job, const std::filesystem::path& folder) = 0;

    /// Returns the job's id.
    virtual std::string submit(const std::string& node, const std::filesystem::path& folder) = 0;

    virtual void cancel(const std::string& job) = 0;
    virtual void cancel_all() = 0;

    /// Where the user can read what a job printed; empty if nowhere.
    [[nodiscard]] virtual std::filesystem::path
    log_in(const std::filesystem::path& folder) const = 0;
};

/// What is asked of each node, whatever the cluster.
struct Order {
    std::filesystem::path out{}; ///< absolute
    std::string name{};          ///< of this run's jobs
    Argv arguments{};            ///< of `cuconform run`, but for its --out and --waivers
    std::optional<std::string> waivers{};
    std::optional<int> gpus{}; ///< unset for all that it has
    std::string node_list{};
    double queue_seconds{};
    double node_seconds{};
};

/// What a cluster's command prints. `hint` follows the message that it is not on PATH.
std::string ask_cluster(const Argv& command, const char* hint, const Strings& unset = {});

} // namespace cuconform::fleet
