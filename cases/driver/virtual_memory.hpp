#pragma once

#include "driver.hpp"

#include <fcntl.h>
#include <unistd.h>

// What the claims about virtual memory, pools and sharing have in common.

inline constexpr auto by_posix_descriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

using PhysicalMemory = Owned<CUmemGenericAllocationHandle, cuMemRelease>;

inline std::size_t bytes_in_host_page()
{
    return static_cast<std::size_t>(getpagesize());
}

inline int* ints_at_address(CUdeviceptr address)
{
    return reinterpret_cast<int*>(address); // NOLINT(performance-no-int-to-ptr): it is a pointer
}

inline int int_at_address(CUdeviceptr address)
{
    const Unbroken set_up;
    return OUTPUT_OF(int, cuMemcpyDtoH(&out, address, sizeof out));
}

inline void put_int_at_address(CUdeviceptr address, int value)
{
    const Unbroken set_up;
    MUST(cuMemcpyHtoD(address, &value, sizeof value));
    synchronize();
}

/// In a child: prints one finding as a line.
template <class Value>
void print_for_parent(const Value& value)
{
    std::puts(describe(value).c_str());
}

/// Owns the file descriptor that an export gives.
class ExportedDescriptor {
public:
    int* put() { return &number_; }
    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] bool is_open() const { return fcntl(number_, F_GETFD) != -1; }

    /// The number, under which a child now inherits it.
    [[nodiscard]] int for_child() const
    {
        fcntl(number_, F_SETFD, 0);
        return number_;
    }

    void close_now()
    {
        if (number_ >= 0) {
            close(std::exchange(number_, -1));
        }
    }

private:
    int number_ = -1;
    Finally close_{[this] { close_now(); }};
};

/// A descriptor as an import takes it.
inline void* descriptor_as_handle(int descriptor)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the descriptor itself stands in for the pointer
    return reinterpret_cast<void*>(static_cast<std::intptr_t>(descriptor));
}

inline void need_virtual_memory()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) ==
                           1,
                       "virtual memory management");
}

inline CUmemAllocationProp physical_properties(CUmemLocation location = on_gpu)
{
    need_virtual_memory();
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = location;
    return properties;
}

inline CUmemAllocationProp exportable_properties(CUmemLocation location = on_gpu)
{
    unsupported_unless(
        driver_attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED) == 1,
        "memory that is shared by file descriptor");
    CUmemAllocationProp properties = physical_properties(location);
    properties.requestedHandleTypes = by_posix_descriptor;
    return properties;
}

/// The minimum granularity.
inline std::size_t granule_bytes(const CUmemAllocationProp& properties = physical_properties())
{
    const Unbroken set_up;
    return OUTPUT_OF(std::size_t, cuMemGetAllocationGranularity(&out, &properties,
                                                                CU_MEM_ALLOC_GRANULARITY_MINIMUM));
}

inline PhysicalMemory make_physical(std::size_t bytes,
                                    const CUmemAllocationProp& properties = physical_properties())
{
    PhysicalMemory memory;
    MUST(cuMemCreate(memory.put(), bytes, &properties, 0));
    return memory;
}

inline CUresult try_making_physical(std::size_t bytes, const CUmemAllocationProp& properties,
                                    unsigned long long flags = 0)
{
    PhysicalMemory memory;
    return cuMemCreate(memory.put(), bytes, &properties, flags);
}

inline CUresult set_range_access(CUdeviceptr address, std::size_t bytes, CUmemAccess_flags flags,
                                 CUmemLocation location = on_gpu)
{
    const CUmemAccessDesc access{location, flags};
    return cuMemSetAccess(address, bytes, &access, 1);
}

inline CUmemAccess_flags range_access(CUdeviceptr address, CUmemLocation location = on_gpu)
{
    unsigned long long flags = CU_MEM_ACCESS_FLAGS_PROT_MAX; // which no claim expects
    MUST(cuMemGetAccess(&flags, &location, address));
    return static_cast<CUmemAccess_flags>(flags & CU_MEM_ACCESS_FLAGS_PROT_MAX);
}

/// Tells without touching the address.
inline bool has_physical_backing(CUdeviceptr address)
{
    const Unbroken set_up;
    PhysicalMemory memory;
    return cuMemRetainAllocationHandle(memory.put(), ints_at_address(address)) == CUDA_SUCCESS;
}

/// A reservation. In the end it unmaps what `map` mapped and frees itself, unless the claim has.
class ReservedRange {
public:
    /// Holds nothing until `reserve`.
    ReservedRange() { need_virtual_memory(); }
    explicit ReservedRange(std::size_t bytes) : ReservedRange{} { MUST(reserve(bytes)); }

    operator CUdeviceptr() const { return base_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    CUresult reserve(std::size_t bytes, std::size_t alignment = 0, CUdeviceptr hint = 0,
                     unsigned long long flags = 0)
    {
        size_ = bytes;
        return cuMemAddressReserve(&base_, bytes, alignment, hint, flags);
    }

    /// Maps at `position` bytes from the start.
    CUresult map(std::size_t position, std::size_t bytes, CUmemGenericAllocationHandle memory,
                 std::size_t offset = 0, unsigned long long flags = 0)
    {
        const CUresult result = cuMemMap(base_ + position, bytes, offset, memory, flags);
        if (result == CUDA_SUCCESS) {
            mappings_.emplace_back(base_ + position, bytes);
        }
        return result;
    }

    /// Maps, and lets the GPU read and write.
    void map_for_gpu(std::size_t position, std::size_t bytes, CUmemGenericAllocationHandle memory)
    {
        MUST(map(position, bytes, memory));
        const Unbroken set_up; // or the GPU could fault
        MUST(set_range_access(base_ + position, bytes, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    }

private:
    /// A failure that matters is seen as a leftover.
    void clean_up() const
    {
        if (!mappings_.empty()) {
            cuCtxSynchronize(); // unmapping need not wait for the work that uses the range
        }
        for (const auto& [address, bytes] : mappings_) {
            cuMemUnmap(address, bytes);
        }
        if (base_ != 0) {
            cuMemAddressFree(base_, size_);
        }
    }

    CUdeviceptr base_ = 0;
    std::size_t size_ = 0;
    std::vector<std::pair<CUdeviceptr, std::size_t>> mappings_;
    Finally clean_up_{[this] { clean_up(); }};
};

/// A range that the memory fills, and that the GPU can read and write.
class MappedRange : public ReservedRange {
public:
    MappedRange(CUmemGenericAllocationHandle memory, std::size_t bytes) : ReservedRange{bytes}
    {
        map_for_gpu(0, bytes, memory);
    }
};

/// The size of the dma_buf that cuMemGetHandleForAddressRange gives for a range is the range's.
inline void check_dma_buf_covers(CUdeviceptr address, std::size_t bytes)
{
    ExportedDescriptor descriptor;
    CHECK_SUCCEEDS(cuMemGetHandleForAddressRange(descriptor.put(), address, bytes,
                                                 CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0));
    CHECK(descriptor.is_open());
    if (descriptor.is_open()) {
        CHECK(lseek(descriptor.number(), 0, SEEK_END) == static_cast<off_t>(bytes));
    }
}
