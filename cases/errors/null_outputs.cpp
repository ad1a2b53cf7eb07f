#include "kit/kit.hpp"

#include <unistd.h>

namespace {

struct Things {
    Stream stream;
    Event event;
    DeviceValue<int> memory;
    PinnedArray<int> pinned{1};
    KernelCall kernel = storing(memory, 1);
    Graph graph;
    std::size_t size{};
};

struct NullCall {
    const char* name;
    cudaError_t (*make)(Things&);
};

// In a call, `the` holds valid values for the other arguments.
#define NULL_CALL(function, ...)                                                                   \
    NullCall                                                                                       \
    {                                                                                              \
        #function, []([[maybe_unused]] Things& the) { return function(__VA_ARGS__); }              \
    }

constexpr void** no_pointer = nullptr; // of this type, so that no C++ overload is chosen

constexpr std::array null_calls{
    NULL_CALL(cudaGetDevice, nullptr),
    NULL_CALL(cudaGetDeviceCount, nullptr),
    NULL_CALL(cudaGetDeviceFlags, nullptr),
    NULL_CALL(cudaGetDeviceProperties, nullptr, 0),
    NULL_CALL(cudaDeviceGetAttribute, nullptr, cudaDevAttrWarpSize, 0),
    NULL_CALL(cudaDeviceGetLimit, nullptr, cudaLimitStackSize),
    NULL_CALL(cudaDeviceGetPCIBusId, nullptr, 16, 0),
    NULL_CALL(cudaDeviceGetStreamPriorityRange, nullptr, nullptr),
    NULL_CALL(cudaDriverGetVersion, nullptr),
    NULL_CALL(cudaRuntimeGetVersion, nullptr),
    NULL_CALL(cudaMemGetInfo, nullptr, nullptr),
    NULL_CALL(cudaMalloc, no_pointer, 4),
    NULL_CALL(cudaMallocHost, no_pointer, 4),
    NULL_CALL(cudaHostAlloc, no_pointer, 4, 0),
    NULL_CALL(cudaMallocPitch, no_pointer, &the.size, 4, 4),
    NULL_CALL(cudaHostGetDevicePointer, no_pointer, the.pinned.data(), 0),
    NULL_CALL(cudaPointerGetAttributes, nullptr, the.memory),
    NULL_CALL(cudaIpcGetMemHandle, nullptr, the.memory),
    NULL_CALL(cudaStreamCreate, nullptr),
    NULL_CALL(cudaStreamCreateWithFlags, nullptr, 0),
    NULL_CALL(cudaStreamGetFlags, the.stream, nullptr),
    NULL_CALL(cudaStreamGetPriority, the.stream, nullptr),
    NULL_CALL(cudaStreamIsCapturing, the.stream, nullptr),
    NULL_CALL(cudaEventCreate, nullptr),
    NULL_CALL(cudaEventCreateWithFlags, nullptr, 0),
    NULL_CALL(cudaEventElapsedTime, nullptr, the.event, the.event),
    NULL_CALL(cudaFuncGetAttributes, nullptr, the.kernel.function()),
    NULL_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, nullptr, the.kernel.function(), 32, 0),
    NULL_CALL(cudaGraphCreate, nullptr, 0),
    NULL_CALL(cudaGraphClone, nullptr, the.graph),
    NULL_CALL(cudaGraphInstantiate, nullptr, the.graph, 0ULL),
};

/// Prints each call's code, from `first` on, until one kills the process. Then tries a kernel.
constexpr auto make_calls = [](std::size_t first) {
    Things things;
    MUST(cudaEventRecord(things.event));
    synchronize();
    for (const NullCall& call : std::span{null_calls}.subspan(first)) {
        alarm(5);
        std::puts(describe(cleared(call.make(things))).c_str());
        std::fflush(stdout);
    }
    storing(things.memory, CONTROL(7, 8)).queue();
    std::_Exit(things.memory.read() == 7 ? 0 : 1);
};

} // namespace

CLAIM(
    "errors.null-output-spoils-nothing",
    .says =
        "After the runtime's common functions have returned from a null output, CUDA still works.",
    .sources = {observed("Programs pass null for an output that they do not want, and a layer "
                         "over the driver, as in a sandbox, can crash on it.")},
    .kind = Kind::own_process, .variables = one_queue(),
    .remark = "The reference does not say what becomes of a null output. So each function's code, "
              "or the signal that it dies of, is observed, and a diff sees it change.",
    .shares_gpu = true)
{
    for (std::size_t next = 0;;) {
        const ChildRun run = run_in_child(make_calls, next);
        for (const std::string& code : run.lines) {
            observe(null_calls.at(next++).name, code);
        }
        if (next == null_calls.size()) {
            CHECK(run.ending == "exit 0");
            break;
        }
        observe(null_calls.at(next++).name, run.ending);
    }
}
