#include "peers.hpp"

namespace {

/// Leaves the first GPU current.
void open_two_peers()
{
    unsupported_unless(can_reach_peer(0, 1) && can_reach_peer(1, 0),
                       "first two GPUs that are peers");
    open_second_gpu();
}

DeviceArray<int> seven_on_device(int device)
{
    MUST(cudaSetDevice(device));
    DeviceArray<int> memory{std::vector{7}};
    MUST(cudaSetDevice(0));
    return memory;
}

/// Tells without a kernel, which would fault.
bool is_mapped_for_current_device(const void* memory)
{
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, memory));
    return attributes.devicePointer != nullptr;
}

} // namespace

CLAIM("peer.no-peer-of-itself", .says = "cudaDeviceCanAccessPeer gives 0 for a GPU and itself.",
      .sources = {reference("cudaDeviceCanAccessPeer")},
      .remark = "The reference only implies it: after a 1, enabling access would have to work.",
      .quick = true)
{
    int can = -1;
    MUST(cudaDeviceCanAccessPeer(&can, 0, 0));
    CHECK(can == 0);
}

CLAIM("peer.enable-needs-a-peer",
      .says = "Where cudaDeviceCanAccessPeer gives 0, cudaDeviceEnablePeerAccess returns "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceEnablePeerAccess")},
      .remark = "It is tried with a GPU and itself, the one such pair that every machine has.",
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "own-peer-code",
                  .correction = "For a GPU and itself it returns cudaErrorPeerAccessUnsupported, "
                                "which the function does not list.",
                  .seen = {{"default", "cudaErrorPeerAccessUnsupported"}}}})
{
    REQUIRE(can_reach_peer(0, 0) == false);
    CHECK_FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorInvalidDevice);
}

CLAIM("peer.access-bad-ordinal",
      .says = "Enabling or disabling access to a missing GPU returns cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceEnablePeerAccess"),
                  reference("cudaDeviceDisablePeerAccess")})
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    for (const int missing : {-1, count}) {
        variant(missing == count ? "the device count" : "-1", [&] {
            CHECK_FAILS(cudaDeviceEnablePeerAccess(missing, 0), cudaErrorInvalidDevice);
            CHECK_FAILS(cudaDeviceDisablePeerAccess(missing), cudaErrorInvalidDevice);
        });
    }
}

CLAIM("peer.disable-itself",
      .says = "cudaDeviceDisablePeerAccess fails for the current GPU, since access to it was never "
              "enabled.",
      .sources = {reference("cudaDeviceDisablePeerAccess")},
      .remark = "The reference lists two codes that would fit.")
{
    check_any_error(cudaDeviceDisablePeerAccess(0));
}

CLAIM("peer.enable-opens-all-memory",
      .says =
          "After cudaDeviceEnablePeerAccess, kernels can read the peer's memory, whenever it was "
          "allocated.",
      .sources = {reference("cudaDeviceEnablePeerAccess")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    open_two_peers();
    const auto check_readable = [](const DeviceArray<int>& memory) {
        const DeviceValue<int> read;
        if (is_mapped_for_current_device(memory)) {
            copying(read, memory).queue();
        }
        CHECK(read.read() == 7);
    };
    const DeviceArray<int> earlier = seven_on_device(1);
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    variant("allocated before", [&] { check_readable(earlier); });
    variant("allocated after", [&] { check_readable(seven_on_device(1)); });
}

CLAIM("peer.enable-once-each-way",
      .says = "Peer access is enabled for one direction at a time, and enabling it again returns "
              "cudaErrorPeerAccessAlreadyEnabled.",
      .sources = {reference("cudaDeviceEnablePeerAccess")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    open_two_peers();
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    variant("again", [] {
        CHECK_FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
    });
    variant("the other way", [] {
        MUST(cudaSetDevice(1));
        CHECK_SUCCEEDS(cudaDeviceEnablePeerAccess(0, 0));
    });
}

CLAIM("peer.enable-takes-no-flags",
      .says = "cudaDeviceEnablePeerAccess returns cudaErrorInvalidValue unless its flags are 0.",
      .sources = {reference("cudaDeviceEnablePeerAccess")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    open_two_peers();
    CHECK_FAILS(cudaDeviceEnablePeerAccess(1, 1), cudaErrorInvalidValue);
}

CLAIM("peer.disable-needs-access",
      .says = "cudaDeviceDisablePeerAccess ends access that is enabled, and otherwise returns "
              "cudaErrorPeerAccessNotEnabled.",
      .sources = {reference("cudaDeviceDisablePeerAccess")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    open_two_peers();
    CHECK_FAILS(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    CHECK_SUCCEEDS(cudaDeviceDisablePeerAccess(1));
    CHECK_FAILS(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);
}

CLAIM("peer.reset-ends-access",
      .says = "cudaDeviceReset on either GPU ends peer access between them.",
      .sources = {reference("cudaDeviceEnablePeerAccess"), reference("cudaDeviceReset")},
      .kind = Kind::own_process, .needs = {gpu_count >= 2})
{
    open_two_peers();
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    for (const int device : {0, 1}) {
        variant(device == 0 ? "the GPU that has access" : "its peer", [&] {
            MUST(cudaSetDevice(device));
            MUST(cudaDeviceReset());
            open_two_peers();
            CHECK_SUCCEEDS(cudaDeviceEnablePeerAccess(1, 0));
        });
    }
}
