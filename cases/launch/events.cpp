#include "launching.hpp"

namespace {

cudaLaunchAttribute completion_event(cudaEvent_t event, int flags)
{
    return launch_attribute(cudaLaunchAttributeLaunchCompletionEvent,
                            {.launchCompletionEvent = {event, flags}});
}

cudaLaunchAttribute programmatic_event(cudaEvent_t event, int flags)
{
    return launch_attribute(cudaLaunchAttributeProgrammaticEvent,
                            {.programmaticEvent = {event, flags, 0}});
}

void check_fires_with_kernel(cudaEvent_t event, const cudaLaunchAttribute& recording)
{
    const DeviceValue<int> stored;
    const Stream stream;
    const Gate gate{stream};
    CHECK(launch_extended(storing(stored, 7), {.stream = stream}, {recording}) == cudaSuccess);
    CHECK_FAILS(cudaEventQuery(event), cudaErrorNotReady);
    gate.open();
    CHECK(stored.read() == 7);
    CHECK_SUCCEEDS(cudaEventQuery(event));
}

void check_event_rules(cudaLaunchAttribute (*recording)(cudaEvent_t, int))
{
    const DeviceValue<int> stored;
    const auto launch = [&](unsigned event_flags, int record_flags) {
        const Event event{event_flags};
        return launch_extended(storing(stored, 7), {}, {recording(event, record_flags)});
    };
    variant("an event without timing",
            [&] { CHECK(launch(cudaEventDisableTiming, 0) == cudaSuccess); });
    variant("an event with timing", [&] { check_any_error(launch(cudaEventDefault, 0)); });
    variant("an interprocess event", [&] {
        unsupported_unless(device_attribute(cudaDevAttrIpcEventSupport) == 1, "IPC events");
        check_any_error(launch(cudaEventDisableTiming | cudaEventInterprocess, 0));
    });
    variant("an external record",
            [&] { check_any_error(launch(cudaEventDisableTiming, cudaEventRecordExternal)); });
}

} // namespace

CLAIM("launch.completion-event",
      .says = "A launch completion event is pending until its kernel begins, and complete once "
              "that has run.",
      .sources = {reference_type("cudaLaunchAttributeLaunchCompletionEvent"),
                  reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.3"})
{
    const Event event{cudaEventDisableTiming};
    check_fires_with_kernel(event, completion_event(event, 0));
}

CLAIM("launch.completion-event-rules",
      .says = "A launch completion event must have no timing, and be neither interprocess nor "
              "recorded as external.",
      .sources = {reference_type("cudaLaunchAttributeLaunchCompletionEvent"),
                  reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.3"})
{
    check_event_rules(completion_event);
}

CLAIM("launch.programmatic-event",
      .says = "A programmatic event is pending until the blocks of its kernel trigger it, and "
              "complete once they have run.",
      .sources = {reference_type("cudaLaunchAttributeProgrammaticEvent"),
                  reference("cudaLaunchKernelExC")},
      .needs = {compute_capability >= "9.0"})
{
    const auto check_with_trigger = [](int at_block_start) {
        const Event event{cudaEventDisableTiming};
        cudaLaunchAttribute recording = programmatic_event(event, 0);
        recording.val.programmaticEvent.triggerAtBlockStart = at_block_start;
        check_fires_with_kernel(event, recording);
    };
    variant("triggered as blocks start", [&] { check_with_trigger(1); });
    variant("triggered as blocks end", [&] { check_with_trigger(0); });
}

CLAIM("launch.programmatic-event-rules",
      .says = "A programmatic event must have no timing, and be neither interprocess nor recorded "
              "as external.",
      .sources = {reference_type("cudaLaunchAttributeProgrammaticEvent"),
                  reference("cudaLaunchKernelExC")},
      .needs = {compute_capability >= "9.0"})
{
    check_event_rules(programmatic_event);
}

CLAIM("launch.overlap-needs-consent",
      .says = "A launch that allows programmatic serialization still waits for a previous kernel "
              "that has not asked for overlap.",
      .sources = {reference_type("cudaLaunchAttributeProgrammaticStreamSerialization"),
                  reference("cudaLaunchKernelExC")},
      .needs = {compute_capability >= "9.0"})
{
    const PinnedArray<int> written(1);
    const Stream stream;
    const auto allowed = launch_attribute(cudaLaunchAttributeProgrammaticStreamSerialization,
                                          {.programmaticStreamSerializationAllowed = 1});
    // The first may set things up, which would wait behind the gate.
    MUST(launch_extended(storing(written, 0), {.stream = stream}, {allowed}));
    synchronize();

    const Gate previous{stream};
    CHECK(launch_extended(storing(written, 7), {.stream = stream}, {allowed}) == cudaSuccess);
    previous.wait_until_reached();
    sleep_for(500us); // its chance to start too early
    CHECK(written[0] == 0);
    previous.open();
    CHECK(written.read()[0] == 7);
}
