#include "kit/gpu/large_memory.hpp"

#include "kit/gpu/device.hpp"
#include "kit/gpu/handles.hpp"
#include "kit/recorder.hpp"
#include "kit/resources.hpp"

#include <sys/mman.h>

#include <atomic>
#include <stdexcept>

namespace cuconform::kit {
namespace {

constexpr std::size_t GiB = 1024 * MiB; // NOLINT(readability-identifier-naming)

std::atomic<std::size_t> large_on_device{0};
std::atomic<std::size_t> large_on_host{0};

std::size_t most_to_hold(Residence residence)
{
    if (residence == Residence::device) {
        return 6 * GiB;
    }
    if (Recorder::current().setting().is_thorough) {
        return 5 * GiB;
    }
    return residence == Residence::pageable ? 2 * GiB : 512 * MiB;
}

/// As much must stay free as the claim then holds.
void require_room_on_device(std::size_t size)
{
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cudaMemGetInfo(&free, &total));
    const std::size_t wanted = 2 * (large_on_device + size);
    // A GPU of just that size never has it free: contexts and a desktop take their share.
    unsupported_unless(wanted <= 512 * MiB || total >= wanted + (2 * GiB),
                       "a GPU with more memory");
    if (free + large_on_device < wanted) {
        held_up_by("too little of the GPU's memory is free");
    }
}

void require_room_on_host(std::size_t size)
{
    if (host_memory_to_spare() < large_on_host + size) {
        held_up_by("too little of the host's memory is free, within the cgroup's limit");
    }
}

void* acquire(Residence residence, std::size_t size)
{
    void* memory = nullptr;
    if (residence == Residence::device) {
        MUST(cudaMalloc(&memory, size));
    } else if (residence == Residence::pinned) {
        MUST(cudaHostAlloc(&memory, size, cudaHostAllocMapped));
    } else {
        memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            throw std::bad_alloc{};
        }
    }
    return memory;
}

/// A failure stays as the last error: a leftover.
void release(Residence residence, void* memory, std::size_t size)
{
    if (residence == Residence::device) {
        static_cast<void>(cudaFree(memory));
    } else if (residence == Residence::pinned) {
        static_cast<void>(cudaFreeHost(memory));
    } else {
        static_cast<void>(cudaDeviceSynchronize());
        if (residence == Residence::registered) {
            static_cast<void>(cudaHostUnregister(memory));
        }
        munmap(memory, size);
    }
}

} // namespace

LargeMemory large_memory(Residence residence, std::size_t size)
{
    const detail::OwnCalls own;
    const bool is_device = residence == Residence::device;
    std::atomic<std::size_t>& held = is_device ? large_on_device : large_on_host;
    if (held + size > most_to_hold(residence)) {
        throw std::runtime_error{text("a claim may hold at most ",
                                      size_name(most_to_hold(residence)), " of this memory")};
    }
    (is_device ? require_room_on_device : require_room_on_host)(size);
    // With shared memory, as on a Jetson, the GPU's is the host's.
    if (is_device && device_attribute(cudaDevAttrIntegrated) == 1) {
        require_room_on_host(size);
    }
    unsupported_unless(residence != Residence::registered ||
                           device_attribute(cudaDevAttrHostRegisterSupported) == 1,
                       "a GPU that can use registered memory");

    auto* const raw = static_cast<std::byte*>(acquire(residence, size));
    held += size;
    detail::count_handle(+1);
    LargeMemory memory{residence,
                       size,
                       {raw,
                        [residence, size, &held](std::byte* bytes) {
                            const detail::OwnCalls own_release;
                            release(residence, bytes, size);
                            held -= size;
                            detail::count_handle(-1);
                        }},
                       residence == Residence::pageable ? nullptr : raw};
    if (residence == Residence::registered) {
        MUST(cudaHostRegister(raw, size, cudaHostRegisterMapped));
        MUST(cudaHostGetDevicePointer(reinterpret_cast<void**>(&memory.on_device), raw, 0));
    }
    return memory;
}

} // namespace cuconform::kit
