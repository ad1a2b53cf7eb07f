#include "pools.hpp"

namespace {

using Policies = std::array<int, 3>;

constexpr std::array reuse_policies{cudaMemPoolReuseFollowEventDependencies,
                                    cudaMemPoolReuseAllowOpportunistic,
                                    cudaMemPoolReuseAllowInternalDependencies};

Policies policies_of(cudaMemPool_t pool)
{
    Policies values{-1, -1, -1};
    for (std::size_t index = 0; index < values.size(); ++index) {
        MUST(cudaMemPoolGetAttribute(pool, reuse_policies.at(index), &values.at(index)));
    }
    return values;
}

/// Leaves one block in use, after a peak of three, and the other two released.
PoolMemory pass_a_peak(cudaMemPool_t pool)
{
    PoolMemory kept = take_from_pool(pool, pool_block);
    MUST(cudaFreeAsync(take_from_pool(pool, 2 * pool_block).release(), nullptr));
    synchronize();
    MUST(cudaMemPoolTrimTo(pool, 0));
    return kept;
}

cudaError_t try_setting(cudaMemPool_t pool, cudaMemPoolAttr which, std::uint64_t value)
{
    return cleared(cudaMemPoolSetAttribute(pool, which, &value));
}

} // namespace

CLAIM("pools.release-threshold-default", .says = "A pool's release threshold starts at 0.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .about = {"cudaMemPoolCreate"},
      .needs = {has_memory_pools()})
{
    variant("a new pool",
            [] { CHECK(pool_bytes(make_pool(), cudaMemPoolAttrReleaseThreshold) == 0); });
    variant("the default pool",
            [] { CHECK(pool_bytes(default_pool_of(0), cudaMemPoolAttrReleaseThreshold) == 0); });
}

CLAIM("pools.reuse-policies-default", .says = "All three of a pool's reuse policies start enabled.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .about = {"cudaMemPoolCreate"},
      .needs = {has_memory_pools()})
{
    variant("a new pool", [] { CHECK(policies_of(make_pool()) == Policies{1, 1, 1}); });
    variant("the default pool",
            [] { CHECK(policies_of(default_pool_of(0)) == Policies{1, 1, 1}); });
}

CLAIM("pools.release-threshold-reads-back",
      .says = "A release threshold reads back as it was set, in all 64 bits, and only from the "
              "pool that it was set on.",
      .sources = {reference("cudaMemPoolSetAttribute"), reference("cudaMemPoolGetAttribute")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const OwnedPool other = make_pool();
    for (const std::uint64_t bytes :
         {std::uint64_t{12345}, std::uint64_t{1} << 40U, pool_never_releases}) {
        variant(text(bytes, " bytes"), [&] {
            set_pool_bytes(pool, cudaMemPoolAttrReleaseThreshold, bytes);
            CHECK(pool_bytes(pool, cudaMemPoolAttrReleaseThreshold) == bytes);
            CHECK(pool_bytes(other, cudaMemPoolAttrReleaseThreshold) == 0);
        });
    }
}

CLAIM("pools.reuse-policies-read-back",
      .says = "Each reuse policy can be turned off and on again without touching the other two.",
      .sources = {reference("cudaMemPoolSetAttribute"), reference("cudaMemPoolGetAttribute")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    for (std::size_t index = 0; index < reuse_policies.size(); ++index) {
        Policies expected{1, 1, 1};
        expected.at(index) = 0;
        set_pool_policy(pool, reuse_policies.at(index), 0);
        CHECK(policies_of(pool) == expected);
        set_pool_policy(pool, reuse_policies.at(index), 1);
        CHECK(policies_of(pool) == Policies{1, 1, 1});
    }
    observe("setting a policy to 2", try_setting(pool, reuse_policies.front(), 2));
    observe("the policy then", policies_of(pool).front());
}

CLAIM("pools.reuse-policies-are-ints",
      .says =
          "A reuse policy is read and written as one int, and what lies next to it is left alone.",
      .sources = {reference("cudaMemPoolSetAttribute"), reference("cudaMemPoolGetAttribute")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    for (const cudaMemPoolAttr policy : reuse_policies) {
        std::array given{0, -1};
        MUST(cudaMemPoolSetAttribute(pool, policy, given.data()));
        std::array read{-1, -1};
        MUST(cudaMemPoolGetAttribute(pool, policy, read.data()));
        CHECK(read == std::array{0, -1});
    }
}

CLAIM("pools.used-bytes",
      .says = "A pool's used bytes are the sum of its allocations that have not been freed.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    CHECK(used_in_pool(pool) == 0);
    PoolMemory first = take_from_pool(pool, MiB);
    const PoolMemory second = take_from_pool(pool, 2 * MiB);
    CHECK(used_in_pool(pool) == 3 * MiB);
    MUST(cudaFreeAsync(first.release(), nullptr));
    synchronize();
    CHECK(used_in_pool(pool) == 2 * MiB);

    const PoolMemory odd = take_from_pool(pool, 3);
    observe("what 3 bytes count as", used_in_pool(pool) - (2 * MiB));
}

CLAIM("pools.reserved-bytes",
      .says = "A pool's reserved bytes grow so as to back all that is in use.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    observe("reserved when new", reserved_by_pool(pool));
    const PoolMemory small = take_from_pool(pool, 4);
    const std::uint64_t for_small = reserved_by_pool(pool);
    observe("reserved for 4 bytes", for_small);
    CHECK(for_small >= 4);
    const PoolMemory large = take_from_pool(pool, 2 * pool_block);
    CHECK(reserved_by_pool(pool) >= (2 * pool_block) + 4);
}

CLAIM("pools.used-high-keeps-peak",
      .says = "The high watermark of a pool's used bytes stays at their peak when they fall.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const PoolMemory kept = pass_a_peak(pool);
    CHECK(used_in_pool(pool) == pool_block);
    CHECK(pool_bytes(pool, cudaMemPoolAttrUsedMemHigh) == 3 * pool_block);
}

CLAIM(
    "pools.reserved-high-keeps-peak",
    .says =
        "The high watermark of a pool's reserved bytes stays at their peak when the pool shrinks.",
    .sources = {reference("cudaMemPoolGetAttribute")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const PoolMemory kept = pass_a_peak(pool);
    CHECK(reserved_by_pool(pool) < 3 * pool_block);
    CHECK(pool_bytes(pool, cudaMemPoolAttrReservedMemHigh) >= 3 * pool_block);
}

CLAIM("pools.watermarks-reset",
      .says = "Setting one of a pool's high watermarks to 0 restarts it from the current value.",
      .sources = {reference("cudaMemPoolSetAttribute"), guide("Resource Usage Statistics")},
      .needs = {has_memory_pools()})
{
    const auto check_resets = [](cudaMemPoolAttr high, cudaMemPoolAttr current) {
        const OwnedPool pool = make_pool();
        const PoolMemory kept = pass_a_peak(pool);
        set_pool_bytes(pool, high, 0);
        CHECK(pool_bytes(pool, high) == pool_bytes(pool, current));
    };
    variant("used",
            [&] { check_resets(cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrUsedMemCurrent); });
    variant("reserved", [&] {
        check_resets(cudaMemPoolAttrReservedMemHigh, cudaMemPoolAttrReservedMemCurrent);
    });
}

CLAIM("pools.watermarks-take-only-zero",
      .says = "Setting one of a pool's high watermarks to anything but 0 is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolSetAttribute")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    variant("used", [&] {
        CHECK(try_setting(pool, cudaMemPoolAttrUsedMemHigh, 1) == cudaErrorInvalidValue);
    });
    variant("reserved", [&] {
        CHECK(try_setting(pool, cudaMemPoolAttrReservedMemHigh, 1) == cudaErrorInvalidValue);
    });
}

CLAIM("pools.current-bytes-are-read-only",
      .says = "Setting a pool's current used or reserved bytes is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolSetAttribute")}, .needs = {has_memory_pools()},
      .remark = "Implied: they are missing from the attributes that can be set, and no other code "
                "is listed.")
{
    const OwnedPool pool = make_pool();
    variant("used", [&] {
        CHECK(try_setting(pool, cudaMemPoolAttrUsedMemCurrent, 0) == cudaErrorInvalidValue);
    });
    variant("reserved", [&] {
        CHECK(try_setting(pool, cudaMemPoolAttrReservedMemCurrent, 0) == cudaErrorInvalidValue);
    });
}

CLAIM("pools.unknown-attribute",
      .says = "Getting or setting a pool attribute that does not exist is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolGetAttribute"), reference("cudaMemPoolSetAttribute")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const auto unknown = static_cast<cudaMemPoolAttr>(0); // they are numbered from 1
    std::uint64_t value = 0;
    variant("get", [&] {
        CHECK_FAILS(cudaMemPoolGetAttribute(pool, unknown, &value), cudaErrorInvalidValue);
    });
    variant("set", [&] { CHECK(try_setting(pool, unknown, 0) == cudaErrorInvalidValue); });
}
