#include "capture_state.hpp"

namespace {

/// Breaks a rule of capture: the stream's work is not running, so it has no status to ask for.
void invalidate(cudaStream_t stream)
{
    REQUIRE(cleared(cudaStreamQuery(stream)) != cudaSuccess);
}

/// What a call returns during a capture that is relaxed, and so refuses nothing as merely unsafe.
cudaError_t while_capturing(cudaStream_t stream, const std::function<cudaError_t()>& call)
{
    const Capture capture{stream, cudaStreamCaptureModeRelaxed};
    keep_busy(stream, 0us);
    return cleared(call());
}

} // namespace

CLAIM("capture.stream-has-no-status",
      .says = "Querying or synchronizing a capturing stream fails with "
              "cudaErrorStreamCaptureUnsupported.",
      .sources = {reference("cudaStreamQuery"), reference("cudaStreamSynchronize"),
                  reference_type("cudaErrorStreamCaptureUnsupported"),
                  guide("Prohibited and Unhandled Operations")})
{
    const Stream stream;
    variant("cudaStreamQuery", [&] {
        CHECK(while_capturing(stream, [&] { return cudaStreamQuery(stream); }) ==
              cudaErrorStreamCaptureUnsupported);
    });
    variant("cudaStreamSynchronize", [&] {
        CHECK(while_capturing(stream, [&] { return cudaStreamSynchronize(stream); }) ==
              cudaErrorStreamCaptureUnsupported);
    });
}

CLAIM("capture.device-synchronize-refused",
      .says = "cudaDeviceSynchronize fails with cudaErrorStreamCaptureUnsupported while any stream "
              "of the device is capturing.",
      .sources = {reference("cudaDeviceSynchronize"),
                  reference_type("cudaErrorStreamCaptureUnsupported"),
                  guide("Prohibited and Unhandled Operations")})
{
    const auto check_refused = [](cudaStream_t stream) {
        CHECK(while_capturing(stream, [] { return cudaDeviceSynchronize(); }) ==
              cudaErrorStreamCaptureUnsupported);
    };
    variant("a blocking stream", [&] { check_refused(Stream{}); });
    variant("a non-blocking stream", [&] { check_refused(Stream{cudaStreamNonBlocking}); });
}

CLAIM("capture.legacy-work-refused",
      .says = "While a blocking stream is captured, work for the legacy stream fails with "
              "cudaErrorStreamCaptureImplicit.",
      .sources = {reference_type("cudaErrorStreamCaptureImplicit"),
                  guide("Prohibited and Unhandled Operations")},
      .about = {"cudaMemsetAsync", "cudaEventRecord", "cudaMemcpy"})
{
    const DeviceValue<int> memory;
    const Event event;
    int copied = 0;
    const auto check_refused = [](const char* name, const std::function<cudaError_t()>& call) {
        variant(name,
                [&] { CHECK(while_capturing(Stream{}, call) == cudaErrorStreamCaptureImplicit); });
    };
    check_refused("a memset", [&] { return cudaMemsetAsync(memory, 0, sizeof(int)); });
    check_refused("an event", [&] { return cudaEventRecord(event); });
    check_refused("a synchronous copy",
                  [&] { return cudaMemcpy(&copied, memory, sizeof(int), cudaMemcpyDefault); });
}

CLAIM("capture.non-blocking-spares-legacy",
      .says = "While a non-blocking stream is captured, the legacy stream still runs work.",
      .sources = {reference("cudaStreamCreateWithFlags"),
                  guide("Prohibited and Unhandled Operations")})
{
    const DeviceValue<int> memory;
    OwnedStream stream;
    MUST(cudaStreamCreateWithFlags(stream.put(), cudaStreamNonBlocking));
    const Capture capture{stream};
    CHECK_SUCCEEDS(cudaMemsetAsync(memory, 0xFF, sizeof(int), cudaStreamLegacy));
    CHECK(ending_capture(stream) == cudaSuccess);
    CHECK(memory.read() == -1);
}

CLAIM("capture.error-invalidates-every-stream",
      .says = "After a forbidden call, every stream of the capture reports that it is invalidated.",
      .sources = {reference("cudaStreamIsCapturing"),
                  reference_type("cudaStreamCaptureStatusInvalidated"), guide("Invalidation")})
{
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_event(origin, side);
    invalidate(side);
    CHECK(capture_status_of(side) == cudaStreamCaptureStatusInvalidated);
    CHECK(capture_status_of(origin) == cudaStreamCaptureStatusInvalidated);
}

CLAIM("capture.invalidated-takes-no-work",
      .says = "An invalidated capture's stream refuses work with "
              "cudaErrorStreamCaptureInvalidated, and its events cannot be waited for.",
      .sources = {reference_type("cudaErrorStreamCaptureInvalidated"), guide("Invalidation")},
      .about = {"cudaMemsetAsync", "cudaEventRecord", "cudaStreamWaitEvent"})
{
    const DeviceValue<int> memory;
    const Stream stream;
    const Stream other;
    const Event event;
    const Capture capture{stream};
    MUST(cudaEventRecord(event, stream));
    invalidate(stream);
    const auto check_refused = [](const char* name, cudaError_t result) {
        variant(name, [&] { CHECK_FAILS(result, cudaErrorStreamCaptureInvalidated); });
    };
    check_refused("a memset", cudaMemsetAsync(memory, 0, sizeof(int), stream));
    variant("a wait for its event", [&] { check_any_error(cudaStreamWaitEvent(other, event)); });
    check_refused("a record", cudaEventRecord(event, stream));
}

CLAIM("capture.invalidated-gives-no-graph",
      .says = "Ending an invalidated capture gives a null graph and "
              "cudaErrorStreamCaptureInvalidated.",
      .sources = {reference("cudaStreamEndCapture"),
                  reference_type("cudaErrorStreamCaptureInvalidated"), guide("Invalidation")})
{
    const Graph placeholder;
    const Stream stream;
    const Capture capture{stream};
    keep_busy(stream, 0us);
    invalidate(stream);
    cudaGraph_t graph = placeholder;
    CHECK_FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    CHECK(graph == nullptr);
}

CLAIM("capture.ending-restores-streams",
      .says = "Ending an invalidated capture fails, but leaves all its streams able to run work.",
      .sources = {reference("cudaStreamEndCapture"), guide("Invalidation")})
{
    const DeviceValue<int> sum;
    const Stream origin;
    const Stream side;
    const Capture capture{origin};
    link_by_event(origin, side);
    adding(sum, 100).queue(origin);
    invalidate(origin);
    CHECK(ending_capture(origin) != cudaSuccess);
    adding(sum, 10).queue(origin);
    adding(sum, 1).queue(side);
    CHECK(sum.read() == 11);
}
