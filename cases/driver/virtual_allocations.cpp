#include "virtual_memory.hpp"

namespace {

CUmemAllocationProp properties_of(CUmemGenericAllocationHandle memory)
{
    CUmemAllocationProp properties{};
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_MAX; // values that no claim expects
    properties.location.id = -1;
    properties.allocFlags = {0xff, 0xff, 0xffff, {}};
    MUST(cuMemGetAllocationPropertiesFromHandle(&properties, memory));
    return properties;
}

void check_properties_read_back(const CUmemAllocationProp& given)
{
    const CUmemAllocationProp seen = properties_of(make_physical(granule_bytes(given), given));
    CHECK(seen.type == given.type);
    CHECK(seen.location.type == given.location.type);
    CHECK(seen.location.id == given.location.id);
    CHECK(seen.requestedHandleTypes == given.requestedHandleTypes);
    CHECK(seen.allocFlags.usage == given.allocFlags.usage);
    if (given.allocFlags.gpuDirectRDMACapable == 1) {
        CHECK(seen.allocFlags.gpuDirectRDMACapable == 1);
    }
}

std::size_t granularity(CUmemAllocationGranularity_flags option)
{
    const CUmemAllocationProp properties = physical_properties();
    return OUTPUT_OF(std::size_t, cuMemGetAllocationGranularity(&out, &properties, option));
}

void check_refused(const std::function<void(CUmemAllocationProp&)>& spoil)
{
    CUmemAllocationProp properties = physical_properties();
    spoil(properties);
    check_any_error(try_making_physical(granule_bytes(), properties));
}

} // namespace

CLAIM("driver.virtual.minimum-granularity",
      .says = "The minimum that cuMemGetAllocationGranularity gives is the smallest size that can "
              "be created and mapped.",
      .sources = {reference("cuMemGetAllocationGranularity")})
{
    const std::size_t minimum = granularity(CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    observe("bytes", minimum);
    PhysicalMemory memory;
    const CUmemAllocationProp properties = physical_properties();
    CHECK_SUCCEEDS(cuMemCreate(memory.put(), minimum, &properties, 0));
    if (memory.get() == 0) {
        return;
    }
    CHECK_SUCCEEDS(ReservedRange{2 * minimum}.map(minimum, minimum, memory));
    CHECK(try_making_physical(minimum / 2, properties) != CUDA_SUCCESS);
}

CLAIM("driver.virtual.recommended-granularity",
      .says = "The granularity that cuMemGetAllocationGranularity recommends is a multiple of the "
              "minimum.",
      .sources = {reference("cuMemGetAllocationGranularity")},
      .remark = "Implied: either may be used for sizes and addresses.")
{
    const std::size_t recommended = granularity(CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    observe("bytes", recommended);
    CHECK(recommended >= granule_bytes());
    CHECK(recommended % granule_bytes() == 0);
}

CLAIM("driver.virtual.create-on-device",
      .says = "cuMemCreate makes memory of the given size on the device that its properties name.",
      .sources = {reference("cuMemCreate")})
{
    const std::size_t bytes = 3 * granule_bytes();
    const PhysicalMemory memory = make_physical(bytes);
    const CUmemLocation location = properties_of(memory).location;
    CHECK(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    CHECK(location.id == gpu);
    ReservedRange range{bytes};
    const CUresult mapping = range.map(0, bytes, memory);
    CHECK(mapping == CUDA_SUCCESS);
    if (mapping != CUDA_SUCCESS) {
        return;
    }
    MUST(set_range_access(range, bytes, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    CHECK(memory_type_of(ints_at_address(range)) == cudaMemoryTypeDevice);
    put_int_at_address(range + bytes - sizeof(int), 7);
    CHECK(int_at_address(range + bytes - sizeof(int)) == 7);
}

CLAIM("driver.virtual.create-counts-granules",
      .says = "cuMemCreate refuses a size that is no multiple of the minimum granularity.",
      .sources = {reference("cuMemCreate")})
{
    const std::size_t granule = granule_bytes();
    const CUmemAllocationProp properties = physical_properties();
    variant("one byte", [&] { check_any_error(try_making_physical(1, properties)); });
    variant("a granule and a half",
            [&] { check_any_error(try_making_physical(granule * 3 / 2, properties)); });
    observe("a size of 0", try_making_physical(0, properties));
}

CLAIM("driver.virtual.create-takes-no-flags", .says = "cuMemCreate refuses flags other than 0.",
      .sources = {reference("cuMemCreate")})
{
    check_any_error(try_making_physical(granule_bytes(), physical_properties(), 1));
}

CLAIM("driver.virtual.create-needs-type-and-location",
      .says = "cuMemCreate refuses properties with no allocation type, with no location, or with a "
              "device that does not exist.",
      .sources = {reference("cuMemCreate"), reference_type("CUmemAllocationProp")})
{
    variant("no type", [] {
        check_refused([](auto& given) { given.type = CU_MEM_ALLOCATION_TYPE_INVALID; });
    });
    variant("no location", [] {
        check_refused([](auto& given) { given.location.type = CU_MEM_LOCATION_TYPE_INVALID; });
    });
    variant("no such device", [] { check_refused([](auto& given) { given.location.id = 1000; }); });
}

CLAIM("driver.virtual.create-needs-no-windows-data",
      .says = "cuMemCreate refuses Windows object attributes unless a Win32 handle is asked for.",
      .sources = {reference("cuMemCreate"), reference_type("CUmemAllocationProp")},
      .remark = "The reference requires a null pointer, and only implies that it is checked.")
{
    std::array<std::uint64_t, 8> attributes{};
    check_refused([&](auto& given) { given.win32HandleMetaData = attributes.data(); });
}

CLAIM("driver.virtual.create-refuses-current-numa-node",
      .says = "cuMemCreate returns CUDA_ERROR_INVALID_VALUE for "
              "CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT.",
      .sources = {reference("cuMemCreate")})
{
    const CUmemAllocationProp properties =
        physical_properties({CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, 0});
    CHECK_FAILS(try_making_physical(granule_bytes(), properties), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.virtual.create-too-much",
      .says = "cuMemCreate fails for a size that no GPU has, and then goes on working.",
      .sources = {reference("cuMemCreate")})
{
    check_any_error(try_making_physical(std::size_t{1} << 60U, physical_properties()));
    CHECK_SUCCEEDS(try_making_physical(granule_bytes(), physical_properties()));
}

CLAIM(
    "driver.virtual.handle-types-as-advertised",
    .says = "cuMemCreate takes just those types of handle that the device's attributes list.",
    .sources = {reference("cuMemCreate"),
                reference_type("CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED")},
    .remark = "Fabric handles are left out, since they also need an IMEX channel.")
{
    const auto check_as_advertised = [](CUmemAllocationHandleType type, CUdevice_attribute which) {
        CUmemAllocationProp properties = physical_properties();
        properties.requestedHandleTypes = type;
        const CUresult result = try_making_physical(granule_bytes(), properties);
        observe("result", result);
        CHECK((result == CUDA_SUCCESS) == (driver_attribute(which) == 1));
    };
    variant("file descriptor", [&] {
        check_as_advertised(by_posix_descriptor,
                            CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED);
    });
    variant("Win32", [&] {
        check_as_advertised(CU_MEM_HANDLE_TYPE_WIN32,
                            CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED);
    });
    variant("Win32 KMT", [&] {
        check_as_advertised(CU_MEM_HANDLE_TYPE_WIN32_KMT,
                            CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED);
    });
}

CLAIM("driver.virtual.properties-read-back",
      .says = "cuMemGetAllocationPropertiesFromHandle gives the properties with which cuMemCreate "
              "made the memory.",
      .sources = {reference("cuMemGetAllocationPropertiesFromHandle"), reference("cuMemCreate")})
{
    variant("plain", [] { check_properties_read_back(physical_properties()); });
    variant("exportable", [] { check_properties_read_back(exportable_properties()); });
    variant("for RDMA", [] {
        unsupported_unless(
            driver_attribute(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED) == 1,
            "GPUDirect RDMA with virtual memory");
        CUmemAllocationProp properties = physical_properties();
        properties.allocFlags.gpuDirectRDMACapable = 1;
        check_properties_read_back(properties);
    });
}

CLAIM(
    "driver.virtual.usage-reads-back",
    .says = "cuMemGetAllocationPropertiesFromHandle tells that memory was created as a tile pool.",
    .sources = {reference("cuMemGetAllocationPropertiesFromHandle")},
    .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1},
    .errata = {{.kind = ErratumKind::fault,
                .correction = "cuMemGetAllocationPropertiesFromHandle leaves out that memory is a "
                              "tile pool. Its usage reads back as 0.",
                .seen = {{"default", "0"}}}})
{
    CUmemAllocationProp properties = physical_properties();
    properties.allocFlags.usage = CU_MEM_CREATE_USAGE_TILE_POOL;
    check_properties_read_back(properties);
}

CLAIM("driver.virtual.compression-is-a-hint",
      .says = "cuMemGetAllocationPropertiesFromHandle tells whether memory is compressible, which "
              "it is only on request, and either kind keeps its data.",
      .sources = {reference("cuMemGetAllocationPropertiesFromHandle"),
                  reference_type("CUmemAllocationProp"), guide("Compressible Memory")})
{
    const auto check_at_most = [](unsigned char wanted) {
        CUmemAllocationProp properties = physical_properties();
        properties.allocFlags.compressionType = wanted;
        const std::size_t granule = granule_bytes(properties);
        const PhysicalMemory memory = make_physical(granule, properties);
        CHECK(properties_of(memory).allocFlags.compressionType <= wanted);
        const MappedRange range{memory, granule};
        MUST(cuMemsetD32(range, 7, granule / sizeof(int)));
        put_int_at_address(range + sizeof(int), 9);
        std::array<int, 3> read{};
        MUST(cuMemcpyDtoH(read.data(), range, sizeof read));
        CHECK(read == std::array{7, 9, 7});
    };
    variant("not asked for", [&] { check_at_most(CU_MEM_ALLOCATION_COMP_NONE); });
    variant("asked for", [&] {
        unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED) == 1,
                           "compressible memory");
        check_at_most(CU_MEM_ALLOCATION_COMP_GENERIC);
    });
}
