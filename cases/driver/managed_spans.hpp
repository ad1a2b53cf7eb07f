#pragma once

#include "memory_samples.hpp"

// Ranges of managed memory, and the hints that the driver API gives and reads about them.

struct DriverSpan {
    CUdeviceptr start{};
    std::size_t bytes{};
};

/// An id that no device or NUMA node has, and no query gives.
inline constexpr int id_of_nothing = 9999;

/// Its id is said to be ignored.
inline constexpr CUmemLocation on_host_whatever_the_id{CU_MEM_LOCATION_TYPE_HOST, id_of_nothing};

/// A managed allocation that is large enough to share no page, and so no hint, with another.
/// It converts to the span of its first four pages.
class DriverManagedPages {
public:
    DriverManagedPages()
    {
        const Unbroken set_up;
        MUST(cuMemAllocManaged(memory_.put(), 2 * MiB, CU_MEM_ATTACH_GLOBAL));
    }

    operator DriverSpan() const { return pages(0, 4); }
    [[nodiscard]] int* ints(std::size_t page = 0) const { return pointer_at(pages(page).start); }

    [[nodiscard]] DriverSpan pages(std::size_t first, std::size_t count = 1) const
    {
        return {memory_ + host_page_bytes(first), host_page_bytes(count)};
    }

    /// The last byte of the second page, and the first of the third.
    [[nodiscard]] DriverSpan two_bytes_across_pages() const { return {pages(2).start - 1, 2}; }

private:
    OwnedDriverMemory memory_;
};

inline CUmemLocation on_numa_node_of_gpu()
{
    const int node = driver_attribute(CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID);
    unsupported_unless(node >= 0, "a host with NUMA nodes");
    return {CU_MEM_LOCATION_TYPE_HOST_NUMA, node};
}

inline CUmemLocation on_gpu_past_the_last()
{
    return {CU_MEM_LOCATION_TYPE_DEVICE, OUTPUT_OF(int, cuDeviceGetCount(&out))};
}

inline CUresult advise_span(DriverSpan span, CUmem_advise advice, CUmemLocation location = on_gpu)
{
    return cuMemAdvise(span.start, span.bytes, advice, location);
}

inline CUresult prefetch_span(DriverSpan span, CUmemLocation location, CUstream stream = nullptr)
{
    return cuMemPrefetchAsync(span.start, span.bytes, location, 0, stream);
}

inline int span_attribute(DriverSpan span, CUmem_range_attribute which)
{
    int value = id_of_nothing;
    MUST(cuMemRangeGetAttribute(&value, sizeof value, which, span.start, span.bytes));
    return value;
}

inline CUmemLocationType span_location_type(DriverSpan span, CUmem_range_attribute which)
{
    return static_cast<CUmemLocationType>(span_attribute(span, which));
}

inline int span_read_mostly(DriverSpan span)
{
    return span_attribute(span, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY);
}

inline int span_preference(DriverSpan span)
{
    return span_attribute(span, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION);
}

/// Waits for the device first.
inline int span_last_prefetch(DriverSpan span)
{
    synchronize();
    return span_attribute(span, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION);
}

inline std::vector<int> span_accessors(DriverSpan span, std::size_t room = 1)
{
    std::vector<int> devices(room, id_of_nothing);
    MUST(cuMemRangeGetAttribute(devices.data(), room * sizeof(int),
                                CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, span.start, span.bytes));
    return devices;
}

/// Runs a variant for each kind of memory that no call about managed ranges may take here.
inline void with_each_unmanaged_span(const std::function<void(DriverSpan)>& check)
{
    variant("device memory", [&] {
        const MemorySample device{SampleKind::device};
        check({device.start(), device.bytes()});
    });
    if (device_attribute(cudaDevAttrPageableMemoryAccess) == 0) {
        variant("pageable memory", [&] {
            const PagesToRegister pages;
            check({driver_address(pages.ints()), PagesToRegister::bytes()});
        });
    }
}
