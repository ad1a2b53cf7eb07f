#include "kit/gpu/gate.hpp"

#include "base/os/thread.hpp"
#include "kit/check.hpp"
#include "kit/gpu/kernels.hpp"
#include "kit/gpu/loading.hpp"
#include "kit/recorder.hpp"
#include "kit/scope.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <future>
#include <optional>
#include <thread>

namespace cuconform::kit {
namespace {

using namespace std::chrono_literals;

struct Slots {
    static constexpr std::size_t count = 4096;
    detail::GateSlot* on_host = nullptr;
    detail::GateSlot* on_device = nullptr;
};

/// Allocated once and never freed: cudaFreeHost would wait behind any other closed gate.
const Slots& slots()
{
    static const Slots all = [] {
        constexpr std::size_t bytes = Slots::count * sizeof(detail::GateSlot);
        void* on_host = nullptr;
        void* on_device = nullptr;
        MUST(cudaHostAlloc(&on_host, bytes, cudaHostAllocMapped | cudaHostAllocPortable));
        std::memset(on_host, 0, bytes);
        MUST(cudaHostGetDevicePointer(&on_device, on_host, 0));
        return Slots{static_cast<detail::GateSlot*>(on_host),
                     static_cast<detail::GateSlot*>(on_device)};
    }();
    return all;
}

/// Ends the variant if a variable shows a setting or a tool that makes kernels take turns.
void give_way_to(const char* variable, const char* what)
{
    if (const char* value = std::getenv(variable);
        value != nullptr && std::strcmp(value, "0") != 0) {
        inconclusive(text(model::contention_mark, what, " makes kernels take turns"));
    }
}

/// Nothing if the call was disturbed for too long to tell. Ends before the gate would expire.
std::optional<Call> watch_call(const std::future<void>& returned, const os::ThreadWatch& caller,
                               const detail::GateSlot& slot, std::chrono::nanoseconds patience)
{
    using std::chrono::nanoseconds;
    constexpr nanoseconds tick = 1ms;
    // A call that needs the GPU again and again waits out a rival's turn each time.
    constexpr int slowdown = 10;
    auto last_look = std::chrono::steady_clock::now();
    const auto deadline = last_look + 300ms;
    nanoseconds last_on_core = caller.time_on_a_core();
    nanoseconds waited{};
    while (returned.wait_for(tick) == std::future_status::timeout) {
        const auto now = std::chrono::steady_clock::now();
        const nanoseconds on_core = caller.time_on_a_core();
        const nanoseconds step = caller.is_asleep() ? now - last_look : on_core - last_on_core;
        waited += std::min(step, 2 * tick); // a longer one may hide a pause of the whole machine
        if (waited >= patience + (slowdown * std::chrono::microseconds{slot.stolen_microseconds})) {
            return Call::blocks;
        }
        if (now > deadline) {
            return std::nullopt;
        }
        last_look = now;
        last_on_core = on_core;
    }
    return Call::returns;
}

} // namespace

Gate::Gate(cudaStream_t stream) : stream_{stream}
{
    // This tool's launches return at once, so the trial below cannot see it.
    give_way_to("NV_SANITIZER_INJECTION_PORT_BASE", "compute-sanitizer");
    const detail::OwnCalls own;
    detail::load_kernels_of_running_claim();
    // A serialized launch returns only after the gate has expired.
    const auto launch_waits = [this] {
        launch();
        open();
        return has_expired();
    };
    // Seeing it twice rules out a host that merely stalled.
    // NOLINTNEXTLINE(misc-redundant-expression): each call is a new launch
    static const bool launches_are_serialized = launch_waits() && launch_waits();
    if (launches_are_serialized) {
        give_way_to("CUDA_LAUNCH_BLOCKING", "CUDA_LAUNCH_BLOCKING");
        give_way_to("CUDA_INJECTION64_PATH", "the tool in CUDA_INJECTION64_PATH");
        inconclusive(
            text(model::blocked_mark, " in its own launch: launches wait for their kernels"));
    }
    launch();
}

Gate::~Gate() // NOLINT(bugprone-exception-escape): current() throws only if none exists
{
    open();
    if (has_expired() && Recorder::exists()) {
        Recorder::current().invalidate(
            text(model::blocked_mark, " before it was opened, as when a call waits behind it"));
    }
}

void Gate::launch()
{
    static std::atomic<std::uint32_t> last_ticket{0};
    ticket_ = ++last_ticket;
    const std::size_t index = ticket_ % Slots::count;
    slot_ = slots().on_host + index;
    slot_->stolen_microseconds = 0;
    detail::launch_gate(slots().on_device + index, ticket_, stream_);
    detail::must(cudaPeekAtLastError(), "the launch of a gate, or an earlier call,");
}

void Gate::open() const
{
    std::atomic_thread_fence(std::memory_order_seq_cst);
    slot_->opened = ticket_;
}

bool Gate::has_expired() const
{
    return slot_->expired == ticket_;
}

void Gate::wait_until_reached() const
{
    const detail::OwnCalls own;
    cudaStreamQuery(stream_); // on WSL, a launch may wait for such a call
    const auto deadline = std::chrono::steady_clock::now() + 100ms;
    while (slot_->reached != ticket_ && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
    if (slot_->reached != ticket_) {
        inconclusive("a gate was not reached in 100 ms: the GPU is too busy");
    }
}

Call Gate::while_closed(const std::function<void()>& call, std::chrono::microseconds patience) const
{
    const os::ThreadWatch caller;
    std::promise<void> returned;
    auto opener = std::async(std::launch::async, [&, has_returned = returned.get_future()] {
        const std::optional<Call> seen = watch_call(has_returned, caller, *slot_, patience);
        open();
        return seen;
    });
    {
        const Finally even_if_it_throws{[&] { returned.set_value(); }};
        call();
    }
    const std::optional<Call> seen = opener.get();
    if (!seen) {
        held_up_by("other work delayed a call, which so could not be told from one that blocks");
    }
    return *seen;
}

void require_asynchronous_launches()
{
    const detail::OwnCalls own;
    Gate{}.open();
    MUST(cudaDeviceSynchronize());
}

} // namespace cuconform::kit
