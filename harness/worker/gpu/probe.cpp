#include "worker/gpu/probe.hpp"

#include "kit/describe.hpp"
#include "kit/enum_names.hpp"
#include "kit/gpu/device.hpp"
#include "kit/gpu/handles.hpp"
#include "worker/build_facts.hpp"
#include "worker/gpu/context.hpp"
#include "worker/gpu/driver_facts.hpp"

#include <fmt/format.h>

namespace cuconform::worker {
namespace {

using model::Probe;

/// Keeps the first failure.
bool succeeds(cudaError_t result, const char* call, Probe& probe)
{
    if (result != cudaSuccess && !probe.failure) {
        probe.failure = {call, result, kit::to_string(result)};
    }
    return !probe.failure;
}

/// As `nvidia-smi -L` has it.
std::string uuid_name(const cudaDeviceProp& gpu)
{
    const bool is_instance = std::string_view{gpu.name}.find(" MIG ") != std::string_view::npos;
    std::string name = is_instance ? "MIG" : "GPU";
    std::size_t position = 0;
    for (const char byte : gpu.uuid.bytes) {
        const bool starts_group =
            position == 0 || (position >= 4 && position <= 10 && position % 2 == 0);
        name += fmt::format("{}{:02x}", starts_group ? "-" : "", static_cast<unsigned char>(byte));
        ++position;
    }
    return name;
}

void describe_first_gpu(Probe& probe)
{
    cudaDeviceProp properties{};
    if (!succeeds(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties", probe)) {
        return;
    }
    model::Environment& environment = probe.environment;
    environment.gpu = properties.name;
    environment.gpu_uuid = uuid_name(properties);
    environment.architecture = fmt::format("sm_{}{}", properties.major, properties.minor);
    environment.pcie_link = pcie_link(fmt::format("{:04x}:{:02x}:{:02x}.0", properties.pciDomainID,
                                                  properties.pciBusID, properties.pciDeviceID));
    for (const auto& [which, name] : kit::enumerators(cudaDevAttrWarpSize)) {
        int value = 0;
        if (kit::cleared(cudaDeviceGetAttribute(&value, which, 0)) == cudaSuccess) {
            environment.attributes[name] = value;
        }
    }
}

std::vector<std::size_t> peers_of(int ordinal, int count)
{
    std::vector<std::size_t> peers;
    for (int other = 0; other < count; ++other) {
        int can_access = 0;
        if (other != ordinal &&
            kit::cleared(cudaDeviceCanAccessPeer(&can_access, ordinal, other)) == cudaSuccess &&
            can_access != 0) {
            peers.push_back(static_cast<std::size_t>(other));
        }
    }
    return peers;
}

void try_a_kernel(Probe& probe)
{
    constexpr int written = 42;
    int read_back = 0;
    kit::OwnedDeviceMemory memory;
    if (!succeeds(cudaSetDevice(0), "cudaSetDevice", probe) ||
        !succeeds(cudaMalloc(memory.put(), sizeof written), "cudaMalloc", probe)) {
        return;
    }
    kit::store_on_device(static_cast<int*>(memory.get()), written);
    if (succeeds(cudaGetLastError(), "a kernel launch", probe) &&
        succeeds(cudaMemcpy(&read_back, memory, sizeof read_back, cudaMemcpyDeviceToHost),
                 "cudaMemcpy", probe) &&
        read_back != written) {
        probe.failure = {"a kernel and a copy back", cudaSuccess, "but with a wrong result"};
    }
}

} // namespace

Probe survey()
{
    Probe probe{.environment = build_facts()};
    int count = 0;
    succeeds(cudaGetDeviceCount(&count), "cudaGetDeviceCount", probe);
    describe_driver(probe.environment);
    for (int ordinal = 0; ordinal < count && !probe.failure; ++ordinal) {
        cudaDeviceProp properties{};
        succeeds(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties", probe);
        probe.gpu_uuids.push_back(uuid_name(properties));
        probe.peers.push_back(peers_of(ordinal, count));
    }
    probe.environment.gpu_count = static_cast<int>(probe.gpu_uuids.size());
    return probe;
}

Probe probe()
{
    Probe probe = survey();
    describe_first_gpu(probe);
    if (!probe.failure) {
        try_a_kernel(probe);
    }
    std::size_t free = 0;
    std::size_t total = 0;
    if (!probe.failure && succeeds(cudaMemGetInfo(&free, &total), "cudaMemGetInfo", probe)) {
        probe.free_bytes = free;
        probe.contention = other_work_on_gpu();
    }
    return probe;
}

} // namespace cuconform::worker
