#include "green.hpp"

// Events that stand for the work of a whole context, and contexts that wait for an event.
namespace {

/// What the functions are called on: the primary context, a green one that was converted, or a
/// green one by its own handle and its own functions.
enum class Scope : std::uint8_t { primary, converted, green };

/// A context to call the functions on, with streams inside and outside it.
class Bench {
public:
    explicit Bench(Scope scope) : scope_{scope}
    {
        // Whatever a first launch sets up must not wait behind a gate.
        for (CUstream stream : {of_primary_.get(), of_green_.get()}) {
            keep_busy(stream, 0us);
        }
        synchronize();
    }

    [[nodiscard]] CUcontext context() const
    {
        return scope_ == Scope::primary ? primary_ : green_.context();
    }

    [[nodiscard]] CUstream inside() const
    {
        return scope_ == Scope::primary ? of_primary_.get() : of_green_.get();
    }

    [[nodiscard]] CUstream of_primary() const { return of_primary_; }
    [[nodiscard]] CUstream of_green() const { return of_green_; }

    /// One that `record` must take.
    [[nodiscard]] Event event() const
    {
        const InContext current{scope_ == Scope::green ? primary_ : context()};
        return Event{cudaEventDisableTiming};
    }

    CUresult record(CUevent event) const
    {
        return scope_ == Scope::green ? cuGreenCtxRecordEvent(green_, event)
                                      : cuCtxRecordEvent(context(), event);
    }

    CUresult wait(CUevent event) const
    {
        return scope_ == Scope::green ? cuGreenCtxWaitEvent(green_, event)
                                      : cuCtxWaitEvent(context(), event);
    }

private:
    Scope scope_;
    CUcontext primary_ = current_context();
    GreenPartition green_;
    StreamInContext of_primary_{primary_};
    StreamInContext of_green_{green_.context()};
};

bool comes_to_pass(CUevent event, std::chrono::microseconds patience = 100ms)
{
    return eventually([&] { return cuEventQuery(event) == CUDA_SUCCESS; }, patience);
}

void check_captures(const Bench& bench, CUstream stream)
{
    const Event event = bench.event();
    const Gate gate{stream};
    CHECK_SUCCEEDS(bench.record(event));
    CHECK(comes_to_pass(event, 1ms) == false);
    gate.open();
    CHECK(comes_to_pass(event, 1s));
}

/// Streams share hardware queues, so one try may be held up by chance.
bool leaves_out_primary(const Bench& bench)
{
    for (int tries = 0; tries < 3; ++tries) {
        const Stream outside{cudaStreamNonBlocking};
        const Event event = bench.event();
        const Gate gate{outside};
        MUST(bench.record(event));
        const bool has_passed = comes_to_pass(event, 50ms);
        gate.open();
        synchronize();
        if (has_passed) {
            return true;
        }
    }
    return false;
}

void check_records(Scope scope)
{
    const Bench bench{scope};
    variant("a stream of its own", [&] { check_captures(bench, bench.inside()); });
    variant("a second stream of its own",
            [&] { check_captures(bench, StreamInContext{bench.context()}); });
    if (scope == Scope::primary) {
        variant("a green context's stream", [&] { check_captures(bench, bench.of_green()); });
    } else {
        variant("not the primary context's stream", [&] { CHECK(leaves_out_primary(bench)); });
    }
}

void check_ignores_later_work(Scope scope)
{
    const Bench bench{scope};
    const Event event = bench.event();
    const Gate earlier{bench.inside()};
    CHECK_SUCCEEDS(bench.record(event));
    const Gate later{bench.inside()};
    CHECK(cuEventQuery(event) == CUDA_ERROR_NOT_READY);
    earlier.open();
    CHECK(comes_to_pass(event));
}

void check_refuses_foreign_event(Scope scope)
{
    const Bench bench{scope};
    const Event foreign = [] {
        const InContext current{spare_context()};
        return Event{cudaEventDisableTiming};
    }();
    CHECK_FAILS(bench.record(foreign), CUDA_ERROR_INVALID_HANDLE);
}

/// `waiter` gives the stream to try, once the context has been told to wait for `source`.
void check_holds_back(const Bench& bench, CUcontext source, const std::function<CUstream()>& waiter)
{
    auto* const primary = current_context();
    const InContext in_source{source};
    const StreamInContext held{source};
    const Event event{cudaEventDisableTiming};
    const Gate gate{held};
    MUST(cuEventRecord(event, held));

    const InContext in_primary{primary};
    CHECK_SUCCEEDS(bench.wait(event));
    auto* const stream = waiter();
    keep_busy(stream, 0us);
    const auto has_run = [&] { return cuStreamQuery(stream) == CUDA_SUCCESS; };
    CHECK(eventually(has_run, 3ms) == false);
    gate.open();
    CHECK(eventually(has_run));
}

void check_waits(Scope scope)
{
    const Bench bench{scope};
    auto* const primary = current_context();
    variant("a stream of its own",
            [&] { check_holds_back(bench, primary, [&] { return bench.inside(); }); });
    variant("a stream that is made afterwards", [&] {
        std::optional<StreamInContext> stream;
        check_holds_back(bench, primary, [&] { return stream.emplace(bench.context()).get(); });
    });
    variant("an event of another context",
            [&] { check_holds_back(bench, spare_context(), [&] { return bench.inside(); }); });
    if (scope == Scope::primary) {
        variant("a green context's stream",
                [&] { check_holds_back(bench, primary, [&] { return bench.of_green(); }); });
    }
}

void check_wait_spares_the_host(Scope scope)
{
    const Bench bench{scope};
    const Event event{cudaEventDisableTiming};
    const Gate gate{bench.of_primary()};
    MUST(cuEventRecord(event, bench.of_primary()));
    CUresult query = CUDA_SUCCESS;
    const auto wait = [&] {
        MUST(bench.wait(event));
        keep_busy(bench.of_green(), 0us);
        sleep_for(1ms);
        query = cuStreamQuery(bench.of_green());
    };
    CHECK(gate.while_closed(wait) == Call::returns);
    CHECK(query == CUDA_ERROR_NOT_READY);
}

/// The relaxed mode forbids nothing by itself.
void check_spoils_capture(CUstream stream, const std::function<CUresult()>& call)
{
    const Capture capture{stream, cudaStreamCaptureModeRelaxed};
    CHECK_FAILS(call(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CHECK(OUTPUT_OF(CUstreamCaptureStatus, cuStreamIsCapturing(stream, &out)) ==
          CU_STREAM_CAPTURE_STATUS_INVALIDATED);
}

void check_record_in_capture(Scope scope)
{
    const Bench bench{scope};
    const Event event = bench.event();
    check_spoils_capture(bench.inside(), [&] { return bench.record(event); });
}

void check_wait_in_capture(Scope scope, Scope apart_from_the_capture)
{
    variant("a stream of the context is capturing", [&] {
        const Bench bench{scope};
        const Event event{cudaEventDisableTiming};
        MUST(cuEventRecord(event, bench.of_primary()));
        check_spoils_capture(bench.inside(), [&] { return bench.wait(event); });
    });
    variant("the event was captured", [&] {
        const Bench bench{apart_from_the_capture};
        const Event event{cudaEventDisableTiming};
        check_spoils_capture(bench.of_primary(), [&] {
            MUST(cuEventRecord(event, bench.of_primary()));
            return bench.wait(event);
        });
    });
}

} // namespace

TABLE(.sources = {reference("cuCtxRecordEvent")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6"});
ROW("driver.context.record", check_records(Scope::primary),
    .says = "For the primary context, cuCtxRecordEvent captures the work of all its streams and of "
            "its green contexts.");
ROW("driver.context.record-green", check_records(Scope::converted),
    .says = "For a converted green context, cuCtxRecordEvent captures the work of that context "
            "alone.");
ROW("driver.context.record-ignores-later-work", check_ignores_later_work(Scope::primary),
    .says = "An event from cuCtxRecordEvent does not wait for work that the context is given "
            "afterwards.");
ROW("driver.context.record-foreign-event", check_refuses_foreign_event(Scope::primary),
    .says = "cuCtxRecordEvent returns CUDA_ERROR_INVALID_HANDLE for an event of another context.");
ROW("driver.context.record-in-capture", check_record_in_capture(Scope::primary),
    .says = "While a stream of the context is capturing, cuCtxRecordEvent returns "
            "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED and invalidates the capture.");

TABLE(.sources = {reference("cuCtxWaitEvent")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6"});
ROW("driver.context.wait", check_waits(Scope::primary),
    .says =
        "After cuCtxWaitEvent, all new work in the primary context and its green contexts waits "
        "for the event, which may be of any context.");
ROW("driver.context.wait-green", check_waits(Scope::converted),
    .says = "After cuCtxWaitEvent on a converted green context, all new work in it waits for the "
            "event.");
ROW("driver.context.wait-spares-the-host", check_wait_spares_the_host(Scope::primary),
    .says = "cuCtxWaitEvent makes the GPU wait, and not the calling thread.");
ROW("driver.context.wait-in-capture", check_wait_in_capture(Scope::primary, Scope::converted),
    .says = "If the event or a stream of the context is part of a capture, cuCtxWaitEvent returns "
            "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED and invalidates it.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "captured-event-code",
                .correction = "The code for a captured event is CUDA_ERROR_CAPTURED_EVENT. The "
                              "capture is invalidated as promised.",
                .seen = {{"the event was captured", "CUDA_ERROR_CAPTURED_EVENT"}}}});

TABLE(.sources = {reference("cuGreenCtxRecordEvent")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6"});
ROW("driver.green.record", check_records(Scope::green),
    .says = "cuGreenCtxRecordEvent captures the work of all streams of a green context, and no "
            "other.");
ROW("driver.green.record-ignores-later-work", check_ignores_later_work(Scope::green),
    .says = "An event from cuGreenCtxRecordEvent does not wait for work that the green context is "
            "given afterwards.");
ROW("driver.green.record-foreign-event", check_refuses_foreign_event(Scope::green),
    .says = "cuGreenCtxRecordEvent returns CUDA_ERROR_INVALID_HANDLE for an event that is not of "
            "the green context's primary context.");
ROW("driver.green.record-in-capture", check_record_in_capture(Scope::green),
    .says = "While a stream of the green context is capturing, cuGreenCtxRecordEvent returns "
            "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED and invalidates the capture.");

TABLE(.sources = {reference("cuGreenCtxWaitEvent")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6"});
ROW("driver.green.wait", check_waits(Scope::green),
    .says = "After cuGreenCtxWaitEvent, all new work in the green context waits for the event, "
            "which may be of any context.");
ROW("driver.green.wait-spares-the-host", check_wait_spares_the_host(Scope::green),
    .says = "cuGreenCtxWaitEvent makes the GPU wait, and not the calling thread.");
ROW("driver.green.wait-in-capture", check_wait_in_capture(Scope::green, Scope::green),
    .says = "If the event or a stream of the green context is part of a capture, "
            "cuGreenCtxWaitEvent returns CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED and invalidates it.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "captured-event-code",
                .correction = "The code for a captured event is CUDA_ERROR_CAPTURED_EVENT. The "
                              "capture is invalidated as promised.",
                .seen = {{"the event was captured", "CUDA_ERROR_CAPTURED_EVENT"}}}});
