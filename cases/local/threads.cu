#include "kit/kit.hpp"

namespace {

__global__ void hold_many_registers(volatile float* data)
{
    constexpr int count = 128;
    float held[count];
#pragma unroll
    for (int index = 0; index < count; ++index) {
        held[index] = data[index];
    }
#pragma unroll
    for (int index = 0; index < count; ++index) {
        data[index] = held[count - 1 - index];
    }
}

enum class Place : std::uint8_t { local, shared };

__global__ void write_then_read(Place place, unsigned* seen)
{
    volatile unsigned in_local[8]; // indexed at run time, so it is in local memory
    volatile __shared__ unsigned in_shared[8];
    volatile unsigned* const slots = place == Place::local ? in_local : in_shared;
    slots[blockIdx.x] = threadIdx.x;
    __syncthreads();
    seen[threadIdx.x] = slots[blockIdx.x];
}

double free_bytes_with_stack(std::size_t bytes_per_thread)
{
    MUST(cudaDeviceSetLimit(cudaLimitStackSize, bytes_per_thread));
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cudaMemGetInfo(&free, &total));
    return static_cast<double>(free);
}

} // namespace

CLAIM("local.registers-limit-threads",
      .says = "Registers are divided among concurrent threads, so each gets few.",
      .sources = {tutorial::basics("registers：寄存器")}, .about = {"cudaFuncGetAttributes"},
      .remark = "So a kernel that takes many registers cannot have a full block of threads.")
{
    cudaFuncAttributes kernel{};
    MUST(cudaFuncGetAttributes(&kernel, reinterpret_cast<const void*>(hold_many_registers)));
    const int available = device_attribute(cudaDevAttrMaxRegistersPerBlock);
    const int full_block = device_attribute(cudaDevAttrMaxThreadsPerBlock);
    REQUIRE(kernel.numRegs * full_block > available);
    CHECK(kernel.numRegs * kernel.maxThreadsPerBlock <= available);

    const DeviceArray<float> data(128);
    const auto launches = [&](int threads) {
        hold_many_registers<<<1, threads>>>(data);
        return cudaGetLastError() == cudaSuccess;
    };
    CHECK(launches(kernel.maxThreadsPerBlock));
    CHECK(launches(kernel.maxThreadsPerBlock + 1) == false);
    CHECK(launches(full_block) == false);
}

CLAIM("local.private-to-thread", .says = "Local memory is private to its thread.",
      .sources = {tutorial::basics("local memory：本地内存"), tutorial::memory_model("1.内存模型")},
      .quick = true)
{
    const DeviceArray<unsigned> seen(256);
    write_then_read<<<1, 256>>>(CONTROL(Place::local, Place::shared), seen);
    CHECK(mismatches(seen.read(), ramp(256, 0U)) == 0);
}

CLAIM("local.slower-than-registers", .says = "Local memory is much slower than registers.",
      .sources = {tutorial::basics("local memory：本地内存")}, .kind = Kind::measured,
      .remark = "Much slower is read as more than 3 times the latency, even on a cache hit.")
{
    const Sampler of_local = CONTROL(latency::of_local(), latency::of_registers());
    const auto [local, registers] = measure("cycles", {of_local, latency::of_registers()});
    CHECK(ratio(local, registers) > 3.0);
}

CLAIM("local.backed-by-device-memory",
      .says = "Local memory lies in device memory: a thread can have the free memory divided by "
              "multiprocessors and by threads per multiprocessor.",
      .sources = {tutorial::basics("local memory：本地内存"), tutorial::memory_model("1.内存模型")},
      .about = {"cudaDeviceSetLimit"}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrIntegrated) == 0}, .variables = one_queue(),
      .remark = "Taking all free memory is not safe on a shared GPU, so this tests the formula's "
                "slope: 1 KiB more for each thread must cost 1 KiB for every thread that the GPU "
                "can hold, within 15%. The guide also caps a thread at 512 KiB.")
{
    const double threads = device_attribute(cudaDevAttrMultiProcessorCount) *
                           device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    const Samples cost = measure("device memory taken per thread", "KiB", [&] {
        const double before = free_bytes_with_stack(1 * KiB);
        return (before - free_bytes_with_stack(2 * KiB)) / threads / KiB;
    });
    CHECK(cost == within_percent(15, 1));
}
