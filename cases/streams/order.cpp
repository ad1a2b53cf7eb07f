#include "stream_probes.hpp"

CLAIM("streams.default-is-implicit", .says = "Work issued with no stream runs in stream 0.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")},
      .about = {"cudaMemcpyAsync"})
{
    const DeviceArray<int> seven(std::vector{7});
    const PinnedArray<int> copied(1);
    const Stream other{cudaStreamNonBlocking};
    const auto is_held_by_gate_in = [&](cudaStream_t stream, std::chrono::microseconds patience) {
        copied[0] = 0;
        const Gate gate{stream};
        const auto copy_and_watch = [&] {
            MUST(cudaMemcpyAsync(copied, seven, sizeof(int), cudaMemcpyDeviceToHost));
            const auto deadline = std::chrono::steady_clock::now() + 400ms;
            while (*static_cast<volatile int*>(copied) != 7 &&
                   std::chrono::steady_clock::now() < deadline) {
                cudaStreamQuery(other); // on WSL, queued work may wait for such a call
            }
        };
        return gate.while_closed(copy_and_watch, patience) == Call::blocks;
    };
    CHECK(is_held_by_gate_in(nullptr, little_patience));
    // No other stream waits for a blocking one.
    CHECK(is_held_by_gate_in(Stream{}, little_patience));
    CHECK(is_held_by_gate_in(other, usual_patience) == false);
}

CLAIM("streams.first-in-first-out", .says = "Operations in one stream run in the order issued.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")},
      .about = {"cudaMemcpyAsync", "cudaMemsetAsync"},
      .remark = "Kernels, memsets and copies run on different engines, so each kind takes its turn "
                "at one variable, and all are queued before any starts.",
      .quick = true)
{
    const DeviceArray<int> variable(1);
    const PinnedArray<int> history(4);
    const Stream stream;
    const auto note = [&](int step) {
        MUST(
            cudaMemcpyAsync(history + step, variable, sizeof(int), cudaMemcpyDeviceToHost, stream));
    };
    const Gate gate{stream};
    keep_busy(stream, 1ms);
    store_on_device(variable, 1, stream);
    note(0);
    MUST(cudaMemsetAsync(variable, 0xFF, sizeof(int), stream));
    note(1);
    store_on_device(variable, 3, stream);
    note(2);
    MUST(cudaMemcpyAsync(variable, history, sizeof(int), cudaMemcpyHostToDevice, stream));
    note(3);
    gate.open();
    CHECK(history.read() == std::vector{1, -1, 3, 1});
}

CLAIM("streams.independent",
      .says = "Different streams place no order on each other, subject to the GPU's architecture.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Stream 0 waits for every stream made by cudaStreamCreate, and "
                                "they wait for it, on any architecture. Create streams with "
                                "cudaStreamNonBlocking to be free of it.",
                  .seen = {{"a created stream behind stream 0", "blocked"},
                           {"stream 0 behind a created stream", "blocked"}}}})
{
    const auto check_free = [](cudaStream_t free, cudaStream_t held) {
        CHECK(finishing_work_in(free, held) == Call::returns);
        synchronize();
    };
    variant("two created streams", [&] { check_free(Stream{}, Stream{}); });
    variant("a created stream behind stream 0", [&] { check_free(Stream{}, nullptr); });
    variant("stream 0 behind a created stream", [&] { check_free(nullptr, Stream{}); });
    variant("a non-blocking stream behind stream 0",
            [&] { check_free(Stream{cudaStreamNonBlocking}, nullptr); });
}

CLAIM("streams.enqueue-never-blocks",
      .says = "Putting work into a stream never makes the host wait.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")},
      .remark = "The tutorial allows that some calls then wait for their work, so this uses only "
                "launches, which do not.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A stream's queue is finite. Once about a thousand launches are "
                                "waiting in it, the next one blocks until there is room.",
                  .seen = {{"4096 launches", "blocked"}}}})
{
    for (const int launches : {1, 256, 4096}) {
        variant(text(launches, launches == 1 ? " launch" : " launches"), [&] {
            const Stream stream;
            const Gate gate{stream};
            const Call call = gate.while_closed([&] {
                for (int queued = 0; queued < launches; ++queued) {
                    keep_busy(stream, 0us);
                }
            });
            CHECK(call == Call::returns);
        });
        synchronize();
    }
}

CLAIM("streams.synchronize-waits-for-stream",
      .says = "cudaStreamSynchronize blocks until that stream's work is done.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列"),
                  reference("cudaStreamSynchronize")})
{
    const PinnedArray<int> written(1);
    const Stream stream;
    const Gate gate{stream};
    store_on_device(written, 7, stream);
    CHECK(gate.while_closed([&] { MUST(cudaStreamSynchronize(stream)); }, little_patience) ==
          Call::blocks);
    CHECK(written[0] == 7);
}

CLAIM("streams.synchronize-ignores-other-streams",
      .says = "cudaStreamSynchronize does not wait for the work of another created stream.",
      .sources = {reference("cudaStreamSynchronize")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1},
      .remark =
          "Implied: the reference names only the given stream's work as what the call waits for.")
{
    CHECK(finishing_work_in(Stream{}, Stream{}) == Call::returns);
}
