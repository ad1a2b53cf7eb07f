#include "pools.hpp"

namespace {

constexpr cudaMemLocation first_gpu{cudaMemLocationTypeDevice, 0};

constexpr cudaMemLocation second_gpu{cudaMemLocationTypeDevice, 1};

constexpr int no_such_device = 1000;

int device_holding(const void* memory)
{
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, memory));
    return attributes.device;
}

void require_pools_on_second_gpu()
{
    int has_pools = 0;
    MUST(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, 1));
    unsupported_unless(has_pools == 1, "memory pools on the second GPU");
    open_second_gpu();
}

OwnedStream stream_on_second_gpu()
{
    const OnSecondGpu current;
    OwnedStream stream;
    MUST(cudaStreamCreate(stream.put()));
    return stream;
}

} // namespace

CLAIM("pools.default-holds-device-memory",
      .says = "cudaDeviceGetDefaultMemPool gives a pool of that device's own memory.",
      .sources = {reference("cudaDeviceGetDefaultMemPool")}, .needs = {has_memory_pools()})
{
    auto* const pool = default_pool_of(0);
    CHECK(pool != nullptr);
    if (pool == nullptr) {
        return;
    }
    const PoolMemory memory = take_from_pool(pool, MiB);
    synchronize();
    CHECK(memory_type_of(memory) == cudaMemoryTypeDevice);
    CHECK(device_holding(memory) == 0);
}

CLAIM("pools.current-starts-as-default",
      .says = "Until another is set, a device's current pool is its default pool.",
      .sources = {reference("cudaDeviceGetMemPool")}, .needs = {has_memory_pools()})
{
    const OwnedPool merely_created = make_pool();
    CHECK(current_pool_of(0) == default_pool_of(0));
}

CLAIM("pools.current-reads-back",
      .says = "cudaDeviceGetMemPool gives the pool that was set last, while the default pool stays "
              "what it was.",
      .sources = {reference("cudaDeviceSetMemPool"), reference("cudaDeviceGetMemPool")},
      .needs = {has_memory_pools()})
{
    auto* const original = default_pool_of(0);
    const OwnedPool first = make_pool();
    const OwnedPool second = make_pool();
    const Finally restore{restore_default_pool};
    for (auto* const pool : {first.get(), second.get(), original}) {
        MUST(cudaDeviceSetMemPool(0, pool));
        CHECK(current_pool_of(0) == pool);
        CHECK(default_pool_of(0) == original);
    }
}

CLAIM("pools.no-such-device",
      .says = "Getting the default pool, or setting the current pool, of a device that does not "
              "exist is cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceGetDefaultMemPool"), reference("cudaDeviceSetMemPool")},
      .needs = {has_memory_pools()},
      .errata = {
          {.kind = ErratumKind::implied,
           .correction = "Only implied, by the list of return codes and what each means. For a "
                         "device that does not exist, cudaDeviceSetMemPool returns "
                         "cudaErrorInvalidValue, although it also lists cudaErrorInvalidDevice.",
           .seen = {{"cudaDeviceSetMemPool", "cudaErrorInvalidValue"}}}})
{
    variant("cudaDeviceGetDefaultMemPool", [] {
        cudaMemPool_t pool = nullptr;
        CHECK_FAILS(cudaDeviceGetDefaultMemPool(&pool, no_such_device), cudaErrorInvalidDevice);
    });
    variant("cudaDeviceSetMemPool", [] {
        CHECK_FAILS(cudaDeviceSetMemPool(no_such_device, default_pool_of(0)),
                    cudaErrorInvalidDevice);
    });
}

CLAIM("pools.current-of-no-such-device",
      .says = "Getting the current pool of a device that does not exist is cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceGetMemPool")}, .needs = {has_memory_pools()},
      .remark = "Implied: unlike its two siblings, it does not list cudaErrorInvalidDevice.")
{
    cudaMemPool_t pool = nullptr;
    CHECK_FAILS(cudaDeviceGetMemPool(&pool, no_such_device), cudaErrorInvalidValue);
}

CLAIM("pools.accessible-from-own-device",
      .says = "A pool starts out readable and writable from the device that holds it.",
      .sources = {reference("cudaMemPoolGetAccess"), reference("cudaMemPoolCreate")},
      .needs = {has_memory_pools()})
{
    variant("a new pool", [] {
        CHECK(pool_access_from(make_pool(), first_gpu) == cudaMemAccessFlagsProtReadWrite);
    });
    variant("the default pool", [] {
        CHECK(pool_access_from(default_pool_of(0), first_gpu) == cudaMemAccessFlagsProtReadWrite);
    });
}

CLAIM("pools.own-access-cannot-be-revoked",
      .says = "cudaMemPoolSetAccess refuses to take a pool away from the device that holds it.",
      .sources = {reference("cudaMemPoolSetAccess"),
                  guide("Device Accessibility for Multi-GPU Support")},
      .needs = {has_memory_pools()})
{
    const OwnedPool pool = make_pool();
    check_any_error(set_pool_access(pool, first_gpu, cudaMemAccessFlagsProtNone));
    CHECK(pool_access_from(pool, first_gpu) == cudaMemAccessFlagsProtReadWrite);
    observe("read-only access", set_pool_access(pool, first_gpu, cudaMemAccessFlagsProtRead));
    observe("full access", set_pool_access(pool, first_gpu, cudaMemAccessFlagsProtReadWrite));
}

CLAIM("pools.access-needs-a-location",
      .says = "Granting a pool to no location, or to a device that does not exist, is "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolSetAccess")}, .needs = {has_memory_pools()},
      .remark = "Implied: it is the only error listed.",
      .errata = {
          {.kind = ErratumKind::implied,
           .correction = "Only implied, by the list of return codes. cudaMemPoolSetAccess returns "
                         "two that the list lacks: cudaErrorNotSupported for no location, and "
                         "cudaErrorInvalidDevice for a device that does not exist.",
           .seen = {{"no location", "cudaErrorNotSupported"},
                    {"no such device", "cudaErrorInvalidDevice"}}}})
{
    const OwnedPool pool = make_pool();
    const auto check_refused = [&](cudaMemLocation location) {
        CHECK(set_pool_access(pool, location, cudaMemAccessFlagsProtReadWrite) ==
              cudaErrorInvalidValue);
        cudaMemAccessFlags flags{};
        observe("cudaMemPoolGetAccess", cleared(cudaMemPoolGetAccess(&flags, pool, &location)));
    };
    variant("no location", [&] { check_refused({cudaMemLocationTypeInvalid, 0}); });
    variant("no such device", [&] { check_refused({cudaMemLocationTypeDevice, no_such_device}); });
}

CLAIM("pools.peer-access-is-granted",
      .says = "A peer has no access to a pool until cudaMemPoolSetAccess grants it, and the grant "
              "covers earlier allocations too.",
      .sources = {reference("cudaMemPoolSetAccess"), reference("cudaMemPoolGetAccess"),
                  guide("Device Accessibility for Multi-GPU Support")},
      .needs = {has_memory_pools(), gpu_count >= 2})
{
    require_pools_on_second_gpu();
    int is_peer = 0;
    MUST(cudaDeviceCanAccessPeer(&is_peer, 0, 1));
    unsupported_unless(is_peer == 1, "peer access to the second GPU");
    const DeviceValue<int> read;
    const OwnedPool pool = make_pool(pool_properties(second_gpu));
    const OwnedStream stream = stream_on_second_gpu();
    const PoolMemory memory = take_from_pool(pool, MiB, stream);
    MUST(cudaStreamSynchronize(stream));
    CHECK(pool_access_from(pool, first_gpu) == cudaMemAccessFlagsProtNone);
    MUST(set_pool_access(pool, first_gpu, cudaMemAccessFlagsProtReadWrite));
    const cudaMemAccessFlags granted = pool_access_from(pool, first_gpu);
    CHECK(granted == cudaMemAccessFlagsProtReadWrite);
    if (granted == cudaMemAccessFlagsProtReadWrite) {
        storing(static_cast<int*>(memory.get()), 7).queue();
        copying(read, static_cast<int*>(memory.get())).queue();
        CHECK(read.read() == 7);
    }
}

CLAIM("pools.current-must-be-local",
      .says = "cudaDeviceSetMemPool refuses a pool of another device.",
      .sources = {reference("cudaDeviceSetMemPool")}, .needs = {has_memory_pools(), gpu_count >= 2})
{
    require_pools_on_second_gpu();
    const Finally restore{restore_default_pool};
    check_any_error(cudaDeviceSetMemPool(0, default_pool_of(1)));
}

CLAIM("pools.malloc-async-follows-the-stream",
      .says = "cudaMallocAsync allocates on its stream's device, whichever device is current.",
      .sources = {reference("cudaMallocAsync")}, .needs = {has_memory_pools(), gpu_count >= 2})
{
    require_pools_on_second_gpu();
    const OwnedStream stream = stream_on_second_gpu();
    PoolMemory memory;
    MUST(cudaMallocAsync(memory.put(), MiB, stream));
    MUST(cudaStreamSynchronize(stream));
    CHECK(device_holding(memory) == 1);
}

CLAIM("pools.from-pool-of-another-device",
      .says = "cudaMallocFromPoolAsync allocates on its pool's device, even for a stream of "
              "another device.",
      .sources = {reference("cudaMallocFromPoolAsync")},
      .needs = {has_memory_pools(), gpu_count >= 2})
{
    require_pools_on_second_gpu();
    const Stream stream;
    const PoolMemory memory = take_from_pool(default_pool_of(1), MiB, stream);
    synchronize();
    CHECK(device_holding(memory) == 1);
}
