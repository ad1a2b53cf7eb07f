#pragma once

#include "virtual_memory.hpp"

// What the claims about the driver's pools share.

/// What a pool reserves in one step.
inline constexpr std::size_t driver_pool_step = 32 * MiB;

using DriverPool = Owned<CUmemoryPool, cuMemPoolDestroy>;

/// Not cuMemFree, after which the pool may still count the memory as in use.
inline CUresult free_driver_pool_block(CUdeviceptr block)
{
    cuCtxSynchronize();
    cuMemFreeAsync(block, nullptr);
    return cuCtxSynchronize();
}

using DriverPoolBlock = Owned<CUdeviceptr, free_driver_pool_block>;

inline CUmemPoolProps driver_pool_properties(CUmemLocation location = on_gpu)
{
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = location;
    return properties;
}

inline DriverPool make_driver_pool(const CUmemPoolProps& properties = driver_pool_properties())
{
    DriverPool pool;
    MUST(cuMemPoolCreate(pool.put(), &properties));
    return pool;
}

inline CUresult try_making_driver_pool(const CUmemPoolProps& properties)
{
    DriverPool pool;
    return cuMemPoolCreate(pool.put(), &properties);
}

inline DriverPoolBlock driver_pool_block(CUmemoryPool pool, std::size_t bytes,
                                         CUstream stream = nullptr)
{
    DriverPoolBlock block;
    MUST(cuMemAllocFromPoolAsync(block.put(), bytes, pool, stream));
    return block;
}

/// An attribute of 64 bits.
inline std::uint64_t driver_pool_bytes(CUmemoryPool pool, CUmemPool_attribute which)
{
    std::uint64_t bytes = 1; // which no claim expects
    MUST(cuMemPoolGetAttribute(pool, which, &bytes));
    return bytes;
}

inline std::uint64_t used_in_driver_pool(CUmemoryPool pool)
{
    return driver_pool_bytes(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
}

inline CUmemAccess_flags driver_pool_access(CUmemoryPool pool, CUmemLocation location)
{
    CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READ; // which no claim expects
    MUST(cuMemPoolGetAccess(&flags, pool, &location));
    return flags;
}

inline CUresult set_driver_pool_access(CUmemoryPool pool, CUmemLocation location,
                                       CUmemAccess_flags flags)
{
    const CUmemAccessDesc access{location, flags};
    return cuMemPoolSetAccess(pool, &access, 1);
}

/// The runtime is the witness of these two.
inline CUmemoryPool default_pool_by_runtime()
{
    return OUTPUT_OF(CUmemoryPool, cudaDeviceGetDefaultMemPool(&out, 0));
}

inline CUmemoryPool current_pool_by_runtime()
{
    return OUTPUT_OF(CUmemoryPool, cudaDeviceGetMemPool(&out, 0));
}

/// For a Finally.
inline void make_default_pool_current()
{
    CUmemoryPool pool = nullptr;
    cuDeviceGetDefaultMemPool(&pool, gpu);
    cuDeviceSetMemPool(gpu, pool);
}
