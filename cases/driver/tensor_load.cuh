#pragma once

#include "driver.hpp"

// The kernel that loads one box through a tensor map.
// NOLINTBEGIN(bugprone-branch-clone): it takes all asm statements for the same
namespace {

constexpr unsigned capacity = 4 * KiB; // of a box
constexpr std::uint8_t untouched = 0xEE;

/// Where a load begins. The innermost coordinate must lie on a boundary of 16 bytes.
struct Origin {
    int at[5]{};
    std::uint16_t shift{}; ///< of an im2col load, in each dimension of an image
};

struct Loaded {
    std::uint8_t bytes[capacity];
    bool has_arrived;
};

// %0 is the destination, %1 the map, %2 the barrier, %3 to %7 the origin and %8 the shift.
#define LOAD(dimensions, mode, coordinates, shifts)                                                \
    asm volatile("cp.async.bulk.tensor." dimensions ".shared::cluster.global." mode                \
                 ".mbarrier::complete_tx::bytes [%0], [%1, {" coordinates "}], [%2]" shifts        \
                 ";" ::"r"(to),                                                                    \
                 "l"(map), "r"(barrier), "r"(from.at[0]), "r"(from.at[1]), "r"(from.at[2]),        \
                 "r"(from.at[3]), "r"(from.at[4]), "h"(from.shift)                                 \
                 : "memory")

__device__ void begin_load(unsigned to, const CUtensorMap* map, unsigned barrier,
                           const Origin& from, unsigned rank, bool is_im2col)
{
    switch (is_im2col ? 10 + rank : rank) {
    case 1:
        LOAD("1d", "tile", "%3", "");
        break;
    case 2:
        LOAD("2d", "tile", "%3, %4", "");
        break;
    case 3:
        LOAD("3d", "tile", "%3, %4, %5", "");
        break;
    case 4:
        LOAD("4d", "tile", "%3, %4, %5, %6", "");
        break;
    case 5:
        LOAD("5d", "tile", "%3, %4, %5, %6, %7", "");
        break;
    case 13:
        LOAD("3d", "im2col", "%3, %4, %5", ", {%8}");
        break;
    case 14:
        LOAD("4d", "im2col", "%3, %4, %5, %6", ", {%8, %8}");
        break;
    case 15:
        LOAD("5d", "im2col", "%3, %4, %5, %6, %7", ", {%8, %8, %8}");
        break;
    default:
        break;
    }
}

__device__ bool has_completed(unsigned barrier)
{
    unsigned is_done = 0;
    asm volatile("{ .reg .pred done; mbarrier.test_wait.parity.shared::cta.b64 done, [%1], 0; "
                 "selp.u32 %0, 1, 0, done; }"
                 : "=r"(is_done)
                 : "r"(barrier)
                 : "memory");
    return is_done != 0;
}

__global__ void load_box(const __grid_constant__ CUtensorMap map, Origin from, unsigned rank,
                         bool is_im2col, unsigned bytes, Loaded* loaded)
{
    constexpr unsigned swizzle_period = 1024;
    __shared__ std::uint64_t arrivals;
    __shared__ std::uint8_t room[swizzle_period + (4 * capacity)]; // also for a box that is wrong
    const auto start = static_cast<unsigned>(__cvta_generic_to_shared(room));
    const unsigned to = (start + swizzle_period - 1) / swizzle_period * swizzle_period;
    const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&arrivals));
    volatile std::uint8_t* const box = room + (to - start);
    for (unsigned index = threadIdx.x; index < capacity; index += blockDim.x) {
        box[index] = untouched;
    }
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                     "r"(bytes)
                     : "memory");
        begin_load(to, &map, barrier, from, rank, is_im2col);
        loaded->has_arrived =
            spin_until([&] { return has_completed(barrier); }, 50'000) || has_completed(barrier);
    }
    __syncthreads();
    for (unsigned index = threadIdx.x; index < capacity; index += blockDim.x) {
        loaded->bytes[index] = box[index];
    }
}

} // namespace
// NOLINTEND(bugprone-branch-clone)
