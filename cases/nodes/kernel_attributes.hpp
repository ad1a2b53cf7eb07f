#pragma once

#include "node_checks.hpp"

/// A kernel node of 4×2 blocks, in a graph of its own that is never launched.
class LoneKernelNode {
public:
    LoneKernelNode()
    {
        const KernelCall call = storing(nullptr, 0);
        cudaKernelNodeParams parameters = call.node_params();
        parameters.gridDim = {4, 2};
        MUST(cudaGraphAddKernelNode(&node_, graph_, nullptr, 0, &parameters));
    }

    operator cudaGraphNode_t() const { return node_; }
    [[nodiscard]] cudaGraph_t graph() const { return graph_; }

    [[nodiscard]] cudaError_t set(cudaKernelNodeAttrID which,
                                  const cudaKernelNodeAttrValue& value) const
    {
        return cleared(cudaGraphKernelNodeSetAttribute(node_, which, &value));
    }

    [[nodiscard]] cudaKernelNodeAttrValue get(cudaKernelNodeAttrID which) const
    {
        return OUTPUT_OF(cudaKernelNodeAttrValue,
                         cudaGraphKernelNodeGetAttribute(node_, which, &out));
    }

private:
    Graph graph_;
    cudaGraphNode_t node_ = nullptr;
};

/// What a new kernel node reports once it has been given the attribute.
inline cudaKernelNodeAttrValue kept_by_kernel_node(cudaKernelNodeAttrID which,
                                                   const cudaKernelNodeAttrValue& value)
{
    const LoneKernelNode node;
    CHECK(node.set(which, value) == cudaSuccess);
    return node.get(which);
}
