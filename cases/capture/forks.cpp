#include "capture_state.hpp"

CLAIM("capture.wait-draws-stream-in",
      .says = "A stream that waits for a captured event becomes part of the same capture, until "
              "that ends.",
      .sources = {reference("cudaStreamWaitEvent"), guide("Cross-stream Dependencies and Events")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_event(origin, side);
    CHECK(capture_status_of(side) == cudaStreamCaptureStatusActive);
    const bool shares_the_id = capture_info_of(side).id == capture_info_of(origin).id;
    CHECK(shares_the_id);
    link_by_event(side, origin);
    CHECK(ending_capture(origin) == cudaSuccess);
    CHECK(capture_status_of(side) == cudaStreamCaptureStatusNone);
}

CLAIM("capture.fork-and-join-become-edges",
      .says = "Events that fork a captured stream and join it again become edges of the graph, and "
              "no nodes.",
      .sources = {reference("cudaEventRecord"), reference("cudaStreamWaitEvent"),
                  guide("Cross-stream Dependencies and Events")},
      .quick = true)
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    keep_busy(origin, 0us);
    link_by_event(origin, side);
    keep_busy(origin, 0us);
    keep_busy(side, 0us);
    link_by_event(side, origin);
    keep_busy(origin, 0us);
    const OwnedGraph graph = capture.end();
    std::multiset<std::size_t> edges_into_each;
    for (auto* node : nodes_of(graph)) {
        edges_into_each.insert(dependencies_of(node).size());
    }
    CHECK(edges_into_each == std::multiset<std::size_t>{0, 1, 1, 2});
}

CLAIM("capture.unjoined-fork",
      .says = "Ending a capture with a fork that was not joined fails with "
              "cudaErrorStreamCaptureUnjoined.",
      .sources = {reference("cudaStreamEndCapture"),
                  reference_type("cudaErrorStreamCaptureUnjoined")})
{
    const auto ending_after = [](const std::function<void(cudaStream_t)>& use_fork) {
        const Stream origin;
        const Stream side;
        const Capture capture{origin};
        keep_busy(origin, 0us);
        link_by_event(origin, side);
        use_fork(side);
        return ending_capture(origin);
    };
    CHECK(ending_after([](cudaStream_t side) { keep_busy(side, 0us); }) ==
          cudaErrorStreamCaptureUnjoined);
    observe("if the fork has no work", ending_after([](cudaStream_t) {}));
}

CLAIM("capture.end-in-other-stream",
      .says = "Ending a capture in a stream that did not begin it fails with "
              "cudaErrorStreamCaptureUnmatched.",
      .sources = {reference("cudaStreamEndCapture"),
                  reference_type("cudaErrorStreamCaptureUnmatched")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_event(origin, side);
    CHECK(ending_capture(side) == cudaErrorStreamCaptureUnmatched);
    observe("the capture afterwards", capture_status_of(origin));
}

CLAIM("capture.merge-refused",
      .says = "A capturing stream that waits for an event of another capture gets "
              "cudaErrorStreamCaptureMerge.",
      .sources = {reference("cudaStreamWaitEvent"), reference_type("cudaErrorStreamCaptureMerge")})
{
    const Stream recording;
    const Stream waiting;
    const Event event;
    const Capture first{recording};
    const Capture second{waiting};
    keep_busy(recording, 0us);
    MUST(cudaEventRecord(event, recording));
    CHECK_FAILS(cudaStreamWaitEvent(waiting, event), cudaErrorStreamCaptureMerge);
    observe("the event's capture afterwards", capture_status_of(recording));
    observe("the stream's capture afterwards", capture_status_of(waiting));
}

CLAIM("capture.outside-event-refused",
      .says = "A capturing stream that waits for an event recorded outside the capture gets "
              "cudaErrorStreamCaptureIsolation.",
      .sources = {reference("cudaStreamWaitEvent"),
                  reference_type("cudaErrorStreamCaptureIsolation"),
                  guide("Prohibited and Unhandled Operations")})
{
    const auto waiting_in_capture = [](cudaEvent_t event) {
        const Stream stream;
        const Capture capture{stream};
        return cleared(cudaStreamWaitEvent(stream, event));
    };
    const Stream outside;
    const Event event;
    observe("an event never recorded", waiting_in_capture(event));
    variant("a pending event", [&] {
        const Gate gate{outside};
        MUST(cudaEventRecord(event, outside));
        CHECK(waiting_in_capture(event) == cudaErrorStreamCaptureIsolation);
    });
    variant("a complete event", [&] {
        keep_busy(outside, 0us);
        MUST(cudaEventRecord(event, outside));
        synchronize();
        CHECK(waiting_in_capture(event) == cudaErrorStreamCaptureIsolation);
    });
}

CLAIM("capture.captured-event-has-no-status",
      .says = "Querying, synchronizing or timing an event that was last recorded in a capture "
              "fails with cudaErrorCapturedEvent.",
      .sources = {reference("cudaEventQuery"), reference("cudaEventSynchronize"),
                  reference("cudaEventElapsedTime"), reference_type("cudaErrorCapturedEvent"),
                  guide("Prohibited and Unhandled Operations")},
      .remark = "The capture is relaxed, so that the calls are not refused as merely unsafe.")
{
    const auto check_refused = [](const char* name,
                                  const std::function<cudaError_t(cudaEvent_t)>& use) {
        variant(name, [&] {
            const Stream stream;
            const Event event;
            const Capture capture{stream, cudaStreamCaptureModeRelaxed};
            MUST(cudaEventRecord(event, stream));
            CHECK_FAILS(use(event), cudaErrorCapturedEvent);
        });
    };
    check_refused("cudaEventQuery", [](cudaEvent_t event) { return cudaEventQuery(event); });
    check_refused("cudaEventSynchronize",
                  [](cudaEvent_t event) { return cudaEventSynchronize(event); });
    check_refused("cudaEventElapsedTime", [](cudaEvent_t event) {
        float milliseconds = 0;
        return cudaEventElapsedTime(&milliseconds, event, event);
    });
}

CLAIM("capture.recording-again-frees-event",
      .says = "A captured event becomes an ordinary one when it is recorded outside any capture.",
      .sources = {reference("cudaEventRecord"), reference_type("cudaErrorCapturedEvent")})
{
    const Stream stream;
    const Event event;
    const Capture capture{stream};
    MUST(cudaEventRecord(event, stream));
    const OwnedGraph graph = capture.end();
    observe("querying it once the capture has ended", cleared(cudaEventQuery(event)));
    const Gate gate{stream};
    MUST(cudaEventRecord(event, stream));
    CHECK_FAILS(cudaEventQuery(event), cudaErrorNotReady);
}

CLAIM("capture.external-record-becomes-node",
      .says = "With cudaEventRecordExternal, a capture gets a node that records the event when the "
              "graph runs.",
      .sources = {reference("cudaEventRecordWithFlags"), reference_type("cudaEventRecordExternal")})
{
    const Stream stream;
    const Event event;
    const Capture capture{stream};
    MUST(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    const OwnedGraph graph = capture.end();
    CHECK(captured_node_types(graph) == std::vector{cudaGraphNodeTypeEventRecord});
    const GraphExec executable{graph};
    const Gate gate{stream};
    MUST(cudaGraphLaunch(executable, stream));
    CHECK_FAILS(cudaEventQuery(event), cudaErrorNotReady);
    observe("the flag outside a capture",
            cleared(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal)));
}

CLAIM("capture.external-wait-becomes-node",
      .says = "With cudaEventWaitExternal, a capture gets a node that waits for the event when the "
              "graph runs.",
      .sources = {reference("cudaStreamWaitEvent"), reference_type("cudaEventWaitExternal")})
{
    const DeviceValue<int> order;
    const Stream outside;
    const Stream stream;
    const Event event;
    const Capture capture{stream};
    MUST(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
    appending(order, 2).queue(stream);
    const OwnedGraph graph = capture.end();
    CHECK(std::ranges::count(captured_node_types(graph), cudaGraphNodeTypeWaitEvent) == 1);
    const GraphExec executable{graph};
    const Gate gate{outside};
    keep_busy(outside, 300us);
    appending(order, 1).queue(outside);
    MUST(cudaEventRecord(event, outside));
    MUST(cudaGraphLaunch(executable, stream));
    gate.open();
    CHECK(order.read() == 12);
    observe("the flag outside a capture",
            cleared(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal)));
}
