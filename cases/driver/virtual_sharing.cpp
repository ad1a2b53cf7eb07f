#include "virtual_memory.hpp"

namespace {

/// Empty if the import fails.
PhysicalMemory imported_from(int descriptor)
{
    PhysicalMemory memory;
    static_cast<void>(cuMemImportFromShareableHandle(memory.put(), descriptor_as_handle(descriptor),
                                                     by_posix_descriptor));
    return memory;
}

/// A granule that starts with 7, and a descriptor for it.
struct Exported {
    std::size_t bytes = granule_bytes(exportable_properties());
    PhysicalMemory memory = make_physical(bytes, exportable_properties());
    ExportedDescriptor descriptor;
};

void fill_and_export(Exported& exported)
{
    put_int_at_address(MappedRange{exported.memory, exported.bytes}, 7);
    MUST(cuMemExportToShareableHandle(exported.descriptor.put(), exported.memory,
                                      by_posix_descriptor, 0));
}

void check_starts_with(const PhysicalMemory& memory, std::size_t bytes, int expected)
{
    const bool is_imported = memory.get() != 0;
    CHECK(is_imported);
    if (is_imported) {
        CHECK(int_at_address(MappedRange{memory, bytes}) == expected);
    }
}

void need_dma_buf()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED) == 1, "dma_buf");
}

/// As a program asks for memory that a network card is to reach.
CUmemAllocationProp rdma_properties()
{
    unsupported_unless(
        driver_attribute(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED) == 1,
        "GPUDirect RDMA with virtual memory");
    CUmemAllocationProp properties = physical_properties();
    properties.allocFlags.gpuDirectRDMACapable = 1;
    return properties;
}

void check_no_dma_buf(CUdeviceptr address, std::size_t bytes)
{
    ExportedDescriptor descriptor;
    check_any_error(cuMemGetHandleForAddressRange(descriptor.put(), address, bytes,
                                                  CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0));
}

} // namespace

CLAIM("driver.virtual.shared-between-processes",
      .says = "A process that gives cuMemImportFromShareableHandle another's descriptor from "
              "cuMemExportToShareableHandle maps, reads and writes the same memory.",
      .sources = {reference("cuMemExportToShareableHandle"),
                  reference("cuMemImportFromShareableHandle")},
      .needs = {attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault})
{
    const auto importer = [](int descriptor, std::size_t bytes) {
        MUST(cudaSetDevice(0));
        const PhysicalMemory memory = imported_from(descriptor);
        if (memory.get() != 0) {
            const MappedRange range{memory, bytes};
            print_for_parent(int_at_address(range));
            put_int_at_address(range, 9);
        }
    };
    Exported exported;
    fill_and_export(exported);
    const MappedRange range{exported.memory, exported.bytes};
    const ChildRun child =
        run_in_child(one_queue(), importer, exported.descriptor.for_child(), exported.bytes);
    CHECK(child.ending == "exit 0");
    CHECK(child.lines == Lines{"7"});
    CHECK(int_at_address(range) == 9);
}

CLAIM("driver.virtual.export-gives-descriptor",
      .says = "For a POSIX handle, cuMemExportToShareableHandle stores one int, which is an open "
              "file descriptor.",
      .sources = {reference("cuMemExportToShareableHandle"),
                  reference_type("CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR")})
{
    const Exported exported;
    std::array stored{-1, -1};
    MUST(cuMemExportToShareableHandle(stored.data(), exported.memory, by_posix_descriptor, 0));
    const Finally close_it{[&] { close(stored[0]); }};
    const int flags = fcntl(stored[0], F_GETFD);
    CHECK(flags != -1);
    CHECK(stored[1] == -1);
    observe("it is closed on exec", (flags & FD_CLOEXEC) != 0);
}

CLAIM("driver.virtual.export-needs-handle-type",
      .says = "cuMemExportToShareableHandle refuses memory that was not created for that type of "
              "handle.",
      .sources = {reference("cuMemExportToShareableHandle"),
                  reference_type("CU_MEM_HANDLE_TYPE_NONE")})
{
    const PhysicalMemory memory = make_physical(granule_bytes());
    ExportedDescriptor descriptor;
    check_any_error(cuMemExportToShareableHandle(descriptor.put(), memory, by_posix_descriptor, 0));
}

CLAIM("driver.virtual.export-takes-no-flags",
      .says = "cuMemExportToShareableHandle refuses flags other than 0.",
      .sources = {reference("cuMemExportToShareableHandle")})
{
    Exported exported;
    check_any_error(cuMemExportToShareableHandle(exported.descriptor.put(), exported.memory,
                                                 by_posix_descriptor, 1));
}

CLAIM("driver.virtual.export-outlives-handle",
      .says = "The descriptor from cuMemExportToShareableHandle keeps the memory and its contents "
              "after the handle is released.",
      .sources = {reference("cuMemExportToShareableHandle"),
                  reference("cuMemImportFromShareableHandle")})
{
    Exported exported;
    fill_and_export(exported);
    MUST(cuMemRelease(exported.memory.release()));
    check_starts_with(imported_from(exported.descriptor.number()), exported.bytes, 7);
}

CLAIM("driver.virtual.import-outlives-export",
      .says = "A handle from cuMemImportFromShareableHandle keeps the memory and its contents "
              "after the descriptor is closed and the original is released.",
      .sources = {reference("cuMemImportFromShareableHandle")})
{
    Exported exported;
    fill_and_export(exported);
    const PhysicalMemory imported = imported_from(exported.descriptor.number());
    observe("the import leaves the descriptor open", exported.descriptor.is_open());
    exported.descriptor.close_now();
    MUST(cuMemRelease(exported.memory.release()));
    check_starts_with(imported, exported.bytes, 7);
}

CLAIM("driver.virtual.import-twice",
      .says = "cuMemImportFromShareableHandle takes one descriptor many times, and each handle is "
              "the same memory and is released by itself.",
      .sources = {reference("cuMemImportFromShareableHandle")})
{
    Exported exported;
    fill_and_export(exported);
    PhysicalMemory first = imported_from(exported.descriptor.number());
    const PhysicalMemory second = imported_from(exported.descriptor.number());
    observe("the handles are equal", first.get() == second.get());
    check_starts_with(first, exported.bytes, 7);
    if (first.get() != 0) {
        put_int_at_address(MappedRange{first, exported.bytes}, 9);
        CHECK_SUCCEEDS(cuMemRelease(first.release()));
        check_starts_with(second, exported.bytes, 9);
    }
}

CLAIM("driver.virtual.import-needs-an-export",
      .says = "cuMemImportFromShareableHandle refuses a descriptor that no export gave.",
      .sources = {reference("cuMemImportFromShareableHandle")})
{
    static_cast<void>(exportable_properties());
    ExportedDescriptor descriptor;
    *descriptor.put() = open("/dev/null", O_RDWR | O_CLOEXEC);
    REQUIRE(descriptor.is_open());
    PhysicalMemory memory;
    check_any_error(cuMemImportFromShareableHandle(
        memory.put(), descriptor_as_handle(descriptor.number()), by_posix_descriptor));
}

CLAIM("driver.virtual.shared-by-fabric-handle",
      .says = "With an IMEX channel, cuMemImportFromShareableHandle turns a fabric handle from "
              "cuMemExportToShareableHandle into the same memory.",
      .sources = {reference("cuMemExportToShareableHandle"),
                  reference("cuMemImportFromShareableHandle")})
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED) == 1,
                       "fabric handles");
    CUmemAllocationProp properties = physical_properties();
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_FABRIC;
    const std::size_t bytes = granule_bytes();
    PhysicalMemory memory;
    const CUresult creating = cuMemCreate(memory.put(), bytes, &properties, 0);
    unsupported_unless(creating != CUDA_ERROR_NOT_PERMITTED && creating != CUDA_ERROR_NOT_SUPPORTED,
                       "an IMEX channel");
    MUST(creating);
    put_int_at_address(MappedRange{memory, bytes}, 7);
    CUmemFabricHandle handle{};
    MUST(cuMemExportToShareableHandle(&handle, memory, CU_MEM_HANDLE_TYPE_FABRIC, 0));
    PhysicalMemory imported;
    CHECK_SUCCEEDS(
        cuMemImportFromShareableHandle(imported.put(), &handle, CU_MEM_HANDLE_TYPE_FABRIC));
    check_starts_with(imported, bytes, 7);
}

CLAIM("driver.virtual.dma-buf-of-allocation",
      .says = "For whole pages of memory from cuMemAlloc, cuMemGetHandleForAddressRange gives the "
              "descriptor of a dma_buf of that size.",
      .sources = {reference("cuMemGetHandleForAddressRange")})
{
    need_dma_buf();
    OwnedDriverMemory memory;
    MUST(cuMemAlloc(memory.put(), 2 * MiB));
    REQUIRE(memory.get() % bytes_in_host_page() == 0);
    variant("all of it", [&] { check_dma_buf_covers(memory, 2 * MiB); });
    variant("its second page",
            [&] { check_dma_buf_covers(memory + bytes_in_host_page(), bytes_in_host_page()); });
}

CLAIM("driver.virtual.dma-buf-of-mappings",
      .says = "cuMemGetHandleForAddressRange gives one dma_buf for a range that allocations with "
              "the same properties fill.",
      .sources = {reference("cuMemGetHandleForAddressRange")})
{
    need_dma_buf();
    const auto check_with = [](const CUmemAllocationProp& properties) {
        const std::size_t granule = granule_bytes(properties);
        const PhysicalMemory first = make_physical(granule, properties);
        const PhysicalMemory second = make_physical(granule, properties);
        ReservedRange range{2 * granule};
        range.map_for_gpu(0, granule, first);
        range.map_for_gpu(granule, granule, second);
        check_dma_buf_covers(range, 2 * granule);
    };
    variant("plain", [&] { check_with(physical_properties()); });
    variant("for RDMA", [&] { check_with(rdma_properties()); });
}

CLAIM("driver.virtual.dma-buf-needs-mapped-pages",
      .says = "cuMemGetHandleForAddressRange refuses a range that is not made of whole pages, or "
              "is not mapped throughout.",
      .sources = {reference("cuMemGetHandleForAddressRange")})
{
    need_dma_buf();
    const std::size_t page = bytes_in_host_page();
    const DeviceArray<char> allocated(2 * MiB);
    variant("an address within a page",
            [&] { check_no_dma_buf(driver_address(allocated) + 256, page); });
    variant("half a page", [&] { check_no_dma_buf(driver_address(allocated), page / 2); });
    variant("half mapped", [] {
        const std::size_t granule = granule_bytes(rdma_properties());
        const PhysicalMemory memory = make_physical(granule, rdma_properties());
        ReservedRange range{2 * granule};
        range.map_for_gpu(0, granule, memory);
        check_no_dma_buf(range, 2 * granule);
    });
}
