#pragma once

#include "kit/gpu/common_calls.hpp"
#include "kit/gpu/driver_api.hpp"
#include "kit/gpu/graph.hpp"
#include "kit/gpu/memory.hpp"

#include <array>
#include <map>

// What the common calls work on. Cases never include this.
namespace cuconform::kit::detail {

/// What one call of a batch makes, for the later calls of its cycle.
struct Workpiece {
    cudaStream_t stream{};
    cudaEvent_t event{};
    void* memory{};
    CUdeviceptr address{};
    cudaMemPool_t pool{};
    cudaGraph_t graph{};
    cudaGraph_t clone{};
    cudaGraphNode_t node{};
    cudaGraphExec_t executable{};
    cudaArray_t array{};
    cudaMipmappedArray_t mipmap{};
    CUarray driver_array{};
    unsigned long long object{}; ///< a texture, a surface or physical memory
    cudaUserObject_t user_object{};
    CUmodule module{};
    CUlibrary library{};
};

/// Where queries put their answers.
struct Answers {
    int number{};
    int other_number{};
    unsigned flags{};
    std::size_t size{};
    std::size_t other_size{};
    unsigned long long id{};
    float milliseconds{};
    void* pointer{};
    CUdeviceptr address{};
    CUcontext context{};
    CUfunction function{};
    CUkernel kernel{};
    cudaMemPool_t pool{};
    cudaStreamCaptureStatus capture{};
    CUstreamCaptureStatus driver_capture{};
    cudaStreamCaptureMode mode{};
    cudaPointerAttributes memory{};
    cudaFuncAttributes attributes{};
    cudaDeviceProp properties{};
    cudaIpcMemHandle_t shared{};
    CUipcMemHandle driver_shared{};
    cudaGraphExecUpdateResultInfo update{};
};

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): the calls name them
struct Workbench {
    static constexpr std::size_t bytes = 256; ///< of each copy, so that the call is all its cost

    Workbench();

    Stream stream{cudaStreamNonBlocking};
    Stream idle{cudaStreamNonBlocking};
    Event event{cudaEventDisableTiming};
    Event began; ///< this and the next are complete
    Event ended;
    DeviceArray<int> device{bytes};
    DeviceArray<int> other{bytes};
    PinnedArray<int> pinned{bytes};
    std::vector<int> pageable = std::vector<int>(bytes);
    KernelCall kernel = adding(device, 1);
    cudaKernelNodeParams node_params = kernel.node_params();
    Graph graph;
    cudaGraphNode_t node = add_kernel(graph, kernel);
    GraphExec executable{graph};
    CUfunction function{};
    CUcontext context{};
    cudaMemPool_t pool{};     ///< null if the GPU has none
    OwnedDeviceMemory pooled; ///< so that the pool keeps its memory between batches
    std::string module;       ///< empty until a call needs it
    std::vector<std::byte> to_register = std::vector<std::byte>(256 * KiB);
    std::array<Workpiece, 64> pieces{};
    Answers out;
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

/// A batch so long that reading the clock does not count. It is even, for calls that toggle.
inline constexpr int of_cheap_calls = 256;

/// "cudaMalloc" for "cudaMalloc(&my.memory, 4)", and then `how`.
std::string name_of_call(std::string_view code, std::string_view how);

} // namespace cuconform::kit::detail

// In a call, `the` is the workbench and `my` its own workpiece.
#define CUCONFORM_CALL(name, ...)                                                                  \
    CommonCall                                                                                     \
    {                                                                                              \
        name, []([[maybe_unused]] Workbench& the, [[maybe_unused]] Workpiece& my) { __VA_ARGS__; } \
    }
#define CALL(...) CUCONFORM_CALL(name_of_call(#__VA_ARGS__, ""), must(__VA_ARGS__, #__VA_ARGS__))
#define CALL_AS(how, ...)                                                                          \
    CUCONFORM_CALL(name_of_call(#__VA_ARGS__, how), must(__VA_ARGS__, #__VA_ARGS__))
#define SET_UP(...) CUCONFORM_CALL("", const OwnCalls own; must(__VA_ARGS__, #__VA_ARGS__))
