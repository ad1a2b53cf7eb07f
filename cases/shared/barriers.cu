#include "kit/kit.hpp"

namespace {

enum class Barrier : std::uint8_t { kept, left_out };

/// Each warp arrives 20 µs after the one before it.
__global__ void count_arrivals(Barrier barrier, int* seen_after_barrier)
{
    __shared__ int arrived;
    arrived = 0;
    __syncthreads();
    spin_microseconds(20 * (threadIdx.x / warpSize));
    atomicAdd(&arrived, 1);
    if (barrier == Barrier::kept) {
        __syncthreads();
    }
    seen_after_barrier[threadIdx.x] = arrived;
}

__global__ void sum_by_halving(const int* values, int* sum)
{
    __shared__ int partial[256];
    partial[threadIdx.x] = values[threadIdx.x];
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            partial[threadIdx.x] += partial[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        *sum = partial[0];
    }
}

/// Each thread writes its slot and reads the mirrored one, with no barrier in between.
__global__ void mirror_without_barrier(unsigned second_warp_delay, int* seen)
{
    volatile __shared__ int slots[64];
    slots[threadIdx.x] = 0; // not what an earlier launch left there
    __syncthreads();
    if (threadIdx.x >= warpSize) {
        spin_microseconds(second_warp_delay);
    }
    slots[threadIdx.x] = threadIdx.x + 1;
    seen[threadIdx.x] = slots[blockDim.x - 1 - threadIdx.x];
}

std::size_t stale_reads(int threads, unsigned second_warp_delay)
{
    const DeviceArray<int> seen(threads);
    mirror_without_barrier<<<1, threads>>>(second_warp_delay, seen);
    return mismatches(seen.read(), ramp(threads, threads, -1));
}

} // namespace

CLAIM("shared.syncthreads-waits-for-all",
      .says = "No thread passes __syncthreads until every thread of the block has reached it.",
      .sources = {tutorial::memory_model("2.内存实例")})
{
    const DeviceArray<int> seen(1024);
    count_arrivals<<<1, 1024>>>(CONTROL(Barrier::kept, Barrier::left_out), seen);
    CHECK(mismatches(seen.read(), std::vector(1024, 1024)) == 0);
}

CLAIM("shared.counter-and-reduction",
      .says = "Shared memory holds a block's common counter or reduction result.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .quick = true)
{
    variant("counter", [] {
        const DeviceArray<int> seen(100);
        const int blocks = CONTROL(1, 2);
        count_arrivals<<<blocks, 100 / blocks>>>(Barrier::kept, seen);
        CHECK(seen.read().front() == 100);
    });
    variant("reduction", [] {
        const DeviceArray<int> values(ramp(256));
        const DeviceValue<int> sum;
        sum_by_halving<<<1, 256>>>(values, sum);
        CHECK(sum.read() == 256 * 257 / 2);
    });
}

CLAIM("shared.exchange-without-barrier",
      .says = "Threads can read each other's shared slots with no barrier.",
      .sources = {tutorial::basics("shared memory: 共享内存")},
      .remark = "Two listings imply this: each thread writes one slot and at once reads another.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The listings work only because their 4 threads share a warp that "
                                "happens to stay together. With two warps a thread reads a slot "
                                "before it is written. Put __syncthreads between the write and "
                                "the read.",
                  .seen = {{"two warps, one of them late"}}}})
{
    variant("4 threads, as in the listings", [] { CHECK(stale_reads(4, 0) == 0); });
    variant("two warps, one of them late", [] { CHECK(stale_reads(64, 1000) == 0); });
}
