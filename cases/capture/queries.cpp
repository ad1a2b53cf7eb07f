#include "capture_state.hpp"

CLAIM("capture.status-follows-capture",
      .says = "cudaStreamIsCapturing reports a stream as active from the beginning of its capture "
              "to the end, and not otherwise.",
      .sources = {reference("cudaStreamIsCapturing")})
{
    const Stream stream;
    CHECK(capture_status_of(stream) == cudaStreamCaptureStatusNone);
    const Capture capture{stream};
    CHECK(capture_status_of(stream) == cudaStreamCaptureStatusActive);
    MUST(ending_capture(stream));
    CHECK(capture_status_of(stream) == cudaStreamCaptureStatusNone);
}

CLAIM("capture.legacy-status-is-implicit-error",
      .says = "While a blocking stream is captured, asking for the legacy stream's status fails "
              "with cudaErrorStreamCaptureImplicit, and the capture stays valid.",
      .sources = {reference("cudaStreamIsCapturing")})
{
    const Stream stream;
    const Capture capture{stream};
    cudaStreamCaptureStatus status{};
    CHECK_FAILS(cudaStreamIsCapturing(cudaStreamLegacy, &status), cudaErrorStreamCaptureImplicit);
    CHECK(ending_capture(stream) == cudaSuccess);
}

CLAIM("capture.legacy-info-is-implicit-error",
      .says = "cudaStreamGetCaptureInfo fails on the legacy stream with "
              "cudaErrorStreamCaptureImplicit while a blocking stream is captured, and not for a "
              "non-blocking one.",
      .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const auto asking_while_capturing = [](cudaStream_t stream) {
        const Capture capture{stream};
        cudaStreamCaptureStatus status{};
        return cleared(cudaStreamGetCaptureInfo(cudaStreamLegacy, &status, nullptr, nullptr,
                                                nullptr, nullptr, nullptr));
    };
    CHECK(asking_while_capturing(Stream{}) == cudaErrorStreamCaptureImplicit);
    CHECK(asking_while_capturing(Stream{cudaStreamNonBlocking}) == cudaSuccess);
}

CLAIM("capture.info-needs-only-status",
      .says = "cudaStreamGetCaptureInfo gives a stream's status with every other output left out.",
      .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const Stream stream;
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusInvalidated;
    const auto ask = [&] {
        MUST(
            cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nullptr, nullptr, nullptr));
        return status;
    };
    CHECK(ask() == cudaStreamCaptureStatusNone);
    const Capture capture{stream};
    CHECK(ask() == cudaStreamCaptureStatusActive);
}

CLAIM("capture.ids-are-unique",
      .says = "A capture keeps one id throughout, and no other capture of the process gets it.",
      .sources = {reference("cudaStreamGetCaptureInfo")})
{
    constexpr std::size_t captures = 8;
    const Stream stream;
    std::set<unsigned long long> ids;
    for (std::size_t begun = 0; begun < captures; ++begun) {
        const Capture capture{stream};
        ids.insert(capture_info_of(stream).id);
        keep_busy(stream, 0us);
        ids.insert(capture_info_of(stream).id);
    }
    CHECK(ids.size() == captures);
}

CLAIM(
    "capture.info-gives-the-graph",
    .says = "The graph that cudaStreamGetCaptureInfo gives is the one that the capture ends with.",
    .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const Stream stream;
    const Capture capture{stream};
    auto* const in_progress = capture_info_of(stream).graph;
    keep_busy(stream, 0us);
    const OwnedGraph ended = capture.end();
    CHECK(in_progress == ended.get());
}

CLAIM(
    "capture.info-gives-next-dependencies",
    .says = "cudaStreamGetCaptureInfo gives the nodes that the next captured node will depend on.",
    .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    CHECK(capture_info_of(origin).dependencies.size() == 0U);
    link_by_event(origin, side);
    keep_busy(origin, 0us);
    keep_busy(side, 0us);
    link_by_event(side, origin);
    const CapturedNodes announced = capture_info_of(origin).dependencies;
    CHECK(announced.size() == 2U);
    keep_busy(origin, 0us);
    const OwnedGraph graph = capture.end();
    CapturedNodes depended_on;
    for (auto* node : nodes_of(graph)) {
        std::ranges::copy(dependencies_of(node), std::inserter(depended_on, depended_on.end()));
    }
    CHECK(announced == depended_on);
}

CLAIM("capture.graph-is-editable",
      .says = "A node can be added directly to a graph under capture, and need not be joined to "
              "the stream.",
      .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const DeviceArray<int> written(2);
    const Stream stream;
    const Capture capture{stream};
    storing(written, 1).queue(stream);
    auto* const in_progress = capture_info_of(stream).graph;
    CHECK(in_progress != nullptr);
    if (in_progress == nullptr) {
        return;
    }
    add_kernel(in_progress, storing(written + 1, 2));
    run_graph(capture.end());
    CHECK(written.read() == std::vector{1, 2});
}

CLAIM("capture.edge-data-needs-dependencies",
      .says = "cudaStreamGetCaptureInfo fails with cudaErrorInvalidValue if asked for edge data "
              "without the dependencies.",
      .sources = {reference("cudaStreamGetCaptureInfo")})
{
    const Stream stream;
    const Capture capture{stream};
    keep_busy(stream, 0us);
    cudaStreamCaptureStatus status{};
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    CHECK_FAILS(
        cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nullptr, &edges, &count),
        cudaErrorInvalidValue);
}
