#include "pools.hpp"

CLAIM("pools.create-on-device",
      .says = "cudaMemPoolCreate makes a pool of its own, whose memory lies on the device that its "
              "properties name.",
      .sources = {reference("cudaMemPoolCreate")}, .about = {"cudaMallocFromPoolAsync"},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    const OwnedPool other = make_pool();
    const PoolMemory memory = take_from_pool(pool, MiB);
    synchronize();
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, memory));
    CHECK(attributes.type == cudaMemoryTypeDevice);
    CHECK(attributes.device == 0);
    CHECK(used_in_pool(pool) == MiB);
    CHECK(used_in_pool(other) == 0);
}

CLAIM("pools.max-size-caps",
      .says = "A pool with a maxSize serves allocations up to that size, and none beyond it.",
      .sources = {reference("cudaMemPoolCreate"), reference_type("cudaMemPoolProps")},
      .needs = {has_memory_pools()},
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction =
               "maxSize is rounded up, which the reference first mentions in toolkit 13.2, under "
               "cudaMemPoolGetAttribute. A pool limited to 2 MiB reserves 32 MiB and serves "
               "allocations beyond its limit, while a limit of 64 MiB is kept exactly.",
           .seen = {{"2 MiB", "cudaSuccess"}}}})
{
    for (const std::size_t most : {2 * MiB, 2 * pool_block}) {
        variant(size_name(most), [&] {
            cudaMemPoolProps properties = pool_properties();
            properties.maxSize = most;
            const OwnedPool pool = make_pool(properties);
            PoolMemory all;
            CHECK_SUCCEEDS(cudaMallocFromPoolAsync(all.put(), most, pool, nullptr));
            PoolMemory more;
            CHECK_FAILS(cudaMallocFromPoolAsync(more.put(), MiB, pool, nullptr),
                        cudaErrorMemoryAllocation);
            observe("reserved", reserved_by_pool(pool));
        });
    }
}

CLAIM("pools.create-needs-a-type",
      .says = "A pool whose allocation type is left unset is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolCreate"), reference_type("cudaMemPoolProps")},
      .needs = {has_memory_pools()})
{
    cudaMemPoolProps properties = pool_properties();
    properties.allocType = cudaMemAllocationTypeInvalid;
    CHECK(try_making_pool(properties) == cudaErrorInvalidValue);
}

CLAIM("pools.create-needs-a-location",
      .says = "A pinned pool with no location, or on a device that does not exist, is "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolCreate")}, .needs = {has_memory_pools()},
      .remark = "Implied: cudaErrorInvalidDevice is not among the codes listed.")
{
    variant("no location", [] {
        CHECK(try_making_pool(pool_properties({cudaMemLocationTypeInvalid, 0})) ==
              cudaErrorInvalidValue);
    });
    variant("no such device", [] {
        CHECK(try_making_pool(pool_properties({cudaMemLocationTypeDevice, 1000})) ==
              cudaErrorInvalidValue);
    });
}

CLAIM("pools.create-refuses-current-numa-node",
      .says = "A pool located at cudaMemLocationTypeHostNumaCurrent is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolCreate")}, .needs = {has_memory_pools()})
{
    CHECK(try_making_pool(pool_properties({cudaMemLocationTypeHostNumaCurrent, 0})) ==
          cudaErrorInvalidValue);
}

CLAIM("pools.create-needs-zeroed-fields",
      .says = "cudaMemPoolCreate refuses properties whose reserved bytes, or whose unused Windows "
              "security attributes, are not zero.",
      .sources = {reference("cudaMemPoolCreate"), reference_type("cudaMemPoolProps")},
      .needs = {has_memory_pools()},
      .remark = "The reference requires the zeros, and only implies that they are checked.",
      .errata = {
          {.kind = ErratumKind::implied,
           .correction =
               "The reference only implies a check. Reserved bytes that are not zero are refused, "
               "but a win32SecurityAttributes that is not null is accepted on Linux.",
           .seen = {{"security attributes", "cudaSuccess"}}}})
{
    variant("reserved bytes", [] {
        cudaMemPoolProps properties = pool_properties();
        properties.reserved[sizeof properties.reserved - 1] = 1;
        check_any_error(try_making_pool(properties));
    });
    variant("security attributes", [] {
        std::array<std::uint64_t, 8> attributes{};
        cudaMemPoolProps properties = pool_properties();
        properties.win32SecurityAttributes = attributes.data();
        check_any_error(try_making_pool(properties));
    });
}

CLAIM("pools.handle-types-as-advertised",
      .says = "A pool can be made for just those handle types that "
              "cudaDevAttrMemoryPoolSupportedHandleTypes lists.",
      .sources = {reference("cudaMemPoolCreate"),
                  reference_type("cudaDevAttrMemoryPoolSupportedHandleTypes")},
      .needs = {has_memory_pools()},
      .remark = "Fabric handles are left out, since they also need an IMEX channel.")
{
    const auto check_as_advertised = [](cudaMemAllocationHandleType type) {
        const bool is_listed =
            (device_attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) & type) != 0;
        cudaMemPoolProps properties = pool_properties();
        properties.handleTypes = type;
        const cudaError_t result = try_making_pool(properties);
        observe("result", result);
        CHECK((result == cudaSuccess) == is_listed);
    };
    variant("file descriptor", [&] { check_as_advertised(cudaMemHandleTypePosixFileDescriptor); });
    variant("Win32", [&] { check_as_advertised(cudaMemHandleTypeWin32); });
    variant("Win32 KMT", [&] { check_as_advertised(cudaMemHandleTypeWin32Kmt); });
}

CLAIM("pools.destroy-current-restores-default",
      .says = "Destroying a device's current pool makes its default pool current again.",
      .sources = {reference("cudaMemPoolDestroy")}, .needs = {has_memory_pools()})
{
    OwnedPool pool = make_pool();
    const Finally restore{restore_default_pool};
    MUST(cudaDeviceSetMemPool(0, pool));
    MUST(cudaMemPoolDestroy(pool.release()));
    CHECK(current_pool_of(0) == default_pool_of(0));
}

CLAIM("pools.destroy-defers-to-allocations",
      .says = "cudaMemPoolDestroy returns at once though allocations or frees are outstanding, and "
              "an allocation stays usable until it is freed.",
      .sources = {reference("cudaMemPoolDestroy")}, .needs = {has_memory_pools()})
{
    OwnedPool pool = make_pool();
    const Finally restore{restore_default_pool};
    MUST(cudaDeviceSetMemPool(0, pool)); // to see it go
    const Stream stream;
    PoolMemory live = take_from_pool(pool, MiB, stream);
    PoolMemory being_freed = take_from_pool(pool, MiB, stream);
    const Gate gate{stream};
    MUST(cudaFreeAsync(being_freed.release(), stream));
    CHECK(gate.while_closed([&] { MUST(cudaMemPoolDestroy(pool.release())); }) == Call::returns);
    CHECK(current_pool_of(0) == default_pool_of(0));
    CHECK(echo_through_pool_memory(live, stream) == 7);
    CHECK_SUCCEEDS(cudaFreeAsync(live.release(), stream));
}

CLAIM("pools.default-cannot-be-destroyed",
      .says = "Destroying a device's default pool is cudaErrorInvalidValue, and the pool goes on "
              "working.",
      .sources = {reference("cudaMemPoolDestroy")}, .needs = {has_memory_pools()})
{
    CHECK_FAILS(cudaMemPoolDestroy(default_pool_of(0)), cudaErrorInvalidValue);
    CHECK(echo_through_pool_memory(take_from_pool(default_pool_of(0), MiB)) == 7);
}

CLAIM("pools.allocations-survive-reset",
      .says = "cudaDeviceReset destroys memory from cudaMalloc, but stream-ordered allocations "
              "keep their contents until they are freed.",
      .sources = {reference("cudaDeviceReset")}, .kind = Kind::own_process,
      .needs = {has_memory_pools()}, .variables = one_queue(), .shares_gpu = true)
{
    void* plain = nullptr;
    MUST(cudaMalloc(&plain, MiB));
    void* from_default = nullptr;
    MUST(cudaMallocAsync(&from_default, MiB, nullptr));
    // The reference does not say what becomes of the pool, so its handle is not used again.
    void* const from_created = take_from_pool(make_pool().release(), MiB).release();
    REQUIRE(echo_through_pool_memory(from_default) == 7);
    REQUIRE(echo_through_pool_memory(from_created) == 7);
    MUST(cudaDeviceReset());
    CHECK(memory_type_of(plain) == cudaMemoryTypeUnregistered);
    const auto check_survives = [](void* memory) {
        int read = 0;
        CHECK_SUCCEEDS(cudaMemcpy(&read, memory, sizeof read, cudaMemcpyDeviceToHost));
        CHECK(read == 7);
        CHECK_SUCCEEDS(cudaFree(memory));
    };
    variant("from the default pool", [&] { check_survives(from_default); });
    variant("from a created pool", [&] { check_survives(from_created); });
}

CLAIM("pools.work-after-reset",
      .says =
          "After cudaDeviceReset, cudaMallocAsync again gives usable memory from the default pool.",
      .sources = {reference("cudaMallocAsync")}, .kind = Kind::own_process,
      .needs = {has_memory_pools()}, .variables = one_queue(),
      .remark = "Before the reset the pool is left holding freed memory, which the new context may "
                "be handed.",
      .shares_gpu = true)
{
    auto* const before = default_pool_of(0);
    set_pool_bytes(before, cudaMemPoolAttrReleaseThreshold, pool_block);
    MUST(cudaFreeAsync(take_from_pool(before, MiB).release(), nullptr));
    MUST(cudaDeviceReset());

    const Stream stream;
    PoolMemory memory;
    CHECK_SUCCEEDS(cudaMallocAsync(memory.put(), MiB, stream));
    if (memory.get() == nullptr) {
        return;
    }
    CHECK(echo_through_pool_memory(memory, stream) == 7);
    CHECK(used_in_pool(default_pool_of(0)) == MiB);
    observe("the default pool has the same handle", default_pool_of(0) == before);
    observe("it keeps its release threshold",
            pool_bytes(default_pool_of(0), cudaMemPoolAttrReleaseThreshold) == pool_block);
}

namespace {

/// Each of two streams allocates a block. Stream `early` frees its own before the pool is
/// destroyed, and stream `late` the other afterwards.
void free_around_destroy(const std::array<Stream, 2>& streams, std::size_t bytes, std::size_t early,
                         std::size_t late)
{
    OwnedPool pool = make_pool();
    const std::array blocks{take_from_pool(pool, bytes, streams[0]).release(),
                            take_from_pool(pool, bytes, streams[1]).release()};
    MUST(cudaFreeAsync(blocks.at(early), streams.at(early)));
    MUST(cudaMemPoolDestroy(pool.release()));
    MUST(cudaFreeAsync(blocks.at(1 - early), streams.at(late)));
    MUST(cudaDeviceSynchronize());
}

} // namespace

CLAIM("pools.destroyed-before-last-free",
      .says = "A pool can be destroyed while a block that another stream allocated is outstanding, "
              "and that block can then be freed.",
      .sources = {reference("cudaMemPoolDestroy")}, .kind = Kind::own_process,
      .needs = {has_memory_pools()},
      .remark = "The C library is told to overwrite what is freed, and to keep no cache of it, so "
                "that a use after free shows.",
      .errata = {{.kind = ErratumKind::fault,
                  .correction = "cudaMemPoolDestroy before a last block is freed can crash a later "
                                "call, such as an allocation from another pool. It shows where "
                                "freed memory is overwritten.",
                  .seen = {{"default"}}}})
{
    const Variables strict_heap{{"MALLOC_PERTURB_", "165"},
                                {"GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"}};
    const ChildRun run = run_in_child(strict_heap, [] {
        const std::array<Stream, 2> streams;
        // What a pool leaves behind in a stream shows when the stream uses the next.
        for (int round = 0; round < 10; ++round) {
            free_around_destroy(streams, 64 * MiB, 0, 1);
        }
        for (const std::size_t bytes : {KiB, MiB, 64 * MiB}) {
            for (const std::size_t early : {0U, 1U}) {
                free_around_destroy(streams, bytes, early, 0);
                free_around_destroy(streams, bytes, early, 1);
            }
        }
    });
    CHECK(run.ending == "exit 0");
}
