#pragma once

#include "graph_parts.hpp"

inline auto has_driver_memory_nodes()
{
    return attribute(cudaDevAttrMemoryPoolsSupported) == 1;
}

/// Adds an allocation node, and in the end frees what a launch has left live.
class DriverGraphBlock {
public:
    explicit DriverGraphBlock(CUgraph graph, const Nodes& after = {}, std::size_t bytes = MiB)
        : parameters_{driver_allocation_node(bytes)}
    {
        MUST(cuGraphAddMemAllocNode(&node_, graph, after.data(), after.size(), &parameters_));
        REQUIRE(parameters_.dptr != 0);
    }

    [[nodiscard]] CUgraphNode node() const { return node_; }
    [[nodiscard]] CUdeviceptr address() const { return parameters_.dptr; }

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kit's kernels take pointers
    [[nodiscard]] int* ints() const { return reinterpret_cast<int*>(address()); }

private:
    CUDA_MEM_ALLOC_NODE_PARAMS parameters_;
    CUgraphNode node_ = nullptr;
    Finally free_{[this] {
        cuCtxSynchronize();
        cuMemFree(parameters_.dptr); // fails if it is not live
    }};
};

inline CUresult try_driver_free(CUgraph graph, CUdeviceptr address, const Nodes& after = {})
{
    CUgraphNode node = nullptr;
    return cuGraphAddMemFreeNode(&node, graph, after.data(), after.size(), address);
}

inline CUgraphNode add_driver_free(CUgraph graph, CUdeviceptr address, const Nodes& after = {})
{
    return OUTPUT_OF(CUgraphNode,
                     cuGraphAddMemFreeNode(&out, graph, after.data(), after.size(), address));
}

inline CUresult try_driver_allocation(CUgraph graph, CUDA_MEM_ALLOC_NODE_PARAMS parameters,
                                      const Nodes& after = {})
{
    CUgraphNode node = nullptr;
    return cuGraphAddMemAllocNode(&node, graph, after.data(), after.size(), &parameters);
}
