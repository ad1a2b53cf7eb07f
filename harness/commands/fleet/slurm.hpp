#pragma once

#include "base/text/strings.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Slurm's commands. Each function throws std::runtime_error with Slurm's own words.
namespace cuconform::fleet {

struct SlurmNode {
    std::string partition{};
    bool is_in_default_partition{};
    int gpus{};
    std::string outage{}; ///< why it can take no job; empty if it can
};

/// By name: those of the partition, or of all if it is empty.
std::map<std::string, SlurmNode> slurm_nodes(const std::string& partition);
std::map<std::string, SlurmNode> parse_nodes(std::string_view sinfo_output);

/// "n[1-2]" gives n1 and n2.
Strings expand_hosts(const std::string& list);

/// Returns the job's id.
std::string submit(Argv options, const std::filesystem::path& script, const Argv& arguments);

struct SlurmJob {
    std::string state{};
    std::string reason{};
};

/// By id: the jobs of this name that Slurm still remembers.
std::map<std::string, SlurmJob> jobs_named(const std::string& name);

void cancel(const std::string& id_or_filter);

} // namespace cuconform::fleet
