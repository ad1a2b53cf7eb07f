#include "capture_state.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

namespace {

/// Begins a capture with the claim's own call, and leaves none behind.
[[nodiscard]] Finally begin_capture(cudaStream_t stream)
{
    CHECK_SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    return Finally{[stream] { Capture::abandon(stream); }};
}

/// Ends a valid capture with the claim's own call.
OwnedGraph end_capture(cudaStream_t stream)
{
    OwnedGraph graph;
    MUST(cudaStreamEndCapture(stream, graph.put()));
    return graph;
}

void count_call(void* calls)
{
    ++*static_cast<int*>(calls);
}

void do_nothing(cudaStream_t /*stream*/, cudaError_t /*status*/, void* /*data*/) {}

/// For a child process: a thread that does not finish is left behind.
bool can_another_thread_capture(cudaStream_t stream)
{
    static std::atomic<bool> has_captured{false};
    std::thread{[stream] {
        void* memory = nullptr;
        cudaGraph_t graph = nullptr;
        has_captured = cudaMalloc(&memory, 4) == cudaSuccess &&
                       cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess &&
                       cudaStreamEndCapture(stream, &graph) == cudaSuccess;
    }}.detach();
    return eventually([] { return has_captured.load(); });
}

} // namespace

CLAIM("capture.work-does-not-run", .says = "Work put into a capturing stream is not executed.",
      .sources = {reference("cudaStreamBeginCapture")}, .quick = true)
{
    const DeviceArray<int> written(3);
    const DeviceArray<int> seven(std::vector{7});
    const Stream stream;
    const Finally tidy = begin_capture(stream);
    storing(written, 7).queue(stream);
    MUST(cudaMemsetAsync(written + 1, 7, sizeof(int), stream));
    MUST(cudaMemcpyAsync(written + 2, seven, sizeof(int), cudaMemcpyDeviceToDevice, stream));
    CHECK(ending_capture(stream) == cudaSuccess);
    CHECK(written.read() == std::vector{0, 0, 0});
}

CLAIM("capture.graph-replays-the-work",
      .says = "The graph from cudaStreamEndCapture is a chain of the captured work, in its order.",
      .sources = {reference("cudaStreamEndCapture")}, .quick = true)
{
    const DeviceValue<int> order;
    const Stream stream;
    const Capture capture{stream};
    for (const int digit : {1, 2, 3}) {
        appending(order, digit).queue(stream);
    }
    const OwnedGraph graph = end_capture(stream);
    CHECK(nodes_of(graph).size() == 3U);
    CHECK(edge_count(graph) == 2U);
    run_graph(graph);
    CHECK(order.read() == 123);
}

CLAIM("capture.operations-become-their-nodes",
      .says = "A captured kernel, copy or memset becomes one node of that type.",
      .sources = {reference("cudaStreamEndCapture"),
                  guide("Creating a Graph Using Stream Capture")})
{
    const DeviceArray<int> memory(2);
    const Stream stream;
    const auto check_becomes = [&](cudaGraphNodeType type, const std::function<void()>& queue) {
        variant(text(type), [&] {
            const Capture capture{stream};
            queue();
            CHECK(captured_node_types(end_capture(stream)) == std::vector{type});
        });
    };
    check_becomes(cudaGraphNodeTypeKernel, [&] { storing(memory, 7).queue(stream); });
    check_becomes(cudaGraphNodeTypeMemset,
                  [&] { MUST(cudaMemsetAsync(memory, 7, sizeof(int), stream)); });
    check_becomes(cudaGraphNodeTypeMemcpy, [&] {
        MUST(cudaMemcpyAsync(memory, memory + 1, sizeof(int), cudaMemcpyDefault, stream));
    });
}

CLAIM("capture.nothing-gives-empty-graph",
      .says = "A capture of no work gives a graph of no nodes.",
      .sources = {reference("cudaStreamEndCapture")},
      .remark = "The reference implies this: only an invalidated capture gives no graph.")
{
    const Stream stream;
    const Capture capture{stream};
    CHECK(nodes_of(end_capture(stream)).size() == 0U);
}

CLAIM("capture.host-function-becomes-node",
      .says = "A captured host function is not called until its graph runs, and then on each run.",
      .sources = {reference("cudaLaunchHostFunc")})
{
    int calls = 0;
    const Stream stream;
    const Capture capture{stream};
    MUST(cudaLaunchHostFunc(stream, count_call, &calls));
    const OwnedGraph graph = capture.end();
    CHECK(captured_node_types(graph) == std::vector{cudaGraphNodeTypeHost});
    synchronize();
    CHECK(calls == 0);
    const GraphExec executable{graph};
    run_graph(executable);
    run_graph(executable);
    CHECK(calls == 2);
}

CLAIM("capture.callback-refused", .says = "cudaStreamAddCallback fails on a capturing stream.",
      .sources = {reference("cudaStreamAddCallback")}, .kind = Kind::own_process,
      .variables = one_queue(),
      .remark = "The refusal invalidates the capture on driver 580. On 595 the capture stays "
                "active, and spoils the process, so the claim gets one of its own.",
      .shares_gpu = true)
{
    const ChildRun run = run_in_child([] {
        const Stream stream;
        const Capture capture{stream};
        std::puts(text(cleared(cudaStreamAddCallback(stream, do_nothing, nullptr, 0))).c_str());
        std::puts(text(capture_status_of(stream)).c_str());
        std::fflush(stdout);
        std::_Exit(0);
    });
    REQUIRE(run.lines.size() == 2);
    CHECK(run.lines.at(0) != "cudaSuccess");
    observe("error", run.lines.at(0));
    observe("the capture afterwards", run.lines.at(1));
}

CLAIM("capture.works-after-refused-callback",
      .says = "Once a capture in which a callback was refused has ended, another thread can "
              "allocate and capture.",
      .sources = {guide("Invalidation"),
                  observed("A library's callback can land in its caller's capture.")},
      .kind = Kind::own_process, .variables = one_queue(),
      .errata = {{.when = {driver_cuda >= "13.2"},
                  .kind = ErratumKind::fault,
                  .correction = "After cudaStreamAddCallback is refused in a capture, another "
                                "thread hangs when it allocates and captures. That was seen with "
                                "libcuda 595 over the kernel module 580.",
                  .seen = {{"default", "it cannot"}}}})
{
    const ChildRun run = run_in_child([] {
        const Stream stream;
        const Capture capture{stream};
        cleared(cudaStreamAddCallback(stream, do_nothing, nullptr, 0));
        if (CONTROL(true, false)) {
            Capture::abandon(stream);
        }
        std::puts(can_another_thread_capture(stream) ? "it can" : "it cannot");
        std::fflush(stdout);
        std::_Exit(0); // that thread may be stuck
    });
    REQUIRE(run.lines.size() == 1);
    CHECK(run.lines.at(0) == "it can");
}

CLAIM("capture.legacy-stream-refused", .says = "A capture cannot begin in the legacy stream.",
      .sources = {reference("cudaStreamBeginCapture")})
{
    const auto check_refused = [](cudaStream_t stream) {
        check_any_error(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    };
    variant("cudaStreamLegacy", [&] { check_refused(cudaStreamLegacy); });
    variant("stream 0", [&] { check_refused(nullptr); });
}

CLAIM("capture.per-thread-stream-allowed", .says = "The per-thread stream can be captured.",
      .sources = {reference("cudaStreamBeginCapture"),
                  guide("Creating a Graph Using Stream Capture")})
{
    const DeviceValue<int> written;
    const Finally tidy = begin_capture(cudaStreamPerThread);
    storing(written, 7).queue(cudaStreamPerThread);
    CHECK(ending_capture(cudaStreamPerThread) == cudaSuccess);
    CHECK(written.read() == 0);
}

CLAIM("capture.begin-twice-refused",
      .says = "A capture cannot begin in a stream that is already capturing.",
      .sources = {reference("cudaStreamBeginCapture")})
{
    const Stream stream;
    const Capture capture{stream};
    check_any_error(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    observe("the first capture afterwards", capture_status_of(stream));
}

CLAIM("capture.end-needs-begin",
      .says = "cudaStreamEndCapture fails on a stream that is not capturing.",
      .sources = {reference("cudaStreamEndCapture")})
{
    check_any_error(ending_capture(Stream{}));
}

CLAIM("capture.other-streams-still-run",
      .says = "While one stream is captured, the work of another is executed as usual.",
      .sources = {reference("cudaStreamBeginCapture")},
      .remark = "The reference implies this: it puts only the given stream into capture mode.")
{
    const DeviceArray<int> written(2);
    const Stream captured;
    const Stream other;
    const Finally tidy = begin_capture(captured);
    storing(written, 7).queue(captured);
    storing(written + 1, 7).queue(other);
    CHECK(ending_capture(captured) == cudaSuccess);
    CHECK(written.read() == std::vector{0, 7});
}

CLAIM("capture.stream-order-spans-capture",
      .says = "Work queued after a capture still follows the stream's work from before it.",
      .sources = {reference("cudaStreamBeginCapture"),
                  guide("Cross-stream Dependencies and Events")})
{
    const DeviceValue<int> order;
    const Stream stream;
    const Gate gate{stream};
    keep_busy(stream, 300us);
    appending(order, 1).queue(stream);
    const Finally tidy = begin_capture(stream);
    appending(order, 2).queue(stream);
    CHECK(ending_capture(stream) == cudaSuccess);
    appending(order, 3).queue(stream);
    gate.open();
    CHECK(order.read() == 13);
}
