#include "virtual_memory.hpp"

namespace {

constexpr auto read_write = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;

CUmemLocation anywhere_on_host()
{
    unsupported_unless(
        driver_attribute(CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 1,
        "virtual memory on the host");
    return {CU_MEM_LOCATION_TYPE_HOST, 0};
}

CUmemLocation nearest_numa_node()
{
    unsupported_unless(
        driver_attribute(CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 1,
        "virtual memory on a NUMA node");
    return {CU_MEM_LOCATION_TYPE_HOST_NUMA,
            std::max(0, driver_attribute(CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID))};
}

/// Tries one granule that is mapped, and has no access yet.
void for_each_host_mapping(
    const std::function<void(CUmemLocation, const PhysicalMemory&, const ReservedRange&)>& check)
{
    const auto check_at = [&](CUmemLocation location) {
        const CUmemAllocationProp properties = physical_properties(location);
        const std::size_t granule = granule_bytes(properties);
        const PhysicalMemory memory = make_physical(granule, properties);
        ReservedRange range{granule};
        MUST(range.map(0, granule, memory));
        check(location, memory, range);
    };
    variant("the host", [&] { check_at(anywhere_on_host()); });
    variant("a NUMA node", [&] { check_at(nearest_numa_node()); });
}

/// Has the system read the address, since it reports where a load would crash.
bool can_cpu_read(CUdeviceptr address)
{
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const bool is_readable = write(ends[1], ints_at_address(address), 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return is_readable;
}

} // namespace

CLAIM("driver.virtual.create-on-host",
      .says = "cuMemCreate makes memory on the host, or on one of its NUMA nodes, which a GPU can "
              "be given to use.",
      .sources = {reference("cuMemCreate")}, .needs = {toolkit >= "13.0"})
{
    const DeviceValue<int> read;
    for_each_host_mapping(
        [&](CUmemLocation /*location*/, const auto& /*memory*/, const auto& range) {
            observe("granularity", range.size());
            MUST(set_range_access(range, range.size(), read_write));
            storing(ints_at_address(range), 7).queue();
            copying(read, ints_at_address(range)).queue();
            CHECK(read.read() == 7);
        });
}

CLAIM("driver.virtual.host-location-reads-back",
      .says = "cuMemGetAllocationPropertiesFromHandle gives the location on the host that "
              "cuMemCreate was given.",
      .sources = {reference("cuMemGetAllocationPropertiesFromHandle")},
      .needs = {toolkit >= "13.0"},
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction = "Memory that was created for the host reads back as that of a NUMA node.",
           .seen = {{"the host", "CU_MEM_LOCATION_TYPE_HOST_NUMA"}}}})
{
    for_each_host_mapping([&](CUmemLocation location, const auto& memory, const auto& /*range*/) {
        const auto properties =
            OUTPUT_OF(CUmemAllocationProp, cuMemGetAllocationPropertiesFromHandle(&out, memory));
        CHECK(properties.location.type == location.type);
        if (location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA) {
            CHECK(properties.location.id == location.id);
        }
    });
}

CLAIM("driver.virtual.host-memory-is-granted",
      .says = "Mapped host memory is closed to the CPU and the GPU until cuMemSetAccess opens it "
              "to each, and they then share it at one address.",
      .sources = {reference("cuMemSetAccess")}, .needs = {toolkit >= "13.0"})
{
    for_each_host_mapping([](CUmemLocation location, const auto& /*memory*/, const auto& range) {
        CHECK(!can_cpu_read(range));
        MUST(set_range_access(range, range.size(), read_write, location));
        const bool is_open_to_cpu = can_cpu_read(range);
        CHECK(is_open_to_cpu);
        CHECK(range_access(range) == CU_MEM_ACCESS_FLAGS_PROT_NONE);
        MUST(set_range_access(range, range.size(), read_write));
        const CUmemAccess_flags for_gpu = range_access(range);
        CHECK(for_gpu == read_write);
        if (is_open_to_cpu && for_gpu == read_write) {
            int* const value = ints_at_address(range);
            *value = 1;
            appending(value, 2).queue();
            synchronize();
            CHECK(*value == 12);
        }
    });
}

CLAIM("driver.virtual.host-access-ignores-id",
      .says = "cuMemSetAccess ignores the id of a location on the host, also that of a NUMA node.",
      .sources = {reference("cuMemSetAccess"), reference_type("CU_MEM_LOCATION_TYPE_HOST")},
      .needs = {toolkit >= "13.0"})
{
    for_each_host_mapping([](CUmemLocation location, const auto& /*memory*/, const auto& range) {
        CHECK_SUCCEEDS(set_range_access(range, range.size(), read_write, {location.type, 100'000}));
        CHECK(can_cpu_read(range));
    });
}

CLAIM("driver.virtual.numa-access-needs-numa-memory",
      .says = "cuMemSetAccess refuses to give a NUMA node access to memory that was created for "
              "CU_MEM_LOCATION_TYPE_HOST.",
      .sources = {reference("cuMemSetAccess")}, .needs = {toolkit >= "13.0"},
      .errata = {{.kind = ErratumKind::implied,

                  .correction =
                      "The reference forbids it, and only implies a refusal. The access is given.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    const CUmemAllocationProp properties = physical_properties(anywhere_on_host());
    const std::size_t granule = granule_bytes(properties);
    const PhysicalMemory memory = make_physical(granule, properties);
    ReservedRange range{granule};
    MUST(range.map(0, granule, memory));
    check_any_error(set_range_access(range, granule, read_write, nearest_numa_node()));
}

CLAIM("driver.virtual.host-create-ignores-id",
      .says = "cuMemCreate ignores the id of its location for the host, but for NUMA it must name "
              "a real node.",
      .sources = {reference("cuMemCreate")}, .needs = {toolkit >= "13.0"})
{
    const auto try_wild_id = [](CUmemLocation location) {
        return try_making_physical(granule_bytes(physical_properties(location)),
                                   physical_properties({location.type, 100'000}));
    };
    variant("the host", [&] { CHECK_SUCCEEDS(try_wild_id(anywhere_on_host())); });
    variant("a NUMA node", [&] { check_any_error(try_wild_id(nearest_numa_node())); });
}

CLAIM("driver.virtual.host-memory-has-no-ipc",
      .says = "For CU_MEM_LOCATION_TYPE_HOST with a type of handle, cuMemCreate returns "
              "CUDA_ERROR_INVALID_VALUE.",
      .sources = {reference("cuMemCreate")}, .needs = {toolkit >= "13.0"})
{
    const std::size_t granule = granule_bytes(physical_properties(anywhere_on_host()));
    CHECK_FAILS(try_making_physical(granule, exportable_properties(anywhere_on_host())),
                CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.virtual.dma-buf-of-host-memory",
      .says = "Where the device's attribute says so, cuMemGetHandleForAddressRange gives a dma_buf "
              "for pinned host memory.",
      .sources = {reference("cuMemGetHandleForAddressRange")}, .needs = {toolkit >= "13.0"})
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED) == 1,
                       "dma_buf for host memory");
    OwnedDriverHostMemory memory;
    MUST(cuMemAllocHost(memory.put(), 2 * MiB));
    check_dma_buf_covers(driver_address(memory), 2 * MiB);
}
