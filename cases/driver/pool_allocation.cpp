#include "stream_ordered.hpp"

namespace {

/// Allocates one MiB from the pool.
using Allocate = CUresult (*)(CUdeviceptr*, CUmemoryPool, CUstream);

CUresult from_current_pool(CUdeviceptr* block, CUmemoryPool pool, CUstream stream)
{
    const Finally restore{make_default_pool_current};
    MUST(cuDeviceSetMemPool(gpu, pool));
    return cuMemAllocAsync(block, MiB, stream);
}

CUresult from_named_pool(CUdeviceptr* block, CUmemoryPool pool, CUstream stream)
{
    return cuMemAllocFromPoolAsync(block, MiB, pool, stream);
}

void check_serves_its_stream(Allocate allocate)
{
    const DriverPool pool = make_driver_pool();
    const Stream stream;
    const DeviceValue<int> read;
    DriverPoolBlock block;
    MUST(allocate(block.put(), pool, stream));
    CHECK(used_in_driver_pool(pool) == MiB);
    REQUIRE(block.get() != 0);
    int* const last = ints_at_address(block + MiB - sizeof(int));
    storing(last, 7).queue(stream);
    copying(read, last).queue(stream);
    CHECK(read.read() == 7);
}

void check_returns_at_once(Allocate allocate)
{
    const DriverPool pool = make_driver_pool();
    const Stream stream;
    DriverPoolBlock first;
    MUST(allocate(first.put(), pool, stream)); // a pool's first use is slow
    DriverPoolBlock block;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(allocate(block.put(), pool, stream)); }) == Call::returns);
    CHECK(used_in_driver_pool(pool) == 2 * MiB);
}

void check_captured(const std::function<CUresult(CUdeviceptr*, CUstream)>& allocate)
{
    const Stream stream;
    const std::uint64_t used_before = used_in_driver_pool(default_pool_by_runtime());
    CUdeviceptr address = 0;
    const Capture capture{stream, cudaStreamCaptureModeRelaxed};
    MUST(allocate(&address, stream));
    const OwnedGraph graph = capture.end();
    CHECK(used_in_driver_pool(default_pool_by_runtime()) == used_before);
    const Nodes nodes = nodes_of(graph);
    CHECK(nodes.size() == 1);
    for (auto* const node : nodes) {
        REQUIRE(type_of(node) == cudaGraphNodeTypeMemAlloc);
        const auto given =
            OUTPUT_OF(CUDA_MEM_ALLOC_NODE_PARAMS, cuGraphMemAllocNodeGetParams(node, &out));
        const bool has_the_address = given.dptr == address;
        CHECK(has_the_address);
        CHECK(given.bytesize == MiB);
        CHECK(given.poolProps.location.type == CU_MEM_LOCATION_TYPE_DEVICE);
        CHECK(given.poolProps.location.id == gpu);
    }
}

void check_alloc_is_captured()
{
    check_captured(
        [](CUdeviceptr* block, CUstream stream) { return cuMemAllocAsync(block, MiB, stream); });
}

void check_alloc_from_pool_is_captured()
{
    auto* const pool = default_pool_by_runtime();
    check_captured(
        [&](CUdeviceptr* block, CUstream stream) { return from_named_pool(block, pool, stream); });
}

} // namespace

TABLE(.sources = {reference("cuMemAllocAsync")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1});
ROW("driver.pool.alloc-serves-its-stream", check_serves_its_stream(from_current_pool),
    .says = "cuMemAllocAsync draws on the device's current pool, and later work in its stream can "
            "use the memory with no synchronization.");
ROW("driver.pool.alloc-returns-at-once", check_returns_at_once(from_current_pool),
    .says = "cuMemAllocAsync allocates without waiting for the stream's earlier work.");
ROW("driver.pool.alloc-is-captured", check_alloc_is_captured(),
    .says = "During a capture, cuMemAllocAsync adds an allocation node with the pool's location, "
            "and takes nothing from the pool.");

TABLE(.sources = {reference("cuMemAllocFromPoolAsync")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1});
ROW("driver.pool.alloc-from-serves-its-stream", check_serves_its_stream(from_named_pool),
    .says = "cuMemAllocFromPoolAsync draws on the pool that it is given, and later work in its "
            "stream can use the memory with no synchronization.");
ROW("driver.pool.alloc-from-returns-at-once", check_returns_at_once(from_named_pool),
    .says = "cuMemAllocFromPoolAsync allocates without waiting for the stream's earlier work.");
ROW("driver.pool.alloc-from-is-captured", check_alloc_from_pool_is_captured(),
    .says = "During a capture, cuMemAllocFromPoolAsync adds an allocation node with the pool's "
            "location, and takes nothing from the pool.");

CLAIM("driver.pool.default-stream-needs-context",
      .says = "For the default stream in a thread with no context, cuMemAllocAsync, "
              "cuMemAllocFromPoolAsync and cuMemFreeAsync return CUDA_ERROR_INVALID_CONTEXT.",
      .sources = {reference("cuMemAllocAsync"), reference("cuMemAllocFromPoolAsync"),
                  reference("cuMemFreeAsync")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    auto* const pool = default_pool_by_runtime();
    const auto check_refused = [](const std::function<CUresult()>& call) {
        CHECK(in_another_thread(call) == CUDA_ERROR_INVALID_CONTEXT);
    };
    variant("cuMemAllocAsync", [&] {
        DriverPoolBlock block;
        check_refused([&] { return cuMemAllocAsync(block.put(), MiB, nullptr); });
    });
    variant("cuMemAllocFromPoolAsync", [&] {
        DriverPoolBlock block;
        check_refused([&] { return from_named_pool(block.put(), pool, nullptr); });
    });
    variant("cuMemFreeAsync", [&] {
        const DriverPoolBlock block = driver_pool_block(pool, MiB);
        check_refused([&] { return cuMemFreeAsync(block, nullptr); });
    });
}

CLAIM("driver.pool.free-returns-at-once",
      .says = "cuMemFreeAsync queues the free behind the stream's earlier work, which still finds "
              "its data, and returns without waiting.",
      .sources = {reference("cuMemFreeAsync")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool pool = make_driver_pool();
    const Stream stream;
    const DeviceValue<int> read;
    DriverPoolBlock block = driver_pool_block(pool, MiB, stream);
    put_int_at_address(block, 7);
    const Gate gate{stream};
    copying(read, ints_at_address(block)).queue(stream);
    CHECK(gate.while_closed([&] { MUST(cuMemFreeAsync(block.release(), stream)); }) ==
          Call::returns);
    CHECK(read.read() == 7);
    CHECK(used_in_driver_pool(pool) == 0);
}

CLAIM("driver.pool.free-is-captured",
      .says = "During a capture, cuMemFreeAsync adds a free node for a graph's allocation, and "
              "refuses any other.",
      .sources = {reference("cuMemFreeAsync")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const Stream stream;
    variant("a graph's allocation", [&] {
        const Capture capture{stream, cudaStreamCaptureModeRelaxed};
        const auto address = OUTPUT_OF(CUdeviceptr, cuMemAllocAsync(&out, MiB, stream));
        CHECK_SUCCEEDS(cuMemFreeAsync(address, stream));
        const OwnedGraph graph = capture.end();
        CHECK(std::ranges::count(nodes_of(graph), cudaGraphNodeTypeMemFree, type_of) == 1);
    });
    variant("a pool's allocation", [&] {
        const DriverPoolBlock block = driver_pool_block(default_pool_by_runtime(), MiB, stream);
        const Capture capture{stream, cudaStreamCaptureModeRelaxed};
        check_any_error(cuMemFreeAsync(block, stream));
    });
}

CLAIM("driver.pool.create-on-device",
      .says = "cuMemPoolCreate makes a pool of its own on the given device, which can read and "
              "write it, and holds it to its maxSize.",
      .sources = {reference("cuMemPoolCreate"), reference("cuMemPoolGetAccess")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .remark = "The limit is 32 MiB. A smaller one is rounded up: see pools.max-size-caps.")
{
    CUmemPoolProps properties = driver_pool_properties();
    properties.maxSize = driver_pool_step;
    const DriverPool pool = make_driver_pool(properties);
    CHECK(driver_pool_access(pool, on_gpu) == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    const DriverPoolBlock all = driver_pool_block(pool, driver_pool_step);
    synchronize();
    CHECK(memory_type_of(ints_at_address(all)) == cudaMemoryTypeDevice);
    DriverPoolBlock more;
    check_any_error(from_named_pool(more.put(), pool, nullptr));
}

CLAIM("driver.pool.create-bad-properties",
      .says = "cuMemPoolCreate refuses properties with no allocation type, with a device that does "
              "not exist, or with reserved bytes that are set.",
      .sources = {reference("cuMemPoolCreate"), reference_type("CUmemPoolProps")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const auto check_refused = [](const std::function<void(CUmemPoolProps&)>& spoil) {
        CUmemPoolProps properties = driver_pool_properties();
        spoil(properties);
        check_any_error(try_making_driver_pool(properties));
    };
    variant("no type", [&] {
        check_refused([](auto& given) { given.allocType = CU_MEM_ALLOCATION_TYPE_INVALID; });
    });
    variant("no such device",
            [&] { check_refused([](auto& given) { given.location.id = 1000; }); });
    variant("reserved bytes", [&] {
        check_refused([](auto& given) { given.reserved[sizeof given.reserved - 1] = 1; });
    });
}

CLAIM("driver.pool.create-refuses-current-numa-node",
      .says = "cuMemPoolCreate returns CUDA_ERROR_INVALID_VALUE for "
              "CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT.",
      .sources = {reference("cuMemPoolCreate")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    CHECK_FAILS(
        try_making_driver_pool(driver_pool_properties({CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, 0})),
        CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.pool.destroy-current-restores-default",
      .says = "When cuMemPoolDestroy destroys a device's current pool, its default pool becomes "
              "current.",
      .sources = {reference("cuMemPoolDestroy")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    DriverPool pool = make_driver_pool();
    const Finally restore{make_default_pool_current};
    MUST(cuDeviceSetMemPool(gpu, pool));
    MUST(cuMemPoolDestroy(pool.release()));
    CHECK(current_pool_by_runtime() == default_pool_by_runtime());
}

CLAIM("driver.pool.destroy-defers-to-allocations",
      .says = "cuMemPoolDestroy returns at once though an allocation is outstanding, which stays "
              "usable until it is freed.",
      .sources = {reference("cuMemPoolDestroy")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .remark = "It has its own process for the fault that pools.destroyed-before-last-free shows.",
      .thorough = true)
{
    synchronize(); // opens the context
    DriverPool pool = make_driver_pool();
    MUST(cuDeviceSetMemPool(gpu, pool)); // to see it go
    const Stream stream;
    DriverPoolBlock block = driver_pool_block(pool, MiB, stream);
    put_int_at_address(block, 7);
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(cuMemPoolDestroy(pool.release())); }) == Call::returns);
    CHECK(current_pool_by_runtime() == default_pool_by_runtime());
    CHECK(int_at_address(block) == 7);
    CHECK_SUCCEEDS(cuMemFreeAsync(block.release(), stream));
}

CLAIM("driver.pool.default-cannot-be-destroyed",
      .says = "cuMemPoolDestroy refuses a device's default pool.",
      .sources = {reference("cuMemPoolDestroy")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    check_any_error(cuMemPoolDestroy(default_pool_by_runtime()));
}

CLAIM("driver.pool.default-of-device",
      .says = "cuDeviceGetDefaultMemPool gives the runtime's default pool, whichever is current, "
              "and it holds the device's own memory.",
      .sources = {reference("cuDeviceGetDefaultMemPool")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const DriverPool other = make_driver_pool();
    const Finally restore{make_default_pool_current};
    MUST(cuDeviceSetMemPool(gpu, other));
    auto* const pool = OUTPUT_OF(CUmemoryPool, cuDeviceGetDefaultMemPool(&out, gpu));
    CHECK(pool == default_pool_by_runtime());
    if (pool != nullptr) {
        const DriverPoolBlock block = driver_pool_block(pool, MiB);
        synchronize();
        CHECK(memory_type_of(ints_at_address(block)) == cudaMemoryTypeDevice);
    }
}

CLAIM("driver.pool.current-reads-back",
      .says = "cuDeviceGetMemPool gives the default pool at first, and then the pool that "
              "cuDeviceSetMemPool set last, as the runtime does.",
      .sources = {reference("cuDeviceGetMemPool"), reference("cuDeviceSetMemPool")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const auto current = [] { return OUTPUT_OF(CUmemoryPool, cuDeviceGetMemPool(&out, gpu)); };
    const DriverPool created = make_driver_pool();
    const Finally restore{make_default_pool_current};
    CHECK(current() == default_pool_by_runtime());
    for (auto* const pool : {created.get(), default_pool_by_runtime()}) {
        MUST(cuDeviceSetMemPool(gpu, pool));
        CHECK(current() == pool);
        CHECK(current_pool_by_runtime() == pool);
    }
}
