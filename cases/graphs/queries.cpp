#include "numbered_graph.hpp"

namespace {

/// Its nodes 1, 2 and 3 are roots that lead to 4, which leads to 5 and 6.
NumberedGraph hourglass()
{
    return NumberedGraph{6, {{1, 4}, {2, 4}, {3, 4}, {4, 5}, {4, 6}}};
}

using Query = cudaError_t (*)(const NumberedGraph& graph, cudaGraphNode_t* nodes,
                              std::size_t* count);

cudaError_t all_nodes(const NumberedGraph& graph, cudaGraphNode_t* nodes, std::size_t* count)
{
    return cudaGraphGetNodes(graph, nodes, count);
}

cudaError_t roots(const NumberedGraph& graph, cudaGraphNode_t* nodes, std::size_t* count)
{
    return cudaGraphGetRootNodes(graph, nodes, count);
}

cudaError_t before_4(const NumberedGraph& graph, cudaGraphNode_t* nodes, std::size_t* count)
{
    return cudaGraphNodeGetDependencies(graph.node(4), nodes, nullptr, count);
}

cudaError_t after_4(const NumberedGraph& graph, cudaGraphNode_t* nodes, std::size_t* count)
{
    return cudaGraphNodeGetDependentNodes(graph.node(4), nodes, nullptr, count);
}

std::ptrdiff_t nulls_in(const Nodes& nodes, std::size_t first)
{
    return std::ranges::count(std::span{nodes}.subspan(first), nullptr);
}

void check_lists(Query query, std::size_t size, const std::string& numbers)
{
    const NumberedGraph graph = hourglass();
    std::size_t count = 99;
    MUST(query(graph, nullptr, &count));
    CHECK(count == size);

    Nodes nodes(size);
    count = size;
    MUST(query(graph, nodes.data(), &count));
    CHECK(graph.numbers(nodes) == numbers);
    std::vector<int> order;
    for (auto* node : nodes) {
        order.push_back(graph.number_of(node));
    }
    observe("the order, with nodes numbered as they were made", order);
}

void check_spare_room(Query query, std::size_t size)
{
    const NumberedGraph graph = hourglass();
    Nodes nodes(size + 3, graph.node(4));
    std::size_t count = nodes.size();
    MUST(query(graph, nodes.data(), &count));
    CHECK(count == size);
    CHECK(nulls_in(nodes, 0) == 3);
    CHECK(nulls_in(nodes, size) == 3);
}

void check_little_room(Query query, std::size_t size)
{
    const NumberedGraph graph = hourglass();
    Nodes nodes(size);
    std::size_t count = size - 1;
    CHECK_SUCCEEDS(query(graph, nodes.data(), &count));
    CHECK(nulls_in(nodes, 0) == 1);
    CHECK(nodes.back() == nullptr);
    observe(text("the count after asking for ", size - 1, " of ", size), count);
    count = 0;
    observe("asking for 0", cleared(query(graph, nodes.data(), &count)));
}

} // namespace

CLAIM("graphs.nodes-listed",
      .says = "cudaGraphGetNodes lists every node of a graph, or counts them if given no array.",
      .sources = {reference("cudaGraphGetNodes")})
{
    check_lists(all_nodes, 6, "1 2 3 4 5 6");
}

CLAIM("graphs.nodes-with-spare-room",
      .says = "Given more room than it needs, cudaGraphGetNodes nulls the rest and returns the "
              "true count.",
      .sources = {reference("cudaGraphGetNodes")})
{
    check_spare_room(all_nodes, 6);
}

CLAIM("graphs.nodes-with-little-room",
      .says = "Asked for fewer nodes than there are, cudaGraphGetNodes fills just that many "
              "entries.",
      .sources = {reference("cudaGraphGetNodes")})
{
    check_little_room(all_nodes, 6);
}

CLAIM("graphs.roots-listed",
      .says = "cudaGraphGetRootNodes lists the nodes that depend on no other, or counts them if "
              "given no array.",
      .sources = {reference("cudaGraphGetRootNodes")})
{
    check_lists(roots, 3, "1 2 3");
}

CLAIM("graphs.roots-with-spare-room",
      .says = "Given more room than it needs, cudaGraphGetRootNodes nulls the rest and returns "
              "the true count.",
      .sources = {reference("cudaGraphGetRootNodes")})
{
    check_spare_room(roots, 3);
}

CLAIM("graphs.roots-with-little-room",
      .says = "Asked for fewer roots than there are, cudaGraphGetRootNodes fills just that many "
              "entries.",
      .sources = {reference("cudaGraphGetRootNodes")})
{
    check_little_room(roots, 3);
}

CLAIM("graphs.dependencies-listed",
      .says = "cudaGraphNodeGetDependencies lists the nodes that a node depends on, or counts "
              "them if given no array.",
      .sources = {reference("cudaGraphNodeGetDependencies")})
{
    check_lists(before_4, 3, "1 2 3");
}

CLAIM("graphs.dependencies-with-spare-room",
      .says = "Given more room than it needs, cudaGraphNodeGetDependencies nulls the rest and "
              "returns the true count.",
      .sources = {reference("cudaGraphNodeGetDependencies")})
{
    check_spare_room(before_4, 3);
}

CLAIM("graphs.dependencies-with-little-room",
      .says = "Asked for fewer dependencies than there are, cudaGraphNodeGetDependencies fills "
              "just that many entries.",
      .sources = {reference("cudaGraphNodeGetDependencies")})
{
    check_little_room(before_4, 3);
}

CLAIM("graphs.dependents-listed",
      .says = "cudaGraphNodeGetDependentNodes lists the nodes that depend on a node, or counts "
              "them if given no array.",
      .sources = {reference("cudaGraphNodeGetDependentNodes")})
{
    check_lists(after_4, 2, "5 6");
}

CLAIM("graphs.dependents-with-spare-room",
      .says = "Given more room than it needs, cudaGraphNodeGetDependentNodes nulls the rest and "
              "returns the true count.",
      .sources = {reference("cudaGraphNodeGetDependentNodes")})
{
    check_spare_room(after_4, 2);
}

CLAIM("graphs.dependents-with-little-room",
      .says = "Asked for fewer dependents than there are, cudaGraphNodeGetDependentNodes fills "
              "just that many entries.",
      .sources = {reference("cudaGraphNodeGetDependentNodes")})
{
    check_little_room(after_4, 2);
}

CLAIM("graphs.edges-listed",
      .says = "cudaGraphGetEdges gives the two ends of each edge at one index of its arrays, or "
              "counts the edges if given no arrays.",
      .sources = {reference("cudaGraphGetEdges")})
{
    const NumberedGraph graph = hourglass();
    std::size_t count = 99;
    MUST(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
    CHECK(count == 5);

    Nodes from(5);
    Nodes to(5);
    count = 5;
    MUST(cudaGraphGetEdges(graph, from.data(), to.data(), nullptr, &count));
    CHECK(graph.arrows(from, to) == "1→4 2→4 3→4 4→5 4→6");
}

CLAIM("graphs.edges-with-spare-room",
      .says = "Given more room than it needs, cudaGraphGetEdges nulls the rest of both arrays and "
              "returns the true count.",
      .sources = {reference("cudaGraphGetEdges")})
{
    const NumberedGraph graph = hourglass();
    Nodes from(8, graph.node(4));
    Nodes to(8, graph.node(4));
    std::size_t count = 8;
    MUST(cudaGraphGetEdges(graph, from.data(), to.data(), nullptr, &count));
    CHECK(count == 5);
    CHECK(nulls_in(from, 5) == 3);
    CHECK(nulls_in(to, 5) == 3);
}

CLAIM("graphs.edges-with-little-room",
      .says = "Asked for fewer edges than there are, cudaGraphGetEdges fills just that many "
              "entries.",
      .sources = {reference("cudaGraphGetEdges")})
{
    const NumberedGraph graph = hourglass();
    Nodes from(5);
    Nodes to(5);
    std::size_t count = 2;
    CHECK_SUCCEEDS(cudaGraphGetEdges(graph, from.data(), to.data(), nullptr, &count));
    for (const Nodes& ends : {from, to}) {
        CHECK(nulls_in(ends, 0) == 3);
        CHECK(nulls_in(ends, 2) == 3);
    }
    observe("the count after asking for 2 of 5", count);
}
