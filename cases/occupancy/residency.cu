#include "predictions.hpp"

namespace {

struct Census {
    static constexpr unsigned slots = 1024;
    int present[slots];
    int most;
    int scratch;
};

/// Holds the block for long enough that its multiprocessor fills up, and notes how full it got.
__device__ void be_counted(Census* census)
{
    if (threadIdx.x == 0) {
        unsigned multiprocessor = 0;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
        int* const present = &census->present[multiprocessor % Census::slots];
        atomicMax(&census->most, atomicAdd(present, 1) + 1);
        spin_microseconds(300);
        atomicSub(present, 1);
    }
    __syncthreads();
}

__global__ void plain(Census* census)
{
    be_counted(census);
}

constexpr std::size_t static_shared_bytes = 3 * KiB;

__global__ void with_static_shared(Census* census)
{
    volatile __shared__ char bytes[static_shared_bytes];
    bytes[threadIdx.x] = 0;
    be_counted(census + bytes[threadIdx.x]);
}

__global__ void with_many_registers(Census* census)
{
    constexpr int count = 100;
    volatile int* const scratch = &census->scratch;
    int held[count];
#pragma unroll
    for (int index = 0; index < count; ++index) { // NOLINT(modernize-loop-convert)
        held[index] = *scratch;
    }
    be_counted(census);
#pragma unroll
    for (int index = 0; index < count; ++index) {
        *scratch = held[count - 1 - index];
    }
}

__global__ void __launch_bounds__(160) bounded_to_160() {}

template <class Kernel>
const void* symbol_of(Kernel* kernel)
{
    return reinterpret_cast<const void*>(kernel);
}

/// Offers each multiprocessor one block more than predicted, and counts how many it takes.
void check_prediction(void (*kernel)(Census*), int threads, std::size_t shared_bytes = 0)
{
    const int predicted = predicted_blocks(symbol_of(kernel), threads, shared_bytes);
    const int grid =
        (std::max(predicted, 0) + 1) * device_attribute(cudaDevAttrMultiProcessorCount);
    const DeviceValue<Census> census;
    kernel<<<grid, threads, shared_bytes>>>(census);
    CHECK(census.read().most == predicted);
}

} // namespace

CLAIM("occupancy.limited-by-blocks",
      .says = "Of small blocks, a multiprocessor holds as many as predicted, which is the device's "
              "limit on blocks.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor"),
                  reference_type("cudaDevAttrMaxBlocksPerMultiprocessor")})
{
    CHECK(predicted_blocks(symbol_of(plain), 32) ==
          device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
    check_prediction(plain, 32);
}

CLAIM("occupancy.limited-by-threads",
      .says = "Of large blocks, a multiprocessor holds as many as predicted, which is as many as "
              "its threads allow in whole warps.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor"),
                  reference_type("cudaDevAttrMaxThreadsPerMultiProcessor")},
      .quick = true)
{
    const int warps = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32;
    for (const int threads : {256, 257, 1024}) {
        variant(text(threads, " threads"), [&] {
            CHECK(predicted_blocks(symbol_of(plain), threads) == warps / ((threads + 31) / 32));
            check_prediction(plain, threads);
        });
    }
}

CLAIM(
    "occupancy.limited-by-shared-memory",
    .says =
        "A multiprocessor holds as many blocks as predicted when their shared memory is the limit.",
    .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor")}, .quick = true)
{
    variant("dynamic", [] { check_prediction(plain, 32, 19 * KiB); });
    variant("static and dynamic", [] { check_prediction(with_static_shared, 32, 9 * KiB); });
}

CLAIM("occupancy.limited-by-registers",
      .says =
          "A multiprocessor holds as many blocks as predicted when their registers are the limit.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor")})
{
    CHECK(predicted_blocks(symbol_of(with_many_registers), 128) <
          predicted_blocks(symbol_of(plain), 128));
    check_prediction(with_many_registers, 128);
}

CLAIM("occupancy.available-shared-less-static",
      .says = "The dynamic shared memory available to a block is less by its kernel's static "
              "shared memory.",
      .sources = {reference("cudaOccupancyAvailableDynamicSMemPerBlock")})
{
    std::size_t without = 0;
    std::size_t with = 0;
    MUST(cudaOccupancyAvailableDynamicSMemPerBlock(&without, symbol_of(plain), 8, 32));
    MUST(cudaOccupancyAvailableDynamicSMemPerBlock(&with, symbol_of(with_static_shared), 8, 32));
    CHECK(with + static_shared_bytes == without);
}

CLAIM("occupancy.suggestion-within-launch-bounds",
      .says = "cudaOccupancyMaxPotentialBlockSize suggests a block size that the kernel's launch "
              "bounds allow.",
      .sources = {reference_type("cudaOccupancyMaxPotentialBlockSize")},
      .about = {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"})
{
    BlockSuggestion suggestion;
    MUST(cudaOccupancyMaxPotentialBlockSize(&suggestion.grid, &suggestion.threads, bounded_to_160));
    check_best_suggestion(suggestion, symbol_of(bounded_to_160), 160,
                          [](int /*threads*/) { return 0; });
}
