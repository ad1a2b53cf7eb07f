#include "kit/kit.hpp"

#include <atomic>
#include <bit>

namespace {

/// Host code for a stream to run. It outlasts the device's work, so declare it before any Gate.
class HostTask {
public:
    explicit HostTask(std::function<void()> work) : work_{std::move(work)} {}

    void add_as_callback(cudaStream_t stream)
    {
        const auto callback = [](cudaStream_t, cudaError_t, void* task) { run(task); };
        MUST(cudaStreamAddCallback(stream, callback, this, 0));
    }

    void launch_as_function(cudaStream_t stream) { MUST(cudaLaunchHostFunc(stream, run, this)); }

private:
    static void run(void* task) { static_cast<HostTask*>(task)->work_(); }

    std::function<void()> work_;
    Finally drain_{[] { cudaDeviceSynchronize(); }};
};

using Enqueue = void (HostTask::*)(cudaStream_t);

/// What a task reads where a slow kernel stores 7. If the streams differ, an event joins them.
int seen_after_kernel(Enqueue enqueue, cudaStream_t of_kernel, cudaStream_t of_task)
{
    const PinnedArray<int> written(1);
    const Event stored;
    int seen = -1;
    HostTask task{[&] { seen = written[0]; }};
    const Gate gate{of_kernel};
    keep_busy(of_kernel, 300us);
    storing(written, 7).queue(of_kernel);
    if (of_task != of_kernel) {
        MUST(cudaEventRecord(stored, of_kernel));
        MUST(cudaStreamWaitEvent(of_task, stored));
    }
    (task.*enqueue)(of_task);
    gate.open();
    synchronize();
    return seen;
}

/// What a later kernel of the stream reads where a slow task stores 7.
int seen_after_task(Enqueue enqueue)
{
    const PinnedArray<int> written(1);
    const DeviceValue<int> seen;
    const Stream stream;
    HostTask task{[&] {
        sleep_for(500us);
        written[0] = 7;
    }};
    const Gate gate{stream};
    (task.*enqueue)(stream);
    copying(seen, written).queue(stream);
    gate.open();
    return seen.read();
}

/// What queuing a task does while its stream is held.
Call queuing_behind_gate(Enqueue enqueue)
{
    const Stream stream;
    HostTask task{[] {}};
    (task.*enqueue)(stream); // the first in a process starts a thread, which takes time
    const Gate gate{stream};
    return gate.while_closed([&] { (task.*enqueue)(stream); });
}

} // namespace

CLAIM("streams.callback-follows-earlier-work",
      .says = "A callback runs after the work that was already in its stream.",
      .sources = {reference("cudaStreamAddCallback")}, .quick = true)
{
    const Stream stream;
    CHECK(seen_after_kernel(&HostTask::add_as_callback, stream, stream) == 7);
}

CLAIM("streams.host-function-follows-earlier-work",
      .says = "A host function runs after the work that was already in its stream.",
      .sources = {reference("cudaLaunchHostFunc")})
{
    const Stream stream;
    CHECK(seen_after_kernel(&HostTask::launch_as_function, stream, stream) == 7);
}

CLAIM("streams.callback-holds-later-work",
      .says = "Later work in a stream waits until a callback has returned.",
      .sources = {reference("cudaStreamAddCallback")})
{
    CHECK(seen_after_task(&HostTask::add_as_callback) == 7);
}

CLAIM("streams.host-function-holds-later-work",
      .says = "Later work in a stream waits until a host function has returned.",
      .sources = {reference("cudaLaunchHostFunc")})
{
    CHECK(seen_after_task(&HostTask::launch_as_function) == 7);
}

CLAIM("streams.host-code-sees-joined-streams",
      .says = "A callback or host function sees the results of a stream that an event has joined "
              "to its own.",
      .sources = {reference("cudaStreamAddCallback"), reference("cudaLaunchHostFunc")})
{
    variant("a callback",
            [] { CHECK(seen_after_kernel(&HostTask::add_as_callback, Stream{}, Stream{}) == 7); });
    variant("a host function", [] {
        CHECK(seen_after_kernel(&HostTask::launch_as_function, Stream{}, Stream{}) == 7);
    });
}

CLAIM("streams.queuing-host-code-does-not-wait",
      .says = "Queuing a callback or host function does not wait for the stream's earlier work.",
      .sources = {reference("cudaStreamAddCallback"), reference("cudaLaunchHostFunc")},
      .remark = "The reference implies this: both calls only add to a stream.")
{
    variant("a callback",
            [] { CHECK(queuing_behind_gate(&HostTask::add_as_callback) == Call::returns); });
    variant("a host function",
            [] { CHECK(queuing_behind_gate(&HostTask::launch_as_function) == Call::returns); });
}

CLAIM("streams.callback-runs-once",
      .says = "Each cudaStreamAddCallback leads to exactly one call of the callback.",
      .sources = {reference("cudaStreamAddCallback")})
{
    const std::vector<Stream> streams(2);
    std::atomic<int> calls{0};
    HostTask task{[&] { ++calls; }};
    for (int round = 0; round < 8; ++round) {
        for (const Stream& stream : streams) {
            task.add_as_callback(stream);
        }
    }
    synchronize();
    CHECK(calls.load() == 16);
}

CLAIM("streams.host-code-keeps-stream-order",
      .says = "The callbacks and host functions of one stream run in the order queued.",
      .sources = {reference("cudaStreamAddCallback"), reference("cudaLaunchHostFunc")})
{
    const Stream stream;
    std::string order;
    HostTask callback{[&] { order += 'c'; }};
    HostTask function{[&] { order += 'f'; }};
    const Gate gate{stream};
    callback.add_as_callback(stream);
    function.launch_as_function(stream);
    function.launch_as_function(stream);
    callback.add_as_callback(stream);
    function.launch_as_function(stream);
    gate.open();
    synchronize();
    CHECK(order == "cffcf");
}

CLAIM("streams.callback-arguments",
      .says = "A callback receives the stream handle and user data as they were passed, and "
              "cudaSuccess.",
      .sources = {reference("cudaStreamAddCallback"), reference_type("cudaStreamCallback_t")})
{
    struct Received {
        cudaStream_t stream = nullptr;
        cudaError_t status = cudaErrorUnknown;
    };
    const auto check_arguments = [](cudaStream_t stream) {
        Received received;
        const auto callback = [](cudaStream_t from, cudaError_t status, void* data) {
            *static_cast<Received*>(data) = {from, status};
        };
        MUST(cudaStreamAddCallback(stream, callback, &received, 0));
        synchronize();
        CHECK(received.stream == stream);
        CHECK(received.status == cudaSuccess);
    };
    variant("a created stream", [&] { check_arguments(Stream{}); });
    variant("stream 0", [&] { check_arguments(nullptr); });
    variant("cudaStreamLegacy", [&] { check_arguments(cudaStreamLegacy); });
    variant("cudaStreamPerThread", [&] { check_arguments(cudaStreamPerThread); });
}

CLAIM("streams.callback-flags-must-be-zero",
      .says = "cudaStreamAddCallback fails with cudaErrorInvalidValue unless its flags are 0.",
      .sources = {reference("cudaStreamAddCallback")})
{
    const auto callback = [](cudaStream_t, cudaError_t, void*) {};
    CHECK_FAILS(cudaStreamAddCallback(Stream{}, callback, nullptr, 1), cudaErrorInvalidValue);
}

CLAIM("streams.host-code-after-fault",
      .says = "After a kernel has faulted, a queued callback is still called, with the error, and "
              "a queued host function is not.",
      .sources = {reference("cudaStreamAddCallback"), reference("cudaLaunchHostFunc")},
      .kind = Kind::fault,
      .errata = {
          {.when = {driver_cuda >= "13.2"},
           .kind = ErratumKind::fault,
           .correction =
               "cudaStreamAddCallback can report success after a kernel has faulted. Host code "
               "that was queued behind the kernel runs as if nothing had happened: the callback "
               "receives cudaSuccess, and a function from cudaLaunchHostFunc is called.",
           .seen = {{"default", "cudaSuccess, ran"}}}})
{
    const auto program = [](std::uintptr_t address) {
        static std::atomic<bool> function_ran{false};
        static std::atomic<cudaError_t> received{cudaErrorNotReady};
        const auto callback = [](cudaStream_t, cudaError_t status, void*) { received = status; };
        const Stream stream;
        keep_busy(stream, 20ms); // time to queue the rest
        store_on_device(std::bit_cast<int*>(address), 1, stream);
        MUST(cudaLaunchHostFunc(stream, [](void*) { function_ran = true; }, nullptr));
        MUST(cudaStreamAddCallback(stream, callback, nullptr, 0));
        const cudaError_t fault = cudaStreamSynchronize(stream);
        eventually([] { return received != cudaErrorNotReady; });
        std::puts(
            text(fault, "\n", received.load(), "\n", function_ran ? "ran" : "left out").c_str());
    };
    const Lines seen =
        run_in_child(program, std::bit_cast<std::uintptr_t>(illegal_address())).lines;
    REQUIRE(seen.size() == 3);
    REQUIRE(seen.at(0) != "cudaSuccess");
    CHECK(seen.at(1) == seen.at(0));
    CHECK(seen.at(2) == "left out");
}
