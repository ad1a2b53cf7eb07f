#pragma once

#include "commands/fleet/scheduler.hpp"

#include <map>

// What `kubectl get` says of nodes, jobs and pods, and what that means.
namespace cuconform::fleet {

struct ClusterNode {
    bool is_for_gpus{}; ///< even if it offers none now
    int gpus{};
    int healthy_gpus{};
    bool is_cordoned{};
    bool is_ready{};
};

struct ClusterJob {
    std::string pod{};
    JobState state{};
};

/// The flags that make kubectl print what is parsed below.
std::string format_of_nodes();
std::string format_of_jobs();
std::string format_of_pods();

/// By name.
std::map<std::string, ClusterNode> parse_cluster_nodes(std::string_view nodes);
std::map<std::string, ClusterJob> parse_cluster_jobs(std::string_view jobs, std::string_view pods);

/// Why the node cannot take a job that asks for so many GPUs, or else for all; empty if it can.
std::string outage_of(const ClusterNode& node, std::optional<int> gpus);

} // namespace cuconform::fleet
