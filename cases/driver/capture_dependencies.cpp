#include "capture.hpp"

namespace {

constexpr CUgraphEdgeData programmatic{.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                       .to_port = 0,
                                       .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC,
                                       .reserved = {}};

CUresult update(CUstream stream, Nodes nodes, unsigned flags,
                const CUgraphEdgeData* edges = nullptr)
{
    return cuStreamUpdateCaptureDependencies(stream, nodes.data(), edges, nodes.size(), flags);
}

/// The type of the one edge into a node, or -1 if there is no such node or edge.
int type_of_edge_into(CUgraphNode node)
{
    const Unbroken set_up;
    CUgraphNode from = nullptr;
    CUgraphEdgeData edge{};
    std::size_t count = 1;
    if (node == nullptr) {
        return -1;
    }
    MUST(cuGraphNodeGetDependencies(node, &from, &edge, &count));
    return count == 1 ? edge.type : -1;
}

/// Captures what `queue` does into the caller's graph, and gives the graph that the capture ends
/// with: null if it does not end well.
CUgraph capture_into(CUgraph graph, const Nodes& after, const CUgraphEdgeData* edges,
                     const std::function<void(CUstream)>& queue)
{
    const Stream stream;
    CUgraph ended = nullptr;
    MUST(cuStreamBeginCaptureToGraph(stream, graph, after.data(), edges, after.size(),
                                     CU_STREAM_CAPTURE_MODE_GLOBAL));
    {
        const Finally end{[&] { cuStreamEndCapture(stream, &ended); }};
        queue(stream);
    }
    return ended;
}

} // namespace

CLAIM("driver.capture.update-adds-or-replaces",
      .says = "cuStreamUpdateCaptureDependencies adds nodes to those that the next captured node "
              "depends on, or replaces them, as its flag says.",
      .sources = {reference("cuStreamUpdateCaptureDependencies")})
{
    const Stream stream;
    const Capture capture{stream};
    const auto next_depends_on = [&](const Nodes& nodes) {
        return std::ranges::is_permutation(dependencies_of(node_of_captured_kernel(stream)), nodes);
    };
    auto* const first = node_of_captured_kernel(stream);
    variant("add", [&] {
        auto* const last = node_of_captured_kernel(stream);
        auto* const added = add_empty(driver_capture_info(stream).graph);
        MUST(update(stream, {added}, CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
        CHECK(next_depends_on({last, added}));
    });
    variant("set to an earlier node", [&] {
        MUST(update(stream, {first}, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
        CHECK(next_depends_on({first}));
    });
    variant("set to none", [&] {
        MUST(update(stream, {}, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
        CHECK(next_depends_on({}));
    });
}

CLAIM("driver.capture.dropped-dependency-needs-no-join",
      .says =
          "A node that cuStreamUpdateCaptureDependencies took from a stream's dependencies does "
          "not count as unjoined.",
      .sources = {reference("cuStreamUpdateCaptureDependencies")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_driver_event(origin, side);
    keep_busy(side, 0us);
    MUST(update(side, {}, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    CHECK(ending_driver_capture(origin) == CUDA_SUCCESS);
}

CLAIM("driver.capture.update-needs-capture",
      .says =
          "cuStreamUpdateCaptureDependencies returns CUDA_ERROR_ILLEGAL_STATE for a stream that "
          "is not capturing.",
      .sources = {reference("cuStreamUpdateCaptureDependencies")})
{
    CHECK(update(Stream{}, {}, CU_STREAM_SET_CAPTURE_DEPENDENCIES) == CUDA_ERROR_ILLEGAL_STATE);
}

CLAIM("driver.capture.update-keeps-edge-data",
      .says = "The edge data given to cuStreamUpdateCaptureDependencies is what "
              "cuStreamGetCaptureInfo reports, and goes onto the edge to the next node.",
      .sources = {reference("cuStreamUpdateCaptureDependencies"),
                  reference("cuStreamGetCaptureInfo")},
      .needs = {compute_capability >= "9.0"})
{
    const Stream stream;
    const Capture capture{stream};
    MUST(update(stream, {node_of_captured_kernel(stream)}, CU_STREAM_SET_CAPTURE_DEPENDENCIES,
                &programmatic));
    const std::vector<CUgraphEdgeData> edges = driver_capture_info(stream).edges;
    const int reported = edges.empty() ? -1 : edges.front().type;
    CHECK(reported == int{programmatic.type});
    CHECK(type_of_edge_into(node_of_captured_kernel(stream)) == int{programmatic.type});
}

CLAIM("driver.capture.info-without-edge-data-is-lossy",
      .says = "Asked for dependencies without their edge data, cuStreamGetCaptureInfo returns "
              "CUDA_ERROR_LOSSY_QUERY if they have any.",
      .sources = {reference("cuStreamGetCaptureInfo")}, .needs = {compute_capability >= "9.0"})
{
    const Stream stream;
    const auto asking_for_nodes = [&] {
        CUstreamCaptureStatus status{};
        const CUgraphNode* nodes = nullptr;
        std::size_t count = 0;
        return cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, nullptr, &count);
    };
    const Capture capture{stream};
    auto* const kernel = node_of_captured_kernel(stream);
    CHECK(asking_for_nodes() == CUDA_SUCCESS);
    MUST(update(stream, {kernel}, CU_STREAM_SET_CAPTURE_DEPENDENCIES, &programmatic));
    CHECK(asking_for_nodes() == CUDA_ERROR_LOSSY_QUERY);
}

CLAIM("driver.capture.graph-is-editable",
      .says = "A node can be added to the graph that cuStreamGetCaptureInfo gives, and need not be "
              "joined to the stream.",
      .sources = {reference("cuStreamGetCaptureInfo")})
{
    const DeviceArray<int> written(2);
    const Stream stream;
    const Capture capture{stream};
    storing(written, 1).queue(stream);
    auto* const in_progress = driver_capture_info(stream).graph;
    CHECK(in_progress != nullptr);
    if (in_progress == nullptr) {
        return;
    }
    add_kernel(in_progress, storing(written + 1, 2));
    run_graph(capture.end());
    CHECK(written.read() == std::vector{1, 2});
}

CLAIM("driver.capture.into-existing-graph",
      .says = "cuStreamBeginCaptureToGraph adds the captured work to the given graph, after the "
              "given nodes.",
      .sources = {reference("cuStreamBeginCaptureToGraph")})
{
    const DeviceValue<int> order;
    const Graph graph;
    const Nodes given{add_kernel(graph, appending(order, 1)), add_empty(graph)};
    add_empty(graph);
    Nodes captured;
    auto* const ended = capture_into(graph, given, nullptr, [&](CUstream stream) {
        appending(order, 2).queue(stream);
        captured = driver_capture_info(stream).dependencies;
    });
    CHECK(ended == graph.get());
    CHECK(order.read() == 0);
    CHECK(captured.size() == 1U);
    for (auto* node : captured) {
        CHECK(std::ranges::is_permutation(dependencies_of(node), given));
    }
    run_graph(graph);
    CHECK(order.read() == 12);
}

CLAIM("driver.capture.into-graph-keeps-edge-data",
      .says = "The edge data given to cuStreamBeginCaptureToGraph goes onto the edge to the first "
              "captured node.",
      .sources = {reference("cuStreamBeginCaptureToGraph")}, .needs = {compute_capability >= "9.0"})
{
    const DeviceValue<int> written;
    const Graph graph;
    CUgraphNode first = nullptr;
    capture_into(graph, {add_kernel(graph, storing(written, 1))}, &programmatic,
                 [&](CUstream stream) { first = node_of_captured_kernel(stream); });
    CHECK(type_of_edge_into(first) == int{programmatic.type});
}

CLAIM("driver.capture.graph-waits-for-the-end",
      .says = "A graph that cuStreamBeginCaptureToGraph is capturing into cannot be instantiated.",
      .sources = {reference("cuStreamBeginCaptureToGraph")},
      .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .remark = "An error during a capture may destroy its graph, so a child makes the call.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The graph can be instantiated while the capture goes on.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    const ChildRun run = run_in_child(one_queue(), [] {
        const Stream stream;
        const Graph graph;
        MUST(cuStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                         CU_STREAM_CAPTURE_MODE_RELAXED));
        keep_busy(stream, 0us);
        CUgraphExec executable = nullptr;
        std::puts(text(cuGraphInstantiateWithFlags(&executable, graph, 0)).c_str());
        std::fflush(stdout);
        std::_Exit(0);
    });
    REQUIRE(run.lines.size() == 1);
    CHECK(run.lines.at(0) != "CUDA_SUCCESS");
    observe("error", run.lines.at(0));
}
