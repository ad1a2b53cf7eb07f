#include "numbered_graph.hpp"

#include <bit>

namespace {

using EdgeBytes = std::array<unsigned char, sizeof(cudaGraphEdgeData)>;

constexpr cudaGraphEdgeData on_launch{
    cudaGraphKernelNodePortLaunchCompletion, 0, cudaGraphDependencyTypeDefault, {}};

constexpr cudaGraphEdgeData on_trigger{
    cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic, {}};

constexpr cudaGraphEdgeData unwritten{9, 9, 9, {9, 9, 9, 9, 9}};

EdgeBytes bytes_of(const cudaGraphEdgeData& data)
{
    return std::bit_cast<EdgeBytes>(data);
}

/// Two kernels and the edge between them.
NumberedGraph pair_with(const cudaGraphEdgeData* data)
{
    NumberedGraph graph{2};
    MUST(graph.link(1, 2, data));
    return graph;
}

cudaGraphEdgeData data_of_the_edge(cudaGraph_t graph)
{
    cudaGraphNode_t from = nullptr;
    cudaGraphNode_t to = nullptr;
    cudaGraphEdgeData data = unwritten;
    std::size_t count = 1;
    if (edge_count(graph) == 1) {
        MUST(cudaGraphGetEdges(graph, &from, &to, &data, &count));
    }
    return data;
}

void check_refused(const cudaGraphEdgeData& data)
{
    const NumberedGraph graph{2};
    CHECK(graph.link(1, 2, &data) == cudaErrorInvalidValue);
}

/// What adding the edge returns when a kernel is at one end and an empty node at the other.
cudaError_t link_with_empty(const cudaGraphEdgeData& data, bool is_from_the_kernel)
{
    const NumberedGraph graph{1};
    auto* from = add_empty(graph);
    auto* to = graph.node(1);
    if (is_from_the_kernel) {
        std::swap(from, to);
    }
    return cleared(cudaGraphAddDependencies(graph, &from, &to, &data, 1));
}

} // namespace

CLAIM("graphs.edge-data-defaults-to-zero",
      .says = "An edge that was added without data has data that is all zero.",
      .sources = {reference("cudaGraphAddDependencies"), reference("cudaGraphGetEdges"),
                  reference_type("cudaGraphEdgeData")})
{
    CHECK(bytes_of(data_of_the_edge(pair_with(nullptr))) == EdgeBytes{});
}

CLAIM("graphs.edge-data-read-back",
      .says = "cudaGraphGetEdges returns the port and type that an edge was added with.",
      .sources = {reference("cudaGraphAddDependencies"), reference("cudaGraphGetEdges")})
{
    const auto check_kept = [](const cudaGraphEdgeData& data) {
        unsupported_unless(data.type == cudaGraphDependencyTypeDefault ||
                               device_attribute(cudaDevAttrComputeCapabilityMajor) >= 9,
                           "programmatic dependencies");
        CHECK(bytes_of(data_of_the_edge(pair_with(&data))) == bytes_of(data));
    };
    variant("the launch completion port", [&] { check_kept(on_launch); });
    variant("the programmatic port and type", [&] { check_kept(on_trigger); });
    variant("the launch completion port, programmatic type",
            [&] { check_kept({on_launch.from_port, 0, cudaGraphDependencyTypeProgrammatic, {}}); });
}

CLAIM("graphs.edge-data-from-either-end",
      .says = "The queries of a node's dependencies and of its dependents both return the data of "
              "the edge.",
      .sources = {reference("cudaGraphNodeGetDependencies"),
                  reference("cudaGraphNodeGetDependentNodes")})
{
    const NumberedGraph graph = pair_with(&on_launch);
    cudaGraphNode_t other_end = nullptr;
    std::size_t count = 1;
    cudaGraphEdgeData incoming = unwritten;
    MUST(cudaGraphNodeGetDependencies(graph.node(2), &other_end, &incoming, &count));
    CHECK(bytes_of(incoming) == bytes_of(on_launch));
    count = 1;
    cudaGraphEdgeData outgoing = unwritten;
    MUST(cudaGraphNodeGetDependentNodes(graph.node(1), &other_end, &outgoing, &count));
    CHECK(bytes_of(outgoing) == bytes_of(on_launch));
}

CLAIM("graphs.lossy-query",
      .says = "Listing an edge that has data, with no array for the data, returns "
              "cudaErrorLossyQuery.",
      .sources = {reference("cudaGraphGetEdges"), reference("cudaGraphNodeGetDependencies"),
                  reference("cudaGraphNodeGetDependentNodes")})
{
    const NumberedGraph graph = pair_with(&on_launch);
    cudaGraphNode_t from = nullptr;
    cudaGraphNode_t to = nullptr;
    variant("edges", [&] {
        std::size_t count = 1;
        CHECK_FAILS(cudaGraphGetEdges(graph, &from, &to, nullptr, &count), cudaErrorLossyQuery);
    });
    variant("dependencies", [&] {
        std::size_t count = 1;
        CHECK_FAILS(cudaGraphNodeGetDependencies(graph.node(2), &from, nullptr, &count),
                    cudaErrorLossyQuery);
    });
    variant("dependents", [&] {
        std::size_t count = 1;
        CHECK_FAILS(cudaGraphNodeGetDependentNodes(graph.node(1), &to, nullptr, &count),
                    cudaErrorLossyQuery);
    });
}

CLAIM("graphs.counting-is-not-lossy",
      .says = "Edges that have data can be counted without an array for the data.",
      .sources = {reference("cudaGraphGetEdges"), reference("cudaGraphNodeGetDependencies"),
                  reference("cudaGraphNodeGetDependentNodes")},
      .remark = "The two queries of a node call every query without that array lossy, but they "
                "also forbid the array when only counting.")
{
    const NumberedGraph graph = pair_with(&on_launch);
    std::size_t edges = 0;
    std::size_t dependencies = 0;
    std::size_t dependents = 0;
    CHECK_SUCCEEDS(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
    CHECK_SUCCEEDS(cudaGraphNodeGetDependencies(graph.node(2), nullptr, nullptr, &dependencies));
    CHECK_SUCCEEDS(cudaGraphNodeGetDependentNodes(graph.node(1), nullptr, nullptr, &dependents));
    CHECK(std::array{edges, dependencies, dependents} == std::array<std::size_t, 3>{1, 1, 1});
}

CLAIM("graphs.edge-data-needs-the-nodes",
      .says = "Asking for edge data without asking for the nodes returns cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphGetEdges"), reference("cudaGraphNodeGetDependencies"),
                  reference("cudaGraphNodeGetDependentNodes")})
{
    const NumberedGraph graph = pair_with(nullptr);
    cudaGraphEdgeData data{};
    std::size_t count = 1;
    variant("edges", [&] {
        CHECK_FAILS(cudaGraphGetEdges(graph, nullptr, nullptr, &data, &count),
                    cudaErrorInvalidValue);
    });
    variant("dependencies", [&] {
        CHECK_FAILS(cudaGraphNodeGetDependencies(graph.node(2), nullptr, &data, &count),
                    cudaErrorInvalidValue);
    });
    variant("dependents", [&] {
        CHECK_FAILS(cudaGraphNodeGetDependentNodes(graph.node(1), nullptr, &data, &count),
                    cudaErrorInvalidValue);
    });
}

CLAIM("graphs.remove-matches-edge-data",
      .says = "cudaGraphRemoveDependencies removes an edge only if the data given is the edge's "
              "own, and no data stands for zeroes.",
      .sources = {reference("cudaGraphRemoveDependencies")},
      .errata = {
          {.kind = ErratumKind::fault,
           .cause = "removal-ignores-edge-data",
           .correction = "cudaGraphRemoveDependencies removes an edge whose data does not match. "
                         "It succeeds also when the port given is not the edge's.",
           .seen = {{"none for a port", "cudaSuccess"}, {"a port for none", "cudaSuccess"}}}})
{
    const auto check_removal = [](const cudaGraphEdgeData* added, const cudaGraphEdgeData* given,
                                  cudaError_t result) {
        const NumberedGraph graph = pair_with(added);
        CHECK(graph.unlink(1, 2, given) == result);
        observe("edges left", edge_count(graph));
        if (result == cudaSuccess) {
            CHECK(edge_count(graph) == 0);
        }
    };
    const cudaGraphEdgeData zeroes{};
    variant("the same data", [&] { check_removal(&on_launch, &on_launch, cudaSuccess); });
    variant("none for zeroes", [&] { check_removal(&zeroes, nullptr, cudaSuccess); });
    variant("none for a port", [&] { check_removal(&on_launch, nullptr, cudaErrorInvalidValue); });
    variant("a port for none", [&] { check_removal(nullptr, &on_launch, cudaErrorInvalidValue); });
}

CLAIM("graphs.edge-refuses-unused-fields",
      .says = "An edge whose incoming port or reserved bytes are not zero is refused with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddDependencies"), reference_type("cudaGraphEdgeData")})
{
    variant("the incoming port", [] { check_refused({0, 1, 0, {}}); });
    variant("the first reserved byte", [] { check_refused({0, 0, 0, {1, 0, 0, 0, 0}}); });
    variant("the last reserved byte", [] { check_refused({0, 0, 0, {0, 0, 0, 0, 1}}); });
}

CLAIM("graphs.edge-refuses-unknown-values",
      .says = "An edge with an outgoing port or a type that has no name is refused with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddDependencies"), reference_type("cudaGraphEdgeData")})
{
    variant("the port", [] { check_refused({200, 0, 0, {}}); });
    variant("the type", [] { check_refused({0, 0, 200, {}}); });
}

CLAIM("graphs.only-kernels-have-ports",
      .says = "An edge from the launch completion port of a node that is no kernel is refused with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddDependencies"), reference_type("cudaGraphEdgeData")})
{
    CHECK(link_with_empty(on_launch, false) == cudaErrorInvalidValue);
    observe("from that port of a kernel to an empty node", link_with_empty(on_launch, true));
}

CLAIM("graphs.programmatic-edge-joins-kernels",
      .says = "A programmatic edge is refused with cudaErrorInvalidValue unless both of its ends "
              "are kernels.",
      .sources = {reference("cudaGraphAddDependencies"), reference_type("cudaGraphDependencyType")},
      .needs = {compute_capability >= "9.0"})
{
    variant("to an empty node",
            [] { CHECK(link_with_empty(on_trigger, true) == cudaErrorInvalidValue); });
    variant("from an empty node",
            [] { CHECK(link_with_empty(on_trigger, false) == cudaErrorInvalidValue); });
}

CLAIM("graphs.programmatic-port-and-type",
      .says = "The programmatic type with the default port, or the programmatic port with the "
              "default type, is refused with cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddDependencies"), reference_type("cudaGraphDependencyType"),
                  reference_type("cudaGraphKernelNodePortProgrammatic")},
      .needs = {compute_capability >= "9.0"})
{
    variant("the type alone", [] { check_refused({0, 0, on_trigger.type, {}}); });
    variant("the port alone", [] { check_refused({on_trigger.from_port, 0, 0, {}}); });
}

CLAIM("graphs.clone-keeps-edge-data", .says = "The edges of a clone have the original's data.",
      .sources = {reference("cudaGraphClone")})
{
    OwnedGraph clone;
    const NumberedGraph graph = pair_with(&on_launch);
    MUST(cudaGraphClone(clone.put(), graph));
    CHECK(nodes_of(clone).size() == 2);
    CHECK(bytes_of(data_of_the_edge(clone)) == bytes_of(on_launch));
}
