#include "stream_set_up.hpp"

namespace {

using Record = CUresult (*)(CUevent, CUstream);

CUresult record_with_flags(CUevent event, CUstream stream)
{
    return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

void with_each_record(void (*check)(Record))
{
    variant("cuEventRecord", [&] { check(cuEventRecord); });
    variant("cuEventRecordWithFlags", [&] { check(record_with_flags); });
}

CUresult creating_event(unsigned flags)
{
    OwnedDriverEvent event;
    return cuEventCreate(event.put(), flags);
}

OwnedDriverEvent event_with(unsigned flags)
{
    OwnedDriverEvent event;
    MUST(cuEventCreate(event.put(), flags));
    return event;
}

CUresult timing(CUevent start, CUevent end)
{
    float milliseconds = 0;
    return cuEventElapsedTime(&milliseconds, start, end);
}

void check_timing_fails(CUevent good, CUevent bad, CUresult error)
{
    variant("the start", [&] { CHECK(timing(bad, good) == error); });
    variant("the end", [&] { CHECK(timing(good, bad) == error); });
}

/// How much of a wait for an event with these flags the thread spends on a processor.
Samples processor_share_of_wait(unsigned flags)
{
    const OwnedDriverEvent event = event_with(flags);
    return measure("processor time / time waited", "×", [&] {
        keep_busy(nullptr, 2ms);
        MUST(cuEventRecord(event, nullptr));
        const auto before = processor_time_of_this_thread();
        const double waited = seconds_taken([&] { MUST(cuEventSynchronize(event)); });
        return (processor_time_of_this_thread() - before).count() / waited;
    });
}

} // namespace

CLAIM("driver.event.captures-earlier-work",
      .says = "An event recorded by cuEventRecord or cuEventRecordWithFlags completes with the "
              "stream's earlier work, whatever is queued after it.",
      .sources = {reference("cuEventRecord"), reference("cuEventRecordWithFlags")})
{
    with_each_record([](Record record) {
        const Stream stream;
        const Event event;
        const Gate earlier{stream};
        MUST(record(event, stream));
        const Gate later{stream};
        CHECK(cuEventQuery(event) == CUDA_ERROR_NOT_READY);
        earlier.open();
        CHECK(later.while_closed([&] { MUST(cuEventSynchronize(event)); }) == Call::returns);
    });
}

CLAIM("driver.event.record-overwrites",
      .says = "Recording an event again, by cuEventRecord or cuEventRecordWithFlags, replaces the "
              "work that it stands for.",
      .sources = {reference("cuEventRecord"), reference("cuEventRecordWithFlags")})
{
    with_each_record([](Record record) {
        const Stream held;
        const Stream idle;
        const Event event;
        const Gate gate{held};
        MUST(record(event, held));
        CHECK(cuEventQuery(event) == CUDA_ERROR_NOT_READY);
        MUST(record(event, idle));
        CHECK(gate.while_closed([&] { MUST(cuEventSynchronize(event)); }) == Call::returns);
    });
}

CLAIM("driver.event.record-needs-one-context",
      .says = "cuEventRecord and cuEventRecordWithFlags return CUDA_ERROR_INVALID_HANDLE for an "
              "event and a stream of different contexts.",
      .sources = {reference("cuEventRecord"), reference("cuEventRecordWithFlags")})
{
    with_each_record([](Record record) {
        CHECK(record(Event{}, stream_of_spare_context()) == CUDA_ERROR_INVALID_HANDLE);
    });
}

CLAIM("driver.event.belongs-to-current-context",
      .says = "cuEventCreate makes its event for the current context.",
      .sources = {reference("cuEventCreate"), reference("cuEventRecord")})
{
    const Stream of_primary;
    const OwnedDriverStream of_spare = stream_of_spare_context();
    const InContext other{spare_context()};
    const OwnedDriverEvent event = event_with(CU_EVENT_DEFAULT);
    CHECK(cuEventRecord(event, of_primary) == CUDA_ERROR_INVALID_HANDLE);
    CHECK(cuEventRecord(event, of_spare) == CUDA_SUCCESS);
    MUST(cuStreamSynchronize(of_spare));
}

CLAIM("driver.event.query",
      .says = "cuEventQuery returns CUDA_ERROR_NOT_READY while the event's work is incomplete, and "
              "success afterwards, or before any record.",
      .sources = {reference("cuEventQuery")})
{
    const Stream stream;
    const Event event;
    const Gate gate{stream};
    CHECK(cuEventQuery(event) == CUDA_SUCCESS);
    MUST(cuEventRecord(event, stream));
    CHECK(cuEventQuery(event) == CUDA_ERROR_NOT_READY);
    gate.open();
    synchronize();
    CHECK(cuEventQuery(event) == CUDA_SUCCESS);
}

CLAIM("driver.event.synchronize-waits",
      .says = "cuEventSynchronize waits for the event's work, of which there is none before a "
              "record.",
      .sources = {reference("cuEventSynchronize")})
{
    const Stream stream;
    const Event event;
    const auto wait = [&] { MUST(cuEventSynchronize(event)); };
    variant("never recorded", [&] { CHECK(Gate{stream}.while_closed(wait) == Call::returns); });
    variant("recorded", [&] {
        const Gate gate{stream};
        MUST(cuEventRecord(event, stream));
        CHECK(gate.while_closed(wait, little_patience) == Call::blocks);
        CHECK(cuEventQuery(event) == CUDA_SUCCESS);
    });
}

CLAIM("driver.event.destroy-does-not-wait",
      .says = "cuEventDestroy returns at once for an event that is not yet complete.",
      .sources = {reference("cuEventDestroy")})
{
    const Stream stream;
    Event event;
    const Gate gate{stream};
    MUST(cuEventRecord(event, stream));
    CHECK(gate.while_closed([&] { MUST(cuEventDestroy(event.release())); }) == Call::returns);
}

CLAIM("driver.event.wait-orders-streams",
      .says = "After cuStreamWaitEvent, the stream's later work waits for what the event stood for "
              "at that call.",
      .sources = {reference("cuStreamWaitEvent"), reference("cuEventRecord")})
{
    const auto check_ordered = [](void (*afterwards)(Event&, CUstream)) {
        const Stream producer;
        const Stream consumer;
        const Stream idle;
        Event event;
        CHECK(order_of_two_streams(producer, consumer, [&] {
                  MUST(cuEventRecord(event, producer));
                  MUST(cuStreamWaitEvent(consumer, event, CU_EVENT_WAIT_DEFAULT));
                  afterwards(event, idle);
              }) == 12);
    };
    variant("left alone", [&] { check_ordered([](Event&, CUstream) {}); });
    variant("recorded again", [&] {
        check_ordered([](Event& event, CUstream idle) { MUST(cuEventRecord(event, idle)); });
    });
    variant("destroyed", [&] {
        check_ordered([](Event& event, CUstream) { MUST(cuEventDestroy(event.release())); });
    });
}

CLAIM("driver.event.wait-is-on-the-device",
      .says = "cuStreamWaitEvent returns without waiting for the event itself.",
      .sources = {reference("cuStreamWaitEvent")})
{
    const Stream producer;
    const Stream consumer;
    const Event event;
    const Gate gate{producer};
    MUST(cuEventRecord(event, producer));
    CHECK(gate.while_closed([&] { MUST(cuStreamWaitEvent(consumer, event, 0)); }) == Call::returns);
}

CLAIM("driver.event.wait-crosses-contexts",
      .says = "cuStreamWaitEvent makes a stream wait for an event of another context.",
      .sources = {reference("cuStreamWaitEvent")})
{
    const Stream producer;
    const Event event;
    const OwnedDriverStream consumer = stream_of_spare_context();
    const OwnedDriverEvent behind_wait = [] {
        const InContext other{spare_context()};
        return event_with(CU_EVENT_DEFAULT);
    }();
    const Gate gate{producer};
    MUST(cuEventRecord(event, producer));
    const InContext other{spare_context()};
    MUST(cuStreamWaitEvent(consumer, event, 0));
    MUST(cuEventRecord(behind_wait, consumer));
    const auto is_past_the_wait = [&] { return cuEventQuery(behind_wait) == CUDA_SUCCESS; };
    CHECK(eventually(is_past_the_wait, little_patience) == false);
    gate.open();
    CHECK(eventually(is_past_the_wait));
}

CLAIM("driver.event.wait-needs-an-event", .says = "cuStreamWaitEvent refuses a null event.",
      .sources = {reference("cuStreamWaitEvent")},
      .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .remark = "The reference implies this: it says that the event may not be null.",
      .thorough = true)
{
    const ChildRun run = run_in_child(
        one_queue(), [] { std::puts(text(cuStreamWaitEvent(Stream{}, nullptr, 0)).c_str()); });
    CHECK(run.ending == "exit 0");
    CHECK(run.lines != Lines{"CUDA_SUCCESS"});
    observe("error", run.lines);
}

CLAIM("driver.event.elapsed-time",
      .says = "cuEventElapsedTime gives the milliseconds between two events.",
      .sources = {reference("cuEventElapsedTime"), reference("cuEventCreate")},
      .remark = "They enclose a kernel of 1 ms, and a tenth is allowed for the clocks. The runtime "
                "must agree to within 1 µs.")
{
    const Stream stream;
    const OwnedDriverEvent start = event_with(CU_EVENT_DEFAULT);
    const OwnedDriverEvent end = event_with(CU_EVENT_BLOCKING_SYNC);
    const double by_host = 1000 * seconds_taken([&] {
                               MUST(cuEventRecord(start, stream));
                               keep_busy(stream, 1ms);
                               MUST(cuEventRecord(end, stream));
                               synchronize();
                           });
    float elapsed = -1;
    CHECK_SUCCEEDS(cuEventElapsedTime(&elapsed, start, end));
    CHECK(elapsed > 0.9F);
    CHECK(double{elapsed} < 1.1 * by_host);
    float by_runtime = -1;
    CHECK_SUCCEEDS(cudaEventElapsedTime(&by_runtime, start, end));
    CHECK(std::max(elapsed, by_runtime) - std::min(elapsed, by_runtime) < 0.001F);
}

CLAIM("driver.event.elapsed-needs-both-recorded",
      .says = "cuEventElapsedTime returns CUDA_ERROR_INVALID_HANDLE if either event was never "
              "recorded.",
      .sources = {reference("cuEventElapsedTime")})
{
    const Event recorded;
    MUST(cuEventRecord(recorded, nullptr));
    synchronize();
    check_timing_fails(recorded, Event{}, CUDA_ERROR_INVALID_HANDLE);
}

CLAIM("driver.event.elapsed-not-ready",
      .says = "cuEventElapsedTime returns CUDA_ERROR_NOT_READY while either event is incomplete.",
      .sources = {reference("cuEventElapsedTime")})
{
    const Stream stream;
    const Event complete;
    const Event pending;
    MUST(cuEventRecord(complete, stream));
    synchronize();
    const Gate gate{stream};
    MUST(cuEventRecord(pending, stream));
    check_timing_fails(complete, pending, CUDA_ERROR_NOT_READY);
}

CLAIM("driver.event.elapsed-needs-timing",
      .says = "cuEventElapsedTime returns CUDA_ERROR_INVALID_HANDLE if cuEventCreate made either "
              "event with CU_EVENT_DISABLE_TIMING.",
      .sources = {reference("cuEventElapsedTime"), reference("cuEventCreate")})
{
    const Event timed;
    const OwnedDriverEvent untimed = event_with(CU_EVENT_DISABLE_TIMING);
    MUST(cuEventRecord(timed, nullptr));
    MUST(cuEventRecord(untimed, nullptr));
    synchronize();
    check_timing_fails(timed, untimed, CUDA_ERROR_INVALID_HANDLE);
}

CLAIM("driver.event.interprocess-needs-no-timing",
      .says = "cuEventCreate takes CU_EVENT_INTERPROCESS only together with "
              "CU_EVENT_DISABLE_TIMING.",
      .sources = {reference("cuEventCreate")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1})
{
    check_any_error(creating_event(CU_EVENT_INTERPROCESS));
    CHECK(creating_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS);
}

CLAIM("driver.event.unknown-flags-refused",
      .says =
          "cuEventCreate, cuEventRecordWithFlags and cuStreamWaitEvent refuse a flag that is not "
          "listed.",
      .sources = {reference("cuEventCreate"), reference("cuEventRecordWithFlags"),
                  reference("cuStreamWaitEvent")},
      .remark = "The reference implies this: it lists each call's flags.")
{
    constexpr unsigned unknown = 0x10000;
    const Stream stream;
    const Event event;
    MUST(cuEventRecord(event, stream));
    variant("creating", [&] { check_any_error(creating_event(unknown)); });
    variant("recording", [&] { check_any_error(cuEventRecordWithFlags(event, stream, unknown)); });
    variant("waiting", [&] { check_any_error(cuStreamWaitEvent(stream, event, unknown)); });
}

CLAIM("driver.event.blocking-sync-sleeps",
      .says = "In cuEventSynchronize a thread leaves its processor free if the event has "
              "CU_EVENT_BLOCKING_SYNC, and otherwise keeps it busy.",
      .sources = {reference("cuEventCreate"), reference("cuEventSynchronize")},
      .kind = Kind::measured, .remark = "The line is drawn at half of the time waited.",
      .thorough = true)
{
    variant("with the flag", [] {
        CHECK(processor_share_of_wait(CONTROL(CU_EVENT_BLOCKING_SYNC, CU_EVENT_DEFAULT)) < 0.5);
    });
    variant("without it", [] { CHECK(processor_share_of_wait(CU_EVENT_DEFAULT) > 0.5); });
}
