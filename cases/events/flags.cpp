#include "kit/kit.hpp"

namespace {

cudaError_t creating_event(unsigned flags)
{
    OwnedEvent event;
    return cleared(cudaEventCreateWithFlags(event.put(), flags));
}

/// How much of a wait for an event with these flags the thread spends on a processor.
Samples processor_share_of_wait(unsigned flags)
{
    OwnedEvent event;
    MUST(cudaEventCreateWithFlags(event.put(), flags));
    return measure("processor time / time waited", "×", [&] {
        keep_busy(nullptr, 2ms);
        MUST(cudaEventRecord(event));
        const auto before = processor_time_of_this_thread();
        const double waited = seconds_taken([&] { MUST(cudaEventSynchronize(event)); });
        return (processor_time_of_this_thread() - before).count() / waited;
    });
}

} // namespace

CLAIM("events.interprocess-needs-no-timing",
      .says = "An event can be created with cudaEventInterprocess only together with "
              "cudaEventDisableTiming.",
      .sources = {reference("cudaEventCreateWithFlags")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1})
{
    CHECK(creating_event(cudaEventInterprocess) == cudaErrorInvalidValue);
    CHECK(creating_event(cudaEventInterprocess | cudaEventDisableTiming) == cudaSuccess);
}

CLAIM("events.unknown-flags-refused",
      .says = "Creating, recording or waiting for an event with a flag that is not listed fails "
              "with cudaErrorInvalidValue.",
      .sources = {reference("cudaEventCreateWithFlags"), reference("cudaEventRecordWithFlags"),
                  reference("cudaStreamWaitEvent")},
      .remark = "The reference implies this: it lists each call's flags, and that code.")
{
    constexpr unsigned unknown = 0x10000;
    const Stream stream;
    const Event event;
    MUST(cudaEventRecord(event, stream));
    variant("creating", [&] { CHECK(creating_event(unknown) == cudaErrorInvalidValue); });
    variant("recording", [&] {
        CHECK_FAILS(cudaEventRecordWithFlags(event, stream, unknown), cudaErrorInvalidValue);
    });
    variant("waiting", [&] {
        CHECK_FAILS(cudaStreamWaitEvent(stream, event, unknown), cudaErrorInvalidValue);
    });
}

CLAIM("events.blocking-sync-sleeps",
      .says = "A thread that waits for an event with cudaEventBlockingSync leaves its processor "
              "free.",
      .sources = {reference("cudaEventCreateWithFlags"), reference("cudaEventSynchronize")},
      .kind = Kind::measured, .remark = "It must be on a processor for less than half of the wait.")
{
    CHECK(processor_share_of_wait(CONTROL(cudaEventBlockingSync, cudaEventDefault)) < 0.5);
}

CLAIM("events.default-sync-spins",
      .says = "A thread that waits for an event without cudaEventBlockingSync keeps its processor "
              "busy.",
      .sources = {reference("cudaEventSynchronize")}, .kind = Kind::measured,
      .remark = "It must be on a processor for more than half of the wait.")
{
    CHECK(processor_share_of_wait(CONTROL(cudaEventDefault, cudaEventBlockingSync)) > 0.5);
}

CLAIM("events.null-is-invalid-handle",
      .says = "Each event function fails with cudaErrorInvalidResourceHandle for a null event.",
      .sources = {reference("cudaEventRecord"), reference("cudaEventRecordWithFlags"),
                  reference("cudaEventQuery"), reference("cudaEventSynchronize"),
                  reference("cudaEventElapsedTime"), reference("cudaEventDestroy")})
{
    const auto check_refused = [](const char* name, cudaError_t result) {
        variant(name, [&] { CHECK_FAILS(result, cudaErrorInvalidResourceHandle); });
    };
    const Event recorded;
    MUST(cudaEventRecord(recorded));
    synchronize();
    float elapsed = 0;
    check_refused("cudaEventRecord", cudaEventRecord(nullptr));
    check_refused("cudaEventRecordWithFlags", cudaEventRecordWithFlags(nullptr));
    check_refused("cudaEventQuery", cudaEventQuery(nullptr));
    check_refused("cudaEventSynchronize", cudaEventSynchronize(nullptr));
    check_refused("a null start", cudaEventElapsedTime(&elapsed, nullptr, recorded));
    check_refused("a null end", cudaEventElapsedTime(&elapsed, recorded, nullptr));
    check_refused("cudaEventDestroy", cudaEventDestroy(nullptr));
}
