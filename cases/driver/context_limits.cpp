#include "context_state.hpp"

// Limits and cache preferences. A created context has them fresh, whatever claims have run.
namespace {

std::size_t limit_after_asking(CUlimit limit, std::size_t value)
{
    CHECK_SUCCEEDS(cuCtxSetLimit(limit, value));
    return context_limit(limit);
}

/// The driver may round, which is read as adding less than `step` again.
void check_can_be_raised(CUlimit limit, std::size_t step)
{
    const InContext current{spare_context()};
    const Finally restore = same_context_limit_afterwards(limit);
    const std::size_t wanted = [&] {
        const Unbroken set_up;
        return context_limit(limit) + step;
    }();
    const std::size_t granted = limit_after_asking(limit, wanted);
    CHECK(granted >= wanted);
    CHECK(granted < wanted + step);
}

void check_pending_launches()
{
    constexpr CUlimit limit = CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT;
    variant("the default", [] {
        const InContext current{spare_context()};
        CHECK(context_limit(limit) == 2048);
    });
    variant("raised", [] { check_can_be_raised(limit, 2048); });
}

void check_sync_depth()
{
    const InContext current{spare_context()};
    const Finally restore = same_context_limit_afterwards(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH);
    CHECK(context_limit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH) == 2);
    CHECK(limit_after_asking(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 1) == 1);
}

void check_takes_hints(CUlimit limit, const std::vector<std::size_t>& values)
{
    const Finally restore = same_context_limit_afterwards(limit);
    for (const std::size_t bytes : values) {
        variant(bytes == values.back() ? "the most" : text(bytes, " bytes"), [&] {
            const std::size_t granted = limit_after_asking(limit, bytes);
            CHECK(granted <= values.back());
            observe("granted", granted);
        });
    }
}

void check_persisting_cache()
{
    const int most = driver_attribute(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
    check_takes_hints(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, {0, static_cast<std::size_t>(most)});
}

void check_unknown_limit(int number)
{
    const auto unknown = static_cast<CUlimit>(number);
    std::size_t value = 0;
    variant("setting", [&] { check_any_error(cuCtxSetLimit(unknown, 1)); });
    variant("getting", [&] { check_any_error(cuCtxGetLimit(&value, unknown)); });
}

CUfunc_cache cache_preference(CUfunc_cache unwritten)
{
    MUST(cuCtxGetCacheConfig(&unwritten));
    return unwritten;
}

} // namespace

TABLE(.sources = {reference("cuCtxSetLimit"), reference("cuCtxGetLimit")});
ROW("driver.context.limit-stack", check_can_be_raised(CU_LIMIT_STACK_SIZE, 128),
    .says = "cuCtxGetLimit gives the stack size that cuCtxSetLimit asked for, perhaps rounded up.");
ROW("driver.context.limit-printf", check_can_be_raised(CU_LIMIT_PRINTF_FIFO_SIZE, 2 * MiB),
    .says = "Before any kernel has printed, cuCtxSetLimit can enlarge the buffer of printf.");
ROW("driver.context.limit-heap", check_can_be_raised(CU_LIMIT_MALLOC_HEAP_SIZE, 8 * MiB),
    .says = "Before any kernel has used malloc, cuCtxSetLimit can enlarge the heap.");
ROW("driver.context.limit-pending-launches", check_pending_launches(),
    .says = "A context allows 2048 pending launches from the device, and cuCtxSetLimit can raise "
            "that.");
ROW("driver.context.limit-sync-depth", check_sync_depth(),
    .says = "Below compute capability 9.0 the depth of synchronization starts at 2, and "
            "cuCtxSetLimit can lower it.",
    .needs = {compute_capability < "9.0"});
ROW("driver.context.limit-fetch-granularity",
    check_takes_hints(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, {0, 32, 64, 128}),
    .says = "cuCtxSetLimit takes a granularity of L2 fetches from 0 to 128 bytes, and the limit "
            "stays in that range.",
    .remark = "It is a hint, so what becomes of each value is only observed.");
ROW("driver.context.limit-persisting-cache", check_persisting_cache(),
    .says =
        "cuCtxSetLimit takes a size for the persisting L2 cache up to the GPU's maximum, and the "
        "limit never exceeds that.",
    .needs = {attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0,
              attribute(cudaDevAttrMpsEnabled) == 0},
    .remark = "It is a hint, so what becomes of each value is only observed.");
ROW("driver.context.limit-unknown", check_unknown_limit(99),
    .says = "cuCtxSetLimit and cuCtxGetLimit refuse a limit that does not exist.");

CLAIM("driver.context.limit-sync-depth-removed",
      .says = "From compute capability 9.0, cuCtxSetLimit returns CUDA_ERROR_UNSUPPORTED_LIMIT for "
              "the depth of synchronization.",
      .sources = {reference("cuCtxSetLimit")}, .needs = {compute_capability >= "9.0"})
{
    CHECK_FAILS(cuCtxSetLimit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 2), CUDA_ERROR_UNSUPPORTED_LIMIT);
}

CLAIM("driver.context.limit-is-per-context",
      .says = "cuCtxSetLimit changes the limit of the current context, and of no other.",
      .sources = {reference("cuCtxSetLimit")})
{
    constexpr CUlimit limit = CU_LIMIT_MALLOC_HEAP_SIZE;
    auto* const primary = current_context();
    const std::size_t before = context_limit(limit);
    const InContext in_spare{spare_context()};
    const Finally restore = same_context_limit_afterwards(limit);
    CHECK(limit_after_asking(limit, before + (8 * MiB)) > before);
    const InContext in_primary{primary};
    CHECK(context_limit(limit) == before);
}

CLAIM("driver.context.cache-config-default",
      .says = "In a new context, cuCtxGetCacheConfig gives no preference between shared memory and "
              "L1 cache.",
      .sources = {reference("cuCtxGetCacheConfig")})
{
    const InContext current{spare_context()};
    CHECK(cache_preference(CU_FUNC_CACHE_PREFER_L1) == CU_FUNC_CACHE_PREFER_NONE);
}

CLAIM("driver.context.cache-config-reads-back",
      .says = "cuCtxGetCacheConfig and the runtime give the preference that cuCtxSetCacheConfig "
              "set.",
      .sources = {reference("cuCtxSetCacheConfig"), reference("cuCtxGetCacheConfig")},
      .needs = {compute_capability >= "7.0"},
      .remark = "This holds where L1 cache and shared memory divide one store.")
{
    const Finally restore{[] { cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_NONE); }};
    for (const CUfunc_cache preference :
         {CU_FUNC_CACHE_PREFER_SHARED, CU_FUNC_CACHE_PREFER_L1, CU_FUNC_CACHE_PREFER_EQUAL}) {
        variant(text(preference), [&] {
            CHECK_SUCCEEDS(cuCtxSetCacheConfig(preference));
            CHECK(cache_preference(CU_FUNC_CACHE_PREFER_NONE) == preference);
            CHECK(OUTPUT_OF(cudaFuncCache, cudaDeviceGetCacheConfig(&out)) ==
                  static_cast<cudaFuncCache>(preference));
        });
    }
}

CLAIM("driver.context.bank-size-is-fixed",
      .says = "Where shared memory banks have a fixed size, cuCtxSetSharedMemConfig does nothing "
              "and cuCtxGetSharedMemConfig gives that size.",
      .sources = {reference("cuCtxSetSharedMemConfig"), reference("cuCtxGetSharedMemConfig")},
      .needs = {compute_capability >= "5.0"},
      .remark = "Banks have been four bytes wide since compute capability 5.0.")
{
    const Finally restore{[] { cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE); }};
    const auto check_stays = [](const char* name, CUsharedconfig asked) {
        variant(name, [&] {
            CHECK_SUCCEEDS(cuCtxSetSharedMemConfig(asked));
            CHECK(OUTPUT_OF(CUsharedconfig, cuCtxGetSharedMemConfig(&out)) ==
                  CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
        });
    };
    check_stays("eight bytes", CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
    check_stays("four bytes", CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
    check_stays("the default", CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE);
}

CLAIM("driver.context.bank-size-unknown",
      .says = "cuCtxSetSharedMemConfig refuses a bank size that is none of its three.",
      .sources = {reference("cuCtxSetSharedMemConfig")})
{
    const Finally restore{[] { cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE); }};
    check_any_error(cuCtxSetSharedMemConfig(static_cast<CUsharedconfig>(3)));
}

CLAIM("driver.context.reset-persisting-cache",
      .says = "cuCtxResetPersistingL2Cache needs a current context, and keeps what was written "
              "through that context's persisting lines.",
      .sources = {reference("cuCtxResetPersistingL2Cache"),
                  reference_type("CUDA_ERROR_INVALID_CONTEXT")},
      .needs = {attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0,
                attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "The status of a line shows only in speed, and no speed is promised.")
{
    variant("after a write", [] {
        const Finally restore = same_context_limit_afterwards(CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
        MUST(cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, MiB));
        const DeviceArray<int> memory(1024);
        const Stream stream;
        CUstreamAttrValue value{};
        value.accessPolicyWindow = {memory.data(), memory.bytes(), 1.0F,
                                    CU_ACCESS_PROPERTY_PERSISTING, CU_ACCESS_PROPERTY_NORMAL};
        MUST(cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
        storing(memory, 7).queue(stream);
        synchronize();
        CHECK_SUCCEEDS(cuCtxResetPersistingL2Cache());
        CHECK(memory.read().front() == 7);
    });
    variant("without a context", [] {
        check_any_error(in_another_thread([] { return cuCtxResetPersistingL2Cache(); }));
    });
}
