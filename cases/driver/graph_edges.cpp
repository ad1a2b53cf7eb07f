#include "graph_parts.hpp"

#include <bit>

namespace {

using EdgeBytes = std::array<unsigned char, sizeof(CUgraphEdgeData)>;

constexpr CUgraphEdgeData plain{};
constexpr CUgraphEdgeData on_launch{CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER, 0, 0, {}};
constexpr CUgraphEdgeData unwritten{9, 9, 9, {9, 9, 9, 9, 9}};

EdgeBytes bytes_of(const CUgraphEdgeData& data)
{
    return std::bit_cast<EdgeBytes>(data);
}

/// Six kernels, each of which appends its number, from 1, to `digits`.
struct Six {
    /// Each edge is two digits: 14 leads from node 1 to node 4.
    explicit Six(const std::vector<int>& edges = {}, const CUgraphEdgeData* data = nullptr)
    {
        const Unbroken set_up;
        for (int number = 1; number <= 6; ++number) {
            nodes.push_back(add_kernel(graph, appending(digits, number)));
        }
        for (const int edge : edges) {
            MUST(change(cuGraphAddDependencies, {edge}, data));
        }
    }

    using Change = CUresult (*)(CUgraph, const CUgraphNode*, const CUgraphNode*,
                                const CUgraphEdgeData*, std::size_t);

    CUresult change(Change function, const std::vector<int>& edges,
                    const CUgraphEdgeData* data = nullptr) const
    {
        Nodes from;
        Nodes to;
        for (const int edge : edges) {
            from.push_back(node(edge / 10));
            to.push_back(node(edge % 10));
        }
        return function(graph, from.data(), to.data(), data, edges.size());
    }

    [[nodiscard]] CUgraphNode node(int number) const { return nodes.at(number - 1); }

    /// Of the one edge that leads to that node.
    [[nodiscard]] EdgeBytes data_into(int number) const
    {
        CUgraphNode from = nullptr;
        CUgraphEdgeData data = unwritten;
        std::size_t count = 1;
        MUST(cuGraphNodeGetDependencies(node(number), &from, &data, &count));
        return bytes_of(data);
    }

    /// 0 for null.
    [[nodiscard]] int number_of(CUgraphNode wanted) const
    {
        const auto found = std::ranges::find(nodes, wanted);
        return wanted == nullptr ? 0 : static_cast<int>(found - nodes.begin()) + 1;
    }

    /// In ascending order, as the runtime sees them.
    [[nodiscard]] std::vector<int> edges() const
    {
        std::vector<int> all;
        for (auto* later : nodes_of(graph)) {
            for (auto* earlier : dependencies_of(later)) {
                all.push_back((10 * number_of(earlier)) + number_of(later));
            }
        }
        std::ranges::sort(all);
        return all;
    }

    DeviceValue<int> digits{};
    Graph graph{};
    Nodes nodes{};
};

/// Nodes 1, 2 and 3 lead to 4, which leads to 5 and 6.
Six hourglass()
{
    return Six{{14, 24, 34, 45, 46}};
}

using Query = std::function<CUresult(const Six&, CUgraphNode*, CUgraphEdgeData*, std::size_t*)>;

CUresult all_nodes(const Six& six, CUgraphNode* nodes, void* /*data*/, std::size_t* count)
{
    return cuGraphGetNodes(six.graph, nodes, count);
}

CUresult roots(const Six& six, CUgraphNode* nodes, void* /*data*/, std::size_t* count)
{
    return cuGraphGetRootNodes(six.graph, nodes, count);
}

CUresult before_4(const Six& six, CUgraphNode* nodes, CUgraphEdgeData* data, std::size_t* count)
{
    return cuGraphNodeGetDependencies(six.node(4), nodes, data, count);
}

CUresult after_4(const Six& six, CUgraphNode* nodes, CUgraphEdgeData* data, std::size_t* count)
{
    return cuGraphNodeGetDependentNodes(six.node(4), nodes, data, count);
}

CUresult edge_starts(const Six& six, CUgraphNode* from, CUgraphEdgeData* data, std::size_t* count)
{
    Nodes to(*count);
    return cuGraphGetEdges(six.graph, from, from == nullptr ? nullptr : to.data(), data, count);
}

void check_lists(const Query& query, const std::vector<int>& expected)
{
    const Six six = hourglass();
    const std::size_t size = expected.size();
    variant("no array", [&] {
        std::size_t count = 99;
        CHECK_SUCCEEDS(query(six, nullptr, nullptr, &count));
        CHECK(count == size);
    });
    variant("room to spare", [&] {
        Nodes nodes(size + 2, six.node(4));
        std::size_t count = nodes.size();
        CHECK_SUCCEEDS(query(six, nodes.data(), nullptr, &count));
        CHECK(count == size);
        std::vector<int> numbers;
        for (auto* node : std::span{nodes}.first(size)) {
            numbers.push_back(six.number_of(node));
        }
        std::ranges::sort(numbers);
        CHECK(numbers == expected);
        CHECK(std::ranges::count(std::span{nodes}.last(2), nullptr) == 2);
    });
    variant("too little room", [&] {
        Nodes nodes(size);
        std::size_t count = size - 1;
        CHECK_SUCCEEDS(query(six, nodes.data(), nullptr, &count));
        CHECK(std::ranges::count(nodes, nullptr) == 1);
        CHECK(nodes.back() == nullptr);
    });
}

/// Each query, of a graph in which it finds one edge.
void with_each_edge_query(const CUgraphEdgeData* data,
                          const std::function<void(const Query&, const Six&)>& check)
{
    variant("edges", [&] { check(edge_starts, Six{{14}, data}); });
    variant("dependencies", [&] { check(before_4, Six{{14}, data}); });
    variant("dependents", [&] { check(after_4, Six{{45}, data}); });
}

} // namespace

TABLE(.remark = "Spare entries are nulled, and too short an array is filled and not overrun.");
ROW("driver.graph.nodes-listed", check_lists(all_nodes, {1, 2, 3, 4, 5, 6}),
    .says = "cuGraphGetNodes counts a graph's nodes, or lists as many as there is room for.",
    .sources = {reference("cuGraphGetNodes")});
ROW("driver.graph.roots-listed", check_lists(roots, {1, 2, 3}),
    .says = "cuGraphGetRootNodes counts the nodes that depend on no other, or lists as many as "
            "there is room for.",
    .sources = {reference("cuGraphGetRootNodes")});
ROW("driver.graph.dependencies-listed", check_lists(before_4, {1, 2, 3}),
    .says = "cuGraphNodeGetDependencies counts the nodes that a node depends on, or lists as many "
            "as there is room for.",
    .sources = {reference("cuGraphNodeGetDependencies")});
ROW("driver.graph.dependents-listed", check_lists(after_4, {5, 6}),
    .says = "cuGraphNodeGetDependentNodes counts the nodes that depend on a node, or lists as many "
            "as there is room for.",
    .sources = {reference("cuGraphNodeGetDependentNodes")});
ROW("driver.graph.edges-listed", check_lists(edge_starts, {1, 2, 3, 4, 4}),
    .says = "cuGraphGetEdges counts a graph's edges, or lists as many as there is room for.",
    .sources = {reference("cuGraphGetEdges")});

CLAIM("driver.graph.edges-pair-by-index",
      .says = "cuGraphGetEdges puts the two ends of an edge at the same index of its two arrays.",
      .sources = {reference("cuGraphGetEdges")})
{
    const Six six = hourglass();
    Nodes from(6, six.node(4));
    Nodes to = from;
    std::size_t count = from.size();
    MUST(cuGraphGetEdges(six.graph, from.data(), to.data(), nullptr, &count));
    std::vector<int> edges(from.size());
    std::ranges::transform(from, to, edges.begin(), [&](CUgraphNode start, CUgraphNode end) {
        return (10 * six.number_of(start)) + six.number_of(end);
    });
    std::ranges::sort(edges);
    CHECK(edges == std::vector{0, 14, 24, 34, 45, 46});
}

CLAIM("driver.graph.add-edges",
      .says = "cuGraphAddDependencies adds an edge for each of as many pairs as it is told to, and "
              "the nodes run in that order.",
      .sources = {reference("cuGraphAddDependencies")})
{
    const Six six;
    CHECK_SUCCEEDS(cuGraphAddDependencies(six.graph, six.nodes.data(), &six.nodes[1], nullptr, 0));
    CHECK_SUCCEEDS(six.change(cuGraphAddDependencies, {65, 54, 43, 32, 21}));
    CHECK(six.edges() == std::vector{21, 32, 43, 54, 65});
    run_graph(six.graph);
    CHECK(six.digits.read() == 654321);
}

CLAIM("driver.graph.add-refuses-bad-edges",
      .says = "cuGraphAddDependencies refuses an edge that exists, or that has a node of another "
              "graph.",
      .sources = {reference("cuGraphAddDependencies")})
{
    const Six six{{12}};
    const Graph other;
    auto* const own = six.node(3);
    auto* const foreign = add_empty(other);
    variant("it exists", [&] { check_any_error(six.change(cuGraphAddDependencies, {12})); });
    variant("from another graph", [&] {
        check_any_error(cuGraphAddDependencies(six.graph, &foreign, &own, nullptr, 1));
    });
    variant("to another graph", [&] {
        check_any_error(cuGraphAddDependencies(six.graph, &own, &foreign, nullptr, 1));
    });
}

CLAIM("driver.graph.remove-edges",
      .says = "cuGraphRemoveDependencies removes the edge of each of as many pairs as it is told "
              "to, and no other.",
      .sources = {reference("cuGraphRemoveDependencies")})
{
    const Six six = hourglass();
    CHECK_SUCCEEDS(
        cuGraphRemoveDependencies(six.graph, six.nodes.data(), &six.nodes[3], nullptr, 0));
    CHECK_SUCCEEDS(six.change(cuGraphRemoveDependencies, {24, 46}));
    CHECK(six.edges() == std::vector{14, 34, 45});
}

CLAIM("driver.graph.remove-refuses-missing-edges",
      .says = "cuGraphRemoveDependencies refuses an edge that the graph does not have.",
      .sources = {reference("cuGraphRemoveDependencies")})
{
    const Six six{{12}};
    variant("no edge", [&] { check_any_error(six.change(cuGraphRemoveDependencies, {13})); });
    variant("reversed", [&] { check_any_error(six.change(cuGraphRemoveDependencies, {21})); });
    variant("of another graph", [&] {
        check_any_error(
            cuGraphRemoveDependencies(Graph{}, six.nodes.data(), &six.nodes[1], nullptr, 1));
    });
}

CLAIM("driver.graph.remove-matches-edge-data",
      .says = "cuGraphRemoveDependencies removes an edge only if it is given that edge's data, and "
              "no data stands for zeroes.",
      .sources = {reference("cuGraphRemoveDependencies")},
      .errata = {
          {.kind = ErratumKind::fault,
           .cause = "removal-ignores-edge-data",
           .correction = "cuGraphRemoveDependencies removes an edge whose data does not "
                         "match. It succeeds also when the port given is not the edge's.",
           .seen = {{"none for a port", "CUDA_SUCCESS"}, {"a port for none", "CUDA_SUCCESS"}}}})
{
    const auto removal = [](const CUgraphEdgeData* added, const CUgraphEdgeData* given) {
        return Six{{12}, added}.change(cuGraphRemoveDependencies, {12}, given);
    };
    variant("the same data", [&] { CHECK_SUCCEEDS(removal(&on_launch, &on_launch)); });
    variant("none for zeroes", [&] { CHECK_SUCCEEDS(removal(&plain, nullptr)); });
    variant("none for a port", [&] { check_any_error(removal(&on_launch, nullptr)); });
    variant("a port for none", [&] { check_any_error(removal(nullptr, &on_launch)); });
}

CLAIM("driver.graph.destroy-node",
      .says = "cuGraphDestroyNode removes a node with the edges into and out of it, and no other.",
      .sources = {reference("cuGraphDestroyNode")})
{
    const Six six{{12, 23, 34, 56}};
    CHECK_SUCCEEDS(cuGraphDestroyNode(six.node(2)));
    CHECK(nodes_of(six.graph).size() == 5);
    CHECK(six.edges() == std::vector{34, 56});
}

CLAIM("driver.graph.edges-take-data",
      .says = "cuGraphAddDependencies gives each edge the data at its index, or zeroes if there is "
              "no array of data.",
      .sources = {reference("cuGraphAddDependencies"), reference_type("CUgraphEdgeData")},
      .errata = {{.kind = ErratumKind::fault,
                  .correction = "cuGraphAddDependencies gives every edge the data of the first.",
                  .seen = {{"default", "[0, 0, 0, 0, 0, 0, 0, 0]"}}}})
{
    const Six six;
    const std::array given{plain, on_launch};
    MUST(six.change(cuGraphAddDependencies, {12, 34}, given.data()));
    MUST(six.change(cuGraphAddDependencies, {56}));
    CHECK(six.data_into(2) == EdgeBytes{});
    CHECK(six.data_into(4) == bytes_of(on_launch));
    CHECK(six.data_into(6) == EdgeBytes{});

    const Six reversed{};
    const std::array other_way{on_launch, plain};
    MUST(reversed.change(cuGraphAddDependencies, {12, 34}, other_way.data()));
    observe("the first edge, with the data swapped", reversed.data_into(2));
    observe("the second edge, with the data swapped", reversed.data_into(4));
}

CLAIM("driver.graph.edge-data-must-be-valid",
      .says = "cuGraphAddDependencies refuses an edge with an incoming port, a reserved byte that "
              "is not zero, or an outgoing port on a node that is no kernel.",
      .sources = {reference("cuGraphAddDependencies"), reference_type("CUgraphEdgeData")})
{
    const auto check_refused = [](const CUgraphEdgeData& data) {
        check_any_error(Six{}.change(cuGraphAddDependencies, {12}, &data));
    };
    variant("an incoming port", [&] { check_refused({0, 1, 0, {}}); });
    variant("a reserved byte", [&] { check_refused({0, 0, 0, {0, 0, 0, 0, 1}}); });
    variant("a port of an empty node", [] {
        const Six six;
        auto* const from = add_empty(six.graph);
        check_any_error(cuGraphAddDependencies(six.graph, &from, six.nodes.data(), &on_launch, 1));
    });
}

CLAIM("driver.graph.edge-data-read-back",
      .says = "cuGraphGetEdges, cuGraphNodeGetDependencies and cuGraphNodeGetDependentNodes give "
              "the data of an edge.",
      .sources = {reference("cuGraphGetEdges"), reference("cuGraphNodeGetDependencies"),
                  reference("cuGraphNodeGetDependentNodes")})
{
    with_each_edge_query(&on_launch, [](const Query& query, const Six& six) {
        CUgraphNode node = nullptr;
        CUgraphEdgeData data = unwritten;
        std::size_t count = 1;
        CHECK_SUCCEEDS(query(six, &node, &data, &count));
        CHECK(bytes_of(data) == bytes_of(on_launch));
    });
}

CLAIM("driver.graph.lossy-query",
      .says = "cuGraphGetEdges, cuGraphNodeGetDependencies and cuGraphNodeGetDependentNodes return "
              "CUDA_ERROR_LOSSY_QUERY if an edge has data and there is no array for it.",
      .sources = {reference("cuGraphGetEdges"), reference("cuGraphNodeGetDependencies"),
                  reference("cuGraphNodeGetDependentNodes")})
{
    with_each_edge_query(&on_launch, [](const Query& query, const Six& six) {
        CUgraphNode node = nullptr;
        std::size_t count = 1;
        CHECK_FAILS(query(six, &node, nullptr, &count), CUDA_ERROR_LOSSY_QUERY);
    });
}

CLAIM("driver.graph.edge-data-needs-the-nodes",
      .says = "cuGraphGetEdges, cuGraphNodeGetDependencies and cuGraphNodeGetDependentNodes refuse "
              "an array for edge data without one for nodes.",
      .sources = {reference("cuGraphGetEdges"), reference("cuGraphNodeGetDependencies"),
                  reference("cuGraphNodeGetDependentNodes")})
{
    with_each_edge_query(nullptr, [](const Query& query, const Six& six) {
        CUgraphEdgeData data{};
        std::size_t count = 1;
        check_any_error(query(six, nullptr, &data, &count));
    });
}
