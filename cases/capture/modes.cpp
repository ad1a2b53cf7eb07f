#include "capture_state.hpp"

namespace {

constexpr auto global = cudaStreamCaptureModeGlobal;
constexpr auto local = cudaStreamCaptureModeThreadLocal;
constexpr auto relaxed = cudaStreamCaptureModeRelaxed;

/// Gives the thread's previous mode.
cudaStreamCaptureMode exchange_mode(cudaStreamCaptureMode mode)
{
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    return mode;
}

struct Modes {
    cudaStreamCaptureMode of_capture = global;
    cudaStreamCaptureMode of_caller = global;
};

enum class Caller : std::uint8_t { capturing_thread, other_thread };

/// What becomes of cudaMalloc, the reference's example of an unsafe call, during a capture.
cudaError_t unsafe_call_from(Caller caller, Modes modes)
{
    OwnedDeviceMemory memory; // freeing is unsafe too, so it outlives the capture
    const Stream stream;
    const auto allocate = [&] {
        exchange_mode(modes.of_caller);
        return cudaMalloc(memory.put(), 4);
    };
    return in_another_thread([&] {
        const Finally tidy{[&] { Capture::abandon(stream); }};
        MUST(cudaStreamBeginCapture(stream, modes.of_capture));
        return caller == Caller::capturing_thread ? allocate() : in_another_thread(allocate);
    });
}

} // namespace

CLAIM("capture.mode-exchange",
      .says = "cudaThreadExchangeStreamCaptureMode sets the thread's mode and gives the previous "
              "one, which at first is global.",
      .sources = {reference("cudaThreadExchangeStreamCaptureMode")})
{
    const auto previous = in_another_thread([] {
        return std::vector{exchange_mode(relaxed), exchange_mode(local), exchange_mode(global)};
    });
    CHECK(previous == std::vector{global, relaxed, local});
}

CLAIM("capture.mode-is-per-thread",
      .says = "Changing one thread's capture mode leaves that of other threads alone.",
      .sources = {reference("cudaThreadExchangeStreamCaptureMode")})
{
    const auto of_other_then_own = in_another_thread([] {
        exchange_mode(relaxed);
        return std::vector{in_another_thread([] { return exchange_mode(local); }),
                           exchange_mode(global)};
    });
    CHECK(of_other_then_own == std::vector{global, relaxed});
}

CLAIM("capture.global-restricts-every-thread",
      .says = "A capture in the global mode forbids unsafe calls in its own thread and in others.",
      .sources = {reference("cudaStreamBeginCapture"),
                  reference_type("cudaStreamCaptureModeGlobal")})
{
    const cudaError_t own = unsafe_call_from(Caller::capturing_thread, {.of_capture = global});
    const cudaError_t other = unsafe_call_from(Caller::other_thread, {.of_capture = global});
    CHECK(own != cudaSuccess);
    CHECK(other != cudaSuccess);
    observe("errors in its own thread and in another", std::vector{own, other});
}

CLAIM("capture.thread-local-restricts-own-thread",
      .says = "A capture in the thread-local mode forbids unsafe calls in its own thread only.",
      .sources = {reference("cudaStreamBeginCapture"),
                  reference_type("cudaStreamCaptureModeThreadLocal")})
{
    CHECK(unsafe_call_from(Caller::capturing_thread, {.of_capture = local}) != cudaSuccess);
    CHECK(unsafe_call_from(Caller::other_thread, {.of_capture = local}) == cudaSuccess);
}

CLAIM("capture.relaxed-restricts-no-thread",
      .says = "A capture in the relaxed mode forbids unsafe calls in no thread.",
      .sources = {reference("cudaStreamBeginCapture"),
                  reference_type("cudaStreamCaptureModeRelaxed")})
{
    CHECK(unsafe_call_from(Caller::capturing_thread, {.of_capture = relaxed}) == cudaSuccess);
    CHECK(unsafe_call_from(Caller::other_thread, {.of_capture = relaxed}) == cudaSuccess);
}

CLAIM("capture.thread-local-caller-ignores-others",
      .says = "A thread in the thread-local mode is restricted by its own capture, and not by "
              "another thread's global one.",
      .sources = {reference("cudaThreadExchangeStreamCaptureMode")})
{
    CHECK(unsafe_call_from(Caller::capturing_thread, {.of_caller = local}) != cudaSuccess);
    CHECK(unsafe_call_from(Caller::other_thread, {.of_caller = local}) == cudaSuccess);
}

CLAIM("capture.relaxed-caller-is-free",
      .says = "A thread in the relaxed mode may make unsafe calls during any global capture, its "
              "own included.",
      .sources = {reference("cudaThreadExchangeStreamCaptureMode")})
{
    CHECK(unsafe_call_from(Caller::capturing_thread, {.of_caller = relaxed}) == cudaSuccess);
    CHECK(unsafe_call_from(Caller::other_thread, {.of_caller = relaxed}) == cudaSuccess);
}

CLAIM("capture.relaxed-caller-cannot-query-captured",
      .says = "Even a thread in the relaxed mode cannot query a captured event, though it can "
              "query any other.",
      .sources = {reference("cudaThreadExchangeStreamCaptureMode"), reference("cudaEventQuery")})
{
    const Stream stream;
    const Event ordinary;
    const Event captured;
    MUST(cudaEventRecord(ordinary, stream));
    synchronize();
    const auto [of_ordinary, of_captured] = in_another_thread([&] {
        exchange_mode(relaxed);
        const Capture capture{stream};
        MUST(cudaEventRecord(captured, stream));
        return std::array{cudaEventQuery(ordinary), cudaEventQuery(captured)};
    });
    CHECK(of_ordinary == cudaSuccess);
    CHECK(of_captured != cudaSuccess);
}

CLAIM("capture.relaxed-ends-in-any-thread",
      .says = "A capture in the relaxed mode can be ended by a thread that did not begin it.",
      .sources = {reference("cudaStreamBeginCapture"), reference("cudaStreamEndCapture")})
{
    const Stream stream;
    const Finally tidy{[&] { Capture::abandon(stream); }};
    MUST(cudaStreamBeginCapture(stream, relaxed));
    keep_busy(stream, 0us);
    CHECK(in_another_thread([&] { return ending_capture(stream); }) == cudaSuccess);
}

CLAIM("capture.end-in-wrong-thread",
      .says = "Unless a capture is relaxed, ending it in another thread fails with "
              "cudaErrorStreamCaptureWrongThread.",
      .sources = {reference("cudaStreamEndCapture"),
                  reference_type("cudaErrorStreamCaptureWrongThread")},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    for (const cudaStreamCaptureMode mode : {local, global}) {
        variant(text(mode), [&] {
            const Stream stream;
            const Capture capture{stream, mode};
            CHECK(in_another_thread([&] { return ending_capture(stream); }) ==
                  cudaErrorStreamCaptureWrongThread);
            observe("the stream afterwards", capture_status_of(stream));
        });
    }
    OwnedDeviceMemory memory;
    observe("a later cudaMalloc", cleared(cudaMalloc(memory.put(), 4)));
}
