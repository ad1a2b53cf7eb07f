#include "kit/kit.hpp"

CLAIM("events.create-and-destroy", .says = "Events can be created, used and destroyed.",
      .sources = {tutorial::basics("CUDA Event"), reference("cudaEventCreate"),
                  reference("cudaEventDestroy")})
{
    const Event start;
    MUST(cudaEventRecord(start));
    OwnedEvent event;
    CHECK_SUCCEEDS(cudaEventCreate(event.put()));
    CHECK(event.get() != nullptr);
    CHECK_SUCCEEDS(cudaEventRecord(event));
    synchronize();
    float elapsed = 0;
    CHECK_SUCCEEDS(cudaEventElapsedTime(&elapsed, start, event));
    CHECK_SUCCEEDS(cudaEventDestroy(event.release()));
}

CLAIM("events.fire-after-prior-work",
      .says = "A recorded event completes once the earlier work of its stream has.",
      .sources = {tutorial::basics("CUDA Event"), reference("cudaEventRecord")}, .quick = true)
{
    const Stream stream;
    const Event event;
    const Gate earlier{stream};
    MUST(cudaEventRecord(event, stream));
    const Gate later{stream};
    CHECK(cudaEventQuery(event) == cudaErrorNotReady);
    earlier.open();
    CHECK(later.while_closed([&] { MUST(cudaEventSynchronize(event)); }) == Call::returns);
}

CLAIM("events.synchronize-blocks",
      .says = "cudaEventSynchronize blocks the host until the event completes.",
      .sources = {tutorial::basics("CUDA Event"), reference("cudaEventSynchronize")})
{
    const auto check_blocks = [](unsigned flags) {
        const PinnedArray<int> written(1);
        const Event event{flags};
        const Gate gate;
        store_on_device(written, 7);
        MUST(cudaEventRecord(event));
        CHECK(gate.while_closed([&] { MUST(cudaEventSynchronize(event)); }, little_patience) ==
              Call::blocks);
        CHECK(written[0] == 7);
    };
    variant("a spinning wait", [&] { check_blocks(cudaEventDefault); });
    variant("a sleeping wait", [&] { check_blocks(cudaEventBlockingSync); });
}

CLAIM("events.query-does-not-block",
      .says = "cudaEventQuery returns at once, with cudaSuccess only when the event has completed.",
      .sources = {tutorial::basics("CUDA Event")}, .about = {"cudaEventQuery"},
      .remark = "An event that was never recorded has no work to wait for, and counts as complete.")
{
    const Event event;
    observe("before it is recorded", cudaEventQuery(event));
    const Gate gate;
    MUST(cudaEventRecord(event));
    cudaError_t while_pending = cudaSuccess;
    CHECK(gate.while_closed([&] { while_pending = cudaEventQuery(event); }) == Call::returns);
    CHECK(while_pending == cudaErrorNotReady);
    synchronize();
    CHECK(cudaEventQuery(event) == cudaSuccess);
}

CLAIM("events.order-streams", .says = "An event orders work across streams.",
      .sources = {tutorial::basics("CUDA Event"), reference("cudaStreamWaitEvent")})
{
    const DeviceArray<int> written(1);
    const PinnedArray<int> read(1);
    const Stream producer;
    const Stream consumer;
    const Event produced;
    const Gate gate{producer};
    store_on_device(written, 7, producer);
    MUST(cudaEventRecord(produced, producer));
    MUST(cudaStreamWaitEvent(consumer, produced, 0));
    MUST(cudaMemcpyAsync(read, written, sizeof(int), cudaMemcpyDeviceToHost, consumer));
    CHECK(gate.while_closed([&] { MUST(cudaStreamSynchronize(consumer)); }, little_patience) ==
          Call::blocks);
    CHECK(read[0] == 7);
}
