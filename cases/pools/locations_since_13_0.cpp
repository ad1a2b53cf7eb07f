#include "pools.hpp"

namespace {

constexpr cudaMemLocation on_gpu{cudaMemLocationTypeDevice, 0};

constexpr cudaMemLocation nowhere{cudaMemLocationTypeNone, 0};

cudaMemLocation on_host()
{
    unsupported_unless(device_attribute(cudaDevAttrHostMemoryPoolsSupported) == 1, "host pools");
    return {cudaMemLocationTypeHost, 0};
}

cudaMemLocation on_numa_node()
{
    unsupported_unless(device_attribute(cudaDevAttrHostNumaMemoryPoolsSupported) == 1,
                       "pools on a NUMA node");
    return {cudaMemLocationTypeHostNuma, std::max(0, device_attribute(cudaDevAttrHostNumaId))};
}

cudaMemAllocationType managed_type()
{
    unsupported_unless(device_attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                       "concurrent managed access");
    return cudaMemAllocationTypeManaged;
}

void for_each_host_location(const std::function<void(cudaMemLocation)>& experiment)
{
    variant("the host", [&] { experiment(on_host()); });
    variant("a NUMA node", [&] { experiment(on_numa_node()); });
}

void for_each_kind_of_pool(
    const std::function<void(cudaMemLocation, cudaMemAllocationType)>& experiment)
{
    const auto for_each_location = [&](cudaMemAllocationType type) {
        variant("the device", [&] { experiment(on_gpu, type); });
        for_each_host_location([&](cudaMemLocation location) { experiment(location, type); });
    };
    variant("pinned", [&] { for_each_location(cudaMemAllocationTypePinned); });
    variant("managed", [&] {
        for_each_location(managed_type());
        variant("no location", [&] { experiment(nowhere, managed_type()); });
    });
}

cudaMemPool_t default_pool_at(cudaMemLocation location, cudaMemAllocationType type)
{
    cudaMemPool_t pool = nullptr;
    CHECK_SUCCEEDS(cudaMemGetDefaultMemPool(&pool, &location, type));
    return pool;
}

cudaMemPool_t current_pool_at(cudaMemLocation location, cudaMemAllocationType type)
{
    cudaMemPool_t pool = nullptr;
    CHECK_SUCCEEDS(cudaMemGetMemPool(&pool, &location, type));
    return pool;
}

cudaError_t make_current_at(cudaMemLocation location, cudaMemAllocationType type,
                            cudaMemPool_t pool)
{
    return cleared(cudaMemSetMemPool(&location, type, pool));
}

OwnedPool make_pool_at(cudaMemLocation location, cudaMemAllocationType type)
{
    cudaMemPoolProps properties = pool_properties(location);
    properties.allocType = type;
    return make_pool(properties);
}

} // namespace

CLAIM("pools.default-for-every-location",
      .says = "There is a default pool of pinned and of managed memory for the device, the host "
              "and a NUMA node, and a managed one for no location.",
      .sources = {reference("cudaMemGetDefaultMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    std::vector<cudaMemPool_t> earlier;
    for_each_kind_of_pool([&](cudaMemLocation location, cudaMemAllocationType type) {
        auto* const pool = default_pool_at(location, type);
        CHECK(pool != nullptr);
        observe("is a pool of its own", std::ranges::count(earlier, pool) == 0);
        earlier.push_back(pool);
    });
}

CLAIM("pools.default-managed-gives-managed-memory",
      .says = "The default pool for cudaMemAllocationTypeManaged gives managed memory.",
      .sources = {reference("cudaMemGetDefaultMemPool"), reference_type("cudaMemAllocationType")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    auto* const pool = default_pool_at(nowhere, managed_type());
    CHECK(pool != nullptr);
    if (pool == nullptr) {
        return;
    }
    const PoolMemory memory = take_from_pool(pool, sizeof(int));
    CHECK(echo_through_pool_memory(memory) == 7);
    CHECK(memory_type_of(memory) == cudaMemoryTypeManaged);
}

CLAIM("pools.location-starts-with-default",
      .says = "Until another is set, the current pool of a location and allocation type is their "
              "default pool.",
      .sources = {reference("cudaMemGetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_kind_of_pool([](cudaMemLocation location, cudaMemAllocationType type) {
        CHECK(current_pool_at(location, type) == default_pool_at(location, type));
    });
}

CLAIM("pools.location-reads-back",
      .says = "cudaMemGetMemPool gives the pool that cudaMemSetMemPool set for that location and "
              "allocation type.",
      .sources = {reference("cudaMemSetMemPool"), reference("cudaMemGetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_kind_of_pool([](cudaMemLocation location, cudaMemAllocationType type) {
        auto* const original = default_pool_at(location, type);
        const OwnedPool pool = make_pool_at(location, type);
        const Finally restore{[&] { make_current_at(location, type, original); }};
        CHECK(make_current_at(location, type, pool) == cudaSuccess);
        CHECK(current_pool_at(location, type) == pool.get());
    });
}

CLAIM("pools.location-agrees-with-device",
      .says = "For a device's pinned memory, the pool functions that take a location and those "
              "that take a device mean the same pools.",
      .sources = {reference("cudaMemGetDefaultMemPool"), reference("cudaMemGetMemPool"),
                  reference("cudaMemSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    CHECK(default_pool_at(on_gpu, cudaMemAllocationTypePinned) == default_pool_of(0));
    const OwnedPool first = make_pool();
    const OwnedPool second = make_pool();
    const Finally restore{restore_default_pool};
    MUST(make_current_at(on_gpu, cudaMemAllocationTypePinned, first));
    CHECK(current_pool_of(0) == first.get());
    MUST(cudaDeviceSetMemPool(0, second));
    CHECK(current_pool_at(on_gpu, cudaMemAllocationTypePinned) == second.get());
}

CLAIM(
    "pools.location-must-be-listed",
    .says = "The pool functions that take a location return cudaErrorInvalidValue for the "
            "current NUMA node, for pinned memory with no location, and for no allocation type.",
    .sources = {reference("cudaMemGetDefaultMemPool"), reference("cudaMemGetMemPool"),
                reference("cudaMemSetMemPool")},
    .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1},
    .errata = {
        {.kind = ErratumKind::documentation,
         .cause = "current-node-pool-code",
         .correction =
             "For cudaMemLocationTypeHostNumaCurrent, cudaMemGetDefaultMemPool, cudaMemGetMemPool "
             "and cudaMemSetMemPool all return cudaErrorNotSupported, not cudaErrorInvalidValue.",
         .seen = {{"the current NUMA node", "cudaErrorNotSupported"}}}})
{
    const auto check_refused = [](cudaMemLocation location, cudaMemAllocationType type) {
        cudaMemPool_t pool = nullptr;
        CHECK_FAILS(cudaMemGetDefaultMemPool(&pool, &location, type), cudaErrorInvalidValue);
        CHECK_FAILS(cudaMemGetMemPool(&pool, &location, type), cudaErrorInvalidValue);
        CHECK(make_current_at(location, type, default_pool_of(0)) == cudaErrorInvalidValue);
    };
    variant("the current NUMA node", [&] {
        check_refused({cudaMemLocationTypeHostNumaCurrent, 0}, cudaMemAllocationTypePinned);
    });
    variant("no location", [&] { check_refused(nowhere, cudaMemAllocationTypePinned); });
    variant("no type", [&] { check_refused(on_gpu, cudaMemAllocationTypeInvalid); });
}

CLAIM("pools.set-needs-matching-location",
      .says = "Making a pool current for a location other than its own is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](cudaMemLocation location) {
        const OwnedPool device_pool = make_pool();
        const OwnedPool host_pool = make_pool(pool_properties(location));
        CHECK(make_current_at(location, cudaMemAllocationTypePinned, device_pool) ==
              cudaErrorInvalidValue);
        CHECK(make_current_at(on_gpu, cudaMemAllocationTypePinned, host_pool) ==
              cudaErrorInvalidValue);
    });
}

CLAIM(
    "pools.set-needs-matching-type",
    .says =
        "Making a pool current for an allocation type other than its own is cudaErrorInvalidValue.",
    .sources = {reference("cudaMemSetMemPool")},
    .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    variant("a pinned pool as managed", [] {
        CHECK(make_current_at(on_gpu, managed_type(), make_pool()) == cudaErrorInvalidValue);
    });
    variant("a managed pool as pinned", [] {
        const OwnedPool pool = make_pool_at(on_gpu, managed_type());
        CHECK(make_current_at(on_gpu, cudaMemAllocationTypePinned, pool) == cudaErrorInvalidValue);
    });
}

CLAIM("pools.create-only-pinned",
      .says = "The allocation type of a new pool must be cudaMemAllocationTypePinned.",
      .sources = {reference("cudaMemPoolCreate"), reference_type("cudaMemPoolProps")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .remark = "The reference contradicts itself: cudaMemLocationTypeNone is described as a way "
                "to create a managed pool.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction =
                      "The reference contradicts itself. cudaMemPoolProps says that the type must "
                      "be pinned, but cudaMemPoolCreate also takes cudaMemAllocationTypeManaged.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    cudaMemPoolProps properties = pool_properties();
    properties.allocType = managed_type();
    check_any_error(try_making_pool(properties));
}

CLAIM("pools.host-pool-serves-the-cpu",
      .says = "The CPU can use the memory of a pool on the host or a NUMA node from the start.",
      .sources = {reference("cudaMemPoolCreate"), reference("cudaMemPoolGetAccess")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](cudaMemLocation location) {
        const OwnedPool pool = make_pool(pool_properties(location));
        CHECK(pool_access_from(pool, location) == cudaMemAccessFlagsProtReadWrite);
        const PoolMemory memory = take_from_pool(pool, sizeof(int));
        synchronize();
        observe("memory type", memory_type_of(memory));
        volatile int* const value = static_cast<int*>(memory.get());
        *value = 7;
        const int read = *value;
        CHECK(read == 7);
    });
}

CLAIM("pools.host-pool-is-granted-to-device",
      .says = "A device has access to a host pool just while cudaMemPoolSetAccess grants it, also "
              "for earlier allocations.",
      .sources = {reference("cudaMemPoolSetAccess"), reference("cudaMemPoolGetAccess"),
                  guide("Device Accessibility for Multi-GPU Support")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](cudaMemLocation location) {
        const OwnedPool pool = make_pool(pool_properties(location));
        const PoolMemory memory = take_from_pool(pool, sizeof(int));
        synchronize();
        CHECK(pool_access_from(pool, on_gpu) == cudaMemAccessFlagsProtNone);
        MUST(set_pool_access(pool, on_gpu, cudaMemAccessFlagsProtReadWrite));
        const cudaMemAccessFlags granted = pool_access_from(pool, on_gpu);
        CHECK(granted == cudaMemAccessFlagsProtReadWrite);
        if (granted != cudaMemAccessFlagsProtReadWrite) {
            return;
        }
        auto* const value = static_cast<int*>(memory.get());
        store_on_device(value, 7);
        synchronize();
        CHECK(*value == 7);
        MUST(set_pool_access(pool, on_gpu, cudaMemAccessFlagsProtNone));
        CHECK(pool_access_from(pool, on_gpu) == cudaMemAccessFlagsProtNone);
    });
}

CLAIM(
    "pools.host-pool-ignores-id",
    .says =
        "The id of a pool's location is ignored for the host, but must name a real node for NUMA.",
    .sources = {reference("cudaMemPoolCreate")},
    .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    variant("the host", [] {
        CHECK(try_making_pool(pool_properties({on_host().type, 100'000})) == cudaSuccess);
    });
    variant("a NUMA node", [] {
        check_any_error(try_making_pool(pool_properties({on_numa_node().type, 100'000})));
    });
}

CLAIM("pools.host-pool-has-no-ipc",
      .says = "A pool at cudaMemLocationTypeHost with any handle type is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolCreate")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    cudaMemPoolProps properties = pool_properties(on_host());
    properties.handleTypes = cudaMemHandleTypePosixFileDescriptor;
    CHECK(try_making_pool(properties) == cudaErrorInvalidValue);
}

CLAIM(
    "pools.host-pool-cannot-be-current",
    .says = "cudaDeviceSetMemPool refuses a pool of host memory, which is not local to the device.",
    .sources = {reference("cudaDeviceSetMemPool")},
    .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](cudaMemLocation location) {
        const OwnedPool pool = make_pool(pool_properties(location));
        const Finally restore{restore_default_pool};
        check_any_error(cudaDeviceSetMemPool(0, pool));
    });
}
