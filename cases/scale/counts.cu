#include "kit/kit.hpp"

#include <bit>
#include <set>

namespace {

constexpr int many = 2048;

__global__ void write_numbers(int* const* blocks)
{
    *blocks[blockIdx.x] = static_cast<int>(blockIdx.x);
}

__global__ void count_numbers(int* const* blocks, int* count)
{
    const int own = static_cast<int>(blockIdx.x);
    atomicAdd(count, *blocks[own] == own ? 1 : 0);
}

/// Keeps `count` alive at once. `use` must then add 1 to the counter for each that works.
template <class Handle, class Create, class Use>
void check_many(const char* function, Create create, Use use, int count = many)
{
    variant(function, [&] {
        const DeviceValue<int> working;
        std::vector<Handle> live(static_cast<std::size_t>(count));
        std::set<decltype(live[0].get())> distinct;
        for (Handle& each : live) {
            if (static_cast<int>(cleared(create(each.put()))) == 0) {
                distinct.insert(each.get());
            }
        }
        CHECK(distinct.size() == live.size());
        if (distinct.size() == live.size()) {
            const Unbroken set_up;
            use(live, working.data());
            CHECK(working.read() == count);
        }
    });
}

constexpr auto launch_in_each = [](const auto& streams, int* working) {
    const KernelCall add_one = adding(working, 1);
    for (const auto& stream : streams) {
        add_one.queue(stream);
    }
};

constexpr auto record_each = [](const auto& events, int* working) {
    for (const auto& event : events) {
        MUST(cudaEventRecord(event));
    }
    synchronize();
    const auto is_complete = [](cudaEvent_t event) { return cudaEventQuery(event) == cudaSuccess; };
    storing(working, static_cast<int>(std::ranges::count_if(events, is_complete))).queue();
};

constexpr auto write_to_each = [](const auto& blocks, int* working) {
    std::vector<std::uintptr_t> addresses;
    addresses.reserve(blocks.size());
    for (const auto& block : blocks) {
        addresses.push_back(std::bit_cast<std::uintptr_t>(block.get()));
    }
    const DeviceArray<std::uintptr_t> table{addresses};
    const auto count = static_cast<unsigned>(addresses.size());
    write_numbers<<<count, 1>>>(reinterpret_cast<int**>(table.data()));
    count_numbers<<<count, 1>>>(reinterpret_cast<int**>(table.data()), working);
    synchronize();
};

using OwnedDriverHostMemory = Owned<void*, cuMemFreeHost>;

} // namespace

/// In the call, `out` receives the handle.
#define CHECK_MANY(Handle, use, function, ...)                                                     \
    check_many<Handle>(#function, [&](auto* out) { return function(__VA_ARGS__); }, use)

/// For a function that is slow, and has a twin that makes the whole number.
#define CHECK_HALF_AS_MANY(Handle, use, function, ...)                                             \
    check_many<Handle>(#function, [&](auto* out) { return function(__VA_ARGS__); }, use, many / 2)

CLAIM("scale.count.streams",
      .says = "Two thousand streams can be alive at once, and each runs its work.",
      .sources = {observed("Servers give each request a stream.")},
      .about = {"cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority",
                "cuStreamCreate", "cuStreamCreateWithPriority"},
      .remark = "Streams are slow to make, so all but cudaStreamCreateWithFlags make a thousand.")
{
    const auto check = [](const char* function, int count, auto create) {
        check_many<OwnedStream>(function, create, launch_in_each, count);
    };
    check("cudaStreamCreateWithFlags", many,
          [](cudaStream_t* out) { return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking); });
    check("cudaStreamCreate", many / 2, [](cudaStream_t* out) { return cudaStreamCreate(out); });
    check("cudaStreamCreateWithPriority", many / 2, [](cudaStream_t* out) {
        return cudaStreamCreateWithPriority(out, cudaStreamNonBlocking, -1);
    });
    check("cuStreamCreate", many / 2,
          [](CUstream* out) { return cuStreamCreate(out, CU_STREAM_NON_BLOCKING); });
    check("cuStreamCreateWithPriority", many / 2, [](CUstream* out) {
        return cuStreamCreateWithPriority(out, CU_STREAM_NON_BLOCKING, -1);
    });
}

CLAIM("scale.count.events", .says = "Two thousand events can be alive at once, and each completes.",
      .sources = {observed("Caching allocators keep an event for each block in flight.")},
      .about = {"cudaEventCreate", "cudaEventCreateWithFlags", "cuEventCreate"}, .quick = true)
{
    CHECK_MANY(OwnedEvent, record_each, cudaEventCreate, out);
    CHECK_MANY(OwnedEvent, record_each, cudaEventCreateWithFlags, out, cudaEventDisableTiming);
    CHECK_MANY(OwnedEvent, record_each, cuEventCreate, out, CU_EVENT_DISABLE_TIMING);
}

CLAIM(
    "scale.count.allocations",
    .says =
        "Two thousand allocations of each kind can be alive at once, and each keeps its own data.",
    .sources = {observed("A model has thousands of tensors.")},
    .about = {"cudaMalloc", "cudaMallocHost", "cudaHostAlloc", "cudaMallocManaged",
              "cudaMallocAsync", "cudaMallocFromPoolAsync", "cuMemAlloc", "cuMemAllocHost",
              "cuMemHostAlloc", "cuMemAllocManaged", "cuMemAllocAsync"},
    .remark = "One function of each kind makes two thousand, and its slow twins a thousand.")
{
    constexpr std::size_t bytes = 500;
    CHECK_MANY(OwnedDeviceMemory, write_to_each, cudaMalloc, out, bytes);
    CHECK_MANY(OwnedPinnedMemory, write_to_each, cudaMallocHost, out, bytes);
    CHECK_HALF_AS_MANY(OwnedPinnedMemory, write_to_each, cudaHostAlloc, out, bytes,
                       cudaHostAllocMapped);
    CHECK_HALF_AS_MANY(OwnedDriverMemory, write_to_each, cuMemAlloc, out, bytes);
    CHECK_HALF_AS_MANY(OwnedDriverHostMemory, write_to_each, cuMemAllocHost, out, bytes);
    CHECK_HALF_AS_MANY(OwnedDriverHostMemory, write_to_each, cuMemHostAlloc, out, bytes,
                       CU_MEMHOSTALLOC_DEVICEMAP);
    variant("managed", [&] {
        unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
        CHECK_MANY(OwnedDeviceMemory, write_to_each, cudaMallocManaged, out, bytes,
                   cudaMemAttachGlobal);
        CHECK_HALF_AS_MANY(OwnedDriverMemory, write_to_each, cuMemAllocManaged, out, bytes,
                           CU_MEM_ATTACH_GLOBAL);
    });
    variant("pooled", [&] {
        unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1, "memory pools");
        auto* const pool = OUTPUT_OF(cudaMemPool_t, cudaDeviceGetDefaultMemPool(&out, 0));
        CHECK_MANY(OwnedDeviceMemory, write_to_each, cudaMallocAsync, out, bytes, nullptr);
        CHECK_MANY(OwnedDeviceMemory, write_to_each, cudaMallocFromPoolAsync, out, bytes, pool,
                   nullptr);
        CHECK_MANY(OwnedDriverMemory, write_to_each, cuMemAllocAsync, out, bytes, nullptr);
    });
}

CLAIM("scale.count.modules",
      .says = "Two thousand modules can be loaded at once, and each one's kernel runs.",
      .sources = {observed("Frameworks that compile as they run load a module for each kernel.")},
      .about = {"cuModuleLoadData"}, .compiles = build_small_module)
{
    const std::string image = small_module();
    const auto launch_from_each = [](const std::vector<OwnedModule>& modules, int* working) {
        void* argument = static_cast<void*>(&working);
        for (const OwnedModule& module : modules) {
            auto* const kernel = OUTPUT_OF(CUfunction, cuModuleGetFunction(&out, module, "kernel"));
            MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr));
        }
    };
    CHECK_MANY(OwnedModule, launch_from_each, cuModuleLoadData, out, image.c_str());
}

CLAIM("scale.count.graphs",
      .says = "A graph can have two thousand kernel nodes, two thousand graphs can be instantiated "
              "at once, and each runs.",
      .sources = {observed("Inference servers keep a graph for each shape of input.")},
      .about = {"cudaGraphAddKernelNode", "cudaGraphInstantiate"})
{
    const DeviceValue<int> runs;
    const KernelCall add_one = adding(runs, 1);
    const cudaKernelNodeParams kernel = add_one.node_params();
    variant("cudaGraphAddKernelNode", [&] {
        const Graph graph;
        for (int added = 0; added < many; ++added) {
            cudaGraphNode_t node = nullptr;
            cleared(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
        }
        run_graph(graph);
        CHECK(runs.read() == many);
    });
    const Graph graph;
    add_kernel(graph, add_one);
    const auto launch_each = [&](const std::vector<OwnedGraphExec>& executables, int* working) {
        storing(runs, 0).queue();
        for (const OwnedGraphExec& executable : executables) {
            MUST(cudaGraphLaunch(executable, nullptr));
        }
        copying(working, runs).queue();
    };
    CHECK_MANY(OwnedGraphExec, launch_each, cudaGraphInstantiate, out, graph, 0ULL);
}
