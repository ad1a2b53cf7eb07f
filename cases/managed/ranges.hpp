#pragma once

#include "kit/kit.hpp"

#include <unistd.h>

using ManagedRange = std::span<char>;

inline constexpr cudaMemLocation first_gpu_location{cudaMemLocationTypeDevice, 0};

inline constexpr cudaMemLocation cpu_location{cudaMemLocationTypeHost, 0};

/// An id that no device or NUMA node has, and no query gives.
inline constexpr int absurd_location_id = 9999;

/// A managed allocation that is large enough to share no page, and so no advice, with another.
/// It converts to the range of its first four pages.
class ManagedPages {
public:
    ManagedPages() { MUST(cudaMallocManaged(memory_.put(), bytes, cudaMemAttachGlobal)); }

    operator ManagedRange() const { return pages(0, 4); }
    [[nodiscard]] int* ints() const { return static_cast<int*>(memory_.get()); }

    [[nodiscard]] ManagedRange pages(std::size_t first, std::size_t count = 1) const
    {
        const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        return {static_cast<char*>(memory_.get()) + (first * page), count * page};
    }

    /// The last byte of the second page, and the first of the third.
    [[nodiscard]] ManagedRange two_bytes_across_pages() const { return {&pages(1).back(), 2}; }

private:
    static constexpr std::size_t bytes = 2 * MiB;

    OwnedDeviceMemory memory_;
};

/// The host's NUMA node that is closest to the GPU.
inline cudaMemLocation numa_node_of_gpu()
{
    const int node = device_attribute(cudaDevAttrHostNumaId);
    unsupported_unless(node >= 0, "a host with NUMA nodes");
    return {cudaMemLocationTypeHostNuma, node};
}

inline cudaMemLocation gpu_past_the_last()
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    return {cudaMemLocationTypeDevice, count};
}

inline cudaError_t advise_range(ManagedRange range, cudaMemoryAdvise advice,
                                cudaMemLocation location = first_gpu_location)
{
    const void* const start = range.data();
    return cleared(cudaMemAdvise(start, range.size(), advice, location));
}

inline cudaError_t prefetch_range(ManagedRange range, cudaMemLocation location,
                                  cudaStream_t stream = nullptr)
{
    const void* const start = range.data();
    return cleared(cudaMemPrefetchAsync(start, range.size(), location, 0, stream));
}

inline int range_attribute(ManagedRange range, cudaMemRangeAttribute which)
{
    int value = absurd_location_id;
    MUST(cudaMemRangeGetAttribute(&value, sizeof value, which, range.data(), range.size()));
    return value;
}

inline cudaMemLocationType range_location_type(ManagedRange range, cudaMemRangeAttribute which)
{
    auto type = static_cast<cudaMemLocationType>(7); // no enumerator, so never an answer
    MUST(cudaMemRangeGetAttribute(&type, sizeof type, which, range.data(), range.size()));
    return type;
}

inline int read_mostly_of(ManagedRange range)
{
    return range_attribute(range, cudaMemRangeAttributeReadMostly);
}

inline int preferred_location_of(ManagedRange range)
{
    return range_attribute(range, cudaMemRangeAttributePreferredLocation);
}

/// Waits for the device first.
inline int last_prefetch_of(ManagedRange range)
{
    synchronize();
    return range_attribute(range, cudaMemRangeAttributeLastPrefetchLocation);
}

inline std::vector<int> accessors_of(ManagedRange range, std::size_t room = 1)
{
    std::vector<int> devices(room, absurd_location_id);
    MUST(cudaMemRangeGetAttribute(devices.data(), room * sizeof(int),
                                  cudaMemRangeAttributeAccessedBy, range.data(), range.size()));
    return devices;
}

/// Runs a variant for each kind of memory that no call about managed ranges may take here.
inline void with_each_unmanaged_range(const std::function<void(ManagedRange)>& check)
{
    variant("device memory", [&] {
        const DeviceArray<char> device(4096);
        check({device.data(), device.size()});
    });
    if (device_attribute(cudaDevAttrPageableMemoryAccess) == 0) {
        variant("pageable memory", [&] {
            std::vector<char> pageable(4096);
            check(pageable);
        });
    }
}
