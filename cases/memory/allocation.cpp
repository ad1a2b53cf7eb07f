#include "kit/kit.hpp"

namespace {

std::size_t free_bytes()
{
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cudaMemGetInfo(&free, &total));
    return free;
}

Compilation program_that_allocates_in_a_kernel()
{
    const int bytes = CONTROL(4, 64 << 20); // the device's heap holds 8 MiB
    return build_program(R"(#include <cstdio>
__global__ void kernel()
{
    int* memory = nullptr;
    const cudaError_t result = cudaMalloc((void**)&memory, BYTES);
    if (result == cudaSuccess) *memory = 7;
    printf("%s\n%d\n", cudaGetErrorName(result), result == cudaSuccess ? *memory : 0);
}
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); })",
                         {"-rdc=true", "-arch=all-major", text("-DBYTES=", bytes)});
}

} // namespace

CLAIM("memory.malloc-gives-device-memory",
      .says = "cudaMalloc returns global memory on the device.",
      .sources = {tutorial::basics("cudaMalloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存"), reference("cudaMalloc")},
      .quick = true)
{
    for (const std::size_t bytes : {sizeof(int), 64 * MiB}) {
        variant(size_name(bytes), [&] {
            OwnedDeviceMemory memory;
            MUST(cudaMalloc(memory.put(), bytes));
            CHECK(memory_type_of(memory) == cudaMemoryTypeDevice);
            CHECK(memory_type_of(static_cast<char*>(memory.get()) + bytes - 1) ==
                  cudaMemoryTypeDevice);
        });
    }
}

CLAIM(
    "memory.malloc-in-device-code", .says = "cudaMalloc can be called from device code too.",
    .sources = {tutorial::basics("cudaMalloc()")}, .kind = Kind::own_process,
    .needs = {attribute(cudaDevAttrMpsEnabled) == 0}, .variables = one_queue(),
    .remark = "The tutorial shows only the prototype. The call needs the device runtime, so the "
              "program is built with -rdc=true. MPS may refuse that runtime.",
    .compiles = [] { program_that_allocates_in_a_kernel(); }, .shares_gpu = true)
{
    const ChildRun run = run_program(program_that_allocates_in_a_kernel());
    REQUIRE(run.ending == "exit 0");
    CHECK(run.lines == Lines{"cudaSuccess", "7"});
}

CLAIM("memory.free-releases", .says = "cudaFree releases device memory.",
      .sources = {tutorial::basics("cudaMalloc()"), tutorial::notes("核函数(kernel)"),
                  reference("cudaFree")},
      .remark = "Other processes move the GPU's free memory too, so this takes the median of "
                "several rounds.")
{
    constexpr std::size_t bytes = 64 * MiB;
    const Samples regained = measure("free memory regained", "of the size", [] {
        OwnedDeviceMemory memory;
        MUST(cudaMalloc(memory.put(), bytes));
        const void* const address = memory;
        const auto before = static_cast<double>(free_bytes());
        MUST(cudaFree(memory.release()));
        CHECK(memory_type_of(address) == cudaMemoryTypeUnregistered);
        return (static_cast<double>(free_bytes()) - before) / bytes;
    });
    if (device_attribute(cudaDevAttrIntegrated) == 0) { // else it counts the host's memory
        CHECK(regained > 0.9);
    }
}

CLAIM("memory.memset", .says = "cudaMemset fills exactly the bytes asked for.",
      .sources = {tutorial::basics("constant memory：常量内存"), reference("cudaMemset")})
{
    for (const std::size_t bytes : {std::size_t{0}, std::size_t{1}, std::size_t{41}, MiB + 3}) {
        variant(text(bytes, " bytes at an odd address"), [&] {
            const DeviceArray<char> device(bytes + 8);
            MUST(cudaMemset(device + 3, 'x', bytes));
            std::vector<char> expected(bytes + 8);
            std::fill_n(expected.begin() + 3, bytes, 'x');
            CHECK(mismatches(device.read(), expected) == 0);
        });
    }
}
