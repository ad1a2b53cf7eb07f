#include "host_threads.hpp"

#include <set>

namespace {

/// Makes a call that fails with cudaErrorInvalidDevice.
void cause_error()
{
    int value = 0;
    static_cast<void>(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1));
}

} // namespace

CLAIM("concurrency.error-stays-in-its-thread",
      .says = "A failed call sets the last error of its own host thread, and of no other.",
      .sources = {reference("cudaPeekAtLastError")})
{
    const cudaError_t in_failing_thread = in_another_thread([] {
        cause_error();
        return cudaPeekAtLastError();
    });
    CHECK(in_failing_thread == cudaErrorInvalidDevice);
    CHECK(cleared(cudaPeekAtLastError()) == cudaSuccess);
}

CLAIM("concurrency.error-is-reset-per-thread",
      .says = "cudaGetLastError neither returns nor resets the error of another host thread.",
      .sources = {reference("cudaGetLastError")})
{
    cause_error();
    CHECK(in_another_thread([] { return cudaGetLastError(); }) == cudaSuccess);
    CHECK(cleared(cudaGetLastError()) == cudaErrorInvalidDevice);
}

CLAIM("concurrency.new-thread-gets-primary-context",
      .says = "A new host thread has no context until its first call that needs one, and then has "
              "the same as every other thread.",
      .sources = {reference_section("Interactions with the CUDA Driver API"),
                  guide("Initialization")})
{
    synchronize();
    const bool makes_a_call = CONTROL(true, false);
    const auto [before, after] = in_another_thread([&] {
        auto* const at_first = current_context();
        if (makes_a_call) {
            const Stream stream;
        }
        return std::array{at_first, current_context()};
    });
    CHECK(before == nullptr);
    CHECK(after == current_context());
}

CLAIM("concurrency.racing-first-calls-share-context",
      .says = "Host threads that all make a process's first CUDA call at once end up with one "
              "context.",
      .sources = {guide("Initialization"), reference("cudaSetDevice")}, .kind = Kind::own_process,
      .variables = one_queue(), .shares_gpu = true)
{
    const ChildRun run = run_in_child([] {
        const std::vector<void*> contexts = on_many_host_threads([](int) {
            MUST(cudaSetDevice(0));
            CUcontext context = nullptr;
            cuCtxGetCurrent(&context); // a failure leaves the thread without one
            return static_cast<void*>(context);
        });
        std::printf("%zu distinct, %td missing\n",
                    std::set(contexts.begin(), contexts.end()).size(),
                    std::ranges::count(contexts, nullptr));
    });
    CHECK(run.lines == Lines{"1 distinct, 0 missing"});
}

CLAIM("concurrency.memory-crosses-threads",
      .says = "Device memory allocated by one host thread can be used by others, also after that "
              "thread has ended.",
      .sources = {guide("Initialization")}, .about = {"cudaMemset"},
      .remark = "The guide implies this: all host threads share the primary context.")
{
    const auto memory = in_another_thread([] { return DeviceArray<char>(4); });
    CHECK(in_another_thread([&] { return cudaMemset(memory, 7, 4); }) == cudaSuccess);
    CHECK(memory.read() == std::vector<char>(4, 7));
}

CLAIM("concurrency.events-cross-threads",
      .says = "One host thread can make a stream wait for an event that another recorded, in "
              "streams that a third created.",
      .sources = {guide("Initialization")}, .about = {"cudaEventRecord", "cudaStreamWaitEvent"},
      .remark = "The guide implies this: all host threads share the primary context.")
{
    const DeviceValue<int> order;
    const Stream producer;
    const Stream consumer;
    const Event event;
    const Gate gate{producer};
    keep_busy(producer, 300us);
    in_another_thread([&] {
        appending(order, 1).queue(producer);
        MUST(cudaEventRecord(event, producer));
    });
    in_another_thread([&] {
        MUST(cudaStreamWaitEvent(consumer, event));
        appending(order, 2).queue(consumer);
    });
    gate.open();
    CHECK(order.read() == 12);
}

CLAIM("concurrency.device-synchronize-covers-threads",
      .says = "cudaDeviceSynchronize waits for the work that other host threads have queued.",
      .sources = {reference("cudaDeviceSynchronize")})
{
    const Stream stream{cudaStreamNonBlocking};
    in_another_thread([&] { keep_busy(stream, 2ms); });
    MUST(cudaDeviceSynchronize());
    CHECK(cudaStreamQuery(stream) == cudaSuccess);
}

CLAIM("concurrency.waiting-thread-holds-no-other",
      .says = "While one host thread waits for a stream, another can run work in a different one.",
      .sources = {reference("cudaStreamSynchronize"), guide("Initialization")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1},
      .remark = "The reference implies this: the call blocks the thread that makes it.")
{
    const Stream held;
    const Stream free;
    const Gate gate{held};
    std::latch about_to_wait{1};
    std::future<cudaError_t> waiter = std::async(std::launch::async, [&] {
        cudaStreamQuery(held); // a thread's first call is slow
        about_to_wait.count_down();
        return cudaStreamSynchronize(held);
    });
    about_to_wait.wait();
    const Call call = gate.while_closed([&] {
        for (int round = 0; round < 16; ++round) {
            keep_busy(free, 10us);
            MUST(cudaStreamSynchronize(free));
        }
    });
    CHECK(call == Call::returns);
    MUST(waiter.get());
}
