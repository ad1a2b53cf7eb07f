#pragma once

#include "kit/kit.hpp"

/// One of the functions that add a node, with all that follows its dependencies filled in.
using NodeAdder = std::function<cudaError_t(cudaGraphNode_t* node, cudaGraph_t graph,
                                            const cudaGraphNode_t* after, std::size_t count)>;

template <class Function, class... Rest>
NodeAdder node_adder(Function function, Rest... rest)
{
    return [=](cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
               std::size_t count) { return function(node, graph, after, count, rest...); };
}

inline void check_node_placement(const NodeAdder& add)
{
    const Graph graph;
    const Nodes earlier{add_empty(graph), add_empty(graph)};
    cudaGraphNode_t node = nullptr;
    MUST(add(&node, graph, nullptr, 0));
    CHECK(dependencies_of(node).size() == 0);
    MUST(add(&node, graph, earlier.data(), earlier.size()));
    CHECK(std::ranges::is_permutation(dependencies_of(node), earlier));
    CHECK(nodes_of(graph).size() == 4);
}

inline void check_repeated_dependency_refused(const NodeAdder& add)
{
    const Graph graph;
    auto* const repeated = add_empty(graph);
    const Nodes earlier{repeated, add_empty(graph), repeated};
    cudaGraphNode_t node = nullptr;
    CHECK_FAILS(add(&node, graph, earlier.data(), earlier.size()), cudaErrorInvalidValue);
    observe("nodes that the call left in the graph", nodes_of(graph).size() - 2);
}

/// The parameters of cudaGraphAddNode, all zero but for the type.
inline cudaGraphNodeParams blank_node_params(cudaGraphNodeType type)
{
    cudaGraphNodeParams parameters{};
    parameters.type = type;
    return parameters;
}

/// A host function that adds 1 to an int.
inline void count_host_node_call(void* calls)
{
    ++*static_cast<int*>(calls);
}

/// "4×3×2"
inline std::string node_shape_text(dim3 shape)
{
    return text(shape.x, "×", shape.y, "×", shape.z);
}
