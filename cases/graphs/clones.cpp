#include "numbered_graph.hpp"

namespace {

OwnedGraph clone_of(cudaGraph_t graph)
{
    OwnedGraph clone;
    MUST(cudaGraphClone(clone.put(), graph));
    return clone;
}

cudaGraphNode_t twin_of(cudaGraphNode_t node, cudaGraph_t clone)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphNodeFindInClone(&out, node, clone));
}

cudaError_t search(cudaGraphNode_t node, cudaGraph_t clone)
{
    cudaGraphNode_t twin = nullptr;
    return cleared(cudaGraphNodeFindInClone(&twin, node, clone));
}

} // namespace

CLAIM("graphs.clone-has-the-same-shape",
      .says = "A clone has nodes of its own, as many as the original and joined in the same way.",
      .sources = {reference("cudaGraphClone")})
{
    const NumberedGraph graph{4, {{1, 2}, {1, 3}, {3, 4}}};
    const OwnedGraph clone = clone_of(graph);
    CHECK(graph.numbers(nodes_of(clone)) == "0 0 0 0");
    CHECK(edge_count(clone) == 3);
    for (const auto& [from, to] : {std::pair{1, 2}, {1, 3}, {3, 4}}) {
        CHECK(dependencies_of(twin_of(graph.node(to), clone)) ==
              Nodes{twin_of(graph.node(from), clone)});
    }
}

CLAIM("graphs.clone-has-the-parameters",
      .says = "A clone does the same work as its original, also once the original is destroyed.",
      .sources = {reference("cudaGraphClone")})
{
    const DeviceValue<int> value;
    const PinnedArray<int> copy(1);
    Graph graph;
    const cudaMemsetParams fill{value, 0, 4, sizeof(int), 1, 1};
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    auto* const kernel = add_kernel(graph, appending(value, 2), {node});
    MUST(cudaGraphAddMemcpyNode1D(&node, graph, &kernel, 1, copy, value, sizeof(int),
                                  cudaMemcpyDeviceToHost));
    const OwnedGraph clone = clone_of(graph);
    MUST(cudaGraphDestroy(graph.release()));
    CHECK(nodes_of(clone).size() == 3);
    run_graph(clone);
    CHECK(copy[0] == 42);
}

CLAIM("graphs.clone-is-independent",
      .says = "Changes to a graph do not reach a clone that was made before them.",
      .sources = {reference("cudaGraphClone")}, .quick = true)
{
    const auto check_unchanged_by = [](const std::function<void(const NumberedGraph&)>& change) {
        const NumberedGraph graph{2, {{1, 2}}};
        const OwnedGraph clone = clone_of(graph);
        change(graph);
        CHECK(nodes_of(clone).size() == 2);
        CHECK(edge_count(clone) == 1);
        run_graph(clone);
        CHECK(graph.result() == 12);
    };
    variant("a new node", [&] {
        check_unchanged_by([](auto& graph) { add_kernel(graph, graph.step(3), {graph.node(2)}); });
    });
    variant("a destroyed node", [&] {
        check_unchanged_by([](auto& graph) { MUST(cudaGraphDestroyNode(graph.node(1))); });
    });
    variant("new arguments", [&] {
        check_unchanged_by([](auto& graph) {
            const KernelCall call = graph.step(9);
            const cudaKernelNodeParams parameters = call.node_params();
            MUST(cudaGraphKernelNodeSetParams(graph.node(2), &parameters));
        });
    });
}

CLAIM("graphs.clone-copies-child-graphs",
      .says = "A clone has its own copy of each child graph, at any depth.",
      .sources = {reference("cudaGraphClone")})
{
    const NumberedGraph innermost{1};
    const Graph middle;
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddChildGraphNode(&node, middle, nullptr, 0, innermost));
    MUST(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, middle));
    const OwnedGraph clone = clone_of(graph);

    cudaGraph_t embedded = nullptr;
    MUST(cudaGraphChildGraphNodeGetGraph(node, &embedded));
    MUST(cudaGraphChildGraphNodeGetGraph(nodes_of(embedded).at(0), &embedded));
    add_kernel(embedded, innermost.step(2), nodes_of(embedded));
    CHECK(nodes_of(clone).size() == 1);
    run_graph(clone);
    CHECK(innermost.result() == 1);
}

CLAIM("graphs.find-in-clone",
      .says = "cudaGraphNodeFindInClone returns the clone's copy of a node of the original.",
      .sources = {reference("cudaGraphNodeFindInClone")})
{
    const NumberedGraph graph{3, {{1, 2}, {2, 3}}};
    const OwnedGraph clone = clone_of(graph);
    auto* const twin = twin_of(graph.node(2), clone);
    const std::ptrdiff_t times_in_the_clone = std::ranges::count(nodes_of(clone), twin);
    CHECK(times_in_the_clone == 1);
    if (times_in_the_clone != 1) {
        return;
    }
    const KernelCall call = graph.step(9);
    const cudaKernelNodeParams parameters = call.node_params();
    MUST(cudaGraphKernelNodeSetParams(twin, &parameters));
    run_graph(clone);
    CHECK(graph.result() == 193);
}

CLAIM("graphs.find-needs-a-clone",
      .says = "cudaGraphNodeFindInClone returns cudaErrorInvalidValue for a graph that was not "
              "cloned from the node's graph.",
      .sources = {reference("cudaGraphNodeFindInClone")})
{
    const Graph graph;
    auto* const node = add_empty(graph);
    const Graph lookalike;
    add_empty(lookalike);
    variant("the original", [&] { CHECK(search(node, graph) == cudaErrorInvalidValue); });
    variant("a lookalike", [&] { CHECK(search(node, lookalike) == cudaErrorInvalidValue); });
    variant("a lookalike's clone",
            [&] { CHECK(search(node, clone_of(lookalike)) == cudaErrorInvalidValue); });
    observe("in a clone of a clone", search(node, clone_of(clone_of(graph))));
}

CLAIM("graphs.find-refuses-a-later-node",
      .says = "cudaGraphNodeFindInClone returns cudaErrorInvalidValue for a node that was added "
              "after the cloning.",
      .sources = {reference("cudaGraphNodeFindInClone")})
{
    const Graph graph;
    add_empty(graph);
    const OwnedGraph clone = clone_of(graph);
    add_empty(clone);
    CHECK(search(add_empty(graph), clone) == cudaErrorInvalidValue);
}

CLAIM("graphs.find-refuses-a-removed-copy",
      .says = "cudaGraphNodeFindInClone returns cudaErrorInvalidValue once the node's copy has "
              "been removed from the clone.",
      .sources = {reference("cudaGraphNodeFindInClone")})
{
    const Graph graph;
    auto* const node = add_empty(graph);
    const OwnedGraph clone = clone_of(graph);
    MUST(cudaGraphDestroyNode(nodes_of(clone).at(0)));
    CHECK(search(node, clone) == cudaErrorInvalidValue);
}
