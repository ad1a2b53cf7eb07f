#pragma once

#include "commands/fleet/scheduler.hpp"

#include <map>
#include <memory>

namespace cuconform::fleet {

struct SlurmChoice {
    std::filesystem::path program{}; ///< as the nodes see it
    std::string partition{};
    Argv options{}; ///< for sbatch
};

/// Its nodes share the order's `out` with us.
std::unique_ptr<Scheduler> slurm(Order order, SlurmChoice choice);

struct SlurmNode {
    std::string partition{};
    bool is_in_default_partition{};
    int gpus{};
    std::string outage{}; ///< why it can take no job; empty if it can
};

std::map<std::string, SlurmNode> parse_nodes(std::string_view sinfo_output);

} // namespace cuconform::fleet
