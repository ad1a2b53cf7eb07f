#include "stream_ordered.hpp"

namespace {

constexpr std::size_t step = driver_pool_step;

std::uint64_t reserved_by(CUmemoryPool pool)
{
    return driver_pool_bytes(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
}

CUresult set_bytes(CUmemoryPool pool, CUmemPool_attribute which, std::uint64_t bytes)
{
    return cuMemPoolSetAttribute(pool, which, &bytes);
}

void set_policy(CUmemoryPool pool, CUmemPool_attribute which, int is_enabled)
{
    MUST(cuMemPoolSetAttribute(pool, which, &is_enabled));
}

/// Makes the pool reserve two steps, and frees both.
void use_two_steps(CUmemoryPool pool)
{
    const DriverPoolBlock first = driver_pool_block(pool, step);
    const DriverPoolBlock second = driver_pool_block(pool, step);
}

/// Sets an attribute through the driver, and reads it through both APIs.
template <class Value>
void check_setting(CUmemPool_attribute which, cudaMemPoolAttr twin, Value at_first, Value changed)
{
    const DriverPool pool = make_driver_pool();
    const auto check_is = [&](Value expected) {
        Value value = 5; // which no claim expects
        MUST(cuMemPoolGetAttribute(pool, which, &value));
        CHECK(value == expected);
        CHECK(OUTPUT_OF(Value, cudaMemPoolGetAttribute(pool, twin, &out)) == expected);
    };
    check_is(at_first);
    for (Value value : {changed, at_first}) {
        MUST(cuMemPoolSetAttribute(pool, which, &value));
        check_is(value);
    }
}

void check_watermark(CUmemPool_attribute high, CUmemPool_attribute current)
{
    const DriverPool pool = make_driver_pool();
    const DriverPoolBlock kept = driver_pool_block(pool, step);
    static_cast<void>(driver_pool_block(pool, step));
    CHECK(driver_pool_bytes(pool, current) == step);
    CHECK(driver_pool_bytes(pool, high) == 2 * step);
    MUST(set_bytes(pool, high, 0));
    CHECK(driver_pool_bytes(pool, high) <= step);
}

} // namespace

TABLE(.sources = {reference("cuMemPoolGetAttribute"), reference("cuMemPoolSetAttribute")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1});
ROW("driver.pool.attribute.release-threshold",
    check_setting<std::uint64_t>(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, cudaMemPoolAttrReleaseThreshold,
                                 0, 0x1'0000'0002),
    .says = "cuMemPoolGetAttribute gives a release threshold of 0 at first, and then all 64 bits "
            "that cuMemPoolSetAttribute set.");
ROW("driver.pool.attribute.follow-event-dependencies",
    check_setting(CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES,
                  cudaMemPoolReuseFollowEventDependencies, 1, 0),
    .says = "cuMemPoolGetAttribute gives reuse that follows events as enabled at first, and then "
            "as cuMemPoolSetAttribute set it.");
ROW("driver.pool.attribute.allow-opportunistic",
    check_setting(CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, cudaMemPoolReuseAllowOpportunistic, 1,
                  0),
    .says = "cuMemPoolGetAttribute gives opportunistic reuse as enabled at first, and then as "
            "cuMemPoolSetAttribute set it.");
ROW("driver.pool.attribute.allow-internal-dependencies",
    check_setting(CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES,
                  cudaMemPoolReuseAllowInternalDependencies, 1, 0),
    .says = "cuMemPoolGetAttribute gives reuse by inserted dependencies as enabled at first, and "
            "then as cuMemPoolSetAttribute set it.");
ROW("driver.pool.attribute.used",
    check_watermark(CU_MEMPOOL_ATTR_USED_MEM_HIGH, CU_MEMPOOL_ATTR_USED_MEM_CURRENT),
    .says = "cuMemPoolGetAttribute gives a pool's bytes in use and their peak, which "
            "cuMemPoolSetAttribute resets.");
ROW("driver.pool.attribute.reserved",
    check_watermark(CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT),
    .says = "cuMemPoolGetAttribute gives a pool's reserved bytes and their peak, which "
            "cuMemPoolSetAttribute resets.",
    .remark = "Blocks of 32 MiB are taken to need no more backing than that.");

CLAIM("driver.pool.watermarks-take-only-zero",
      .says = "cuMemPoolSetAttribute refuses to set a high watermark to anything but 0.",
      .sources = {reference("cuMemPoolSetAttribute"),
                  reference_type("CU_MEMPOOL_ATTR_USED_MEM_HIGH")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    variant("used", [&] { check_any_error(set_bytes(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, 1)); });
    variant("reserved",
            [&] { check_any_error(set_bytes(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, 1)); });
}

CLAIM("driver.pool.threshold-keeps-memory",
      .says = "At a synchronize, a pool gives back the unused memory beyond the release threshold "
              "that cuMemPoolSetAttribute set.",
      .sources = {reference("cuMemPoolSetAttribute")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    MUST(set_bytes(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, step));
    use_two_steps(pool);
    CHECK(reserved_by(pool) == step);
}

CLAIM("driver.pool.reuse-can-be-forbidden",
      .says = "Once cuMemPoolSetAttribute has disabled the reuse policies, a stream gets no memory "
              "whose free is pending in another, even if it waits for that free.",
      .sources = {reference("cuMemPoolSetAttribute")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    set_policy(pool, CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 0);
    set_policy(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 0);
    set_policy(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 0);
    const Stream freeing;
    const Stream other;
    const Event freed;
    DriverPoolBlock first = driver_pool_block(pool, step, freeing);
    DriverPoolBlock second;
    const Gate gate{freeing};
    MUST(cuMemFreeAsync(first.release(), freeing));
    MUST(cuEventRecord(freed, freeing));
    MUST(cuStreamWaitEvent(other, freed, 0));
    MUST(cuMemAllocFromPoolAsync(second.put(), step, pool, other));
    CHECK(reserved_by(pool) >= 2 * step);
}

CLAIM("driver.pool.trim-keeps-the-minimum",
      .says = "cuMemPoolTrimTo releases a pool's unused memory down to the bytes that it is told "
              "to keep, and leaves a smaller pool alone.",
      .sources = {reference("cuMemPoolTrimTo")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .remark = "The reference contradicts itself as the runtime's does, and this is its note on "
                "the parameter: see pools.trim-keeps-the-minimum.")
{
    const DriverPool pool = make_driver_pool();
    MUST(set_bytes(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4 * step));
    use_two_steps(pool);
    const std::uint64_t held = reserved_by(pool);
    REQUIRE(held >= 2 * step);
    MUST(cuMemPoolTrimTo(pool, 2 * held));
    CHECK(reserved_by(pool) == held);
    MUST(cuMemPoolTrimTo(pool, step));
    CHECK(reserved_by(pool) >= step);
    CHECK(reserved_by(pool) < held);
    MUST(cuMemPoolTrimTo(pool, 0));
    CHECK(reserved_by(pool) == 0);
}

CLAIM("driver.pool.trim-spares-live-memory",
      .says = "cuMemPoolTrimTo releases what is unused, and leaves an outstanding allocation its "
              "memory and contents.",
      .sources = {reference("cuMemPoolTrimTo")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    MUST(set_bytes(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4 * step));
    use_two_steps(pool);
    const DriverPoolBlock live = driver_pool_block(pool, MiB);
    put_int_at_address(live, 7);
    MUST(cuMemPoolTrimTo(pool, 0));
    CHECK(reserved_by(pool) < 2 * step);
    const bool is_backed = reserved_by(pool) >= MiB;
    CHECK(is_backed);
    if (is_backed) {
        CHECK(int_at_address(live) == 7);
    }
}

CLAIM("driver.pool.own-access-cannot-be-revoked",
      .says = "cuMemPoolSetAccess refuses to take a pool away from the device that holds it.",
      .sources = {reference("cuMemPoolSetAccess"),
                  guide("Device Accessibility for Multi-GPU Support")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    check_any_error(set_driver_pool_access(pool, on_gpu, CU_MEM_ACCESS_FLAGS_PROT_NONE));
    CHECK(driver_pool_access(pool, on_gpu) == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}
