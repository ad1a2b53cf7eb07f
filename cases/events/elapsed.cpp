#include "kit/kit.hpp"

namespace {

cudaError_t timing(cudaEvent_t start, cudaEvent_t end)
{
    float milliseconds = 0;
    return cleared(cudaEventElapsedTime(&milliseconds, start, end));
}

/// Gives -1 if the call leaves its output alone.
float milliseconds_between(cudaEvent_t start, cudaEvent_t end)
{
    float milliseconds = -1;
    MUST(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
}

} // namespace

CLAIM("events.elapsed-needs-both-recorded",
      .says = "cudaEventElapsedTime fails with cudaErrorInvalidResourceHandle if either event was "
              "never recorded.",
      .sources = {reference("cudaEventElapsedTime")})
{
    const Event recorded;
    const Event fresh;
    MUST(cudaEventRecord(recorded));
    synchronize();
    variant("the start", [&] { CHECK(timing(fresh, recorded) == cudaErrorInvalidResourceHandle); });
    variant("the end", [&] { CHECK(timing(recorded, fresh) == cudaErrorInvalidResourceHandle); });
    variant("both", [&] { CHECK(timing(fresh, Event{}) == cudaErrorInvalidResourceHandle); });
}

CLAIM("events.elapsed-not-ready",
      .says = "cudaEventElapsedTime returns cudaErrorNotReady while either event is incomplete.",
      .sources = {reference("cudaEventElapsedTime")})
{
    const Stream stream;
    const Event complete;
    const Event pending;
    MUST(cudaEventRecord(complete, stream));
    synchronize();
    const Gate gate{stream};
    MUST(cudaEventRecord(pending, stream));
    variant("the start", [&] { CHECK(timing(pending, complete) == cudaErrorNotReady); });
    variant("the end", [&] { CHECK(timing(complete, pending) == cudaErrorNotReady); });
}

CLAIM("events.elapsed-needs-timing",
      .says = "cudaEventElapsedTime fails with cudaErrorInvalidResourceHandle if either event has "
              "cudaEventDisableTiming.",
      .sources = {reference("cudaEventElapsedTime"), reference("cudaEventCreateWithFlags")})
{
    const Event timed;
    OwnedEvent untimed;
    MUST(cudaEventCreateWithFlags(untimed.put(), cudaEventDisableTiming));
    MUST(cudaEventRecord(timed));
    MUST(cudaEventRecord(untimed));
    synchronize();
    variant("the start", [&] { CHECK(timing(untimed, timed) == cudaErrorInvalidResourceHandle); });
    variant("the end", [&] { CHECK(timing(timed, untimed) == cudaErrorInvalidResourceHandle); });
}

CLAIM("events.elapsed-spans-streams",
      .says = "The time between events of two streams is at least that of the work that lies "
              "between them.",
      .sources = {reference("cudaEventElapsedTime")},
      .remark = "The work is a kernel of 1 ms, and a tenth is allowed for the clocks.",
      .quick = true)
{
    const Stream first;
    const Stream second;
    const Event start;
    const Event end;
    MUST(cudaEventRecord(start, first));
    MUST(cudaStreamWaitEvent(second, start));
    keep_busy(second, 1ms);
    MUST(cudaEventRecord(end, second));
    synchronize();
    const bool covers_the_kernel = milliseconds_between(start, end) >= 0.9F;
    CHECK(covers_the_kernel);
    observe("negative when the events are swapped", milliseconds_between(end, start) < 0);
    observe("from an event to itself", milliseconds_between(start, start));
}

CLAIM("events.elapsed-uses-latest-record",
      .says = "cudaEventElapsedTime measures to an event's latest record.",
      .sources = {reference("cudaEventElapsedTime"), reference("cudaEventRecord")},
      .remark = "A kernel of 1 ms lies between the two records, and a tenth is allowed for the "
                "clocks.")
{
    const Event start;
    const Event end;
    MUST(cudaEventRecord(start));
    MUST(cudaEventRecord(end));
    synchronize();
    const float to_first_record = milliseconds_between(start, end);
    keep_busy(nullptr, 1ms);
    MUST(cudaEventRecord(end));
    synchronize();
    const bool has_grown_by_the_kernel = milliseconds_between(start, end) - to_first_record >= 0.9F;
    CHECK(has_grown_by_the_kernel);
}
