#include "capture.hpp"

#include <set>

namespace {

constexpr auto global = CU_STREAM_CAPTURE_MODE_GLOBAL;
constexpr auto local = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
constexpr auto relaxed = CU_STREAM_CAPTURE_MODE_RELAXED;

/// Breaks a rule of capture: the stream's work is not running, so it has no status to ask for.
void invalidate(CUstream stream)
{
    const Unbroken set_up;
    REQUIRE(cuStreamQuery(stream) != CUDA_SUCCESS);
}

/// Gives the thread's previous mode.
CUstreamCaptureMode exchange_mode(CUstreamCaptureMode mode)
{
    MUST(cuThreadExchangeStreamCaptureMode(&mode));
    return mode;
}

/// Runs `work` in a new thread with this one's context, so that its mode need not be put back.
template <class Work>
auto in_thread_with_context(const Work& work)
{
    return in_another_thread([&, context = current_context()] {
        const InContext same{context};
        return work();
    });
}

/// Which threads may call cuMemAlloc, an unsafe call, during a capture.
std::string who_may_allocate(CUstreamCaptureMode of_capture, CUstreamCaptureMode of_caller)
{
    const Stream stream;
    const auto may = [&](bool is_capturing_thread) {
        OwnedDriverMemory memory; // freeing is unsafe too, so it outlives the capture
        const auto allocate = [&] {
            exchange_mode(of_caller);
            return cuMemAlloc(memory.put(), 4) == CUDA_SUCCESS;
        };
        return in_thread_with_context([&] {
            const Finally tidy{[&] { Capture::abandon(stream); }};
            MUST(cuStreamBeginCapture(stream, of_capture));
            return is_capturing_thread ? allocate() : in_thread_with_context(allocate);
        });
    };
    const bool own = may(true);
    if (may(false)) {
        return own ? "every thread" : "other threads";
    }
    return own ? "the capturing thread" : "no thread";
}

} // namespace

CLAIM("driver.capture.defers-work",
      .says = "Work queued between cuStreamBeginCapture and cuStreamEndCapture does not run, but "
              "becomes the graph that the latter gives.",
      .sources = {reference("cuStreamBeginCapture"), reference("cuStreamEndCapture")})
{
    const auto check_defers = [](CUstream stream) {
        const DeviceValue<int> order;
        const Finally tidy{[&] { Capture::abandon(stream); }};
        MUST(cuStreamBeginCapture(stream, global));
        appending(order, 1).queue(stream);
        appending(order, 2).queue(stream);
        OwnedGraph graph;
        CHECK_SUCCEEDS(cuStreamEndCapture(stream, graph.put()));
        CHECK(graph.get() != nullptr);
        if (graph.get() == nullptr) {
            return;
        }
        CHECK(order.read() == 0);
        CHECK(nodes_of(graph).size() == 2U);
        run_graph(graph);
        CHECK(order.read() == 12);
    };
    variant("a created stream", [&] { check_defers(Stream{}); });
    variant("CU_STREAM_PER_THREAD", [&] { check_defers(CU_STREAM_PER_THREAD); });
}

CLAIM("driver.capture.needs-capturable-stream",
      .says =
          "cuStreamBeginCapture and cuStreamBeginCaptureToGraph refuse the legacy stream, and a "
          "stream that is already capturing.",
      .sources = {reference("cuStreamBeginCapture"), reference("cuStreamBeginCaptureToGraph")})
{
    const Graph graph;
    const auto check_refuses = [](const std::function<CUresult(CUstream)>& begin) {
        variant("the legacy stream", [&] { check_any_error(begin(CU_STREAM_LEGACY)); });
        variant("a capturing stream", [&] {
            const Stream stream;
            const Capture capture{stream};
            check_any_error(begin(stream));
        });
    };
    variant("cuStreamBeginCapture", [&] {
        check_refuses([](CUstream stream) { return cuStreamBeginCapture(stream, global); });
    });
    variant("cuStreamBeginCaptureToGraph", [&] {
        check_refuses([&](CUstream stream) {
            return cuStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, global);
        });
    });
}

CLAIM("driver.capture.status",
      .says = "cuStreamIsCapturing tells whether a stream has no capture, an active one or an "
              "invalidated one.",
      .sources = {reference("cuStreamIsCapturing")})
{
    const Stream stream;
    CHECK(driver_capture_status(stream) == CU_STREAM_CAPTURE_STATUS_NONE);
    const Capture capture{stream};
    CHECK(driver_capture_status(stream) == CU_STREAM_CAPTURE_STATUS_ACTIVE);
    invalidate(stream);
    CHECK(driver_capture_status(stream) == CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    Capture::abandon(stream);
    CHECK(driver_capture_status(stream) == CU_STREAM_CAPTURE_STATUS_NONE);
}

CLAIM("driver.capture.legacy-stream-is-implicit",
      .says = "cuStreamIsCapturing and cuStreamGetCaptureInfo return "
              "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT for the legacy stream while a blocking stream is "
              "captured, and the capture stays valid.",
      .sources = {reference("cuStreamIsCapturing"), reference("cuStreamGetCaptureInfo")})
{
    const auto check_implicit = [](const std::function<CUresult()>& ask) {
        const auto check_during_capture = [&](CUstream stream, CUresult expected) {
            const Capture capture{stream};
            CHECK(ask() == expected);
            CHECK(ending_driver_capture(stream) == CUDA_SUCCESS);
        };
        check_during_capture(Stream{}, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
        check_during_capture(Stream{cudaStreamNonBlocking}, CUDA_SUCCESS);
    };
    CUstreamCaptureStatus status{};
    variant("cuStreamIsCapturing", [&] {
        check_implicit([&] { return cuStreamIsCapturing(CU_STREAM_LEGACY, &status); });
    });
    variant("cuStreamGetCaptureInfo", [&] {
        check_implicit([&] {
            return cuStreamGetCaptureInfo(CU_STREAM_LEGACY, &status, nullptr, nullptr, nullptr,
                                          nullptr, nullptr);
        });
    });
}

CLAIM("driver.capture.invalidated-gives-no-graph",
      .says = "For an invalidated capture, cuStreamEndCapture gives a null graph, and leaves the "
              "stream able to run work.",
      .sources = {reference("cuStreamEndCapture"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_INVALIDATED")})
{
    const DeviceValue<int> order;
    const Graph placeholder;
    const Stream stream;
    const Capture capture{stream};
    appending(order, 1).queue(stream);
    invalidate(stream);
    CUgraph graph = placeholder;
    CHECK(cuStreamEndCapture(stream, &graph) == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    CHECK(graph == nullptr);
    if (graph == nullptr) {
        appending(order, 2).queue(stream);
        CHECK(order.read() == 2);
    }
}

CLAIM("driver.capture.info",
      .says = "cuStreamGetCaptureInfo gives a capture's status, its graph, and the nodes that its "
              "next node will depend on.",
      .sources = {reference("cuStreamGetCaptureInfo")})
{
    const Stream origin;
    const Stream side;
    CHECK(driver_capture_info(origin).status == CU_STREAM_CAPTURE_STATUS_NONE);
    const Capture capture{origin};
    CHECK(driver_capture_info(origin).dependencies.size() == 0U);
    link_by_driver_event(origin, side);
    keep_busy(origin, 0us);
    keep_busy(side, 0us);
    link_by_driver_event(side, origin);
    const DriverCaptureInfo info = driver_capture_info(origin);
    CHECK(info.status == CU_STREAM_CAPTURE_STATUS_ACTIVE);
    CHECK(info.dependencies.size() == 2U);
    CHECK(std::ranges::is_permutation(info.dependencies,
                                      dependencies_of(node_of_captured_kernel(origin))));
    const OwnedGraph graph = capture.end();
    CHECK(info.graph == graph.get());
}

CLAIM("driver.capture.info-outputs-optional",
      .says =
          "cuStreamGetCaptureInfo needs a place only for the status, and for the dependencies if "
          "it is asked for their edge data.",
      .sources = {reference("cuStreamGetCaptureInfo")})
{
    const Stream stream;
    const Capture capture{stream};
    keep_busy(stream, 0us);
    CUstreamCaptureStatus status = no_capture_status;
    variant("the status alone", [&] {
        CHECK_SUCCEEDS(
            cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nullptr, nullptr, nullptr));
        CHECK(status == CU_STREAM_CAPTURE_STATUS_ACTIVE);
    });
    variant("edge data without dependencies", [&] {
        const CUgraphEdgeData* edges = nullptr;
        std::size_t count = 0;
        check_any_error(
            cuStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nullptr, &edges, &count));
    });
}

CLAIM("driver.capture.ids-are-unique",
      .says = "cuStreamGetCaptureInfo gives a capture one id throughout, which no other capture "
              "gets.",
      .sources = {reference("cuStreamGetCaptureInfo")})
{
    constexpr std::size_t captures = 8;
    const Stream stream;
    std::set<cuuint64_t> ids;
    for (std::size_t begun = 0; begun < captures; ++begun) {
        const Capture capture{stream};
        ids.insert(driver_capture_info(stream).id);
        keep_busy(stream, 0us);
        ids.insert(driver_capture_info(stream).id);
    }
    CHECK(ids.size() == captures);
}

CLAIM("driver.capture.mode-exchange",
      .says =
          "cuThreadExchangeStreamCaptureMode sets the calling thread's mode alone, and gives the "
          "previous one, which at first is global.",
      .sources = {reference("cuThreadExchangeStreamCaptureMode")})
{
    const auto previous = in_thread_with_context([] {
        return std::vector{exchange_mode(relaxed),
                           in_thread_with_context([] { return exchange_mode(local); }),
                           exchange_mode(local), exchange_mode(global)};
    });
    CHECK(previous == std::vector{global, global, relaxed, local});
}

CLAIM("driver.capture.mode-of-capture",
      .says =
          "The mode given to cuStreamBeginCapture forbids unsafe calls in every thread if it is "
          "global, in the capturing thread if it is thread-local, and in none if it is relaxed.",
      .sources = {reference("cuStreamBeginCapture"), reference_type("CUstreamCaptureMode")})
{
    variant("global", [] { CHECK(who_may_allocate(global, global) == "no thread"); });
    variant("thread-local", [] { CHECK(who_may_allocate(local, global) == "other threads"); });
    variant("relaxed", [] { CHECK(who_may_allocate(relaxed, global) == "every thread"); });
}

CLAIM("driver.capture.mode-of-caller",
      .says = "With cuThreadExchangeStreamCaptureMode, a thread-local thread may make unsafe calls "
              "during the captures of others, and a relaxed thread during its own too.",
      .sources = {reference("cuThreadExchangeStreamCaptureMode")})
{
    variant("thread-local", [] { CHECK(who_may_allocate(global, local) == "other threads"); });
    variant("relaxed", [] { CHECK(who_may_allocate(global, relaxed) == "every thread"); });
}

CLAIM("driver.capture.relaxed-ends-in-any-thread",
      .says =
          "A capture that cuStreamBeginCapture began in the relaxed mode can be ended by another "
          "thread.",
      .sources = {reference("cuStreamBeginCapture"), reference("cuStreamEndCapture")})
{
    const Stream stream;
    const Finally tidy{[&] { Capture::abandon(stream); }};
    MUST(cuStreamBeginCapture(stream, relaxed));
    keep_busy(stream, 0us);
    CHECK(driver_capture_status(stream) == CU_STREAM_CAPTURE_STATUS_ACTIVE);
    CHECK(in_thread_with_context([&] { return ending_driver_capture(stream); }) == CUDA_SUCCESS);
}

CLAIM("driver.capture.end-in-wrong-thread",
      .says = "Unless a capture is relaxed, cuStreamEndCapture in another thread returns "
              "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD.",
      .sources = {reference("cuStreamEndCapture"),
                  reference_type("CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    const auto check_refused = [](cudaStreamCaptureMode mode) {
        const Stream stream;
        const Capture capture{stream, mode};
        CHECK(in_thread_with_context([&] { return ending_driver_capture(stream); }) ==
              CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    };
    variant("thread-local", [&] { check_refused(cudaStreamCaptureModeThreadLocal); });
    variant("global", [&] { check_refused(cudaStreamCaptureModeGlobal); });
}
