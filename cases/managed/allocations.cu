#include "kit/kit.hpp"

namespace {

__global__ void increment_all(int* values)
{
    ++values[(blockIdx.x * blockDim.x) + threadIdx.x];
}

/// Answers each odd number from the host with the next even one.
__global__ void rally(volatile int* ball, int rounds)
{
    spin_until([&] {
        if (*ball % 2 == 1) {
            *ball = *ball + 1;
            __threadfence_system();
        }
        return *ball == 2 * rounds;
    });
}

} // namespace

CLAIM("managed.shared-by-host-and-device",
      .says = "cudaMallocManaged memory is read and written by both sides with no copy call.",
      .sources = {tutorial::basics("cudaMallocManaged()"), reference("cudaMallocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .quick = true)
{
    constexpr std::size_t count = 64 * 256;
    OwnedDeviceMemory memory;
    MUST(cudaMallocManaged(memory.put(), count * sizeof(int)));
    CHECK(memory_type_of(memory) == cudaMemoryTypeManaged); // pinned memory would pass the rest
    const std::span managed{static_cast<int*>(memory.get()), count};
    std::ranges::copy(ramp(count), managed.begin());
    increment_all<<<64, 256>>>(managed.data());
    synchronize();
    CHECK(mismatches(managed, ramp(count, 2)) == 0);
}

CLAIM("managed.synchronize-before-host-read",
      .says = "The host must synchronize before it is sure to see a kernel's writes to managed "
              "memory.",
      .sources = {tutorial::basics("cudaMallocManaged()")}, .about = {"cudaDeviceSynchronize"},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedArray<int> managed(1);
    const Gate gate;
    increment_all<<<1, 1>>>(managed);
    variant("before", [&] { CHECK(managed[0] == 0); });
    variant("after", [&] {
        gate.while_closed(
            [&] {
                MUST(cudaDeviceSynchronize());
                CHECK(managed[0] == 1);
            },
            little_patience);
    });
}

CLAIM("managed.unified-addresses",
      .says = "CPU and GPU memory share one virtual address space, so each side may be able to use "
              "the other's pointers.",
      .sources = {tutorial::basics("cudaMallocManaged()")}, .about = {"cudaPointerGetAttributes"},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const auto check_one_address = [](void* address, cudaMemoryType type) {
        cudaPointerAttributes attributes{};
        MUST(cudaPointerGetAttributes(&attributes, address));
        CHECK(attributes.type == type);
        CHECK(attributes.devicePointer == address);
        CHECK(attributes.hostPointer == (type == cudaMemoryTypeDevice ? nullptr : address));
    };
    variant("device", [&] { check_one_address(DeviceArray<int>(1), cudaMemoryTypeDevice); });
    variant("pinned", [&] { check_one_address(PinnedArray<int>(1), cudaMemoryTypeHost); });
    variant("managed", [&] { check_one_address(ManagedArray<int>(1), cudaMemoryTypeManaged); });
}

CLAIM("managed.migrates-on-demand",
      .says = "Managed data moves between CPU and GPU by itself when needed.",
      .sources = {tutorial::basics("add 1.0")}, .about = {"cudaMallocManaged"},
      .kind = Kind::measured, .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .remark = "A move shows as a first pass over the data that takes more than twice as long as "
                "the second.")
{
    constexpr unsigned blocks = 2048;
    const PinnedArray<int> pinned(blocks * 256);
    OwnedDeviceMemory managed;
    MUST(cudaMallocManaged(managed.put(), pinned.bytes()));
    int* const values = static_cast<int*>(CONTROL(managed.get(), pinned.data()));
    const auto on_device = [&] {
        return device_milliseconds([&] { increment_all<<<blocks, 256>>>(values); });
    };
    const auto on_host = [&] {
        return 1e3 * seconds_taken([&] { std::memset(values, 0, pinned.bytes()); });
    };
    const auto [gpu_first, gpu_again, cpu_first, cpu_again] =
        measure("ms", {{"GPU, after the CPU", on_device},
                       {"GPU, again", on_device},
                       {"CPU, after the GPU", on_host},
                       {"CPU, again", on_host}});
    const Samples to_gpu = ratio(gpu_first, gpu_again);
    const Samples to_cpu = ratio(cpu_first, cpu_again);
    variant("to the GPU", [&] { CHECK(to_gpu > 2.0); });
    variant("to the CPU", [&] { CHECK(to_cpu > 2.0); });
}

CLAIM("managed.simultaneous-access",
      .says = "CPU and GPU can access managed memory at the same time.",
      .sources = {tutorial::basics("add 1.0")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .variables = one_queue(),
      .remark = "The host and a running kernel take turns to count in one variable.",
      .errata = {{.when = {attribute(cudaDevAttrConcurrentManagedAccess) == 0},
                  .kind = ErratumKind::documentation,
                  .correction = "Where cudaDevAttrConcurrentManagedAccess is 0, as under Windows "
                                "and WSL, the host must leave managed memory alone while any "
                                "kernel runs.",
                  .seen = {{"default"}}}})
{
    const auto program = [] {
        require_asynchronous_launches();
        const ManagedArray<int> managed(1);
        volatile int* const ball = managed;
        rally<<<1, 1>>>(ball, 3);
        while (CONTROL(cudaStreamQuery, cudaStreamSynchronize)(nullptr) == cudaErrorNotReady) {
            if (const int count = *ball; count % 2 == 0 && count < 6) {
                *ball = count + 1;
            }
        }
        synchronize();
        std::printf("%d\n", *ball);
    };
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Lines lines = run_in_child(program).lines;
        const bool is_cut_short = lines.size() == 1 && lines.front() > "1" && lines.front() < "6";
        if (!is_cut_short) {
            CHECK(lines == Lines{"6"});
            return;
        }
    }
    inconclusive("the kernel's time ran out after both sides had taken a turn");
}
