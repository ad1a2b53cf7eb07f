#include "pools.hpp"

namespace {

/// Makes the pool reserve four blocks, and queues their frees.
void use_four_blocks(cudaMemPool_t pool, cudaStream_t stream = nullptr)
{
    std::array<PoolMemory, 4> blocks;
    for (PoolMemory& block : blocks) {
        MUST(cudaMallocFromPoolAsync(block.put(), pool_block, pool, stream));
    }
    for (PoolMemory& block : blocks) {
        MUST(cudaFreeAsync(block.release(), stream));
    }
}

/// Holds four blocks that nothing uses.
OwnedPool idle_pool()
{
    OwnedPool pool = make_pool();
    set_pool_bytes(pool, cudaMemPoolAttrReleaseThreshold, pool_never_releases);
    use_four_blocks(pool);
    synchronize();
    return pool;
}

} // namespace

CLAIM("pools.synchronize-releases",
      .says = "A pool that holds more than its release threshold gives unused memory back at the "
              "next synchronize of a stream, an event or the device.",
      .sources = {reference("cudaMemPoolGetAttribute")}, .needs = {has_memory_pools()},
      .remark = "The reference says that it tries. Nothing is in use here, so nothing can stop it.")
{
    const Stream stream;
    const Event freed;
    const auto check_released_by = [&](const std::function<cudaError_t()>& wait) {
        const OwnedPool pool = make_pool();
        use_four_blocks(pool, stream);
        MUST(cudaEventRecord(freed, stream));
        CHECK(reserved_by_pool(pool) >= 4 * pool_block);
        MUST(wait());
        CHECK(reserved_by_pool(pool) == 0);
    };
    variant("a stream", [&] { check_released_by([&] { return cudaStreamSynchronize(stream); }); });
    variant("an event", [&] { check_released_by([&] { return cudaEventSynchronize(freed); }); });
    variant("the device", [&] { check_released_by(cudaDeviceSynchronize); });
}

CLAIM(
    "pools.threshold-keeps-memory",
    .says =
        "Across a synchronize, a pool keeps as much unused memory as its release threshold names.",
    .sources = {reference("cudaMemPoolSetAttribute")}, .needs = {has_memory_pools()})
{
    for (const std::size_t blocks : {2U, 4U, 8U}) {
        variant(text("a threshold of ", size_name(blocks * pool_block)), [&] {
            const OwnedPool pool = make_pool();
            set_pool_bytes(pool, cudaMemPoolAttrReleaseThreshold, blocks * pool_block);
            use_four_blocks(pool);
            const std::uint64_t held = reserved_by_pool(pool);
            synchronize();
            CHECK(reserved_by_pool(pool) == std::min<std::uint64_t>(held, blocks * pool_block));
        });
    }
}

CLAIM("pools.trim-releases-all",
      .says = "cudaMemPoolTrimTo with 0 bytes to keep empties a pool that has nothing in use, "
              "whatever its release threshold.",
      .sources = {reference("cudaMemPoolTrimTo")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = idle_pool();
    REQUIRE(reserved_by_pool(pool) > 0);
    MUST(cudaMemPoolTrimTo(pool, 0));
    CHECK(reserved_by_pool(pool) == 0);
}

CLAIM("pools.trim-keeps-the-minimum",
      .says = "cudaMemPoolTrimTo shrinks a pool, but leaves it at least the bytes that it is told "
              "to keep.",
      .sources = {reference("cudaMemPoolTrimTo")}, .needs = {has_memory_pools()},
      .remark = "The reference contradicts itself. Its description has the pool end with fewer "
                "than minBytesToKeep, and its note on that parameter guarantees at least as many. "
                "This is the note.")
{
    for (const std::size_t minimum : {std::size_t{1}, pool_block, pool_block + 1}) {
        variant(text("keeping ", minimum, " bytes"), [&] {
            const OwnedPool pool = idle_pool();
            MUST(cudaMemPoolTrimTo(pool, minimum));
            CHECK(reserved_by_pool(pool) >= minimum);
            CHECK(reserved_by_pool(pool) < 4 * pool_block);
        });
    }
}

CLAIM(
    "pools.trim-goes-below-the-minimum",
    .says = "cudaMemPoolTrimTo releases unused memory until the pool holds fewer bytes than "
            "minBytesToKeep.",
    .sources = {reference("cudaMemPoolTrimTo")}, .needs = {has_memory_pools()},
    .remark = "The reference contradicts itself: see pools.trim-keeps-the-minimum. This is its "
              "description.",
    .errata = {
        {.kind = ErratumKind::documentation,
         .correction =
             "The reference contradicts itself, and its note on the parameter is the half that is "
             "true: cudaMemPoolTrimTo leaves the pool at least minBytesToKeep bytes, not fewer.",
         .seen = {{"default"}}}})
{
    const OwnedPool pool = idle_pool();
    MUST(cudaMemPoolTrimTo(pool, 2 * pool_block));
    CHECK(reserved_by_pool(pool) < 2 * pool_block);
}

CLAIM("pools.trim-spares-a-smaller-pool",
      .says = "cudaMemPoolTrimTo acts only on a pool that holds more than it is told to keep.",
      .sources = {reference("cudaMemPoolTrimTo")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = idle_pool();
    const std::uint64_t held = reserved_by_pool(pool);
    MUST(cudaMemPoolTrimTo(pool, 2 * held));
    CHECK(reserved_by_pool(pool) == held);
    MUST(cudaMemPoolTrimTo(pool, held / 2));
    CHECK(reserved_by_pool(pool) < held);
}

CLAIM("pools.trim-spares-live-memory",
      .says = "cudaMemPoolTrimTo releases what is unused, and leaves an allocation that was not "
              "freed with its memory and contents.",
      .sources = {reference("cudaMemPoolTrimTo")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = idle_pool();
    const PoolMemory live = take_from_pool(pool, MiB);
    REQUIRE(echo_through_pool_memory(live) == 7);
    MUST(cudaMemPoolTrimTo(pool, 0));
    CHECK(reserved_by_pool(pool) < 4 * pool_block);
    CHECK(reserved_by_pool(pool) >= MiB);
    int read = 0;
    MUST(cudaMemcpy(&read, live, sizeof read, cudaMemcpyDeviceToHost));
    CHECK(read == 7);
}
