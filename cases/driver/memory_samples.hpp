#pragma once

#include "driver.hpp"

#include <sys/mman.h>
#include <unistd.h>

// Memory of every kind, and what the driver says about a pointer into it.

inline std::size_t host_page_bytes(std::size_t pages = 1)
{
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

template <class Element = int>
Element* pointer_at(CUdeviceptr address)
{
    return reinterpret_cast<Element*>(address); // NOLINT(performance-no-int-to-ptr): it was one
}

/// Four fresh pages of pageable memory. What `pin` registered is unregistered at the end, if it
/// still is.
class PagesToRegister {
public:
    PagesToRegister()
    {
        unsupported_unless(start_ != MAP_FAILED, "pages that Linux agrees to map");
    }

    [[nodiscard]] static std::size_t bytes() { return host_page_bytes(4); }
    [[nodiscard]] int* ints() const { return static_cast<int*>(start_); }
    [[nodiscard]] void* at(std::size_t offset) const { return static_cast<char*>(start_) + offset; }
    [[nodiscard]] void* page(std::size_t index) const { return at(host_page_bytes(index)); }

    CUresult pin(unsigned flags = CU_MEMHOSTREGISTER_DEVICEMAP)
    {
        return pin(start_, bytes(), flags);
    }

    CUresult pin(void* from, std::size_t length, unsigned flags = CU_MEMHOSTREGISTER_DEVICEMAP)
    {
        const CUresult result = cuMemHostRegister(from, length, flags);
        if (result == CUDA_SUCCESS) {
            pinned_.push_back(from);
        }
        return result;
    }

private:
    void* start_ =
        mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    std::vector<void*> pinned_;
    Finally release_{[this] {
        for (void* from : pinned_) {
            cuMemHostUnregister(from);
        }
        munmap(start_, bytes());
    }};
};

/// A reserved range of four granules, each of which can be mapped alone. Its calls are set-up.
class FourGranules {
public:
    using Physical = Owned<CUmemGenericAllocationHandle, cuMemRelease>;

    FourGranules()
    {
        unsupported_unless(
            driver_attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 1,
            "virtual memory management");
        const Unbroken set_up;
        const CUmemAllocationProp plain = properties();
        MUST(cuMemGetAllocationGranularity(&granule_, &plain, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
        MUST(cuMemAddressReserve(&start_, bytes(), 0, 0, 0));
    }

    [[nodiscard]] static CUmemAllocationProp properties()
    {
        CUmemAllocationProp plain{};
        plain.type = CU_MEM_ALLOCATION_TYPE_PINNED;
        plain.location = on_gpu;
        return plain;
    }

    [[nodiscard]] std::size_t granule() const { return granule_; }
    [[nodiscard]] std::size_t bytes() const { return 4 * granule_; }
    [[nodiscard]] CUdeviceptr at(std::size_t index) const { return start_ + (index * granule_); }

    [[nodiscard]] Physical create(const CUmemAllocationProp& wanted = properties()) const
    {
        const Unbroken set_up;
        Physical physical;
        MUST(cuMemCreate(physical.put(), granule_, &wanted, 0));
        return physical;
    }

    /// The mapping keeps the physical memory alive, so the handle may go first.
    CUdeviceptr map(std::size_t index, const Physical& physical,
                    CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
    {
        const Unbroken set_up;
        MUST(cuMemMap(at(index), granule_, 0, physical, 0));
        mapped_.push_back(at(index));
        if (access != CU_MEM_ACCESS_FLAGS_PROT_NONE) {
            const CUmemAccessDesc rights{on_gpu, access};
            MUST(cuMemSetAccess(at(index), granule_, &rights, 1));
        }
        return at(index);
    }

    void unmap_all()
    {
        const Unbroken set_up;
        for (const CUdeviceptr address : std::exchange(mapped_, {})) {
            cuMemUnmap(address, granule_);
        }
    }

private:
    std::size_t granule_ = 0;
    CUdeviceptr start_ = 0;
    std::vector<CUdeviceptr> mapped_;
    Finally release_{[this] {
        unmap_all();
        if (start_ != 0) {
            cuMemAddressFree(start_, bytes());
        }
    }};
};

enum class SampleKind : std::uint8_t { device, pinned, registered, managed, pooled, mapped };

constexpr auto names_of(SampleKind /*tag*/)
{
    return std::to_array<std::string_view>(
        {"device", "pinned", "registered", "managed", "pooled", "virtual"});
}

inline constexpr std::array every_sample_kind{SampleKind::device,     SampleKind::pinned,
                                              SampleKind::registered, SampleKind::managed,
                                              SampleKind::pooled,     SampleKind::mapped};

/// The kinds that belong to the context in which they were made.
inline constexpr std::array sample_kinds_of_a_context{SampleKind::device, SampleKind::pinned,
                                                      SampleKind::registered, SampleKind::managed};

/// One allocation, made as set-up. A kind that the GPU lacks makes the variant unsupported.
class MemorySample {
public:
    explicit MemorySample(SampleKind kind) : kind_{kind}
    {
        const Unbroken set_up;
        start_ = allocate();
    }

    [[nodiscard]] SampleKind kind() const { return kind_; }
    [[nodiscard]] CUdeviceptr start() const { return start_; }
    [[nodiscard]] CUdeviceptr last() const { return start_ + bytes_ - 1; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// Where kernels find the start.
    [[nodiscard]] CUdeviceptr start_on_device() const
    {
        const Unbroken set_up;
        return pages_ ? OUTPUT_OF(CUdeviceptr, cuMemHostGetDevicePointer(&out, pages_->ints(), 0))
                      : start_;
    }

private:
    CUdeviceptr allocate()
    {
        switch (kind_) {
        case SampleKind::device:
            MUST(cuMemAlloc(memory_.put(), bytes_));
            break;
        case SampleKind::pinned:
            MUST(cuMemHostAlloc(pinned_.put(), bytes_, 0));
            return driver_address(pinned_);
        case SampleKind::registered:
            unsupported_unless(device_attribute(cudaDevAttrHostRegisterSupported) == 1,
                               "host registration");
            pages_ = std::make_unique<PagesToRegister>();
            MUST(pages_->pin());
            return driver_address(pages_->ints());
        case SampleKind::managed:
            unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
            MUST(cuMemAllocManaged(memory_.put(), bytes_, CU_MEM_ATTACH_GLOBAL));
            break;
        case SampleKind::pooled:
            unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1,
                               "memory pools");
            MUST(cuMemAllocAsync(memory_.put(), bytes_, nullptr));
            synchronize();
            break;
        case SampleKind::mapped:
            granules_ = std::make_unique<FourGranules>();
            bytes_ = granules_->granule();
            return granules_->map(1, granules_->create());
        }
        return memory_;
    }

    SampleKind kind_;
    std::size_t bytes_ = PagesToRegister::bytes();
    CUdeviceptr start_ = 0;
    OwnedDriverMemory memory_;
    OwnedDriverHostMemory pinned_;
    std::unique_ptr<PagesToRegister> pages_;
    std::unique_ptr<FourGranules> granules_;
};

using SampleCheck = std::function<void(const MemorySample&)>;

inline void with_samples_of(std::span<const SampleKind> kinds, const SampleCheck& check)
{
    for (const SampleKind kind : kinds) {
        variant(text(kind), [&] { check(MemorySample{kind}); });
    }
}

inline void with_each_sample(const SampleCheck& check)
{
    with_samples_of(every_sample_kind, check);
}

/// Room for any attribute of a pointer. The reference gives no type for most, so this finds out how
/// much was written: the top byte of no answer is the filler.
class PointerAnswer {
public:
    PointerAnswer() { bytes_.fill(filler); }

    [[nodiscard]] void* room() { return bytes_.data(); }

    [[nodiscard]] std::size_t width() const
    {
        std::size_t written = bytes_.size();
        while (written > 0 && bytes_.at(written - 1) == filler) {
            --written;
        }
        return written;
    }

    /// 7 if nothing was written, which is no flag, type or address.
    [[nodiscard]] std::uint64_t value() const
    {
        std::uint64_t number = width() == 0 ? 7 : 0;
        std::memcpy(&number, bytes_.data(), std::min(width(), sizeof number));
        return number;
    }

private:
    static constexpr unsigned char filler = 0xa5;

    alignas(std::uint64_t) std::array<unsigned char, 32> bytes_{};
};

inline CUresult result_of_pointer_query(CUdeviceptr address, CUpointer_attribute which)
{
    return cuPointerGetAttribute(PointerAnswer{}.room(), which, address);
}

/// Checks that the query succeeds and answers.
inline std::uint64_t pointer_attribute(CUdeviceptr address, CUpointer_attribute which)
{
    PointerAnswer answer;
    const CUresult result = cuPointerGetAttribute(answer.room(), which, address);
    CHECK(result == CUDA_SUCCESS);
    if (result == CUDA_SUCCESS) {
        CHECK(answer.width() > 0);
    }
    return answer.value();
}

/// For an address, a handle or an id, which a report must not show.
inline bool pointer_attribute_is(CUdeviceptr address, CUpointer_attribute which,
                                 std::uint64_t expected)
{
    return pointer_attribute(address, which) == expected;
}

/// What the runtime says lies at the address.
inline cudaMemoryType memory_type_at(CUdeviceptr address)
{
    return memory_type_of(pointer_at(address));
}

/// The memory must be pinned, and a kernel must read and write it through its device pointer.
inline void check_kernel_reaches_host_memory(void* memory)
{
    const cudaMemoryType type = memory_type_of(memory);
    CHECK(type == cudaMemoryTypeHost);
    if (type != cudaMemoryTypeHost) {
        return;
    }
    CUdeviceptr on_device = 0;
    CHECK_SUCCEEDS(cuMemHostGetDevicePointer(&on_device, memory, 0));
    *static_cast<int*>(memory) = 4;
    if (memory_type_at(on_device) != cudaMemoryTypeUnregistered) { // or the kernel would fault
        appending(pointer_at(on_device), 2).queue();
        synchronize();
    }
    CHECK(*static_cast<int*>(memory) == 42);
}

/// A copy into pageable memory would wait for the stream.
inline void check_copy_treats_as_pinned(int* memory)
{
    const DeviceArray<int> source(std::vector{7});
    const Stream stream;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] {
        MUST(cuMemcpyDtoHAsync(memory, driver_address(source), sizeof(int), stream));
    }) == Call::returns);
    synchronize();
    CHECK(*memory == 7);
}
