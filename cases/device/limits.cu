#include "kit/kit.hpp"

namespace {

constexpr std::size_t unwritten_limit = 123'456'789;

std::size_t current_limit(cudaLimit limit)
{
    std::size_t value = unwritten_limit;
    MUST(cudaDeviceGetLimit(&value, limit));
    return value;
}

/// Asks the driver, so that the old value is right even if the runtime is not.
Finally same_limit_afterwards(cudaLimit limit)
{
    std::size_t value = 0;
    MUST(cuCtxGetLimit(&value, static_cast<CUlimit>(limit)));
    return Finally{[limit, value] { cleared(cudaDeviceSetLimit(limit, value)); }};
}

std::size_t limit_after_asking(cudaLimit limit, std::size_t value)
{
    MUST(cudaDeviceSetLimit(limit, value));
    return current_limit(limit);
}

__global__ void try_heap(std::size_t bytes, bool* is_granted)
{
    void* volatile memory = malloc(bytes); // or the compiler drops the pair of calls
    *is_granted = memory != nullptr;
    free(memory);
}

bool heap_grants(std::size_t bytes)
{
    const DeviceValue<bool> is_granted;
    try_heap<<<1, 1>>>(bytes, is_granted);
    return is_granted.read();
}

__global__ void print_a_line()
{
    printf("a line\n");
}

} // namespace

CLAIM("device.limit-stack-size",
      .says = "cudaDeviceGetLimit returns the stack size that cudaDeviceSetLimit asked for, "
              "perhaps rounded up.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .remark = "The driver may adjust any limit. Rounding is read as adding less than 256 bytes.")
{
    const Finally restore = same_limit_afterwards(cudaLimitStackSize);
    for (const std::size_t bytes : {1536, 1201}) {
        variant(text(bytes, " bytes"), [&] {
            const std::size_t granted = limit_after_asking(cudaLimitStackSize, bytes);
            CHECK(granted >= bytes);
            CHECK(granted < bytes + 256);
            observe("granted", granted);
        });
    }
}

CLAIM("device.limit-heap-size",
      .says = "cudaLimitMallocHeapSize sets how much memory malloc can give out inside kernels.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    observe("the default heap", current_limit(cudaLimitMallocHeapSize));
    observe("the default printf buffer", current_limit(cudaLimitPrintfFifoSize));
    observe("the default stack", current_limit(cudaLimitStackSize));
    observe("the heap after asking for 1 byte", limit_after_asking(cudaLimitMallocHeapSize, 1));
    CHECK(limit_after_asking(cudaLimitMallocHeapSize, 64 * MiB) == 64 * MiB);
    variant("half of the heap", [] { CHECK(heap_grants(32 * MiB)); });
    variant("twice the heap", [] { CHECK(heap_grants(128 * MiB) == false); });
}

CLAIM("device.limit-heap-too-late",
      .says = "Once a kernel that uses malloc has been launched, setting cudaLimitMallocHeapSize "
              "returns cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceSetLimit")})
{
    const Finally restore = same_limit_afterwards(cudaLimitMallocHeapSize);
    REQUIRE(heap_grants(16));
    const std::size_t larger = 2 * current_limit(cudaLimitMallocHeapSize);
    CHECK(cleared(cudaDeviceSetLimit(cudaLimitMallocHeapSize, larger)) == cudaErrorInvalidValue);
}

CLAIM("device.limit-printf-too-late",
      .says = "Once a kernel that uses printf has been launched, setting cudaLimitPrintfFifoSize "
              "returns cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceSetLimit")})
{
    const Finally restore = same_limit_afterwards(cudaLimitPrintfFifoSize);
    const Lines printed = printed_by([] {
        print_a_line<<<1, 1>>>();
        synchronize();
    });
    REQUIRE(printed == Lines{"a line"});
    const std::size_t larger = 2 * current_limit(cudaLimitPrintfFifoSize);
    CHECK(cleared(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, larger)) == cudaErrorInvalidValue);
}

CLAIM("device.limit-sync-depth-removed",
      .says = "From compute capability 9.0, setting or getting cudaLimitDevRuntimeSyncDepth "
              "returns cudaErrorUnsupportedLimit.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .needs = {compute_capability >= "9.0"})
{
    variant("setting", [] {
        CHECK(cleared(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 2)) ==
              cudaErrorUnsupportedLimit);
    });
    variant("getting", [] {
        std::size_t depth = 0;
        CHECK(cleared(cudaDeviceGetLimit(&depth, cudaLimitDevRuntimeSyncDepth)) ==
              cudaErrorUnsupportedLimit);
    });
}

CLAIM("device.limit-sync-depth",
      .says = "Below compute capability 9.0, cudaLimitDevRuntimeSyncDepth starts at 2 and can be "
              "lowered.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .needs = {compute_capability < "9.0"})
{
    const Finally restore = same_limit_afterwards(cudaLimitDevRuntimeSyncDepth);
    CHECK(current_limit(cudaLimitDevRuntimeSyncDepth) == 2);
    CHECK(limit_after_asking(cudaLimitDevRuntimeSyncDepth, 1) == 1);
}

CLAIM("device.limit-pending-launches",
      .says = "cudaLimitDevRuntimePendingLaunchCount starts at 2048 and can be raised.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")})
{
    constexpr cudaLimit limit = cudaLimitDevRuntimePendingLaunchCount;
    const Finally restore = same_limit_afterwards(limit);
    variant("the default", [] { CHECK(current_limit(limit) == 2048); });
    variant("raised", [] { CHECK(limit_after_asking(limit, 4096) == 4096); });
}

CLAIM("device.limit-fetch-granularity",
      .says = "cudaLimitMaxL2FetchGranularity takes any value from 0 to 128 bytes, and stays in "
              "that range.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .remark = "It is a hint, so what becomes of each value is only observed.")
{
    constexpr cudaLimit limit = cudaLimitMaxL2FetchGranularity;
    const Finally restore = same_limit_afterwards(limit);
    for (const std::size_t bytes : {0, 32, 33, 64, 128}) {
        variant(text(bytes, " bytes"), [&] {
            CHECK(cleared(cudaDeviceSetLimit(limit, bytes)) == cudaSuccess);
            CHECK(current_limit(limit) <= 128);
            observe("granted", current_limit(limit));
        });
    }
    variant("256 bytes", [] {
        observe("the answer", cleared(cudaDeviceSetLimit(limit, 256)));
        CHECK(current_limit(limit) <= 128);
    });
}

CLAIM("device.limit-persisting-cache",
      .says = "cudaLimitPersistingL2CacheSize can be asked for up to the maximum that the GPU "
              "reports, and never exceeds it.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit"),
                  reference_type("cudaDevAttrMaxPersistingL2CacheSize")},
      .needs = {attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0,
                attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "It is a hint, so what becomes of each value is only observed.")
{
    constexpr cudaLimit limit = cudaLimitPersistingL2CacheSize;
    const Finally restore = same_limit_afterwards(limit);
    const std::size_t most = device_attribute(cudaDevAttrMaxPersistingL2CacheSize);
    observe("after asking for 1 byte", limit_after_asking(limit, 1));
    variant("the maximum", [&] {
        CHECK(cleared(cudaDeviceSetLimit(limit, most)) == cudaSuccess);
        CHECK(current_limit(limit) <= most);
        observe("granted in full", current_limit(limit) == most);
    });
    variant("twice the maximum", [&] {
        observe("the answer", cleared(cudaDeviceSetLimit(limit, 2 * most)));
        CHECK(current_limit(limit) <= most);
    });
}

CLAIM("device.limit-unknown", .says = "A limit that does not exist can be neither set nor read.",
      .sources = {reference("cudaDeviceSetLimit"), reference("cudaDeviceGetLimit")},
      .remark = "The reference lists two codes that would fit.")
{
    const auto unknown = static_cast<cudaLimit>(99);
    std::size_t value = 0;
    variant("setting", [&] { check_any_error(cudaDeviceSetLimit(unknown, 1)); });
    variant("getting", [&] { check_any_error(cudaDeviceGetLimit(&value, unknown)); });
}
