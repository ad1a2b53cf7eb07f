#pragma once

#include "kit/kit.hpp"

inline auto has_graph_memory()
{
    return attribute(cudaDevAttrMemoryPoolsSupported) == 1;
}

inline cudaMemAllocNodeParams allocation_node_params(std::size_t bytes = MiB)
{
    cudaMemAllocNodeParams parameters{};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
    parameters.bytesize = bytes;
    return parameters;
}

/// For a Finally: frees a graph's allocation if a launch has left it live.
inline void free_graph_memory_if_live(void* address)
{
    cudaDeviceSynchronize();
    cleared(cudaFree(address));
}

/// Adds an allocation node, and in the end frees what no other call has freed.
class AllocationNode {
public:
    explicit AllocationNode(cudaGraph_t graph, const Nodes& after = {}, std::size_t bytes = MiB)
        : parameters_{allocation_node_params(bytes)}
    {
        MUST(cudaGraphAddMemAllocNode(&node_, graph, after.data(), after.size(), &parameters_));
        REQUIRE(parameters_.dptr != nullptr);
    }

    [[nodiscard]] cudaGraphNode_t node() const { return node_; }
    [[nodiscard]] int* address() const { return static_cast<int*>(parameters_.dptr); }

private:
    cudaMemAllocNodeParams parameters_;
    cudaGraphNode_t node_ = nullptr;
    Finally free_{[this] { free_graph_memory_if_live(parameters_.dptr); }};
};

inline cudaGraphNode_t add_free_node(cudaGraph_t graph, void* address, const Nodes& after = {})
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddMemFreeNode(&out, graph, after.data(), after.size(), address));
}

inline cudaError_t try_allocation_node(cudaGraph_t graph, cudaMemAllocNodeParams parameters,
                                       const Nodes& after = {})
{
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddMemAllocNode(&node, graph, after.data(), after.size(), &parameters));
}

inline cudaError_t try_free_node(cudaGraph_t graph, void* address, const Nodes& after = {})
{
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddMemFreeNode(&node, graph, after.data(), after.size(), address));
}

inline cudaMemAllocNodeParams allocation_params_of(cudaGraphNode_t node)
{
    return OUTPUT_OF(cudaMemAllocNodeParams, cudaGraphMemAllocNodeGetParams(node, &out));
}

inline void* address_freed_by(cudaGraphNode_t node)
{
    return OUTPUT_OF(void*, cudaGraphMemFreeNodeGetParams(node, static_cast<void*>(&out)));
}

/// Launches and waits. A launch is refused while an allocation of the one before is live, so its
/// success shows that all were freed.
inline cudaError_t try_memory_graph(cudaGraphExec_t executable)
{
    const cudaError_t result = cleared(cudaGraphLaunch(executable, nullptr));
    synchronize();
    return result;
}

inline int read_graph_memory(const int* address)
{
    return OUTPUT_OF(int, cudaMemcpy(&out, address, sizeof out, cudaMemcpyDeviceToHost));
}
