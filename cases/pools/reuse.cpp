#include "pools.hpp"

namespace {

/// Keeps what it reserves, and has every reuse policy off.
OwnedPool strict_pool(std::size_t most_bytes = 0)
{
    cudaMemPoolProps properties = pool_properties();
    properties.maxSize = most_bytes;
    OwnedPool pool = make_pool(properties);
    set_pool_bytes(pool, cudaMemPoolAttrReleaseThreshold, pool_never_releases);
    set_pool_policy(pool, cudaMemPoolReuseFollowEventDependencies, 0);
    set_pool_policy(pool, cudaMemPoolReuseAllowOpportunistic, 0);
    set_pool_policy(pool, cudaMemPoolReuseAllowInternalDependencies, 0);
    return pool;
}

/// Allocates a block, and tells whether the pool managed that without growing.
bool reuses_for(cudaMemPool_t pool, cudaStream_t stream)
{
    const std::uint64_t before = reserved_by_pool(pool);
    PoolMemory memory = take_from_pool(pool, pool_block, stream);
    const bool has_grown = reserved_by_pool(pool) > before;
    MUST(cudaFreeAsync(memory.release(), stream));
    return !has_grown;
}

void with_policy_off_and_on(const std::function<void(bool is_enabled)>& experiment)
{
    variant("disabled", [&] { experiment(false); });
    variant("enabled", [&] { experiment(true); });
}

} // namespace

CLAIM("pools.reuse-in-same-stream",
      .says = "Memory freed in a stream serves that stream's next allocation, before the free has "
              "run and whatever the reuse policies.",
      .sources = {reference("cudaFreeAsync"), guide("Memory Reuse Policies")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = strict_pool();
    const Stream stream;
    PoolMemory memory = take_from_pool(pool, pool_block, stream);
    {
        const Gate gate{stream};
        MUST(cudaFreeAsync(memory.release(), stream));
        CHECK(reuses_for(pool, stream));
    }
    synchronize();
    CHECK(used_in_pool(pool) == 0);
}

CLAIM("pools.reuse-after-synchronize",
      .says = "Once the host has synchronized with a free, its memory serves any stream, whatever "
              "the reuse policies.",
      .sources = {reference("cudaFreeAsync"), guide("Synchronization API Actions")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = strict_pool();
    const Stream freeing;
    const Stream other;
    MUST(cudaFreeAsync(take_from_pool(pool, pool_block, freeing).release(), freeing));
    MUST(cudaStreamSynchronize(freeing));
    CHECK(used_in_pool(pool) == 0);
    CHECK(reuses_for(pool, other));
}

CLAIM("pools.reuse-follows-dependencies",
      .says = "cudaMemPoolReuseFollowEventDependencies decides whether a stream that is ordered "
              "after another's pending free reuses that memory.",
      .sources = {reference("cudaMemPoolSetAttribute"), guide("Memory Reuse Policies")},
      .needs = {has_memory_pools()},
      .remark = "The reference only allows the reuse. The guide says that it is tried before the "
                "pool grows.")
{
    const Stream freeing;
    const Stream other;
    const Event freed;
    const auto check_ordered_by = [&](const std::function<void()>& order) {
        with_policy_off_and_on([&](bool is_enabled) {
            const OwnedPool pool = strict_pool();
            set_pool_policy(pool, cudaMemPoolReuseFollowEventDependencies, is_enabled ? 1 : 0);
            PoolMemory memory = take_from_pool(pool, pool_block, freeing);
            const Gate gate{freeing};
            MUST(cudaFreeAsync(memory.release(), freeing));
            order();
            CHECK(reuses_for(pool, other) == is_enabled);
        });
    };
    variant("an event", [&] {
        check_ordered_by([&] {
            MUST(cudaEventRecord(freed, freeing));
            MUST(cudaStreamWaitEvent(other, freed, 0));
        });
    });
    variant("the null stream", [&] {
        check_ordered_by([&] {
            keep_busy(cudaStreamLegacy, 1us);
            keep_busy(other, 1us);
        });
    });
}

CLAIM("pools.reuse-opportunistic",
      .says = "cudaMemPoolReuseAllowOpportunistic decides whether a stream reuses memory whose "
              "free, in an unrelated stream, happens to have run.",
      .sources = {reference("cudaMemPoolSetAttribute"), guide("Memory Reuse Policies")},
      .needs = {has_memory_pools()},
      .remark = "The reference only allows the reuse. The guide says that it is tried before the "
                "pool grows.")
{
    with_policy_off_and_on([](bool is_enabled) {
        const OwnedPool pool = strict_pool();
        set_pool_policy(pool, cudaMemPoolReuseAllowOpportunistic, is_enabled ? 1 : 0);
        const Stream freeing;
        const Stream other;
        PoolMemory memory = take_from_pool(pool, pool_block, freeing);
        const Gate before{freeing};
        MUST(cudaFreeAsync(memory.release(), freeing));
        const Gate after{freeing}; // shows that the free has run, with no synchronize
        before.open();
        after.wait_until_reached();
        CHECK(reuses_for(pool, other) == is_enabled);
    });
}

CLAIM("pools.reuse-inserts-dependencies",
      .says = "cudaMemPoolReuseAllowInternalDependencies decides whether a full pool makes a "
              "stream wait for another's pending free, or runs out of memory.",
      .sources = {reference("cudaMemPoolSetAttribute"), guide("Memory Reuse Policies")},
      .needs = {has_memory_pools()},
      .remark = "The reference only allows the wait. The guide says that it is inserted when the "
                "pool cannot grow, which its maxSize brings about here.")
{
    with_policy_off_and_on([](bool is_enabled) {
        const OwnedPool pool = strict_pool(pool_block);
        set_pool_policy(pool, cudaMemPoolReuseAllowInternalDependencies, is_enabled ? 1 : 0);
        const Stream freeing;
        const Stream other;
        const Event allocated;
        PoolMemory memory = take_from_pool(pool, pool_block, freeing);
        PoolMemory reused;
        const Gate gate{freeing};
        MUST(cudaFreeAsync(memory.release(), freeing));
        CHECK(cleared(cudaMallocFromPoolAsync(reused.put(), pool_block, pool, other)) ==
              (is_enabled ? cudaSuccess : cudaErrorMemoryAllocation));
        if (is_enabled) {
            MUST(cudaEventRecord(allocated, other));
            CHECK(gate.while_closed([&] { MUST(cudaEventSynchronize(allocated)); },
                                    little_patience) == Call::blocks);
        }
    });
}
