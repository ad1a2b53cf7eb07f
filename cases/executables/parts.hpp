#pragma once

#include "kit/kit.hpp"

/// Rows of a 2D copy or memset start this many bytes apart.
inline constexpr std::size_t four_int_pitch = 4 * sizeof(int);

inline cudaMemsetParams filling_ints(int* to, unsigned value, std::size_t width = 1,
                                     std::size_t height = 1)
{
    return {to, four_int_pitch, value, sizeof(int), width, height};
}

inline cudaMemcpy3DParms copying_ints(int* to, int* from, std::size_t width = 1,
                                      std::size_t height = 1)
{
    cudaMemcpy3DParms copy{};
    copy.dstPtr = {to, four_int_pitch, width, height};
    copy.srcPtr = {from, four_int_pitch, width, height};
    copy.extent = {width * sizeof(int), height, 1};
    copy.kind = cudaMemcpyDefault;
    return copy;
}

inline cudaMemcpy3DParms copying_int_to_array(cudaArray_t to, int* from)
{
    cudaMemcpy3DParms copy = copying_ints(nullptr, from);
    copy.dstPtr = {};
    copy.dstArray = to;
    copy.extent = {1, 1, 1};
    return copy;
}

/// A host function that stores `value` at `address`.
template <int value>
cudaHostNodeParams host_storing(int* address)
{
    return {[](void* to) { *static_cast<int*>(to) = value; }, address};
}

inline cudaGraphNode_t add_part(cudaGraph_t graph, const cudaMemsetParams& fill)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddMemsetNode(&out, graph, nullptr, 0, &fill));
}

inline cudaGraphNode_t add_part(cudaGraph_t graph, const cudaMemcpy3DParms& copy)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddMemcpyNode(&out, graph, nullptr, 0, &copy));
}

inline cudaGraphNode_t add_part(cudaGraph_t graph, const cudaHostNodeParams& call)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddHostNode(&out, graph, nullptr, 0, &call));
}

inline cudaGraphNode_t add_part(cudaGraph_t graph, cudaGraph_t child)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddChildGraphNode(&out, graph, nullptr, 0, child));
}

inline Graph graph_calling(const KernelCall& call)
{
    Graph graph;
    add_kernel(graph, call);
    return graph;
}

inline void make_device_updatable(cudaGraphNode_t kernel)
{
    cudaLaunchAttributeValue value{};
    value.deviceUpdatableKernelNode.deviceUpdatable = 1;
    MUST(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributeDeviceUpdatableKernelNode,
                                         &value));
}

/// A condition that starts every launch at `value`.
inline cudaGraphConditionalHandle condition_starting_at(cudaGraph_t graph, unsigned value)
{
    return OUTPUT_OF(
        cudaGraphConditionalHandle,
        cudaGraphConditionalHandleCreate(&out, graph, value, cudaGraphCondAssignDefault));
}

inline cudaGraphNodeParams conditional_on(cudaGraphConditionalHandle condition,
                                          cudaGraphConditionalNodeType type, unsigned bodies)
{
    cudaGraphNodeParams parameters{};
    parameters.type = cudaGraphNodeTypeConditional;
    parameters.conditional.handle = condition;
    parameters.conditional.type = type;
    parameters.conditional.size = bodies;
    return parameters;
}

/// Adds a conditional node, and gives its bodies.
inline std::vector<cudaGraph_t> add_bodies(cudaGraph_t graph, cudaGraphNodeParams parameters,
                                           const Nodes& after = {})
{
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters));
    cudaGraph_t* bodies = parameters.conditional.phGraph_out;
    REQUIRE(bodies != nullptr);
    return {bodies, bodies + parameters.conditional.size};
}

inline cudaGraph_t add_if_body(cudaGraph_t graph, unsigned value)
{
    return add_bodies(graph,
                      conditional_on(condition_starting_at(graph, value), cudaGraphCondTypeIf, 1))
        .front();
}
