#include "kit/kit.hpp"

namespace {

enum class Medium : std::uint8_t { shared, global, shuffle };

constexpr int exchanges = 256;

/// Neighbouring threads swap a value again and again, so each exchange waits for the last.
template <Medium medium>
__global__ void swap_with_neighbour(volatile int* global_slots, int* cycles)
{
    volatile __shared__ int shared_slots[64];
    volatile int* const slots = medium == Medium::shared ? shared_slots : global_slots;
    int value = threadIdx.x;
#pragma unroll 1
    for (int pass = 0; pass < 2; ++pass) { // the first warms the instruction cache
        const unsigned began = clock();
#pragma unroll 16
        for (int exchange = 0; exchange < exchanges; ++exchange) {
            if constexpr (medium == Medium::shuffle) {
                value = __shfl_xor_sync(~0U, value, 1);
            } else {
                const int bank = (exchange % 2) * 32; // alternate, so that one barrier is enough
                slots[bank + threadIdx.x] = value;
                __syncwarp();
                value = slots[bank + (threadIdx.x ^ 1U)];
            }
        }
        slots[threadIdx.x] = value;
        *cycles = clock() - began;
    }
}

template <Medium medium>
double cycles_per_exchange()
{
    const DeviceArray<int> slots(64);
    const DeviceValue<int> cycles;
    swap_with_neighbour<medium><<<1, 32>>>(slots, cycles);
    return static_cast<double>(cycles.read()) / exchanges;
}

} // namespace

CLAIM("shared.shares-space-with-l1", .says = "Shared memory and the L1 cache share one store.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .kind = Kind::measured,
      .remark = "Then a working set that fits L1 must fall out of it, and take more than 1.5 times "
                "as long to read, when the kernel also takes all the shared memory it can.")
{
    const std::size_t all_shared = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    const std::size_t working_set = all_shared * 2 / 3 / KiB * KiB;
    const auto [crowded, alone] =
        measure("cycles", {latency::of_cached_global(working_set, CONTROL(all_shared, 0)),
                           latency::of_cached_global(working_set)});
    CHECK(ratio(crowded, alone) > 1.5);
}

CLAIM("shared.nearly-register-speed", .says = "Shared memory is almost as fast as registers.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .kind = Kind::measured,
      .remark = "Almost is read as less than twice the latency of a multiply-add on registers.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A shared load takes over 20 cycles, and arithmetic on registers "
                                "about 4. Shared memory is fast beside global memory, not beside "
                                "registers.",
                  .seen = {{"default"}}}})
{
    const auto [shared, registers] =
        measure("cycles", {latency::of_shared(), latency::of_registers()});
    CHECK(ratio(shared, registers) < 2.0);
}

CLAIM("shared.fastest-thread-exchange",
      .says = "Shared memory is the lowest-latency way for threads to exchange data.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .kind = Kind::measured,
      .remark = "No other way may take less than 0.95 times its cycles.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Between warps it is. Within a warp a shuffle is quicker, since it "
                                "is one instruction where shared memory needs a store and a load.",
                  .seen = {{"against a warp shuffle"}}}})
{
    const auto [shared, global, shuffle] =
        measure("cycles", {{"shared", cycles_per_exchange<Medium::shared>},
                           {"global", cycles_per_exchange<Medium::global>},
                           {"shuffle", cycles_per_exchange<Medium::shuffle>}});
    const Samples by_global = ratio(global, shared);
    const Samples by_shuffle = ratio(shuffle, shared);
    variant("against global memory", [&] { CHECK(by_global > 0.95); });
    variant("against a warp shuffle", [&] { CHECK(by_shuffle > 0.95); });
}
