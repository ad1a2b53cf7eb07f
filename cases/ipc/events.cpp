#include "ipc.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <future>

namespace {

constexpr unsigned shareable_flags = cudaEventInterprocess | cudaEventDisableTiming;

/// A signal that, once given, stays given. A child inherits it by its number.
class Signal {
public:
    Signal() { REQUIRE(number_ >= 0); }

    [[nodiscard]] int number() const { return number_; }
    static void give(int number) { eventfd_write(number, 1); }
    /// Gives up after ten seconds.
    static void await(int number)
    {
        pollfd watched{number, POLLIN, 0};
        poll(&watched, 1, 10'000);
    }

private:
    int number_ = eventfd(0, 0);
    Finally close_{[this] { close(number_); }};
};

/// Records the event behind a host function that awaits the signal. A Gate could expire while a
/// process starts.
class PendingRecord {
public:
    PendingRecord(cudaEvent_t event, int signal) : signal_{signal}
    {
        MUST(cudaLaunchHostFunc(
            stream_, [](void* number) { Signal::await(*static_cast<int*>(number)); }, &signal_));
        MUST(cudaEventRecord(event, stream_));
    }

private:
    int signal_;
    Stream stream_{cudaStreamNonBlocking};
    Finally finish_{[this] {
        Signal::give(signal_);
        cudaStreamSynchronize(stream_);
    }};
};

cudaIpcEventHandle_t handle_of(cudaEvent_t event)
{
    return OUTPUT_OF(cudaIpcEventHandle_t, cudaIpcGetEventHandle(&out, event));
}

/// In a child. Null if it fails.
OwnedEvent open_event(const cudaIpcEventHandle_t& handle)
{
    OwnedEvent event;
    tell_parent_result("opening", cudaIpcOpenEventHandle(event.put(), handle));
    return event;
}

} // namespace

CLAIM("ipc.event-follows-exporter",
      .says = "A process that opens another's event can query it, synchronize with it and have a "
              "stream wait for it, and all three follow the exporter's record.",
      .sources = {reference("cudaIpcGetEventHandle"), reference("cudaIpcOpenEventHandle")},
      .needs = {has_ipc_handles(), admits_second_process()})
{
    const auto importer = [](cudaIpcEventHandle_t handle, int release) {
        const OwnedEvent event = open_event(handle);
        if (event.get() == nullptr) {
            return;
        }
        const Stream stream;
        MUST(cudaStreamWaitEvent(stream, event, 0));
        tell_parent("the event before", cudaEventQuery(event));
        tell_parent("the stream before", cudaStreamQuery(stream));
        Signal::give(release);
        MUST(cudaEventSynchronize(event));
        tell_parent("the event after", cudaEventQuery(event));
        tell_parent("the stream after", cudaStreamSynchronize(stream));
    };
    const Event event{shareable_flags};
    const cudaIpcEventHandle_t handle = handle_of(event);
    const Signal release;
    const PendingRecord record{event, release.number()};
    const ChildRun child = run_in_child(one_queue(), importer, handle, release.number());
    CHECK(told_by(child, "the event before") == "cudaErrorNotReady");
    CHECK(told_by(child, "the stream before") == "cudaErrorNotReady");
    CHECK(told_by(child, "the event after") == "cudaSuccess");
    CHECK(told_by(child, "the stream after") == "cudaSuccess");
}

CLAIM("ipc.event-follows-importer",
      .says = "The importer can record a shared event too, and the exporter then sees it pending "
              "until the importer's work is done.",
      .sources = {reference("cudaIpcGetEventHandle"), reference("cudaIpcOpenEventHandle")},
      .needs = {has_ipc_handles(), admits_second_process()})
{
    const auto importer = [](cudaIpcEventHandle_t handle, int recorded, int release) {
        const OwnedEvent event = open_event(handle);
        if (event.get() != nullptr) {
            const PendingRecord record{event, release};
            Signal::give(recorded);
            Signal::await(release);
        }
    };
    const Event event{shareable_flags};
    const cudaIpcEventHandle_t handle = handle_of(event);
    const Signal recorded;
    const Signal release;
    std::future<ChildRun> child = std::async(std::launch::async, [&] {
        const Finally even_if_it_fails{[&] { Signal::give(recorded.number()); }};
        return run_in_child(one_queue(), importer, handle, recorded.number(), release.number());
    });
    Signal::await(recorded.number());
    CHECK(cudaEventQuery(event) == cudaErrorNotReady);
    Signal::give(release.number());
    CHECK(told_by(child.get(), "opening") == "cudaSuccess");
    CHECK(cudaEventQuery(event) == cudaSuccess);
}

CLAIM("ipc.event-is-untimed",
      .says = "An opened event acts as one made with cudaEventDisableTiming, and cudaEventDestroy "
              "frees it.",
      .sources = {reference("cudaIpcOpenEventHandle"), reference("cudaEventElapsedTime")},
      .needs = {has_ipc_handles(), admits_second_process()})
{
    const auto importer = [](cudaIpcEventHandle_t handle) {
        const Event start;
        OwnedEvent event = open_event(handle);
        MUST(cudaEventRecord(start));
        MUST(cudaEventRecord(event));
        synchronize();
        float milliseconds = 0;
        tell_parent_result("timing", cudaEventElapsedTime(&milliseconds, start, event));
        tell_parent_result("destroying", cudaEventDestroy(event.release()));
    };
    const Event event{shareable_flags};
    const ChildRun child = run_in_child(one_queue(), importer, handle_of(event));
    CHECK(told_by(child, "timing") == "cudaErrorInvalidResourceHandle");
    CHECK(told_by(child, "destroying") == "cudaSuccess");
}

CLAIM("ipc.event-handle-needs-flags",
      .says = "Only an event made with cudaEventInterprocess and cudaEventDisableTiming has an "
              "interprocess handle.",
      .sources = {reference("cudaIpcGetEventHandle")}, .needs = {has_ipc_handles()})
{
    const auto check_refused = [](unsigned flags) {
        cudaIpcEventHandle_t handle{};
        check_any_error(cudaIpcGetEventHandle(&handle, Event{flags}));
    };
    variant("both flags", [] { CHECK(is_ipc_data_filled(handle_of(Event{shareable_flags}))); });
    variant("no flags", [&] { check_refused(cudaEventDefault); });
    variant("only without timing", [&] { check_refused(cudaEventDisableTiming); });
}
