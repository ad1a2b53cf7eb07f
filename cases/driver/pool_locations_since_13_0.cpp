#include "stream_ordered.hpp"

namespace {

constexpr auto pinned = CU_MEM_ALLOCATION_TYPE_PINNED;
constexpr CUmemLocation no_location{CU_MEM_LOCATION_TYPE_NONE, 0};

CUmemLocation anywhere_on_host()
{
    unsupported_unless(device_attribute(cudaDevAttrHostMemoryPoolsSupported) == 1, "host pools");
    return {CU_MEM_LOCATION_TYPE_HOST, 0};
}

CUmemLocation nearest_numa_node()
{
    unsupported_unless(device_attribute(cudaDevAttrHostNumaMemoryPoolsSupported) == 1,
                       "pools on a NUMA node");
    return {CU_MEM_LOCATION_TYPE_HOST_NUMA, std::max(0, device_attribute(cudaDevAttrHostNumaId))};
}

CUmemAllocationType managed()
{
    unsupported_unless(device_attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                       "concurrent managed access");
    return CU_MEM_ALLOCATION_TYPE_MANAGED;
}

void for_each_host_location(const std::function<void(CUmemLocation)>& check)
{
    variant("the host", [&] { check(anywhere_on_host()); });
    variant("a NUMA node", [&] { check(nearest_numa_node()); });
}

void for_each_kind_of_pool(const std::function<void(CUmemLocation, CUmemAllocationType)>& check)
{
    variant("the device", [&] { check(on_gpu, pinned); });
    for_each_host_location([&](CUmemLocation location) { check(location, pinned); });
    variant("managed, on the device", [&] { check(on_gpu, managed()); });
    variant("managed, with no location", [&] { check(no_location, managed()); });
}

/// The two APIs number locations and types alike.
CUmemoryPool default_by_runtime(CUmemLocation location, CUmemAllocationType type)
{
    cudaMemLocation twin{static_cast<cudaMemLocationType>(location.type), location.id};
    return OUTPUT_OF(CUmemoryPool, cudaMemGetDefaultMemPool(
                                       &out, &twin, static_cast<cudaMemAllocationType>(type)));
}

CUmemoryPool current_at(CUmemLocation location, CUmemAllocationType type)
{
    return OUTPUT_OF(CUmemoryPool, cuMemGetMemPool(&out, &location, type));
}

CUresult make_current_at(CUmemLocation location, CUmemAllocationType type, CUmemoryPool pool)
{
    return cuMemSetMemPool(&location, type, pool);
}

} // namespace

CLAIM("driver.pool.default-of-location",
      .says = "For each location and allocation type, cuMemGetDefaultMemPool gives the runtime's "
              "default pool.",
      .sources = {reference("cuMemGetDefaultMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_kind_of_pool([](CUmemLocation location, CUmemAllocationType type) {
        CUmemoryPool pool = nullptr;
        CHECK_SUCCEEDS(cuMemGetDefaultMemPool(&pool, &location, type));
        CHECK(pool == default_by_runtime(location, type));
    });
}

CLAIM("driver.pool.location-reads-back",
      .says = "For a location and allocation type, cuMemGetMemPool gives the default pool at "
              "first, and then the one that cuMemSetMemPool set.",
      .sources = {reference("cuMemGetMemPool"), reference("cuMemSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_kind_of_pool([](CUmemLocation location, CUmemAllocationType type) {
        auto* const original = default_by_runtime(location, type);
        CHECK(current_at(location, type) == original);
        CUmemPoolProps properties = driver_pool_properties(location);
        properties.allocType = type;
        const DriverPool pool = make_driver_pool(properties);
        const Finally restore{[&] { make_current_at(location, type, original); }};
        CHECK_SUCCEEDS(make_current_at(location, type, pool));
        CHECK(current_at(location, type) == pool.get());
    });
}

CLAIM("driver.pool.location-agrees-with-device",
      .says = "For a device's pinned memory, cuMemSetMemPool and cuMemGetMemPool mean the same "
              "current pool as the functions that take a device.",
      .sources = {reference("cuMemSetMemPool"), reference("cuMemGetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool first = make_driver_pool();
    const DriverPool second = make_driver_pool();
    const Finally restore{make_default_pool_current};
    MUST(make_current_at(on_gpu, pinned, first));
    CHECK(OUTPUT_OF(CUmemoryPool, cuDeviceGetMemPool(&out, gpu)) == first.get());
    MUST(cuDeviceSetMemPool(gpu, second));
    CHECK(current_at(on_gpu, pinned) == second.get());
}

CLAIM("driver.pool.location-must-be-listed",
      .says = "cuMemGetDefaultMemPool, cuMemGetMemPool and cuMemSetMemPool return "
              "CUDA_ERROR_INVALID_VALUE for the current NUMA node, for pinned memory with no "
              "location, and for no allocation type.",
      .sources = {reference("cuMemGetDefaultMemPool"), reference("cuMemGetMemPool"),
                  reference("cuMemSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "current-node-pool-code",
           .correction = "For the current NUMA node all three return CUDA_ERROR_NOT_SUPPORTED.",
           .seen = {{"the current NUMA node", "CUDA_ERROR_NOT_SUPPORTED"}}}})
{
    const auto check_refused = [](CUmemLocation location, CUmemAllocationType type) {
        CUmemoryPool pool = nullptr;
        CHECK_FAILS(cuMemGetDefaultMemPool(&pool, &location, type), CUDA_ERROR_INVALID_VALUE);
        CHECK_FAILS(cuMemGetMemPool(&pool, &location, type), CUDA_ERROR_INVALID_VALUE);
        CHECK_FAILS(make_current_at(location, type, default_pool_by_runtime()),
                    CUDA_ERROR_INVALID_VALUE);
    };
    variant("the current NUMA node",
            [&] { check_refused({CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, 0}, pinned); });
    variant("no location", [&] { check_refused(no_location, pinned); });
    variant("no type", [&] { check_refused(on_gpu, CU_MEM_ALLOCATION_TYPE_INVALID); });
}

CLAIM("driver.pool.set-needs-matching-pool",
      .says = "cuMemSetMemPool returns CUDA_ERROR_INVALID_VALUE for a location or an allocation "
              "type that is not the pool's own.",
      .sources = {reference("cuMemSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    for_each_host_location([&](CUmemLocation location) {
        CHECK_FAILS(make_current_at(location, pinned, pool), CUDA_ERROR_INVALID_VALUE);
    });
    variant("managed", [&] {
        CHECK_FAILS(make_current_at(on_gpu, managed(), pool), CUDA_ERROR_INVALID_VALUE);
    });
}

CLAIM("driver.pool.host-pool-is-granted",
      .says = "cuMemPoolGetAccess shows a host pool as open to the CPU from the start, and to a "
              "device just while cuMemPoolSetAccess grants it.",
      .sources = {reference("cuMemPoolSetAccess"), reference("cuMemPoolGetAccess")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](CUmemLocation location) {
        const DriverPool pool = make_driver_pool(driver_pool_properties(location));
        CHECK(driver_pool_access(pool, location) == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
        CHECK(driver_pool_access(pool, on_gpu) == CU_MEM_ACCESS_FLAGS_PROT_NONE);
        for (const auto flags :
             {CU_MEM_ACCESS_FLAGS_PROT_READWRITE, CU_MEM_ACCESS_FLAGS_PROT_NONE}) {
            MUST(set_driver_pool_access(pool, on_gpu, flags));
            CHECK(driver_pool_access(pool, on_gpu) == flags);
        }
    });
}

CLAIM("driver.pool.host-pool-is-shared",
      .says = "Once cuMemPoolSetAccess grants a host pool to a device, its kernels share the "
              "pool's memory with the CPU.",
      .sources = {reference("cuMemPoolSetAccess")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .thorough = true)
{
    for_each_host_location([](CUmemLocation location) {
        const DriverPool pool = make_driver_pool(driver_pool_properties(location));
        const DriverPoolBlock block = driver_pool_block(pool, sizeof(int));
        synchronize();
        MUST(set_driver_pool_access(pool, on_gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
        const CUmemAccess_flags granted = driver_pool_access(pool, on_gpu);
        CHECK(granted == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
        if (granted == CU_MEM_ACCESS_FLAGS_PROT_READWRITE) {
            int* const value = ints_at_address(block);
            *value = 1;
            appending(value, 2).queue();
            synchronize();
            CHECK(*value == 12);
        }
    });
}

CLAIM("driver.pool.host-pool-properties",
      .says = "For CU_MEM_LOCATION_TYPE_HOST, cuMemPoolCreate ignores the location's id, and "
              "returns CUDA_ERROR_INVALID_VALUE for a type of handle.",
      .sources = {reference("cuMemPoolCreate")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    CUmemPoolProps properties = driver_pool_properties({anywhere_on_host().type, 100'000});
    CHECK_SUCCEEDS(try_making_driver_pool(properties));
    properties.location.id = 0;
    properties.handleTypes = by_posix_descriptor;
    CHECK_FAILS(try_making_driver_pool(properties), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.pool.current-must-be-local",
      .says = "cuDeviceSetMemPool refuses a pool of host memory, which is not local to the device.",
      .sources = {reference("cuDeviceSetMemPool")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    for_each_host_location([](CUmemLocation location) {
        const DriverPool pool = make_driver_pool(driver_pool_properties(location));
        const Finally restore{make_default_pool_current};
        check_any_error(cuDeviceSetMemPool(gpu, pool));
    });
}
