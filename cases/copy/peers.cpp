#include "blocks.hpp"
#include "calls.hpp"

// A peer copy needs no peer access, and its ends may be on one device. So one GPU tests most of it.
namespace {

void with_peer_copies(const auto& check)
{
    with_async_copy("cudaMemcpyPeer", cudaMemcpyPeer, cudaMemcpyPeerAsync, check);
}

void with_3d_peer_copies(const auto& check)
{
    with_async_copy("cudaMemcpy3DPeer", cudaMemcpy3DPeer, cudaMemcpy3DPeerAsync, check);
}

/// One int, as a box of bytes.
cudaMemcpy3DPeerParms int_between(void* to, int to_device, void* from, int from_device)
{
    return {nullptr,       {},        {from, 1, 1, 2}, from_device, nullptr, {},
            {to, 1, 1, 2}, to_device, {1, 2, 2}};
}

using IntCopy = std::function<cudaError_t(int* to, int to_device, int* from, int from_device)>;

/// The two functions without Async, each as a variant.
void with_serializing_copies(const std::function<void(const IntCopy&)>& check)
{
    variant("cudaMemcpyPeer", [&] {
        check([](int* to, int to_device, const int* from, int from_device) {
            return cudaMemcpyPeer(to, to_device, from, from_device, sizeof(int));
        });
    });
    variant("cudaMemcpy3DPeer", [&] {
        check([](int* to, int to_device, int* from, int from_device) {
            const cudaMemcpy3DPeerParms parameters = int_between(to, to_device, from, from_device);
            return cudaMemcpy3DPeer(&parameters);
        });
    });
}

/// A held kernel in `writer` stores 7, the copy moves it, and a kernel in `reader` reports what
/// arrived. One of the streams is the default stream, and the other has the flags.
int seen_across_copy(const IntCopy& copy, cudaStream_t writer, cudaStream_t reader, unsigned flags)
{
    const DeviceArray<int> values(3);
    MUST(copy(values + 1, 0, values, 0)); // the first use may load a kernel
    synchronize();
    const Gate gate{writer};
    storing(values, 7).queue(writer);
    gate.while_closed([&] {
        MUST(copy(values + 1, 0, values, 0));
        copying(values + 2, values + 1).queue(reader);
        if (flags == cudaStreamNonBlocking) { // only the copy can hold the reader back: let it try
            MUST(cudaStreamSynchronize(reader));
        }
    });
    return values.read().back();
}

void with_other_streams(const std::function<void(cudaStream_t, unsigned flags)>& check)
{
    variant("a blocking stream", [&] { check(Stream{}, cudaStreamDefault); });
    variant("a non-blocking stream",
            [&] { check(Stream{cudaStreamNonBlocking}, cudaStreamNonBlocking); });
}

std::array<int, 2> missing_devices()
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    return {-1, count};
}

/// What `make` gives while the second GPU is current.
auto on_second_gpu(const auto& make)
{
    const OnSecondGpu current;
    return make();
}

constexpr CopyBox peer_box{.to = {3, 2, 1}, .from = {5, 1, 2}, .extent = {21, 7, 3}};

} // namespace

CLAIM("copy.peer-exact-bytes",
      .says = "A peer copy moves just the bytes asked for, also when both ends are on one device.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpyPeerAsync")},
      .remark = "The reference speaks of two devices, and does not require them to differ.")
{
    with_peer_copies([](const auto& copy) {
        const CopyEnds ends = copy_ends(copy_within_device);
        for (const std::size_t count : {0U, 301U}) {
            check_box_copied(copy(ends.target.at(), 0, ends.source.at(), 0, count), ends,
                             {.extent = {count, 1, 1}});
        }
    });
}

CLAIM("copy.3d-peer-box",
      .says = "A 3D peer copy moves a box from one position to another, between pointers or CUDA "
              "arrays, also when both ends are on one device.",
      .sources = {reference("cudaMemcpy3DPeer"), reference("cudaMemcpy3DPeerAsync"),
                  reference_type("cudaMemcpy3DPeerParms")})
{
    with_3d_peer_copies([](const auto& copy) {
        const auto check = [&](const CopyEnds& ends) {
            const auto parameters = copy_parameters<cudaMemcpy3DPeerParms>(ends, peer_box);
            check_box_copied(copy(&parameters), ends, peer_box);
        };
        on_copy_routes(std::array{copy_within_device}, {.slices = 5}, check);
        on_copy_routes(copy_routes_with_arrays, {.slices = 5}, check);
    });
}

CLAIM("copy.peer-invalid-device",
      .says = "A peer copy returns cudaErrorInvalidDevice if either ordinal names no device.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpyPeerAsync"),
                  reference("cudaMemcpy3DPeer"), reference("cudaMemcpy3DPeerAsync")})
{
    const DeviceArray<int> values(2);
    const auto check = [&](const auto& copy_between) {
        for (const int missing : missing_devices()) {
            CHECK_FAILS(copy_between(missing, 0), cudaErrorInvalidDevice);
            CHECK_FAILS(copy_between(0, missing), cudaErrorInvalidDevice);
        }
    };
    with_peer_copies([&](const auto& copy) {
        check([&](int to, int from) { return copy(values + 1, to, values, from, sizeof(int)); });
    });
    with_3d_peer_copies([&](const auto& copy) {
        check([&](int to, int from) {
            const cudaMemcpy3DPeerParms parameters = int_between(values + 1, to, values, from);
            return copy(&parameters);
        });
    });
}

CLAIM("copy.3d-peer-width-within-pitch",
      .says = "A 3D peer copy of several rows returns cudaErrorInvalidPitchValue if they are wider "
              "than a pitch.",
      .sources = {reference("cudaMemcpy3DPeer"), reference("cudaMemcpy3DPeerAsync")},
      .remark = "Implied: the reference lists this code for a bad pitch, and names no bad pitch. A "
                "single row needs no pitch, so it is only observed.")
{
    const CopyEnds ends = copy_ends(copy_within_device);
    with_3d_peer_copies([&](const auto& copy) {
        for (const auto end : {&cudaMemcpy3DPeerParms::srcPtr, &cudaMemcpy3DPeerParms::dstPtr}) {
            auto parameters = copy_parameters<cudaMemcpy3DPeerParms>(ends, {.extent = {16, 2, 1}});
            (parameters.*end).pitch = 15;
            CHECK_FAILS(copy(&parameters), cudaErrorInvalidPitchValue);
            parameters.extent.height = 1;
            observe(end == &cudaMemcpy3DPeerParms::srcPtr ? "one row, the source's pitch"
                                                          : "one row, the target's pitch",
                    cleared(copy(&parameters)));
        }
    });
}

CLAIM("copy.peer-does-not-wait",
      .says =
          "cudaMemcpyPeer and cudaMemcpy3DPeer between device memory return without waiting for "
          "earlier work.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpy3DPeer")})
{
    with_serializing_copies([](const IntCopy& copy) {
        const DeviceArray<int> values(std::vector{7, 0});
        CHECK(copy_behind_gate(nullptr, [&] { return copy(values + 1, 0, values, 0); }) ==
              Call::returns);
        CHECK(values.read() == std::vector{7, 7});
    });
}

CLAIM("copy.3d-peer-waits-with-host-memory",
      .says = "cudaMemcpy3DPeer is synchronous with the host when one of its ends is host memory.",
      .sources = {reference("cudaMemcpy3DPeer")},
      .remark = "Implied: the reference says that it is synchronous only then.")
{
    const DeviceArray<int> device(1);
    const PinnedArray<int> pinned(1);
    const Event ahead;
    const auto check_waits = [&](int* to, int* from) {
        const cudaMemcpy3DPeerParms parameters = int_between(to, 0, from, 0);
        keep_busy(nullptr, 2ms); // so that a copy that was merely queued is still pending
        MUST(cudaEventRecord(ahead));
        MUST(cudaMemcpy3DPeer(&parameters));
        CHECK(cudaEventQuery(ahead) == cudaSuccess);
    };
    variant("from pinned memory", [&] { check_waits(device, pinned); });
    variant("to pinned memory", [&] { check_waits(pinned, device); });
}

CLAIM("copy.peer-follows-pending-work",
      .says = "cudaMemcpyPeer and cudaMemcpy3DPeer run after all work pending on the device, in "
              "whatever stream.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpy3DPeer")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "peer-copy-on-one-device",
                  .correction = "With both ends on one device, the copy does not wait for a "
                                "non-blocking stream, and can read its source before that stream "
                                "has written it. It does wait for a blocking stream.",
                  .seen = {{"cudaMemcpyPeer, a non-blocking stream", "0"},
                           {"cudaMemcpy3DPeer, a non-blocking stream", "0"}}}})
{
    with_serializing_copies([](const IntCopy& copy) {
        with_other_streams([&](cudaStream_t other, unsigned flags) {
            CHECK(seen_across_copy(copy, other, nullptr, flags) == 7);
        });
    });
}

CLAIM("copy.peer-precedes-later-work",
      .says = "cudaMemcpyPeer and cudaMemcpy3DPeer run before all work given to the device later, "
              "in whatever stream.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpy3DPeer")},
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "peer-copy-on-one-device",
           .correction =
               "With both ends on one device, later work in a non-blocking stream does not wait "
               "for the copy, and can read its target too early. A blocking stream does wait.",
           .seen = {{"cudaMemcpyPeer, a non-blocking stream", "0"},
                    {"cudaMemcpy3DPeer, a non-blocking stream", "0"}}}})
{
    with_serializing_copies([](const IntCopy& copy) {
        with_other_streams([&](cudaStream_t other, unsigned flags) {
            CHECK(seen_across_copy(copy, nullptr, other, flags) == 7);
        });
    });
}

CLAIM("copy.peer-async-is-queued",
      .says = "An Async peer copy returns at once, and takes its turn in the stream.",
      .sources = {reference("cudaMemcpyPeerAsync"), reference("cudaMemcpy3DPeerAsync")})
{
    const DeviceArray<int> values(2);
    variant("cudaMemcpyPeerAsync", [&] {
        check_copy_is_queued(values + 1, values, [](int* to, const int* from, cudaStream_t stream) {
            return cudaMemcpyPeerAsync(to, 0, from, 0, sizeof(int), stream);
        });
    });
    variant("cudaMemcpy3DPeerAsync", [&] {
        check_copy_is_queued(values + 1, values, [](int* to, int* from, cudaStream_t stream) {
            const cudaMemcpy3DPeerParms parameters = int_between(to, 0, from, 0);
            return cudaMemcpy3DPeerAsync(&parameters, stream);
        });
    });
}

CLAIM("copy.peer-async-ignores-other-streams",
      .says = "An Async peer copy does not wait for the work of other streams.",
      .sources = {reference("cudaMemcpyPeerAsync"), reference("cudaMemcpy3DPeerAsync")},
      .needs = {attribute(cudaDevAttrConcurrentKernels) == 1},
      .remark = "The reference offers the Async forms as the way to avoid serializing.")
{
    const Stream held;
    const Stream stream;
    const auto check = [&](const std::function<cudaError_t(int* to, int* from)>& copy) {
        const DeviceArray<int> values(std::vector{7, 0});
        CHECK(copy_behind_gate(held, [&] {
                  MUST(copy(values + 1, values));
                  return cudaStreamSynchronize(stream);
              }) == Call::returns);
        CHECK(values.read() == std::vector{7, 7});
    };
    variant("cudaMemcpyPeerAsync", [&] {
        check([&](int* to, const int* from) {
            return cudaMemcpyPeerAsync(to, 0, from, 0, sizeof(int), stream);
        });
    });
    variant("cudaMemcpy3DPeerAsync", [&] {
        check([&](int* to, int* from) {
            const cudaMemcpy3DPeerParms parameters = int_between(to, 0, from, 0);
            return cudaMemcpy3DPeerAsync(&parameters, stream);
        });
    });
}

CLAIM("copy.peer-between-gpus",
      .says = "Each peer copy carries data from one GPU to another, without peer access.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpyPeerAsync"),
                  reference("cudaMemcpy3DPeer"), reference("cudaMemcpy3DPeerAsync")},
      .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const auto check_there_and_back = [](const IntCopy& copy) {
        const DeviceArray<int> here(std::vector{0x01020304, 0});
        const auto there = on_second_gpu([] { return DeviceArray<int>(1); });
        MUST(copy(there, 1, here, 0));
        MUST(copy(here + 1, 0, there, 1));
        CHECK(here.read().back() == 0x01020304);
    };
    with_peer_copies([&](const auto& copy) {
        check_there_and_back([&](auto... ends) { return copy(ends..., sizeof(int)); });
    });
    with_3d_peer_copies([&](const auto& copy) {
        check_there_and_back([&](auto... ends) {
            const cudaMemcpy3DPeerParms parameters = int_between(ends...);
            return copy(&parameters);
        });
    });
}

CLAIM("copy.peer-follows-other-gpu",
      .says =
          "cudaMemcpyPeer and cudaMemcpy3DPeer run after the work pending on the source device, "
          "though another device is current.",
      .sources = {reference("cudaMemcpyPeer"), reference("cudaMemcpy3DPeer")},
      .needs = {gpu_count >= 2})
{
    open_second_gpu();
    with_serializing_copies([](const IntCopy& copy) {
        const DeviceArray<int> here(1);
        const auto there = on_second_gpu([] { return DeviceArray<int>(1); });
        const Gate gate;
        storing(here, 7).queue();
        gate.while_closed([&] {
            on_second_gpu([&] {
                MUST(copy(there, 1, here, 0));
                synchronize();
            });
        });
        CHECK(on_second_gpu([&] { return there.read(); }) == std::vector{7});
    });
}

CLAIM("copy.peer-async-ignores-other-gpu",
      .says = "cudaMemcpyPeerAsync does not wait for the work of other devices, not even the "
              "target's.",
      .sources = {reference("cudaMemcpyPeerAsync")}, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const DeviceArray<int> target(1);
    const auto source = on_second_gpu([] { return DeviceArray<int>(std::vector{7}); });
    const Stream stream = on_second_gpu([] { return Stream{}; });
    const auto copy_and_finish = [&] {
        MUST(cudaMemcpyPeerAsync(target, 0, source, 1, sizeof(int), stream));
        return cudaStreamSynchronize(stream);
    };
    CHECK(copy_behind_gate(nullptr, [&] { return on_second_gpu(copy_and_finish); }) ==
          Call::returns);
    CHECK(target.read() == std::vector{7});
}
