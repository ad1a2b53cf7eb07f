#include "numbered_graph.hpp"

CLAIM("graphs.created-empty", .says = "cudaGraphCreate makes a graph with no nodes and no edges.",
      .sources = {reference("cudaGraphCreate")})
{
    OwnedGraph graph;
    MUST(cudaGraphCreate(graph.put(), 0));
    CHECK(nodes_of(graph).size() == 0);
    CHECK(edge_count(graph) == 0);
}

CLAIM("graphs.create-refuses-flags",
      .says = "cudaGraphCreate returns cudaErrorInvalidValue for any flags but 0.",
      .sources = {reference("cudaGraphCreate")})
{
    for (const unsigned flags : {1U, 2U, 1U << 31U}) {
        variant(text("flags ", flags), [&] {
            OwnedGraph graph;
            CHECK_FAILS(cudaGraphCreate(graph.put(), flags), cudaErrorInvalidValue);
        });
    }
}

CLAIM("graphs.destroy-node-removes-it",
      .says = "A node that cudaGraphDestroyNode has removed is neither listed nor run.",
      .sources = {reference("cudaGraphDestroyNode")})
{
    const NumberedGraph graph{3, {{1, 2}, {2, 3}}};
    MUST(cudaGraphDestroyNode(graph.node(3)));
    CHECK(graph.numbers(nodes_of(graph)) == "1 2");
    run_graph(graph);
    CHECK(graph.result() == 12);
}

CLAIM("graphs.destroy-node-cuts-its-edges",
      .says = "Destroying a node removes the edges into and out of it, and changes no other edge.",
      .sources = {reference("cudaGraphDestroyNode")})
{
    const NumberedGraph graph{4, {{1, 2}, {2, 3}, {3, 4}}};
    MUST(cudaGraphDestroyNode(graph.node(2)));
    CHECK(graph.edges() == "3→4");
    CHECK(edge_count(graph) == 1);
}

CLAIM("graphs.add-edges-by-index",
      .says = "cudaGraphAddDependencies adds one edge for each pair of nodes at the same index of "
              "its two arrays.",
      .sources = {reference("cudaGraphAddDependencies")})
{
    const NumberedGraph graph{4};
    const Nodes from{graph.node(1), graph.node(1), graph.node(4)};
    const Nodes to{graph.node(2), graph.node(3), graph.node(3)};
    MUST(cudaGraphAddDependencies(graph, from.data(), to.data(), nullptr, from.size()));
    CHECK(graph.edges() == "1→2 1→3 4→3");
}

CLAIM("graphs.added-edges-order-the-work",
      .says = "Edges added later decide the order in which nodes run, whatever the order in which "
              "the nodes were made.",
      .sources = {reference("cudaGraphAddDependencies")}, .quick = true)
{
    const NumberedGraph graph{4};
    MUST(graph.link(4, 2));
    MUST(graph.link(2, 3));
    MUST(graph.link(3, 1));
    run_graph(graph);
    CHECK(graph.result() == 4231);
    observe("adding an edge that closes a cycle", graph.link(1, 4));
    observe("adding an edge from a node to itself", graph.link(2, 2));
}

CLAIM("graphs.add-no-edges",
      .says = "With a count of 0, cudaGraphAddDependencies ignores what its arrays hold.",
      .sources = {reference("cudaGraphAddDependencies")})
{
    const NumberedGraph graph{3, {{1, 2}}};
    const Nodes from{graph.node(2), graph.node(1)};
    const Nodes to{graph.node(3), graph.node(2)}; // the second edge exists, so it would be refused
    CHECK_SUCCEEDS(cudaGraphAddDependencies(graph, from.data(), to.data(), nullptr, 0));
    CHECK(graph.edges() == "1→2");
    MUST(cudaGraphAddDependencies(graph, from.data(), to.data(), nullptr, 1));
    CHECK(graph.edges() == "1→2 2→3");
    observe("with null arrays",
            cleared(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0)));
}

CLAIM("graphs.add-refuses-an-existing-edge",
      .says = "cudaGraphAddDependencies returns cudaErrorInvalidValue for an edge that the graph "
              "already has.",
      .sources = {reference("cudaGraphAddDependencies")})
{
    const NumberedGraph graph{3, {{1, 2}}};
    CHECK(graph.link(1, 2) == cudaErrorInvalidValue);
    CHECK(graph.edges() == "1→2");

    const Nodes from{graph.node(2), graph.node(1)};
    const Nodes to{graph.node(3), graph.node(2)};
    CHECK_FAILS(cudaGraphAddDependencies(graph, from.data(), to.data(), nullptr, 2),
                cudaErrorInvalidValue);
    observe("edges after a call with one new edge and one existing", graph.edges());
}

CLAIM("graphs.add-refuses-foreign-nodes",
      .says = "cudaGraphAddDependencies returns cudaErrorInvalidValue if a node belongs to "
              "another graph.",
      .sources = {reference("cudaGraphAddDependencies")})
{
    const Graph graph;
    const Graph other;
    const auto check_refused = [&](cudaGraphNode_t from, cudaGraphNode_t to) {
        CHECK_FAILS(cudaGraphAddDependencies(graph, &from, &to, nullptr, 1), cudaErrorInvalidValue);
    };
    variant("the first node", [&] { check_refused(add_empty(other), add_empty(graph)); });
    variant("the second node", [&] { check_refused(add_empty(graph), add_empty(other)); });
    variant("both nodes", [&] { check_refused(add_empty(other), add_empty(other)); });
}

CLAIM("graphs.remove-edges-by-index",
      .says = "cudaGraphRemoveDependencies removes the edge of each pair of nodes at the same "
              "index of its two arrays, and no other.",
      .sources = {reference("cudaGraphRemoveDependencies")})
{
    const NumberedGraph graph{4, {{1, 3}, {1, 4}, {2, 3}, {2, 4}}};
    const Nodes from{graph.node(1), graph.node(2)};
    const Nodes to{graph.node(4), graph.node(3)};
    MUST(cudaGraphRemoveDependencies(graph, from.data(), to.data(), nullptr, from.size()));
    CHECK(graph.edges() == "1→3 2→4");
    CHECK(graph.numbers(nodes_of(graph)) == "1 2 3 4");
}

CLAIM("graphs.remove-no-edges",
      .says = "With a count of 0, cudaGraphRemoveDependencies ignores what its arrays hold.",
      .sources = {reference("cudaGraphRemoveDependencies")})
{
    const NumberedGraph graph{3, {{1, 2}, {2, 3}}};
    const Nodes from{graph.node(1), graph.node(1)};
    const Nodes to{graph.node(2), graph.node(3)}; // there is no such second edge
    CHECK_SUCCEEDS(cudaGraphRemoveDependencies(graph, from.data(), to.data(), nullptr, 0));
    CHECK(graph.edges() == "1→2 2→3");
    MUST(cudaGraphRemoveDependencies(graph, from.data(), to.data(), nullptr, 1));
    CHECK(graph.edges() == "2→3");
    observe("with null arrays",
            cleared(cudaGraphRemoveDependencies(graph, nullptr, nullptr, nullptr, 0)));
}

CLAIM("graphs.remove-refuses-a-missing-edge",
      .says = "cudaGraphRemoveDependencies returns cudaErrorInvalidValue for an edge that the "
              "graph does not have.",
      .sources = {reference("cudaGraphRemoveDependencies")})
{
    const NumberedGraph graph{4, {{1, 2}, {2, 3}}};
    const auto check_refused = [&](int from, int to) {
        CHECK(graph.unlink(from, to) == cudaErrorInvalidValue);
        CHECK(graph.edges() == "1→2 2→3");
    };
    variant("unrelated nodes", [&] { check_refused(1, 4); });
    variant("an edge backwards", [&] { check_refused(2, 1); });
    variant("a path of two edges", [&] { check_refused(1, 3); });
}

CLAIM("graphs.remove-refuses-foreign-nodes",
      .says = "cudaGraphRemoveDependencies returns cudaErrorInvalidValue for an edge of another "
              "graph, and leaves it there.",
      .sources = {reference("cudaGraphRemoveDependencies")})
{
    const Graph graph;
    const Graph other;
    auto* const from = add_empty(other);
    auto* const to = add_empty(other, {from});
    CHECK_FAILS(cudaGraphRemoveDependencies(graph, &from, &to, nullptr, 1), cudaErrorInvalidValue);
    CHECK(edge_count(other) == 1);
}
