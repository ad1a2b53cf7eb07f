#pragma once

#include "kit/kit.hpp"

#include <limits>

/// Large enough to fill what a pool reserves in one step, so that no two blocks share a step.
inline constexpr std::size_t pool_block = 32 * MiB;

inline constexpr std::uint64_t pool_never_releases = std::numeric_limits<std::uint64_t>::max();

inline auto has_memory_pools()
{
    return attribute(cudaDevAttrMemoryPoolsSupported) == 1;
}

inline cudaMemPoolProps pool_properties(cudaMemLocation location = {cudaMemLocationTypeDevice, 0})
{
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = location;
    return properties;
}

inline OwnedPool make_pool(const cudaMemPoolProps& properties = pool_properties())
{
    OwnedPool pool;
    MUST(cudaMemPoolCreate(pool.put(), &properties));
    return pool;
}

inline cudaError_t try_making_pool(const cudaMemPoolProps& properties)
{
    OwnedPool pool;
    return cleared(cudaMemPoolCreate(pool.put(), &properties));
}

inline cudaMemPool_t default_pool_of(int device)
{
    return OUTPUT_OF(cudaMemPool_t, cudaDeviceGetDefaultMemPool(&out, device));
}

inline cudaMemPool_t current_pool_of(int device)
{
    return OUTPUT_OF(cudaMemPool_t, cudaDeviceGetMemPool(&out, device));
}

/// For a Finally.
inline void restore_default_pool()
{
    cudaMemPool_t pool = nullptr;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaDeviceSetMemPool(0, pool);
}

/// An attribute of 64 bits.
inline std::uint64_t pool_bytes(cudaMemPool_t pool, cudaMemPoolAttr which)
{
    std::uint64_t bytes = 1; // which no claim expects
    MUST(cudaMemPoolGetAttribute(pool, which, &bytes));
    return bytes;
}

inline std::uint64_t used_in_pool(cudaMemPool_t pool)
{
    return pool_bytes(pool, cudaMemPoolAttrUsedMemCurrent);
}

inline std::uint64_t reserved_by_pool(cudaMemPool_t pool)
{
    return pool_bytes(pool, cudaMemPoolAttrReservedMemCurrent);
}

inline void set_pool_bytes(cudaMemPool_t pool, cudaMemPoolAttr which, std::uint64_t bytes)
{
    MUST(cudaMemPoolSetAttribute(pool, which, &bytes));
}

inline void set_pool_policy(cudaMemPool_t pool, cudaMemPoolAttr which, int is_enabled)
{
    MUST(cudaMemPoolSetAttribute(pool, which, &is_enabled));
}

inline cudaMemAccessFlags pool_access_from(cudaMemPool_t pool, cudaMemLocation location)
{
    cudaMemAccessFlags flags = cudaMemAccessFlagsProtRead; // which no claim expects
    MUST(cudaMemPoolGetAccess(&flags, pool, &location));
    return flags;
}

inline cudaError_t set_pool_access(cudaMemPool_t pool, cudaMemLocation location,
                                   cudaMemAccessFlags flags)
{
    const cudaMemAccessDesc access{location, flags};
    return cleared(cudaMemPoolSetAccess(pool, &access, 1));
}

/// Not cudaFree, after which the pool may still count the memory as in use.
inline cudaError_t free_pool_memory(void* memory)
{
    cudaDeviceSynchronize();
    cudaFreeAsync(memory, nullptr);
    return cudaDeviceSynchronize();
}

using PoolMemory = Owned<void*, free_pool_memory>;

inline PoolMemory take_from_pool(cudaMemPool_t pool, std::size_t bytes,
                                 cudaStream_t stream = nullptr)
{
    PoolMemory memory;
    MUST(cudaMallocFromPoolAsync(memory.put(), bytes, pool, stream));
    return memory;
}

/// Has the stream write 7 to the memory and read it back.
inline int echo_through_pool_memory(void* memory, cudaStream_t stream = nullptr)
{
    const int written = 7;
    int read = 0;
    MUST(cudaMemcpyAsync(memory, &written, sizeof written, cudaMemcpyDefault, stream));
    MUST(cudaMemcpyAsync(&read, memory, sizeof read, cudaMemcpyDefault, stream));
    MUST(cudaStreamSynchronize(stream));
    return read;
}
