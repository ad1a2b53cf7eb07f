#include "kit/kit.hpp"

namespace {

/// Queues kernel 1 in `producer`, behind a gate, calls `link`, and queues kernel 2 in `consumer`.
/// Gives 12 if they ran in that order.
int order_when_linked(cudaStream_t producer, cudaStream_t consumer,
                      const std::function<void()>& link)
{
    const DeviceValue<int> order;
    const Gate gate{producer};
    keep_busy(producer, 300us); // time for kernel 2 to overtake, if it may
    appending(order, 1).queue(producer);
    link();
    appending(order, 2).queue(consumer);
    gate.open();
    return order.read();
}

} // namespace

CLAIM("events.record-with-flags",
      .says = "With the default flag, cudaEventRecordWithFlags makes an event that completes when "
              "the stream's earlier work has.",
      .sources = {reference("cudaEventRecordWithFlags")})
{
    const Stream stream;
    const Event event;
    const Gate gate{stream};
    MUST(cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault));
    CHECK(cudaEventQuery(event) == cudaErrorNotReady);
    gate.open();
    synchronize();
    CHECK(cudaEventQuery(event) == cudaSuccess);
}

CLAIM("events.record-overwrites",
      .says = "Recording an event again replaces the work that it stands for.",
      .sources = {reference("cudaEventRecord"), reference("cudaEventRecordWithFlags")})
{
    const auto check_replaced = [](const std::function<void(cudaEvent_t, cudaStream_t)>& record) {
        const Stream idle;
        const Stream held;
        const Event event;
        record(event, idle);
        const Gate gate{held};
        record(event, held);
        CHECK(cudaEventQuery(event) == cudaErrorNotReady);
        record(event, idle);
        CHECK(gate.while_closed([&] { MUST(cudaEventSynchronize(event)); }) == Call::returns);
    };
    variant("cudaEventRecord", [&] {
        check_replaced([](auto* event, auto* stream) { MUST(cudaEventRecord(event, stream)); });
    });
    variant("cudaEventRecordWithFlags", [&] {
        check_replaced(
            [](auto* event, auto* stream) { MUST(cudaEventRecordWithFlags(event, stream, 0)); });
    });
}

CLAIM("events.unrecorded-holds-no-work",
      .says = "An event that was never recorded is complete, and neither the host nor a stream "
              "waits for it.",
      .sources = {reference("cudaEventQuery"), reference("cudaEventSynchronize"),
                  reference("cudaStreamWaitEvent")})
{
    const Stream held;
    const Stream waiting;
    const Event event;
    const Gate gate{held};
    const Call call = gate.while_closed([&] {
        CHECK_SUCCEEDS(cudaEventQuery(event));
        CHECK_SUCCEEDS(cudaEventSynchronize(event));
        CHECK_SUCCEEDS(cudaStreamWaitEvent(waiting, event));
        MUST(cudaStreamSynchronize(waiting));
    });
    CHECK(call == Call::returns);
}

CLAIM("events.legacy-record-covers-blocking",
      .says = "An event recorded in the legacy stream also stands for the earlier work of blocking "
              "streams.",
      .sources = {reference("cudaEventRecord"),
                  reference_section("Stream synchronization behavior")})
{
    const Stream blocking;
    const Stream observer{cudaStreamNonBlocking};
    const Event event;
    const int order = order_when_linked(blocking, observer, [&] {
        MUST(cudaEventRecord(event, cudaStreamLegacy));
        MUST(cudaStreamWaitEvent(observer, event));
    });
    CHECK(order == 12);
}

CLAIM("events.legacy-wait-holds-blocking",
      .says = "When the legacy stream waits for an event, the later work of blocking streams waits "
              "too.",
      .sources = {reference("cudaStreamWaitEvent"),
                  reference_section("Stream synchronization behavior")})
{
    const Stream producer{cudaStreamNonBlocking};
    const Stream blocking;
    const Event event;
    const int order = order_when_linked(producer, blocking, [&] {
        MUST(cudaEventRecord(event, producer));
        MUST(cudaStreamWaitEvent(cudaStreamLegacy, event));
    });
    CHECK(order == 12);
}

CLAIM("events.any-flags-order-streams",
      .says = "A stream can wait for an event whatever flags the event was created with.",
      .sources = {reference("cudaStreamWaitEvent"), reference_type("cudaEventDisableTiming")})
{
    const auto check_orders = [](unsigned flags) {
        const Stream producer;
        const Stream consumer;
        const Event event{flags};
        const int order = order_when_linked(producer, consumer, [&] {
            MUST(cudaEventRecord(event, producer));
            MUST(cudaStreamWaitEvent(consumer, event, cudaEventWaitDefault));
        });
        CHECK(order == 12);
    };
    variant("no timing", [&] { check_orders(cudaEventDisableTiming); });
    variant("blocking", [&] { check_orders(cudaEventBlockingSync); });
    variant("both", [&] { check_orders(cudaEventDisableTiming | cudaEventBlockingSync); });
}

CLAIM("events.record-and-wait-do-not-block-host",
      .says = "Recording an event and making a stream wait for it both return before the event "
              "completes.",
      .sources = {reference("cudaEventRecord"), reference("cudaStreamWaitEvent")})
{
    const Stream producer;
    const Stream consumer;
    const Event event;
    const Gate gate{producer};
    const Call call = gate.while_closed([&] {
        MUST(cudaEventRecord(event, producer));
        MUST(cudaStreamWaitEvent(consumer, event));
    });
    CHECK(call == Call::returns);
}

CLAIM("events.wait-ignores-later-records",
      .says = "A stream waits for what an event stood for at cudaStreamWaitEvent, however the "
              "event is recorded afterwards.",
      .sources = {reference("cudaStreamWaitEvent"), reference("cudaEventRecord")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1})
{
    const Stream producer;
    const Stream consumer;
    const Stream idle;
    const Event event;
    variant("a later record does not release it", [&] {
        const int order = order_when_linked(producer, consumer, [&] {
            MUST(cudaEventRecord(event, producer));
            MUST(cudaStreamWaitEvent(consumer, event));
            MUST(cudaEventRecord(event, idle));
        });
        CHECK(order == 12);
    });
    variant("a later record does not hold it", [&] {
        MUST(cudaEventRecord(event, idle));
        MUST(cudaStreamWaitEvent(consumer, event));
        const Gate gate{producer};
        MUST(cudaEventRecord(event, producer));
        keep_busy(consumer, 1us);
        CHECK(gate.while_closed([&] { MUST(cudaStreamSynchronize(consumer)); }) == Call::returns);
    });
}

CLAIM("events.destroy-does-not-wait",
      .says = "cudaEventDestroy returns at once for an event that is not yet complete.",
      .sources = {reference("cudaEventDestroy")})
{
    const Stream stream;
    Event event;
    const Gate gate{stream};
    MUST(cudaEventRecord(event, stream));
    CHECK(gate.while_closed([&] { MUST(cudaEventDestroy(event.release())); }) == Call::returns);
}

CLAIM("events.wait-outlives-event",
      .says = "A stream goes on waiting for an event's work after the event is destroyed.",
      .sources = {reference("cudaStreamWaitEvent"), reference("cudaEventDestroy")},
      .remark = "The reference implies this: an incomplete event may be destroyed, and is released "
                "when it completes.")
{
    const Stream producer;
    const Stream consumer;
    const int order = order_when_linked(producer, consumer, [&] {
        Event event;
        MUST(cudaEventRecord(event, producer));
        MUST(cudaStreamWaitEvent(consumer, event));
        MUST(cudaEventDestroy(event.release()));
    });
    CHECK(order == 12);
}

CLAIM("events.wait-crosses-devices", .says = "A stream can wait for an event of another device.",
      .sources = {reference("cudaStreamWaitEvent")}, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const OnSecondGpu current;
    const Stream consumer;
    MUST(cudaSetDevice(0));
    const Stream producer;
    const Event event;
    const Gate gate{producer};
    MUST(cudaEventRecord(event, producer));
    MUST(cudaSetDevice(1));
    CHECK_SUCCEEDS(cudaStreamWaitEvent(consumer, event));
    const Event reached;
    MUST(cudaEventRecord(reached, consumer));
    CHECK(gate.while_closed([&] { MUST(cudaEventSynchronize(reached)); }, little_patience) ==
          Call::blocks);
}

CLAIM("events.record-needs-one-context",
      .says = "An event cannot be recorded in a stream of another context.",
      .sources = {reference("cudaEventRecord")}, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const Event event;
    const OnSecondGpu current;
    check_any_error(cudaEventRecord(event, Stream{}));
}
