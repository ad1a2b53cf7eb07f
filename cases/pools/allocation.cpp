#include "pools.hpp"

CLAIM(
    "pools.malloc-async-returns-at-once",
    .says =
        "cudaMallocAsync gives its pointer at once, without waiting for the stream's earlier work.",
    .sources = {reference("cudaMallocAsync")}, .needs = {has_memory_pools()})
{
    const Stream stream;
    const PoolMemory first = take_from_pool(default_pool_of(0), 1); // a pool's first use is slow
    PoolMemory memory;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(cudaMallocAsync(memory.put(), MiB, stream)); }) ==
          Call::returns);
    CHECK(memory.get() != nullptr);
}

CLAIM("pools.malloc-async-serves-its-stream",
      .says = "cudaMallocAsync takes memory from the device's pool, and later work in the same "
              "stream can use it with no synchronization.",
      .sources = {reference("cudaMallocAsync")}, .needs = {has_memory_pools()}, .quick = true)
{
    const auto check_usable = [](cudaStream_t stream) {
        const DeviceValue<int> read;
        const std::uint64_t before = used_in_pool(default_pool_of(0));
        PoolMemory memory;
        MUST(cudaMallocAsync(memory.put(), MiB, stream));
        REQUIRE(memory.get() != nullptr);
        int* const last = static_cast<int*>(memory.get()) + (MiB / sizeof(int)) - 1;
        storing(last, 7).queue(stream);
        copying(read, last).queue(stream);
        CHECK(read.read() == 7);
        CHECK(used_in_pool(default_pool_of(0)) - before == MiB);
    };
    variant("a created stream", [&] { check_usable(Stream{}); });
    variant("the legacy stream", [&] { check_usable(cudaStreamLegacy); });
    variant("the per-thread stream", [&] { check_usable(cudaStreamPerThread); });
}

CLAIM("pools.malloc-async-uses-current-pool",
      .says = "cudaMallocAsync draws on the pool that cudaDeviceSetMemPool made current.",
      .sources = {reference("cudaMallocAsync"), reference("cudaDeviceSetMemPool")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const Finally restore{restore_default_pool};
    MUST(cudaDeviceSetMemPool(0, pool));
    PoolMemory memory;
    MUST(cudaMallocAsync(memory.put(), MiB, nullptr));
    CHECK(used_in_pool(pool) == MiB);

    PoolMemory nothing;
    observe("asking for 0 bytes", cleared(cudaMallocAsync(nothing.put(), 0, nullptr)));
    observe("the pointer to 0 bytes", nothing.get());
}

CLAIM("pools.from-pool-uses-named-pool",
      .says = "cudaMallocFromPoolAsync draws on the pool that it is given, not on the current one.",
      .sources = {reference("cudaMallocFromPoolAsync")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const std::uint64_t before = used_in_pool(current_pool_of(0));
    PoolMemory memory;
    MUST(cudaMallocFromPoolAsync(memory.put(), MiB, pool, nullptr));
    CHECK(used_in_pool(pool) == MiB);
    CHECK(used_in_pool(current_pool_of(0)) == before);
    CHECK(echo_through_pool_memory(memory) == 7);

    PoolMemory nothing;
    observe("asking for 0 bytes",
            cleared(cudaMallocFromPoolAsync(nothing.put(), 0, pool, nullptr)));
    observe("the pointer to 0 bytes", nothing.get());
}

CLAIM("pools.from-pool-returns-at-once",
      .says = "cudaMallocFromPoolAsync gives its pointer without waiting for the stream's earlier "
              "work, even if the pool has to grow.",
      .sources = {reference("cudaMallocFromPoolAsync")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const Stream stream;
    const PoolMemory first = take_from_pool(pool, pool_block); // a pool's first use is slow
    PoolMemory memory;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] {
        MUST(cudaMallocFromPoolAsync(memory.put(), pool_block, pool, stream));
    }) == Call::returns);
    CHECK(used_in_pool(pool) == 2 * pool_block);
}

CLAIM("pools.other-streams-once-ordered",
      .says = "Another stream can use a pool's memory once an event, a synchronize or a query has "
              "ordered it after the allocation.",
      .sources = {reference("cudaMallocFromPoolAsync")}, .needs = {has_memory_pools()})
{
    const Stream allocating;
    const Stream other;
    const auto check_ordered_by = [&](const std::function<void()>& order) {
        const OwnedPool pool = make_pool();
        const PoolMemory memory = take_from_pool(pool, MiB, allocating);
        order();
        CHECK(echo_through_pool_memory(memory, other) == 7);
        CHECK(used_in_pool(pool) == MiB);
    };
    variant("an event", [&] {
        const Event allocated;
        check_ordered_by([&] {
            MUST(cudaEventRecord(allocated, allocating));
            MUST(cudaStreamWaitEvent(other, allocated, 0));
        });
    });
    variant("a synchronize",
            [&] { check_ordered_by([&] { MUST(cudaStreamSynchronize(allocating)); }); });
    variant("a query", [&] {
        check_ordered_by([&] {
            REQUIRE(eventually([&] { return cudaStreamQuery(allocating) == cudaSuccess; }));
        });
    });
}

CLAIM(
    "pools.out-of-memory",
    .says = "A stream-ordered allocation that no GPU could satisfy fails at once as out of memory.",
    .sources = {reference("cudaMallocAsync"), reference("cudaMallocFromPoolAsync")},
    .needs = {has_memory_pools()},
    .remark = "The reference lists cudaErrorOutOfMemory, which the runtime does not define. It is "
              "read as cudaErrorMemoryAllocation.")
{
    constexpr std::size_t exbibyte = std::size_t{1} << 60U;
    variant("cudaMallocAsync", [] {
        PoolMemory memory;
        CHECK_FAILS(cudaMallocAsync(memory.put(), exbibyte, nullptr), cudaErrorMemoryAllocation);
    });
    variant("cudaMallocFromPoolAsync", [] {
        const OwnedPool pool = make_pool();
        PoolMemory memory;
        CHECK_FAILS(cudaMallocFromPoolAsync(memory.put(), exbibyte, pool, nullptr),
                    cudaErrorMemoryAllocation);
    });
}

CLAIM(
    "pools.free-async-returns-at-once",
    .says =
        "cudaFreeAsync queues the free and returns, without waiting for the stream's earlier work.",
    .sources = {reference("cudaFreeAsync")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const Stream stream;
    PoolMemory memory = take_from_pool(pool, MiB, stream);
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(cudaFreeAsync(memory.release(), stream)); }) ==
          Call::returns);
    synchronize();
    CHECK(used_in_pool(pool) == 0);
}

CLAIM("pools.free-async-spares-earlier-work",
      .says = "Work queued before cudaFreeAsync still finds its data, whatever another stream "
              "allocates and writes meanwhile.",
      .sources = {reference("cudaFreeAsync")}, .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const PinnedArray<int> read(1);
    const Stream stream;
    const Stream rival;
    PoolMemory memory = take_from_pool(pool, pool_block, stream);
    PoolMemory taken;
    REQUIRE(echo_through_pool_memory(memory, stream) == 7);
    const Gate gate{stream};
    MUST(cudaMemcpyAsync(read, memory, sizeof(int), cudaMemcpyDeviceToHost, stream));
    MUST(cudaFreeAsync(memory.release(), stream));
    MUST(cudaMallocFromPoolAsync(taken.put(), pool_block, pool, rival));
    store_on_device(static_cast<int*>(taken.get()), 9, rival);
    gate.while_closed([&] { MUST(cudaStreamSynchronize(rival)); });
    CHECK(read.read().front() == 7);
    CHECK(used_in_pool(pool) == pool_block);
}

CLAIM("pools.free-async-leaks-nothing",
      .says = "Whatever is allocated from a pool and given to cudaFreeAsync, the pool's used bytes "
              "return to 0.",
      .sources = {reference("cudaFreeAsync")}, .needs = {has_memory_pools()}, .quick = true)
{
    const OwnedPool pool = make_pool();
    const Stream stream;
    const Event allocated;
    const auto check_freed_in = [&](cudaStream_t freeing) {
        for (std::size_t round = 1; round <= 200; ++round) {
            PoolMemory memory = take_from_pool(pool, round * 1001, stream);
            MUST(cudaEventRecord(allocated, stream));
            MUST(cudaStreamWaitEvent(freeing, allocated, 0));
            MUST(cudaFreeAsync(memory.release(), freeing));
        }
        synchronize();
        CHECK(used_in_pool(pool) == 0);
    };
    variant("freed in the same stream", [&] { check_freed_in(stream); });
    variant("freed in another stream", [&] { check_freed_in(Stream{}); });
}

CLAIM("pools.free-async-takes-device-allocations",
      .says = "cudaFreeAsync also takes memory from cudaMalloc, but an address that CUDA never "
              "allocated is cudaErrorInvalidValue.",
      .sources = {reference("cudaFreeAsync"),
                  guide("API Fundamentals (cudaMallocAsync and cudaFreeAsync)")},
      .needs = {has_memory_pools()},
      .remark = "The guide promises the first half. The reference lists the code without saying "
                "when it comes.")
{
    OwnedDeviceMemory memory;
    MUST(cudaMalloc(memory.put(), MiB));
    CHECK_SUCCEEDS(cudaFreeAsync(memory.release(), nullptr));
    int on_stack = 0;
    CHECK_FAILS(cudaFreeAsync(&on_stack, nullptr), cudaErrorInvalidValue);
    observe("a null pointer", cleared(cudaFreeAsync(nullptr, nullptr)));
}

CLAIM("pools.free-does-not-synchronize",
      .says = "cudaFree frees stream-ordered memory without waiting for the device, and its pool "
              "then stops counting that memory as in use.",
      .sources = {reference("cudaFree"), reference("cudaMemPoolGetAttribute")},
      .needs = {has_memory_pools()},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "freed-memory-counted",
                  .correction =
                      "cudaFree leaves stream-ordered memory counted as in use by its pool. It "
                      "does return without waiting, but cudaMemPoolAttrUsedMemCurrent still counts "
                      "the freed bytes. After cudaFreeAsync and a synchronize it does not.",
                  .seen = {{"used bytes", "1048576"}}}})
{
    const OwnedPool pool = make_pool();
    const Stream stream;
    PoolMemory memory = take_from_pool(pool, MiB, stream);
    synchronize();
    const Gate gate{stream};
    variant("waiting", [&] {
        CHECK(gate.while_closed([&] { MUST(cudaFree(memory.release())); }) == Call::returns);
    });
    variant("used bytes", [&] { CHECK(used_in_pool(pool) == 0); });
    synchronize();
    observe("used after a synchronize", used_in_pool(pool));
    MUST(cudaMemPoolTrimTo(pool, 0));
    observe("used after a trim", used_in_pool(pool));
    observe("reserved after a trim", reserved_by_pool(pool));
}
