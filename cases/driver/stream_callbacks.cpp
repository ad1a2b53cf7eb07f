#include "driver.hpp"

#include <atomic>

namespace {

/// Host code for a stream to run. It outlasts the device's work, so declare it before any Gate.
class StreamTask {
public:
    explicit StreamTask(std::function<void()> work) : work_{std::move(work)} {}

    void add_to(CUstream stream)
    {
        const auto run = [](CUstream, CUresult, void* task) {
            static_cast<StreamTask*>(task)->work_();
        };
        MUST(cuStreamAddCallback(stream, run, this, 0));
    }

private:
    std::function<void()> work_;
    Finally drain_{[] { cudaDeviceSynchronize(); }};
};

void ignore_call(CUstream /*stream*/, CUresult /*status*/, void* /*data*/) {}

constexpr std::array tried_in_callback{"cuStreamQuery", "cuEventRecord", "cuMemAlloc",
                                       "cuCtxGetCurrent", "cuDeviceGetCount"};

/// Prints the result of each of `tried_in_callback`, which concern another stream than its own.
void call_cuda_in_callback()
{
    const Stream stream;
    const Stream other;
    const Event event;
    StreamTask task{[&] {
        const auto print = [](CUresult result) {
            std::puts(text(result).c_str());
            std::fflush(stdout);
        };
        CUdeviceptr memory = 0;
        CUcontext context = nullptr;
        int count = 0;
        print(cuStreamQuery(other));
        print(cuEventRecord(event, other));
        print(cuMemAlloc(&memory, 4));
        print(cuCtxGetCurrent(&context));
        print(cuDeviceGetCount(&count));
    }};
    task.add_to(stream);
}

} // namespace

CLAIM("driver.stream.callback-follows-earlier-work",
      .says = "A callback from cuStreamAddCallback runs after the earlier work of its stream, and "
              "of the streams that an event has joined to it.",
      .sources = {reference("cuStreamAddCallback")})
{
    const auto check_sees_kernel = [](CUstream of_kernel, CUstream of_callback) {
        const PinnedArray<int> written(1);
        const Event stored;
        int seen = -1;
        StreamTask task{[&] { seen = written[0]; }};
        const Gate gate{of_kernel};
        keep_busy(of_kernel, 300us);
        storing(written, 7).queue(of_kernel);
        if (of_callback != of_kernel) {
            MUST(cuEventRecord(stored, of_kernel));
            MUST(cuStreamWaitEvent(of_callback, stored, 0));
        }
        task.add_to(of_callback);
        gate.open();
        synchronize();
        CHECK(seen == 7);
    };
    const Stream stream;
    variant("its own stream", [&] { check_sees_kernel(stream, stream); });
    variant("a joined stream", [&] { check_sees_kernel(Stream{}, stream); });
}

CLAIM("driver.stream.callback-holds-later-work",
      .says = "The later work of a stream waits until a callback from cuStreamAddCallback has "
              "returned.",
      .sources = {reference("cuStreamAddCallback")})
{
    const PinnedArray<int> written(1);
    const DeviceValue<int> seen;
    const Stream stream;
    StreamTask task{[&] {
        sleep_for(500us);
        written[0] = 7;
    }};
    const Gate gate{stream};
    task.add_to(stream);
    copying(seen, written).queue(stream);
    gate.open();
    CHECK(seen.read() == 7);
}

CLAIM("driver.stream.callback-runs-once",
      .says = "Each cuStreamAddCallback leads to exactly one call of the callback.",
      .sources = {reference("cuStreamAddCallback")})
{
    const std::vector<Stream> streams(2);
    std::atomic<int> calls{0};
    StreamTask task{[&] { ++calls; }};
    for (int round = 0; round < 4; ++round) {
        for (const Stream& stream : streams) {
            task.add_to(stream);
        }
    }
    synchronize();
    CHECK(calls.load() == 8);
}

CLAIM("driver.stream.callback-arguments",
      .says = "A callback receives the stream and the data that cuStreamAddCallback was given, and "
              "CUDA_SUCCESS.",
      .sources = {reference("cuStreamAddCallback"), reference_type("CUstreamCallback")})
{
    struct Received {
        CUstream stream = nullptr;
        CUresult status = CUDA_ERROR_UNKNOWN;
    };
    const auto check_arguments = [](CUstream stream) {
        Received received;
        const auto callback = [](CUstream from, CUresult status, void* data) {
            *static_cast<Received*>(data) = {from, status};
        };
        MUST(cuStreamAddCallback(stream, callback, &received, 0));
        synchronize();
        CHECK(received.stream == stream);
        CHECK(received.status == CUDA_SUCCESS);
    };
    variant("a created stream", [&] { check_arguments(Stream{}); });
    variant("stream 0", [&] { check_arguments(nullptr); });
    variant("CU_STREAM_LEGACY", [&] { check_arguments(CU_STREAM_LEGACY); });
    variant("CU_STREAM_PER_THREAD", [&] { check_arguments(CU_STREAM_PER_THREAD); });
}

CLAIM("driver.stream.callback-flags-must-be-zero",
      .says = "cuStreamAddCallback refuses flags other than 0.",
      .sources = {reference("cuStreamAddCallback")})
{
    check_any_error(cuStreamAddCallback(Stream{}, ignore_call, nullptr, 1));
    synchronize();
}

CLAIM("driver.stream.callback-may-not-call-cuda",
      .says = "Within a callback from cuStreamAddCallback, a call of CUDA returns "
              "CUDA_ERROR_NOT_PERMITTED.",
      .sources = {reference("cuStreamAddCallback")},
      .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction =
                      "Only some calls are refused. cuStreamQuery and cuEventRecord succeed.",
                  .seen = {{"cuStreamQuery", "CUDA_SUCCESS"}, {"cuEventRecord", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    Lines results = run_in_child(one_queue(), [] { call_cuda_in_callback(); }).lines;
    results.resize(tried_in_callback.size(), "no result");
    for (std::size_t index = 0; index < results.size(); ++index) {
        variant(tried_in_callback.at(index),
                [&] { CHECK(results.at(index) == "CUDA_ERROR_NOT_PERMITTED"); });
    }
}

CLAIM("driver.capture.callback-refused", .says = "cuStreamAddCallback fails on a capturing stream.",
      .sources = {reference("cuStreamAddCallback")},
      .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .remark = "The refusal spoils the process on some drivers, so a child makes the call.",
      .thorough = true)
{
    const ChildRun run = run_in_child(one_queue(), [] {
        const Stream stream;
        const Capture capture{stream};
        std::puts(text(cuStreamAddCallback(stream, ignore_call, nullptr, 0)).c_str());
        std::fflush(stdout);
        std::_Exit(0);
    });
    REQUIRE(run.lines.size() == 1);
    CHECK(run.lines.at(0) != "CUDA_SUCCESS");
    observe("error", run.lines.at(0));
}
