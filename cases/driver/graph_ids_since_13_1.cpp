#include "graph_parts.hpp"

namespace {

/// Asks twice, with the output starting at two values, and checks that the answers agree.
template <class Handle, class Id>
Id id_of(CUresult (*query)(Handle, Id*), std::type_identity_t<Handle> handle)
{
    Id first = 0;
    Id second = ~first;
    MUST(query(handle, &first));
    MUST(query(handle, &second));
    const bool is_steady = first == second;
    CHECK(is_steady);
    return first;
}

} // namespace

CLAIM("driver.graph.id",
      .says = "cuGraphGetId gives the number by which the DOT file names the graph.",
      .sources = {reference("cuGraphGetId")}, .needs = {toolkit >= "13.1"})
{
    const Graph graph;
    add_empty(graph);
    const std::string name = text("\"graph_", id_of(cuGraphGetId, graph), "\"");
    CHECK(mentions_in_dot(driver_dot_of(graph), name) > 0);
}

CLAIM("driver.executable.id",
      .says = "cuGraphExecGetId gives an executable a lasting number, which that of another graph "
              "does not have.",
      .sources = {reference("cuGraphExecGetId")}, .needs = {toolkit >= "13.1"},
      .remark = "The reference says that the number matches the DOT file's, but an executable "
                "cannot be printed. Whether it is that of its graph is only observed.")
{
    const Graph graph;
    const Graph other;
    add_empty(graph);
    add_empty(other);
    const GraphExec executable{graph};
    const unsigned id = id_of(cuGraphExecGetId, executable);
    const bool is_its_own = id != id_of(cuGraphExecGetId, GraphExec{other});
    CHECK(is_its_own);
    observe("it is the number of its graph", id == id_of(cuGraphGetId, graph));
}

CLAIM("driver.node.local-id",
      .says = "cuGraphNodeGetLocalId gives the number by which the DOT file names the node within "
              "its graph.",
      .sources = {reference("cuGraphNodeGetLocalId")}, .needs = {toolkit >= "13.1"})
{
    const Graph graph;
    auto* const earlier = add_empty(graph);
    add_empty(graph);
    auto* const later = add_empty(graph, {earlier});
    const auto name_of = [&](CUgraphNode node) {
        return text("\"graph_", id_of(cuGraphGetId, graph), "_node_",
                    id_of(cuGraphNodeGetLocalId, node), "\"");
    };
    std::string dot = driver_dot_of(graph);
    evidence("the file", dot);
    std::erase(dot, ' ');
    CHECK(mentions_in_dot(dot, name_of(earlier) + "->" + name_of(later)) == 1);
}

CLAIM("driver.node.tools-id",
      .says = "cuGraphNodeGetToolsId gives each node a lasting number that no other has, in its "
              "graph or another.",
      .sources = {reference("cuGraphNodeGetToolsId")}, .needs = {toolkit >= "13.1"})
{
    const Graph graph;
    const Graph other;
    std::vector<unsigned long long> ids;
    for (auto* node : {add_empty(graph), add_empty(graph), add_empty(other)}) {
        ids.push_back(id_of(cuGraphNodeGetToolsId, node));
    }
    std::ranges::sort(ids);
    const bool are_distinct = std::ranges::adjacent_find(ids) == ids.end();
    CHECK(are_distinct);
}

CLAIM("driver.node.containing-graph",
      .says = "cuGraphNodeGetContainingGraph gives the graph that a node is directly in, which may "
              "be a child graph.",
      .sources = {reference("cuGraphNodeGetContainingGraph")}, .needs = {toolkit >= "13.1"})
{
    const Graph child;
    add_empty(child);
    const Graph parent;
    auto* const node = add_driver_node(parent, child);
    auto* const embedded = graph_embedded_in(node);
    CHECK(OUTPUT_OF(CUgraph, cuGraphNodeGetContainingGraph(node, &out)) == parent.get());
    auto* const inner = nodes_of(embedded).at(0);
    CHECK(OUTPUT_OF(CUgraph, cuGraphNodeGetContainingGraph(inner, &out)) == embedded);
}
