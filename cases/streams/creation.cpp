#include "stream_probes.hpp"

#include <climits>

namespace {

unsigned flags_of(cudaStream_t stream)
{
    unsigned flags = ~0U;
    MUST(cudaStreamGetFlags(stream, &flags));
    return flags;
}

} // namespace

CLAIM("streams.create-and-destroy", .says = "Streams can be created and destroyed.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列"),
                  reference("cudaStreamCreate"), reference("cudaStreamDestroy")})
{
    const DeviceValue<int> written;
    OwnedStream stream;
    CHECK_SUCCEEDS(cudaStreamCreate(stream.put()));
    CHECK(stream.get() != nullptr);
    unsigned flags = 0;
    MUST(cudaStreamGetFlags(stream, &flags));
    CHECK(flags == unsigned{cudaStreamDefault});
    store_on_device(written, 7, stream);
    CHECK_SUCCEEDS(cudaStreamDestroy(stream.release()));
    CHECK(written.read() == 7);
}

CLAIM("streams.priorities",
      .says = "From compute capability 3.5, streams can be created with priorities.",
      .sources = {tutorial::basics("Stream的调度")},
      .about = {"cudaStreamCreateWithPriority", "cudaDeviceGetStreamPriorityRange"},
      .needs = {compute_capability >= "3.5"})
{
    int least = 0;
    int greatest = 0;
    MUST(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(greatest < least); // a lower number is a higher priority
    for (int asked = greatest; asked <= least; ++asked) {
        OwnedStream stream;
        MUST(cudaStreamCreateWithPriority(stream.put(), cudaStreamDefault, asked));
        int given = 1;
        MUST(cudaStreamGetPriority(stream, &given));
        CHECK(given == asked);
    }
    observe("priority levels", least - greatest + 1);
}

CLAIM("streams.flags-read-back",
      .says = "cudaStreamGetFlags gives the flags that cudaStreamCreateWithFlags was given.",
      .sources = {reference("cudaStreamGetFlags"), reference("cudaStreamCreateWithFlags")})
{
    const auto check_kept = [](unsigned flags) {
        OwnedStream stream;
        MUST(cudaStreamCreateWithFlags(stream.put(), flags));
        CHECK(flags_of(stream) == flags);
    };
    variant("cudaStreamDefault", [&] { check_kept(cudaStreamDefault); });
    variant("cudaStreamNonBlocking", [&] { check_kept(cudaStreamNonBlocking); });
    observe("flags of cudaStreamLegacy", flags_of(cudaStreamLegacy));
    observe("flags of cudaStreamPerThread", flags_of(cudaStreamPerThread));
}

CLAIM("streams.priority-stream-takes-flags",
      .says = "cudaStreamCreateWithPriority makes a non-blocking stream when given that flag.",
      .sources = {reference("cudaStreamCreateWithPriority")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1})
{
    OwnedStream stream;
    MUST(cudaStreamCreateWithPriority(stream.put(), cudaStreamNonBlocking,
                                      stream_priorities().greatest));
    CHECK(flags_of(stream) == unsigned{cudaStreamNonBlocking});
    CHECK(finishing_work_in(stream, nullptr) == Call::returns);
}

CLAIM("streams.unknown-flags-refused",
      .says = "Creating a stream with a flag that is not listed fails with cudaErrorInvalidValue.",
      .sources = {reference("cudaStreamCreateWithFlags"),
                  reference("cudaStreamCreateWithPriority")},
      .remark = "The reference implies this: it lists the valid flags, and that one code.")
{
    constexpr unsigned unknown = 0x100;
    variant("cudaStreamCreateWithFlags", [&] {
        OwnedStream stream;
        CHECK_FAILS(cudaStreamCreateWithFlags(stream.put(), unknown), cudaErrorInvalidValue);
    });
    variant("cudaStreamCreateWithPriority", [&] {
        OwnedStream stream;
        CHECK_FAILS(cudaStreamCreateWithPriority(stream.put(), unknown, 0), cudaErrorInvalidValue);
    });
}

CLAIM("streams.priority-clamped",
      .says = "A stream created with a priority outside the device's range gets the nearer end of "
              "that range.",
      .sources = {reference("cudaStreamCreateWithPriority"), reference("cudaStreamGetPriority"),
                  reference("cudaDeviceGetStreamPriorityRange")})
{
    const auto given_for = [](int asked) {
        OwnedStream stream;
        MUST(cudaStreamCreateWithPriority(stream.put(), cudaStreamDefault, asked));
        return priority_of_stream(stream);
    };
    const StreamPriorities range = stream_priorities();
    variant("one too high", [&] { CHECK(given_for(range.greatest - 1) == range.greatest); });
    variant("one too low", [&] { CHECK(given_for(range.least + 1) == range.least); });
    variant("INT_MIN", [&] { CHECK(given_for(INT_MIN) == range.greatest); });
    variant("INT_MAX", [&] { CHECK(given_for(INT_MAX) == range.least); });
}

CLAIM("streams.default-priority-is-zero",
      .says = "A stream that was given no priority has priority 0.",
      .sources = {reference("cudaStreamGetPriority")})
{
    variant("a created stream", [] { CHECK(priority_of_stream(Stream{}) == 0); });
    variant("cudaStreamLegacy", [] { CHECK(priority_of_stream(cudaStreamLegacy) == 0); });
    variant("cudaStreamPerThread", [] { CHECK(priority_of_stream(cudaStreamPerThread) == 0); });
}

CLAIM("streams.priority-range-shows-support",
      .says = "The range of stream priorities is 0 to 0 only on a device that does not support "
              "them.",
      .sources = {reference("cudaDeviceGetStreamPriorityRange"),
                  reference_type("cudaDevAttrStreamPrioritiesSupported")})
{
    const auto [least, greatest] = stream_priorities();
    const bool has_range = least != 0 || greatest != 0;
    CHECK(has_range == (device_attribute(cudaDevAttrStreamPrioritiesSupported) == 1));
    observe("least priority", least);
    observe("greatest priority", greatest);
}

CLAIM("streams.priority-range-outputs-optional",
      .says = "Either output of cudaDeviceGetStreamPriorityRange may be null, and the other is "
              "still filled.",
      .sources = {reference("cudaDeviceGetStreamPriorityRange")})
{
    int least = 1000;
    int greatest = 1000;
    CHECK_SUCCEEDS(cudaDeviceGetStreamPriorityRange(&least, nullptr));
    CHECK_SUCCEEDS(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
    CHECK_SUCCEEDS(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    CHECK(least == stream_priorities().least);
    CHECK(greatest == stream_priorities().greatest);
}

CLAIM("streams.destroy-does-not-wait",
      .says = "cudaStreamDestroy returns at once while the stream has work pending, and that work "
              "still runs.",
      .sources = {reference("cudaStreamDestroy")})
{
    const DeviceValue<int> order;
    Stream stream;
    const Gate gate{stream};
    appending(order, 1).queue(stream);
    appending(order, 2).queue(stream);
    CHECK(gate.while_closed([&] { MUST(cudaStreamDestroy(stream.release())); }) == Call::returns);
    CHECK(order.read() == 12);
    observe("destroying stream 0", cleared(cudaStreamDestroy(nullptr)));
}
