#include "stream_ordered.hpp"

namespace {

DriverPool shareable_pool()
{
    const int types = device_attribute(cudaDevAttrMemoryPoolSupportedHandleTypes);
    unsupported_unless((types & by_posix_descriptor) != 0,
                       "pools that are shared by file descriptor");
    CUmemPoolProps properties = driver_pool_properties();
    properties.handleTypes = by_posix_descriptor;
    return make_driver_pool(properties);
}

CUresult export_pool(ExportedDescriptor& descriptor, CUmemoryPool pool, unsigned flags = 0)
{
    return cuMemPoolExportToShareableHandle(descriptor.put(), pool, by_posix_descriptor, flags);
}

CUresult import_pool(DriverPool& pool, int descriptor, unsigned flags = 0)
{
    return cuMemPoolImportFromShareableHandle(pool.put(), descriptor_as_handle(descriptor),
                                              by_posix_descriptor, flags);
}

} // namespace

CLAIM("driver.pool.export-gives-descriptor",
      .says = "cuMemPoolExportToShareableHandle gives an open file descriptor for a pool that "
              "cuMemPoolCreate made with that type of handle.",
      .sources = {reference("cuMemPoolExportToShareableHandle"), reference("cuMemPoolCreate")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0})
{
    const DriverPool pool = shareable_pool();
    ExportedDescriptor descriptor;
    CHECK_SUCCEEDS(export_pool(descriptor, pool));
    CHECK(descriptor.is_open());
}

CLAIM("driver.pool.export-bad-request",
      .says = "cuMemPoolExportToShareableHandle refuses a pool with no type of handle, and flags "
              "other than 0.",
      .sources = {reference("cuMemPoolExportToShareableHandle")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0})
{
    const auto check_refused = [](CUmemoryPool pool, unsigned flags) {
        ExportedDescriptor descriptor;
        check_any_error(export_pool(descriptor, pool, flags));
    };
    variant("no type of handle", [&] { check_refused(make_driver_pool(), 0); });
    variant("a flag", [&] { check_refused(shareable_pool(), 1); });
}

CLAIM("driver.pool.import-takes-no-flags",
      .says = "cuMemPoolImportFromShareableHandle refuses flags other than 0.",
      .sources = {reference("cuMemPoolImportFromShareableHandle")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0})
{
    const DriverPool pool = shareable_pool();
    ExportedDescriptor descriptor;
    MUST(export_pool(descriptor, pool));
    DriverPool imported;
    check_any_error(import_pool(imported, descriptor.number(), 1));
}

CLAIM("driver.pool.export-pointer-needs-shareable-pool",
      .says = "cuMemPoolExportPointer describes an allocation of a shared pool, and refuses one of "
              "a pool that cannot be shared.",
      .sources = {reference("cuMemPoolExportPointer")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0})
{
    variant("a shared pool", [] {
        const DriverPool pool = shareable_pool();
        ExportedDescriptor descriptor;
        MUST(export_pool(descriptor, pool));
        const DriverPoolBlock block = driver_pool_block(pool, MiB);
        synchronize();
        CUmemPoolPtrExportData data{};
        CHECK_SUCCEEDS(cuMemPoolExportPointer(&data, block));
        CHECK(mismatches(data.reserved, CUmemPoolPtrExportData{}.reserved) > 0);
    });
    variant("the default pool", [] {
        const DriverPoolBlock block = driver_pool_block(default_pool_by_runtime(), MiB);
        synchronize();
        CUmemPoolPtrExportData data{};
        check_any_error(cuMemPoolExportPointer(&data, block));
    });
}

CLAIM("driver.pool.shared-between-processes",
      .says = "With cuMemPoolImportFromShareableHandle and cuMemPoolImportPointer a process reads "
              "and writes what another exported, and either free leaves the exporter's intact.",
      .sources = {reference("cuMemPoolExportToShareableHandle"),
                  reference("cuMemPoolExportPointer"),
                  reference("cuMemPoolImportFromShareableHandle"),
                  reference("cuMemPoolImportPointer")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .thorough = true)
{
    const auto importer = [](int descriptor, CUmemPoolPtrExportData data) {
        MUST(cudaSetDevice(0));
        DriverPool pool;
        if (import_pool(pool, descriptor) != CUDA_SUCCESS || pool.get() == nullptr) {
            return;
        }
        for (const bool is_async : {false, true}) {
            CUdeviceptr block = 0;
            if (cuMemPoolImportPointer(&block, pool, &data) != CUDA_SUCCESS || block == 0) {
                return;
            }
            const int value = int_at_address(block);
            print_for_parent(value);
            put_int_at_address(block, value + 1);
            print_for_parent(is_async ? cuMemFreeAsync(block, nullptr) : cuMemFree(block));
            synchronize();
        }
    };
    const DriverPool pool = shareable_pool();
    ExportedDescriptor descriptor;
    MUST(export_pool(descriptor, pool));
    const DriverPoolBlock neighbour = driver_pool_block(pool, MiB); // so that the offset matters
    const DriverPoolBlock block = driver_pool_block(pool, MiB);
    put_int_at_address(block, 7);
    CUmemPoolPtrExportData data{};
    CHECK_SUCCEEDS(cuMemPoolExportPointer(&data, block));
    const ChildRun child = run_in_child(one_queue(), importer, descriptor.for_child(), data);
    CHECK(child.ending == "exit 0");
    CHECK(child.lines == Lines{"7", "CUDA_SUCCESS", "8", "CUDA_SUCCESS"});
    CHECK(int_at_address(block) == 9);
}

CLAIM("driver.pool.import-cannot-allocate",
      .says = "A pool from cuMemPoolImportFromShareableHandle can neither serve new allocations "
              "nor be made current.",
      .sources = {reference("cuMemPoolImportFromShareableHandle")},
      .needs = {attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .thorough = true)
{
    const auto importer = [](int descriptor) {
        MUST(cudaSetDevice(0));
        DriverPool pool;
        MUST(import_pool(pool, descriptor));
        if (pool.get() != nullptr) {
            DriverPoolBlock block;
            print_for_parent(cuMemAllocFromPoolAsync(block.put(), MiB, pool, nullptr));
            print_for_parent(cuDeviceSetMemPool(gpu, pool));
        }
    };
    const DriverPool pool = shareable_pool();
    ExportedDescriptor descriptor;
    MUST(export_pool(descriptor, pool));
    const ChildRun child = run_in_child(one_queue(), importer, descriptor.for_child());
    observe("allocating, and making it current", child.lines);
    CHECK(child.lines.size() == 2);
    CHECK(std::ranges::count(child.lines, "CUDA_SUCCESS") == 0);
}
