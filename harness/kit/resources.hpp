#pragma once

#include <cstddef>
#include <string>
#include <vector>

// What this process holds of the host, and what the host has left.
namespace cuconform::kit {

struct HeldResource {
    std::string name{};
    double amount{};
    bool is_bytes{}; ///< or else a count
};

/// The heap in use, resident memory, descriptors, threads and mappings. The heap is exact to the
/// byte, and shows a leak that fills memory which was resident already.
std::vector<HeldResource> host_resources_held();

/// What claims may take of the host's memory: half of what is free within each enclosing cgroup's
/// limit, shared among the node's GPUs. `root` is the folder that holds proc/, sys/ and dev/.
std::size_t host_memory_to_spare(const std::string& root = "");

} // namespace cuconform::kit
