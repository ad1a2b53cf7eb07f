#pragma once

#include "base/os/process.hpp"
#include "commands/fleet/fleet.hpp"
#include "commands/fleet/slurm.hpp"

namespace cuconform::fleet {

/// What `fleet run` asks of Slurm: one job like this for each node.
struct FleetJob {
    std::filesystem::path out{}; ///< absolute, and shared with the nodes
    Argv command{};              ///< what each node runs, in its own folder below `out`
    std::string partition{};
    std::optional<int> gpus{}; ///< of each node; unset for all that Slurm knows it to have
    Argv slurm_options{};
    os::Seconds queue_timeout{};
    os::Seconds node_timeout{};
};

/// Every node of the list, or else of the partition, or else of the default partition.
/// Throws InputError if there is none.
Roster roster_of(const std::string& partition, const std::string& node_list);

/// Gives a job to each node that is not done, and returns once each is done or missing. `on_change`
/// hears of every step. No job outlives the call, however it ends.
void run_on_nodes(const FleetJob& fleet_job, Roster& roster,
                  const std::function<void(const Node&)>& on_change);

} // namespace cuconform::fleet
