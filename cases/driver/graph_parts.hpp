#pragma once

#include "driver.hpp"

// What the claims about the driver's graphs share.

using GraphOfDriver = Owned<CUgraph, cuGraphDestroy>;
using ExecutableOfDriver = Owned<CUgraphExec, cuGraphExecDestroy>;

/// Rows of a copy or memset node start this many bytes apart.
inline constexpr std::size_t driver_node_pitch = 4 * sizeof(int);

inline CUgraphNodeType driver_node_type(CUgraphNode node)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUgraphNodeType, cuGraphNodeGetType(node, &out));
}

inline CUgraphNodeParams blank_driver_node(CUgraphNodeType type)
{
    CUgraphNodeParams parameters{};
    parameters.type = type;
    return parameters;
}

/// One thread of the kernel. Valid while the call lives.
inline CUDA_KERNEL_NODE_PARAMS driver_kernel_node(const KernelCall& call)
{
    return {function_of(call), 1, 1, 1, 1, 1, 1, 0, call.arguments(), nullptr, nullptr, nullptr};
}

/// The same, with the kernel named by `kern` and `ctx` in place of `func`.
inline CUDA_KERNEL_NODE_PARAMS driver_kernel_node_in(CUcontext context, const KernelCall& call)
{
    unsupported_unless(CUDART_VERSION >= 12'080,
                       "toolkit 12.8, whose cudaGetKernel gives a CUkernel");
    const Unbroken set_up;
    auto* const kernel = OUTPUT_OF(cudaKernel_t, cudaGetKernel(&out, call.function()));
    return {nullptr, 1, 1, 1, 1, 1, 1, 0, call.arguments(), nullptr, kernel, context};
}

/// Copies ints within device memory.
inline CUDA_MEMCPY3D driver_copy_node(int* to, const int* from, std::size_t width = 1,
                                      std::size_t height = 1)
{
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set next
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = driver_address(from);
    copy.dstDevice = driver_address(to);
    copy.srcPitch = copy.dstPitch = driver_node_pitch;
    copy.srcHeight = copy.dstHeight = copy.Height = height;
    copy.WidthInBytes = width * sizeof(int);
    copy.Depth = 1;
    return copy;
}

inline CUDA_MEMSET_NODE_PARAMS driver_fill_node(int* to, unsigned value, std::size_t width = 1,
                                                std::size_t height = 1)
{
    return {driver_address(to), driver_node_pitch, value, sizeof(int), width, height};
}

inline CUgraphNode add_driver_node(CUgraph graph, const CUDA_KERNEL_NODE_PARAMS& kernel)
{
    return OUTPUT_OF(CUgraphNode, cuGraphAddKernelNode(&out, graph, nullptr, 0, &kernel));
}

inline CUgraphNode add_driver_node(CUgraph graph, const CUDA_MEMCPY3D& copy,
                                   CUcontext context = current_context())
{
    return OUTPUT_OF(CUgraphNode, cuGraphAddMemcpyNode(&out, graph, nullptr, 0, &copy, context));
}

inline CUgraphNode add_driver_node(CUgraph graph, const CUDA_MEMSET_NODE_PARAMS& fill,
                                   CUcontext context = current_context())
{
    return OUTPUT_OF(CUgraphNode, cuGraphAddMemsetNode(&out, graph, nullptr, 0, &fill, context));
}

inline CUgraphNode add_driver_node(CUgraph graph, CUgraph child)
{
    return OUTPUT_OF(CUgraphNode, cuGraphAddChildGraphNode(&out, graph, nullptr, 0, child));
}

inline CUgraphNode add_driver_node(CUgraph graph, CUgraphNodeParams parameters)
{
    return OUTPUT_OF(CUgraphNode, cuGraphAddNode(&out, graph, nullptr, nullptr, 0, &parameters));
}

inline CUgraph graph_embedded_in(CUgraphNode node)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUgraph, cuGraphChildGraphNodeGetGraph(node, &out));
}

inline Graph graph_of_one_kernel(const KernelCall& call)
{
    Graph graph;
    add_kernel(graph, call);
    return graph;
}

inline void opt_in_to_device_updates(CUgraphNode kernel)
{
    CUkernelNodeAttrValue value{};
    value.deviceUpdatableKernelNode.deviceUpdatable = 1;
    MUST(cuGraphKernelNodeSetAttribute(kernel, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
                                       &value));
}

inline CUDA_MEM_ALLOC_NODE_PARAMS driver_allocation_node(std::size_t bytes = MiB)
{
    CUDA_MEM_ALLOC_NODE_PARAMS parameters{};
    parameters.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    parameters.poolProps.location = on_gpu;
    parameters.bytesize = bytes;
    return parameters;
}

/// A conditional node in the current context, whose condition starts each launch at `value`.
inline CUgraphNodeParams driver_conditional_node(CUgraph graph, unsigned value,
                                                 CUgraphConditionalNodeType type, unsigned bodies)
{
    CUgraphNodeParams parameters = blank_driver_node(CU_GRAPH_NODE_TYPE_CONDITIONAL);
    parameters.conditional.type = type;
    parameters.conditional.size = bodies;
    parameters.conditional.ctx = current_context();
    MUST(cuGraphConditionalHandleCreate(&parameters.conditional.handle, graph, current_context(),
                                        value, CU_GRAPH_COND_ASSIGN_DEFAULT));
    return parameters;
}

/// Adds a conditional node, and gives its bodies.
inline std::vector<CUgraph> add_driver_bodies(CUgraph graph, CUgraphNodeParams parameters)
{
    const Unbroken set_up;
    CUgraphNode node = nullptr;
    MUST(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
    CUgraph* const bodies = parameters.conditional.phGraph_out;
    REQUIRE(bodies != nullptr);
    return {bodies, bodies + parameters.conditional.size};
}

inline CUgraph add_driver_if(CUgraph graph, unsigned value)
{
    return add_driver_bodies(graph, driver_conditional_node(graph, value, CU_GRAPH_COND_TYPE_IF, 1))
        .front();
}

/// Whether the stream still has work after ample time for a few microseconds of it to finish.
inline bool graph_stream_stays_busy(CUstream stream)
{
    const Unbroken set_up;
    return !eventually([&] { return cuStreamQuery(stream) != CUDA_ERROR_NOT_READY; }, 2ms);
}

/// The graph's DOT file, in lower case.
inline std::string driver_dot_of(CUgraph graph, unsigned flags = 0)
{
    const ScratchFolder folder;
    const std::string file = folder.path() + "/graph.dot";
    MUST(cuGraphDebugDotPrint(graph, file.c_str(), flags));
    std::string dot = whole_file(file);
    for (char& letter : dot) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return dot;
}

inline int mentions_in_dot(const std::string& dot, const std::string& word)
{
    int count = 0;
    for (auto at = dot.find(word); at != std::string::npos; at = dot.find(word, at + 1)) {
        ++count;
    }
    return count;
}
