#include "driver.hpp"

#include <optional>
#include <span>

// A child makes each call with null for an output. What the calls need is made when first used,
// and lasts until the child ends.
namespace {

constexpr const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 variable;
.visible .entry kernel(.param .u64 address) { ret; }
)";

template <class Value>
Value* unread()
{
    static Value value{};
    return &value;
}

/// Defines `the_NAME()`, which gives what `call` wrote to `out` when it was first needed.
#define FIXTURE(name, Type, call)                                                                  \
    Type the_##name()                                                                              \
    {                                                                                              \
        const Unbroken set_up;                                                                     \
        static Type const made = OUTPUT_OF(Type, call);                                            \
        return made;                                                                               \
    }

using HostAddress = void*;

constexpr CUDA_ARRAY_DESCRIPTOR flat_shape{16, 16, CU_AD_FORMAT_FLOAT, 1};
constexpr CUDA_ARRAY3D_DESCRIPTOR deep_shape{16, 16, 16, CU_AD_FORMAT_FLOAT, 1, 0};

// NOLINTBEGIN(misc-misplaced-const): it is the handle that is constant
FIXTURE(stream, CUstream, cuStreamCreate(&out, CU_STREAM_NON_BLOCKING))
FIXTURE(event, CUevent, cuEventCreate(&out, 0))
FIXTURE(memory, CUdeviceptr, cuMemAlloc(&out, 256))
FIXTURE(host_memory, HostAddress, cuMemHostAlloc(&out, 256, CU_MEMHOSTALLOC_DEVICEMAP))
FIXTURE(array, CUarray, cuArrayCreate(&out, &flat_shape))
FIXTURE(module, CUmodule, cuModuleLoadData(&out, ptx))
FIXTURE(function, CUfunction, cuModuleGetFunction(&out, the_module(), "kernel"))
FIXTURE(library, CUlibrary, cuLibraryLoadData(&out, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0))
FIXTURE(kernel, CUkernel, cuLibraryGetKernel(&out, the_library(), "kernel"))
FIXTURE(graph, CUgraph, cuGraphCreate(&out, 0))
FIXTURE(node, CUgraphNode, cuGraphAddEmptyNode(&out, the_graph(), nullptr, 0))
FIXTURE(executable, CUgraphExec, cuGraphInstantiateWithFlags(&out, the_graph(), 0))
// NOLINTEND(misc-misplaced-const)

CUevent complete_event()
{
    MUST(cuEventRecord(the_event(), the_stream()));
    MUST(cuEventSynchronize(the_event()));
    return the_event();
}

/// Null on a GPU without pools, whose calls are then refused for that.
CUmemoryPool default_pool()
{
    CUmemoryPool pool = nullptr;
    cuDeviceGetDefaultMemPool(&pool, gpu);
    return pool;
}

/// For cuMemCreate and for a pool.
template <class Properties>
const Properties* pinned_on_gpu(CUmemAllocationType Properties::* type)
{
    auto* const properties = unread<Properties>();
    properties->*type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties->location = on_gpu;
    return properties;
}

struct Trial {
    const char* name{};
    CUresult (*call)(){};
    bool needs_context = true;
    std::optional<CUresult> promised{};

    [[nodiscard]] Trial gives(CUresult result) const { return {name, call, needs_context, result}; }

    /// Listed first, such a call costs no new context if it kills the child.
    [[nodiscard]] Trial before_init() const { return {name, call, false, promised}; }
};

#define TRY(function, ...)                                                                         \
    Trial                                                                                          \
    {                                                                                              \
        #function, [] { return function(__VA_ARGS__); }                                            \
    }

std::vector<Trial> common_trials()
{
    return {
        TRY(cuGetErrorName, CUDA_SUCCESS, nullptr).before_init(),
        TRY(cuGetErrorString, CUDA_SUCCESS, nullptr).before_init(),
        TRY(cuGetProcAddress, "cuInit", nullptr, 12000, 0, nullptr).before_init(),
        TRY(cuDriverGetVersion, nullptr).before_init().gives(CUDA_ERROR_INVALID_VALUE),
        TRY(cuDeviceGet, nullptr, 0),
        TRY(cuDeviceGetCount, nullptr),
        TRY(cuDeviceGetName, nullptr, 256, gpu),
        TRY(cuDeviceGetAttribute, nullptr, CU_DEVICE_ATTRIBUTE_WARP_SIZE, gpu),
        TRY(cuDeviceTotalMem, nullptr, gpu),
        TRY(cuDevicePrimaryCtxRetain, nullptr, gpu),
        TRY(cuCtxGetCurrent, nullptr),
        TRY(cuCtxGetDevice, nullptr),
        TRY(cuCtxGetStreamPriorityRange, nullptr, nullptr).gives(CUDA_SUCCESS),
        TRY(cuMemAlloc, nullptr, 256),
        TRY(cuMemAllocHost, nullptr, 256),
        TRY(cuMemHostAlloc, nullptr, 256, 0),
        TRY(cuMemGetInfo, nullptr, nullptr),
        TRY(cuMemGetAddressRange, nullptr, unread<std::size_t>(), the_memory()).gives(CUDA_SUCCESS),
        TRY(cuPointerGetAttribute, nullptr, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, the_memory()),
        TRY(cuStreamCreate, nullptr, 0),
        TRY(cuEventCreate, nullptr, 0),
        TRY(cuEventElapsedTime, nullptr, complete_event(), complete_event()),
        TRY(cuModuleLoadData, nullptr, ptx),
        TRY(cuModuleGetFunction, nullptr, the_module(), "kernel"),
        TRY(cuFuncGetAttribute, nullptr, CU_FUNC_ATTRIBUTE_NUM_REGS, the_function()),
    };
}

std::vector<Trial> rarer_trials()
{
    return {
        TRY(cuDeviceGetUuid, nullptr, gpu),
        TRY(cuDeviceGetPCIBusId, nullptr, 16, gpu),
        TRY(cuDeviceCanAccessPeer, nullptr, gpu, gpu),
        TRY(cuDeviceGetDefaultMemPool, nullptr, gpu),
        TRY(cuDeviceGetMemPool, nullptr, gpu),
        TRY(cuDevicePrimaryCtxGetState, gpu, nullptr, nullptr),
        TRY(cuCtxGetFlags, nullptr),
        TRY(cuCtxGetId, current_context(), nullptr),
        TRY(cuCtxGetLimit, nullptr, CU_LIMIT_STACK_SIZE),
        TRY(cuCtxGetCacheConfig, nullptr),
        TRY(cuCtxGetApiVersion, current_context(), nullptr),
        Trial{"cuCtxPopCurrent",
              [] {
                  MUST(cuCtxPushCurrent(current_context()));
                  return cuCtxPopCurrent(nullptr);
              }},
        TRY(cuMemAllocPitch, nullptr, unread<std::size_t>(), 256, 4, 4),
        TRY(cuMemAllocManaged, nullptr, 256, CU_MEM_ATTACH_GLOBAL),
        TRY(cuMemAllocAsync, nullptr, 256, the_stream()),
        TRY(cuMemAllocFromPoolAsync, nullptr, 256, default_pool(), the_stream()),
        TRY(cuMemPoolCreate, nullptr, pinned_on_gpu(&CUmemPoolProps::allocType)),
        TRY(cuMemPoolGetAttribute, default_pool(), CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, nullptr),
        TRY(cuMemHostGetDevicePointer, nullptr, the_host_memory(), 0),
        TRY(cuMemHostGetFlags, nullptr, the_host_memory()),
        TRY(cuMemAddressReserve, nullptr, 2 * MiB, 0, 0, 0),
        TRY(cuMemCreate, nullptr, 2 * MiB, pinned_on_gpu(&CUmemAllocationProp::type), 0),
        TRY(cuMemGetAllocationGranularity, nullptr, pinned_on_gpu(&CUmemAllocationProp::type),
            CU_MEM_ALLOC_GRANULARITY_MINIMUM),
        TRY(cuIpcGetMemHandle, nullptr, the_memory()),
        TRY(cuArrayCreate, nullptr, &flat_shape),
        TRY(cuArray3DCreate, nullptr, &deep_shape),
        TRY(cuArrayGetDescriptor, nullptr, the_array()),
        TRY(cuArray3DGetDescriptor, nullptr, the_array()),
        TRY(cuStreamCreateWithPriority, nullptr, 0, 0),
        TRY(cuStreamGetPriority, the_stream(), nullptr),
        TRY(cuStreamGetFlags, the_stream(), nullptr),
        TRY(cuStreamGetId, the_stream(), nullptr),
        TRY(cuStreamGetCtx, the_stream(), nullptr),
        TRY(cuStreamGetAttribute, the_stream(), CU_STREAM_ATTRIBUTE_PRIORITY, nullptr),
        TRY(cuStreamIsCapturing, the_stream(), nullptr),
        TRY(cuThreadExchangeStreamCaptureMode, nullptr),
        TRY(cuGraphCreate, nullptr, 0),
        TRY(cuGraphClone, nullptr, the_graph()),
        TRY(cuGraphAddEmptyNode, nullptr, the_graph(), nullptr, 0),
        TRY(cuGraphNodeGetType, the_node(), nullptr),
        TRY(cuGraphGetNodes, the_graph(), nullptr, unread<std::size_t>()).gives(CUDA_SUCCESS),
        TRY(cuGraphInstantiateWithFlags, nullptr, the_graph(), 0),
        TRY(cuGraphExecGetFlags, the_executable(), nullptr),
        TRY(cuModuleGetLoadingMode, nullptr),
        TRY(cuModuleGetGlobal, nullptr, unread<std::size_t>(), the_module(), "variable")
            .gives(CUDA_SUCCESS),
        TRY(cuLinkCreate, 0, nullptr, nullptr, nullptr),
        TRY(cuLibraryLoadData, nullptr, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0),
        TRY(cuLibraryGetKernel, nullptr, the_library(), "kernel"),
        TRY(cuLibraryGetModule, nullptr, the_library()),
        TRY(cuLibraryGetGlobal, nullptr, unread<std::size_t>(), the_library(), "variable")
            .gives(CUDA_SUCCESS),
        TRY(cuKernelGetFunction, nullptr, the_kernel()),
        TRY(cuKernelGetAttribute, nullptr, CU_FUNC_ATTRIBUTE_NUM_REGS, the_kernel(), gpu),
        TRY(cuKernelGetName, nullptr, the_kernel()).gives(CUDA_ERROR_INVALID_VALUE),
        TRY(cuFuncGetModule, nullptr, the_function()),
        TRY(cuFuncGetName, nullptr, the_function()).gives(CUDA_ERROR_INVALID_VALUE),
        TRY(cuFuncGetParamInfo, the_function(), 0, unread<std::size_t>(), nullptr)
            .gives(CUDA_SUCCESS),
        TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, nullptr, the_function(), 128, 0),
        TRY(cuOccupancyMaxPotentialBlockSize, nullptr, nullptr, the_function(), nullptr, 0, 0),
    };
}

enum class Functions : std::uint8_t { common, rarer };

std::vector<Trial> trials_of(Functions functions)
{
    return functions == Functions::common ? common_trials() : rarer_trials();
}

void make_calls(std::span<const Trial> trials)
{
    for (const Trial& trial : trials) {
        if (trial.needs_context) {
            const Unbroken set_up;
            MUST(cudaSetDevice(0));
        }
        std::puts(text(trial.call()).c_str());
        std::fflush(stdout);
    }
    std::_Exit(0);
}

/// A result for each trial: the code that it returned, or how it ended the child.
Lines results_of(Functions functions)
{
    const auto program = [](Functions which, std::size_t first) {
        const std::vector<Trial> trials = trials_of(which);
        make_calls(std::span{trials}.subspan(first));
    };
    const std::size_t count = trials_of(functions).size();
    Lines results;
    while (results.size() < count) {
        const ChildRun run = run_in_child(one_queue(), program, functions, results.size());
        results.insert(results.end(), run.lines.begin(), run.lines.end());
        if (results.size() < count) {
            results.push_back(run.ending);
        }
    }
    return results;
}

void check_null_outputs(Functions functions)
{
    const std::vector<Trial> trials = trials_of(functions);
    const Lines results = results_of(functions);
    REQUIRE(results.size() == trials.size());
    for (std::size_t index = 0; index < trials.size(); ++index) {
        const Trial& trial = trials.at(index);
        if (trial.promised) {
            const std::string promised = text(*trial.promised);
            variant(trial.name, [&] { CHECK(results.at(index) == promised); });
        } else {
            observe(trial.name, results.at(index));
        }
    }
}

} // namespace

TABLE(.needs = {attribute(cudaDevAttrComputeMode) == 0},
      .remark = "For most functions the reference promises nothing, and the code or the crash is "
                "only observed.");
ROW("driver.null-outputs.common", check_null_outputs(Functions::common),
    .says =
        "Given null for an output, cuDriverGetVersion and the other most used functions do what "
        "their reference says, if it says anything.",
    .sources = {reference("cuDriverGetVersion")});
ROW("driver.null-outputs.rarer", check_null_outputs(Functions::rarer),
    .says =
        "Given null for an output, cuFuncGetName, cuKernelGetName and other less used functions "
        "do what their reference says, if it says anything.",
    .sources = {reference("cuFuncGetName"), reference("cuKernelGetName")}, .thorough = true);
