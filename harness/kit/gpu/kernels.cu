#include "kit/gpu/kernels.hpp"

#include "kit/gpu/clock.cuh"

namespace cuconform::kit::detail {
namespace {

__global__ void gate(GateSlot* slot, std::uint32_t ticket)
{
    slot->reached = ticket;
    __threadfence_system();
    constexpr std::uint64_t shortest_turn = 500'000; // of another process; a poll takes about 1 µs
    std::uint64_t last_poll = device_nanoseconds();
    std::uint64_t stolen = 0;
    const bool was_opened = spin_until([&] {
        const std::uint64_t gap = device_nanoseconds() - last_poll;
        last_poll += gap;
        if (gap > shortest_turn) {
            stolen += gap;
            slot->stolen_microseconds = static_cast<std::uint32_t>(stolen / 1000);
        }
        return slot->opened == ticket;
    });
    if (!was_opened) {
        slot->expired = ticket;
        __threadfence_system();
    }
}

__global__ void spin(std::uint64_t microseconds)
{
    spin_microseconds(microseconds);
}

__global__ void store(int* address, int value)
{
    *address = value;
}

__global__ void add(int* address, int amount)
{
    atomicAdd(address, amount);
}

__global__ void append(int* address, int digit)
{
    *address = (10 * *address) + digit;
}

__global__ void copy(int* to, const int* from)
{
    *to = *from;
}

} // namespace

SmallKernels small_kernels()
{
    return {store, add, append, copy};
}

std::array<const void*, 6> every_kernel()
{
    const auto symbol = [](auto* kernel) { return reinterpret_cast<const void*>(kernel); };
    return {symbol(gate), symbol(spin), symbol(store), symbol(add), symbol(append), symbol(copy)};
}

void launch_gate(GateSlot* slot, std::uint32_t ticket, cudaStream_t stream)
{
    gate<<<1, 1, 0, stream>>>(slot, ticket);
}

void launch_spin(std::uint64_t microseconds, cudaStream_t stream)
{
    spin<<<1, 1, 0, stream>>>(microseconds);
}

} // namespace cuconform::kit::detail
