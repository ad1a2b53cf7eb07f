#include "graph_parts.hpp"

namespace {

GraphOfDriver clone_of(CUgraph graph)
{
    GraphOfDriver clone;
    MUST(cuGraphClone(clone.put(), graph));
    return clone;
}

CUresult search(CUgraphNode node, CUgraph clone)
{
    CUgraphNode twin = nullptr;
    return cuGraphNodeFindInClone(&twin, node, clone);
}

} // namespace

CLAIM("driver.graph.created-empty", .says = "cuGraphCreate makes a graph with no nodes.",
      .sources = {reference("cuGraphCreate")})
{
    GraphOfDriver graph;
    MUST(cuGraphCreate(graph.put(), 0));
    CHECK(nodes_of(graph).size() == 0);
}

CLAIM("driver.graph.create-refuses-flags", .says = "cuGraphCreate refuses any flags but 0.",
      .sources = {reference("cuGraphCreate")})
{
    for (const unsigned flags : {1U, 1U << 31U}) {
        variant(text("flags ", flags), [&] {
            GraphOfDriver graph;
            check_any_error(cuGraphCreate(graph.put(), flags));
        });
    }
}

CLAIM("driver.graph.clone",
      .says = "cuGraphClone copies a graph's nodes, edges and parameters, and later changes to the "
              "original do not reach the copy.",
      .sources = {reference("cuGraphClone")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    auto* const fill = add_driver_node(graph, driver_fill_node(digits, 1));
    auto* const kernel = add_kernel(graph, appending(digits, 2), {fill});
    const GraphOfDriver clone = clone_of(graph);
    const CUDA_MEMSET_NODE_PARAMS other_fill = driver_fill_node(digits, 9);
    MUST(cuGraphMemsetNodeSetParams(fill, &other_fill));
    add_kernel(graph, appending(digits, 3), {kernel});
    CHECK(nodes_of(clone).size() == 2);
    CHECK(edge_count(clone) == 1);
    run_graph(clone);
    CHECK(digits.read() == 12);
}

CLAIM("driver.graph.clone-copies-children",
      .says = "cuGraphClone gives the clone its own copy of each child graph, at any depth.",
      .sources = {reference("cuGraphClone")})
{
    const DeviceValue<int> digits;
    const Graph middle;
    add_driver_node(middle, graph_of_one_kernel(appending(digits, 1)));
    const Graph graph;
    auto* const node = add_driver_node(graph, middle);
    const GraphOfDriver clone = clone_of(graph);
    auto* const innermost = graph_embedded_in(nodes_of(graph_embedded_in(node)).at(0));
    add_kernel(innermost, appending(digits, 2), nodes_of(innermost));
    CHECK(nodes_of(clone).size() == 1);
    run_graph(clone);
    CHECK(digits.read() == 1);
}

CLAIM("driver.graph.find-in-clone",
      .says = "cuGraphNodeFindInClone gives the clone's copy of a node of the original.",
      .sources = {reference("cuGraphNodeFindInClone")})
{
    const Graph graph;
    auto* const first = add_empty(graph);
    auto* const second = add_empty(graph, {first});
    const GraphOfDriver clone = clone_of(graph);
    Nodes twins(2);
    CHECK_SUCCEEDS(cuGraphNodeFindInClone(&twins.front(), first, clone));
    CHECK_SUCCEEDS(cuGraphNodeFindInClone(&twins.back(), second, clone));
    const bool are_the_clones_nodes = std::ranges::is_permutation(twins, nodes_of(clone));
    CHECK(are_the_clones_nodes);
    if (are_the_clones_nodes) {
        CHECK(dependencies_of(twins.back()) == Nodes{twins.front()});
    }
}

CLAIM("driver.graph.find-needs-a-copy",
      .says = "cuGraphNodeFindInClone fails for a graph that is no clone of the node's, for a node "
              "added since, and for one whose copy was removed.",
      .sources = {reference("cuGraphNodeFindInClone")})
{
    const Graph graph;
    auto* const node = add_empty(graph);
    const GraphOfDriver clone = clone_of(graph);
    variant("no clone", [&] {
        const Graph lookalike;
        add_empty(lookalike);
        check_any_error(search(node, lookalike));
    });
    variant("added since", [&] { check_any_error(search(add_empty(graph), clone)); });
    variant("removed", [&] {
        MUST(cuGraphDestroyNode(nodes_of(clone).at(0)));
        check_any_error(search(node, clone));
    });
}

CLAIM("driver.node.child-is-cloned",
      .says = "cuGraphAddChildGraphNode copies the child, so that later changes to it do not reach "
              "the node.",
      .sources = {reference("cuGraphAddChildGraphNode")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    {
        const Graph child = graph_of_one_kernel(appending(digits, 1));
        add_driver_node(graph, child);
        add_kernel(child, appending(digits, 2), nodes_of(child));
    }
    run_graph(graph);
    CHECK(digits.read() == 1);
}

CLAIM("driver.node.child-can-be-edited",
      .says = "cuGraphChildGraphNodeGetGraph gives the node's own graph, so that changes to it "
              "change what the node runs.",
      .sources = {reference("cuGraphChildGraphNodeGetGraph")})
{
    const DeviceValue<int> digits;
    const Graph child = graph_of_one_kernel(appending(digits, 1));
    const Graph graph;
    CUgraph embedded = child;
    MUST(cuGraphChildGraphNodeGetGraph(add_driver_node(graph, child), &embedded));
    add_kernel(embedded, appending(digits, 2), nodes_of(embedded));
    run_graph(graph);
    CHECK(digits.read() == 12);
}
