#include "capture.hpp"

namespace {

/// The capture is relaxed, so that the call is not refused as merely unsafe.
CUresult during_capture(const std::function<CUresult(CUstream, CUevent)>& call)
{
    const Stream stream;
    const Event event;
    const Capture capture{stream, cudaStreamCaptureModeRelaxed};
    keep_busy(stream, 0us);
    MUST(cuEventRecord(event, stream));
    return call(stream, event);
}

std::ptrdiff_t count_nodes(CUgraph graph, cudaGraphNodeType type)
{
    return std::ranges::count(nodes_of(graph), type, type_of);
}

} // namespace

CLAIM("driver.capture.event-forks-and-joins",
      .says = "cuStreamWaitEvent for a captured event draws a stream into the capture, and becomes "
              "an edge of the graph.",
      .sources = {reference("cuStreamWaitEvent"), reference("cuEventRecord"),
                  guide("Cross-stream Dependencies and Events")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    auto* const first = node_of_captured_kernel(origin);
    link_by_driver_event(origin, side);
    auto* const forked = node_of_captured_kernel(side);
    CHECK(forked != nullptr);
    if (forked == nullptr) {
        return;
    }
    CHECK(dependencies_of(forked) == Nodes{first});
    link_by_driver_event(side, origin);
    CHECK(std::ranges::count(dependencies_of(node_of_captured_kernel(origin)), forked) == 1);
    CHECK(ending_driver_capture(origin) == CUDA_SUCCESS);
}

CLAIM("driver.capture.unjoined-fork",
      .says =
          "cuStreamEndCapture returns CUDA_ERROR_STREAM_CAPTURE_UNJOINED if a forked stream has "
          "work that was not joined.",
      .sources = {reference("cuStreamEndCapture"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_UNJOINED")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    keep_busy(origin, 0us);
    link_by_driver_event(origin, side);
    keep_busy(side, 0us);
    CHECK(ending_driver_capture(origin) == CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
}

CLAIM("driver.capture.end-in-other-stream",
      .says = "cuStreamEndCapture returns CUDA_ERROR_STREAM_CAPTURE_UNMATCHED for a stream that is "
              "in a capture, but did not begin it.",
      .sources = {reference("cuStreamEndCapture"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_UNMATCHED")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_driver_event(origin, side);
    CHECK(ending_driver_capture(side) == CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
}

CLAIM("driver.capture.end-needs-capture",
      .says = "cuStreamEndCapture refuses a stream that is not capturing.",
      .sources = {reference("cuStreamEndCapture")})
{
    check_any_error(ending_driver_capture(Stream{}));
}

CLAIM("driver.capture.foreign-event-refused",
      .says =
          "On a capturing stream, cuStreamWaitEvent returns CUDA_ERROR_STREAM_CAPTURE_MERGE for "
          "an event of another capture, and CUDA_ERROR_STREAM_CAPTURE_ISOLATION for one of none.",
      .sources = {reference("cuStreamWaitEvent"), reference_type("CUDA_ERROR_STREAM_CAPTURE_MERGE"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_ISOLATION")})
{
    const auto waiting_for_work_of = [](CUstream recording) {
        const Stream waiting;
        const Event event;
        keep_busy(recording, 0us);
        MUST(cuEventRecord(event, recording));
        const Capture capture{waiting};
        return cuStreamWaitEvent(waiting, event, 0);
    };
    const Stream stream;
    variant("of none",
            [&] { CHECK(waiting_for_work_of(stream) == CUDA_ERROR_STREAM_CAPTURE_ISOLATION); });
    variant("of another capture", [&] {
        const Capture other{stream};
        CHECK(waiting_for_work_of(stream) == CUDA_ERROR_STREAM_CAPTURE_MERGE);
    });
}

CLAIM("driver.capture.stream-has-no-status",
      .says = "cuStreamQuery and cuStreamSynchronize return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED "
              "for a capturing stream.",
      .sources = {reference("cuStreamQuery"), reference("cuStreamSynchronize"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"),
                  guide("Prohibited and Unhandled Operations")})
{
    const auto check_refused = [](CUresult (*call)(CUstream)) {
        CHECK(during_capture([&](CUstream stream, CUevent) { return call(stream); }) ==
              CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    };
    variant("cuStreamQuery", [&] { check_refused(cuStreamQuery); });
    variant("cuStreamSynchronize", [&] { check_refused(cuStreamSynchronize); });
}

CLAIM("driver.capture.event-has-no-status",
      .says = "cuEventQuery and cuEventSynchronize return CUDA_ERROR_CAPTURED_EVENT for an event "
              "that was last recorded in a capture, even a relaxed one.",
      .sources = {reference("cuEventQuery"), reference("cuEventSynchronize"),
                  reference_type("CUDA_ERROR_CAPTURED_EVENT"),
                  guide("Prohibited and Unhandled Operations")})
{
    const auto check_refused = [](CUresult (*call)(CUevent)) {
        CHECK(during_capture([&](CUstream, CUevent event) { return call(event); }) ==
              CUDA_ERROR_CAPTURED_EVENT);
    };
    variant("cuEventQuery", [&] { check_refused(cuEventQuery); });
    variant("cuEventSynchronize", [&] { check_refused(cuEventSynchronize); });
}

CLAIM("driver.capture.external-event-becomes-node",
      .says =
          "With their external flags, cuEventRecordWithFlags and cuStreamWaitEvent are captured "
          "as nodes for that event.",
      .sources = {reference("cuEventRecordWithFlags"), reference("cuStreamWaitEvent")})
{
    const auto check_node = [](CUresult (*queue)(CUstream, CUevent), cudaGraphNodeType type,
                               CUresult (*event_of)(CUgraphNode, CUevent*)) {
        const Stream stream;
        const Event event;
        const Capture capture{stream};
        MUST(queue(stream, event));
        const OwnedGraph graph = capture.end();
        CHECK(count_nodes(graph, type) == 1);
        for (auto* node : nodes_of(graph)) {
            if (type_of(node) == type) {
                CHECK(OUTPUT_OF(CUevent, event_of(node, &out)) == event.get());
            }
        }
    };
    variant("a record", [&] {
        check_node(
            [](CUstream stream, CUevent event) {
                return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_EXTERNAL);
            },
            cudaGraphNodeTypeEventRecord, cuGraphEventRecordNodeGetEvent);
    });
    variant("a wait", [&] {
        check_node(
            [](CUstream stream, CUevent event) {
                return cuStreamWaitEvent(stream, event, CU_EVENT_WAIT_EXTERNAL);
            },
            cudaGraphNodeTypeWaitEvent, cuGraphEventWaitNodeGetEvent);
    });
}

CLAIM("driver.capture.external-event-needs-capture",
      .says =
          "Outside a capture, cuEventRecordWithFlags and cuStreamWaitEvent refuse their external "
          "flags.",
      .sources = {reference("cuEventRecordWithFlags"), reference("cuStreamWaitEvent")})
{
    const Stream stream;
    const Event event;
    MUST(cuEventRecord(event, stream));
    variant("a record", [&] {
        check_any_error(cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_EXTERNAL));
    });
    variant("a wait",
            [&] { check_any_error(cuStreamWaitEvent(stream, event, CU_EVENT_WAIT_EXTERNAL)); });
}
