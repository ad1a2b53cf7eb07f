#pragma once

#include "driver.hpp"

// What the driver's claims about stream capture share.

inline constexpr auto no_capture_status = static_cast<CUstreamCaptureStatus>(3);

inline CUstreamCaptureStatus driver_capture_status(CUstream stream)
{
    CUstreamCaptureStatus status = no_capture_status;
    MUST(cuStreamIsCapturing(stream, &status));
    return status;
}

struct DriverCaptureInfo {
    CUstreamCaptureStatus status = no_capture_status;
    cuuint64_t id = 0;
    CUgraph graph = nullptr;
    Nodes dependencies{};
    std::vector<CUgraphEdgeData> edges{};
};

inline DriverCaptureInfo driver_capture_info(CUstream stream)
{
    DriverCaptureInfo info;
    const CUgraphNode* nodes = nullptr;
    const CUgraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    MUST(cuStreamGetCaptureInfo(stream, &info.status, &info.id, &info.graph, &nodes, &edges,
                                &count));
    if (info.status == CU_STREAM_CAPTURE_STATUS_ACTIVE && nodes != nullptr) {
        // Asked again, so that a wrong count cannot lead past the end of the arrays.
        const Unbroken set_up;
        CUstreamCaptureStatus status{};
        std::size_t length = 0;
        MUST(cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &length));
        info.dependencies.assign(nodes, nodes + length);
        info.dependencies.resize(count);
        info.edges.assign(edges, edges == nullptr ? edges : edges + length);
    }
    return info;
}

/// Captures a kernel that does nothing, and gives its node: null if the stream is not capturing.
inline CUgraphNode node_of_captured_kernel(CUstream stream)
{
    const Unbroken set_up;
    keep_busy(stream, 0us);
    const Nodes last = driver_capture_info(stream).dependencies;
    return last.empty() ? nullptr : last.front();
}

/// Makes the later work of `waiting` follow the work that `awaited` has so far.
inline void link_by_driver_event(CUstream awaited, CUstream waiting)
{
    const Event event;
    MUST(cuEventRecord(event, awaited));
    MUST(cuStreamWaitEvent(waiting, event, 0));
}

/// Ends a capture that may fail, and drops its graph.
inline CUresult ending_driver_capture(CUstream stream)
{
    OwnedGraph graph;
    return cuStreamEndCapture(stream, graph.put());
}
