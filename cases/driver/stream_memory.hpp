#pragma once

#include "driver.hpp"

#include <atomic>
#include <future>

// What the claims about a stream's operations on memory share.

using MemoryOperations = std::vector<CUstreamBatchMemOpParams>;

inline void require_64_bit_memory_operations()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS) == 1,
                       "64-bit stream memory operations");
}

/// The device's address of pinned or registered memory.
inline CUdeviceptr address_for_memory_operation(void* on_host)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUdeviceptr, cuMemHostGetDevicePointer(&out, on_host, 0));
}

inline CUstreamBatchMemOpParams
write_operation(CUdeviceptr address, std::uint64_t value,
                CUstreamBatchMemOpType type = CU_STREAM_MEM_OP_WRITE_VALUE_32)
{
    CUstreamBatchMemOpParams made{.pad = {}};
    made.writeValue = {type, address, {.value64 = value}, 0, 0};
    return made;
}

/// Only for a stream that is in the care of a `WaitingStream`, or for a condition that is met.
inline CUstreamBatchMemOpParams
wait_operation(CUdeviceptr address, std::uint64_t value, unsigned flags,
               CUstreamBatchMemOpType type = CU_STREAM_MEM_OP_WAIT_VALUE_32)
{
    CUstreamBatchMemOpParams made{.pad = {}};
    made.waitValue = {type, address, {.value64 = value}, flags, 0};
    return made;
}

/// A condition on a word, with a content that does not meet it, and one that does.
struct StreamWaitCondition {
    unsigned flags{};
    std::uint64_t value{};
    std::uint64_t unmet{};
    std::uint64_t met{};
};

/// A stream, and a word of mapped memory for it to wait on. Such a wait has no deadline, so a
/// thread ends it: when this object is destroyed, or after 400 ms if the claim is stuck.
class WaitingStream {
public:
    explicit WaitingStream(const StreamWaitCondition& condition)
    {
        require_asynchronous_launches(); // it also loads the kit's kernels
        set(condition.unmet);
        rescuer_ = std::async(std::launch::async, [this, condition, ended = ended_.get_future()] {
            has_expired_ = ended.wait_for(400ms) == std::future_status::timeout;
            // The others serve a wait that has mistaken its flags.
            const std::array<std::uint64_t, 4> contents{condition.met, condition.value, 0, ~0ULL};
            for (std::size_t turn = 0; !is_drained_; ++turn) {
                set(contents[turn % contents.size()]);
                sleep_for(50us);
            }
        });
    }

    WaitingStream(const WaitingStream&) = delete;
    WaitingStream& operator=(const WaitingStream&) = delete;
    WaitingStream(WaitingStream&&) = delete;
    WaitingStream& operator=(WaitingStream&&) = delete;
    ~WaitingStream() = default;

    [[nodiscard]] CUstream stream() const { return stream_; }
    [[nodiscard]] CUdeviceptr address() const { return address_; }
    [[nodiscard]] bool has_expired() const { return has_expired_; }

    void set(std::uint64_t content) const { std::atomic_ref{word_[0]} = content; }

private:
    PinnedArray<std::uint64_t> word_ = PinnedArray<std::uint64_t>(1);
    CUdeviceptr address_ = address_for_memory_operation(word_);
    Stream stream_{cudaStreamNonBlocking};
    std::atomic<bool> has_expired_{false};
    std::atomic<bool> is_drained_{false};
    std::promise<void> ended_;
    std::future<void> rescuer_;
    Finally drain_{[this] {
        ended_.set_value();
        cudaDeviceSynchronize();
        is_drained_ = true;
    }};
};

/// Queues a wait on the address. What it makes must outlive the experiment.
using QueueStreamWait = std::function<void(CUstream, CUdeviceptr)>;

/// Checks that a kernel behind the wait runs once the condition is met, and not before.
inline void check_stream_waits(const StreamWaitCondition& condition,
                               const QueueStreamWait& queue_wait)
{
    const PinnedArray<int> progress(1);
    const WaitingStream waiting{condition};
    const auto step = [&] { return std::atomic_ref{progress[0]}.load(); };
    const auto reaches = [&](int wanted) {
        const Unbroken set_up;
        cudaStreamQuery(waiting.stream()); // on WSL, a launch may wait for such a call
        return eventually([&] { return step() >= wanted; }, 150ms);
    };
    storing(progress, 1).queue(waiting.stream());
    queue_wait(waiting.stream(), waiting.address());
    storing(progress, 2).queue(waiting.stream());
    const bool has_begun = reaches(1);
    sleep_for(200us); // its chance to go on too early
    const bool went_on_early = step() == 2;
    waiting.set(condition.met);
    const bool went_on = reaches(2);
    if (!has_begun || waiting.has_expired()) {
        inconclusive("a stream did not reach its wait in time");
    }
    CHECK(went_on_early == false);
    CHECK(went_on);
}
