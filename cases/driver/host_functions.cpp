#include "driver.hpp"

namespace {

/// Host code for a stream to run. It outlasts the device's work, so declare it before any Gate.
class HostWork {
public:
    explicit HostWork(std::function<void()> work) : work_{std::move(work)} {}

    void queue(CUstream stream) { CHECK_SUCCEEDS(cuLaunchHostFunc(stream, run, this)); }

private:
    static void run(void* self) { static_cast<HostWork*>(self)->work_(); }

    std::function<void()> work_;
    Finally drain_{[] { cudaDeviceSynchronize(); }};
};

/// What host code reads where a slow kernel stores 7. If the streams differ, an event joins them.
int seen_after_kernel(int* written, CUstream of_kernel, CUstream of_host)
{
    const Event stored;
    int seen = -1;
    HostWork work{[&] { seen = *written; }};
    const Gate gate{of_kernel};
    keep_busy(of_kernel, 300us);
    storing(written, 7).queue(of_kernel);
    if (of_host != of_kernel) {
        MUST(cudaEventRecord(stored, of_kernel));
        MUST(cudaStreamWaitEvent(of_host, stored));
    }
    work.queue(of_host);
    gate.open();
    synchronize();
    return seen;
}

} // namespace

CLAIM("driver.launch.host-function-follows-work",
      .says = "cuLaunchHostFunc calls a function with its data, after the earlier work of its "
              "stream and of the streams joined to it.",
      .sources = {reference("cuLaunchHostFunc")})
{
    const Stream stream{cudaStreamNonBlocking};
    variant("its own stream",
            [&] { CHECK(seen_after_kernel(PinnedArray<int>(1), stream, stream) == 7); });
    variant("a joined stream",
            [&] { CHECK(seen_after_kernel(PinnedArray<int>(1), Stream{}, stream) == 7); });
}

CLAIM("driver.launch.host-function-holds-work",
      .says = "Later work in a stream waits until a function from cuLaunchHostFunc has returned.",
      .sources = {reference("cuLaunchHostFunc")})
{
    const PinnedArray<int> written(1);
    const DeviceValue<int> seen;
    const Stream stream{cudaStreamNonBlocking};
    HostWork work{[&] {
        sleep_for(500us);
        written[0] = 7;
    }};
    const Gate gate{stream};
    work.queue(stream);
    copying(seen, written).queue(stream);
    gate.open();
    CHECK(seen.read() == 7);
}

CLAIM("driver.launch.host-functions-keep-order",
      .says = "cuLaunchHostFunc does not wait for its stream, whose functions then run once each, "
              "in the order queued.",
      .sources = {reference("cuLaunchHostFunc")})
{
    const Stream stream;
    std::string order;
    HostWork a{[&] { order += 'a'; }};
    HostWork b{[&] { order += 'b'; }};
    a.queue(stream); // the first in a process starts a thread, which takes time
    const Gate gate{stream};
    const auto queue_the_rest = [&] {
        b.queue(stream);
        b.queue(stream);
        a.queue(stream);
    };
    CHECK(gate.while_closed(queue_the_rest) == Call::returns);
    synchronize();
    CHECK(order == "abba");
}

CLAIM("driver.launch.host-function-uses-attached-memory",
      .says = "A function from cuLaunchHostFunc may use the managed memory that is attached to its "
              "stream.",
      .sources = {reference("cuLaunchHostFunc")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .thorough = true)
{
    const Stream stream;
    const ManagedArray<int> written(1);
    MUST(cuStreamAttachMemAsync(stream, driver_address(written), 0, CU_MEM_ATTACH_SINGLE));
    CHECK(seen_after_kernel(written, stream, stream) == 7);
}
