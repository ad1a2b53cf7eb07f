#include "node_checks.hpp"

namespace {

cudaGraphNode_t add(cudaGraph_t graph, cudaGraph_t child, const Nodes& after = {})
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddChildGraphNode(&out, graph, after.data(), after.size(), child));
}

} // namespace

CLAIM("nodes.child-runs-as-one-step",
      .says = "All of a child graph runs after its node's dependencies and before its dependents.",
      .sources = {reference("cudaGraphAddChildGraphNode")}, .quick = true)
{
    const DeviceValue<int> digits;
    const Graph child;
    add_kernel(child, appending(digits, 3), {add_kernel(child, appending(digits, 2))});
    const Graph graph;
    auto* const first = add_kernel(graph, appending(digits, 1));
    add_kernel(graph, appending(digits, 4), {add(graph, child, {first})});
    run_graph(graph);
    CHECK(digits.read() == 1234);
}

CLAIM("nodes.child-is-cloned",
      .says = "A child graph node holds a copy of the graph as it was, so the original may be "
              "changed, used again and destroyed.",
      .sources = {reference("cudaGraphAddChildGraphNode")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    Graph child;
    auto* const one = add_kernel(child, appending(digits, 1));
    auto* const first = add(graph, child);
    add_kernel(child, appending(digits, 2), {one});
    add(graph, child, {first});
    MUST(cudaGraphDestroy(child.release()));
    run_graph(graph);
    CHECK(digits.read() == 112);
}

CLAIM("nodes.child-graph-is-not-cloned-again",
      .says = "cudaGraphChildGraphNodeGetGraph returns the node's own graph each time, which is "
              "not the graph that the node was made from.",
      .sources = {reference("cudaGraphChildGraphNodeGetGraph")})
{
    const Graph child;
    add_empty(child);
    const Graph graph;
    auto* const node = add(graph, child);
    cudaGraph_t first = child;
    cudaGraph_t second = nullptr;
    MUST(cudaGraphChildGraphNodeGetGraph(node, &first));
    MUST(cudaGraphChildGraphNodeGetGraph(node, &second));
    CHECK(first != child.get());
    CHECK(second == first);
}

CLAIM("nodes.child-graph-can-be-edited",
      .says = "Changing the graph from cudaGraphChildGraphNodeGetGraph changes what the node runs.",
      .sources = {reference("cudaGraphChildGraphNodeGetGraph")})
{
    const DeviceValue<int> digits;
    const Graph child;
    add_kernel(child, appending(digits, 1));
    const Graph graph;
    cudaGraph_t embedded = child;
    MUST(cudaGraphChildGraphNodeGetGraph(add(graph, child), &embedded));
    add_kernel(embedded, appending(digits, 2), nodes_of(embedded));
    run_graph(graph);
    CHECK(digits.read() == 12);
}
