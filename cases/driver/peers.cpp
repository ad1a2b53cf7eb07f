#include "driver.hpp"

namespace {

int missing_device()
{
    return OUTPUT_OF(int, cuDeviceGetCount(&out));
}

int can_access(CUdevice device, CUdevice peer)
{
    int can = -1;
    MUST(cuDeviceCanAccessPeer(&can, device, peer));
    return can;
}

/// Leaves access as it was.
CUresult try_enabling(CUcontext peer, unsigned flags = 0)
{
    const CUresult result = cuCtxEnablePeerAccess(peer, flags);
    if (result == CUDA_SUCCESS) {
        const Unbroken clean_up;
        cuCtxDisablePeerAccess(peer);
    }
    return result;
}

/// The primary context of the second GPU.
CUcontext open_peer()
{
    const Unbroken set_up;
    unsupported_unless(can_access(gpu, 1) == 1 && can_access(1, gpu) == 1,
                       "first two GPUs that are peers");
    open_second_gpu();
    const OnSecondGpu current;
    return current_context();
}

DeviceArray<int> seven_on_peer()
{
    const OnSecondGpu current;
    return DeviceArray<int>{std::vector{7}};
}

/// Tells without a kernel, which would fault.
bool is_reachable(const int* memory)
{
    CUdeviceptr address = 0;
    return cuPointerGetAttribute(&address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                 driver_address(memory)) == CUDA_SUCCESS &&
           address != 0;
}

} // namespace

CLAIM("driver.peer.can-access-as-runtime",
      .says = "For each pair of GPUs, a GPU and itself among them, cuDeviceCanAccessPeer gives the "
              "0 or 1 that the runtime gives.",
      .sources = {reference("cuDeviceCanAccessPeer")})
{
    for (int peer = 0; peer < missing_device(); ++peer) {
        CHECK(can_access(gpu, peer) == OUTPUT_OF(int, cudaDeviceCanAccessPeer(&out, 0, peer)));
    }
    observe("a GPU and itself", can_access(gpu, gpu));
}

CLAIM(
    "driver.peer.can-access-bad-device",
    .says = "cuDeviceCanAccessPeer returns CUDA_ERROR_INVALID_DEVICE if either GPU does not exist.",
    .sources = {reference("cuDeviceCanAccessPeer"), reference_type("CUDA_ERROR_INVALID_DEVICE")})
{
    int can = 0;
    variant("the first", [&] {
        CHECK_FAILS(cuDeviceCanAccessPeer(&can, missing_device(), gpu), CUDA_ERROR_INVALID_DEVICE);
    });
    variant("the second", [&] {
        CHECK_FAILS(cuDeviceCanAccessPeer(&can, gpu, missing_device()), CUDA_ERROR_INVALID_DEVICE);
    });
}

CLAIM("driver.peer.enable-not-itself",
      .says = "cuCtxEnablePeerAccess returns CUDA_ERROR_INVALID_CONTEXT for the current context.",
      .sources = {reference("cuCtxEnablePeerAccess")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "own-peer-code",
                  .correction = "It returns CUDA_ERROR_PEER_ACCESS_UNSUPPORTED.",
                  .seen = {{"default", "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED"}}}})
{
    CHECK_FAILS(try_enabling(current_context()), CUDA_ERROR_INVALID_CONTEXT);
}

CLAIM(
    "driver.peer.enable-needs-a-peer",
    .says = "Where cuDeviceCanAccessPeer gives 0, cuCtxEnablePeerAccess returns "
            "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED.",
    .sources = {reference("cuCtxEnablePeerAccess")},
    .needs = {attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
    .remark = "It is tried with two contexts on one GPU, the one such pair that every machine has.")
{
    REQUIRE(can_access(gpu, gpu) == 0);
    CHECK_FAILS(try_enabling(spare_context()), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
}

CLAIM("driver.peer.disable-needs-access",
      .says = "cuCtxDisablePeerAccess returns CUDA_ERROR_PEER_ACCESS_NOT_ENABLED for a context to "
              "which access was never enabled.",
      .sources = {reference("cuCtxDisablePeerAccess")},
      .needs = {attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault})
{
    CHECK_FAILS(cuCtxDisablePeerAccess(spare_context()), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
}

CLAIM("driver.peer.access-needs-current-context",
      .says = "In a thread with no context, cuCtxEnablePeerAccess and cuCtxDisablePeerAccess "
              "return CUDA_ERROR_INVALID_CONTEXT.",
      .sources = {reference("cuCtxEnablePeerAccess"), reference("cuCtxDisablePeerAccess")})
{
    auto* const peer = current_context();
    variant("enabling", [&] {
        CHECK(in_another_thread([&] { return cuCtxEnablePeerAccess(peer, 0); }) ==
              CUDA_ERROR_INVALID_CONTEXT);
    });
    variant("disabling", [&] {
        CHECK(in_another_thread([&] { return cuCtxDisablePeerAccess(peer); }) ==
              CUDA_ERROR_INVALID_CONTEXT);
    });
}

CLAIM("driver.peer.access-needs-valid-peer",
      .says = "For a null peer, cuCtxEnablePeerAccess and cuCtxDisablePeerAccess return "
              "CUDA_ERROR_INVALID_CONTEXT.",
      .sources = {reference("cuCtxEnablePeerAccess"), reference("cuCtxDisablePeerAccess")},
      .needs = {attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .errata = {{.when = {driver_cuda >= "13.2"},
                  .kind = ErratumKind::documentation,
                  .correction = "libcuda 595 returns CUDA_ERROR_INVALID_VALUE from both, where 580 "
                                "returned the documented code.",
                  .seen = {{"default", "[CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE]"}}}},
      .thorough = true)
{
    const ChildRun child = run_in_child(one_queue(), [] {
        MUST(cudaSetDevice(0));
        std::puts(describe(cuCtxEnablePeerAccess(nullptr, 0)).c_str());
        std::puts(describe(cuCtxDisablePeerAccess(nullptr)).c_str());
    });
    CHECK(child.ending == "exit 0");
    CHECK(child.lines == Lines(2, "CUDA_ERROR_INVALID_CONTEXT"));
}

CLAIM("driver.peer.enable-opens-all-memory",
      .says = "From cuCtxEnablePeerAccess until cuCtxDisablePeerAccess, kernels can read the "
              "peer's memory, whenever it was allocated.",
      .sources = {reference("cuCtxEnablePeerAccess"), reference("cuCtxDisablePeerAccess")},
      .kind = Kind::own_process, .needs = {gpu_count >= 2})
{
    auto* const peer = open_peer();
    const auto check_readable = [](const DeviceArray<int>& memory) {
        const DeviceValue<int> read;
        if (is_reachable(memory)) {
            copying(read, memory).queue();
        }
        CHECK(read.read() == 7);
    };
    const DeviceArray<int> earlier = seven_on_peer();
    MUST(cuCtxEnablePeerAccess(peer, 0));
    variant("allocated before", [&] { check_readable(earlier); });
    variant("allocated after", [&] { check_readable(seven_on_peer()); });
    variant("disabled", [&] {
        CHECK_SUCCEEDS(cuCtxDisablePeerAccess(peer));
        CHECK(!is_reachable(earlier));
    });
}

CLAIM("driver.peer.enable-once-each-way",
      .says = "cuCtxEnablePeerAccess works in one direction, and returns "
              "CUDA_ERROR_INVALID_VALUE for flags and CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED the "
              "second time.",
      .sources = {reference("cuCtxEnablePeerAccess")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    auto* const peer = open_peer();
    auto* const own = current_context();
    variant("a flag", [&] { CHECK_FAILS(try_enabling(peer, 1), CUDA_ERROR_INVALID_VALUE); });
    MUST(cuCtxEnablePeerAccess(peer, 0));
    variant("again", [&] {
        CHECK_FAILS(cuCtxEnablePeerAccess(peer, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    });
    variant("the other way", [&] {
        const InContext current{peer};
        CHECK_SUCCEEDS(cuCtxEnablePeerAccess(own, 0));
    });
}

CLAIM("driver.peer.attribute-bad-device",
      .says = "cuDeviceGetP2PAttribute returns CUDA_ERROR_INVALID_DEVICE unless it is given two "
              "different GPUs that exist.",
      .sources = {reference("cuDeviceGetP2PAttribute")})
{
    const auto check_refused = [](CUdevice from, CUdevice to) {
        int value = 0;
        CHECK_FAILS(
            cuDeviceGetP2PAttribute(&value, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, from, to),
            CUDA_ERROR_INVALID_DEVICE);
    };
    variant("the first is missing", [&] { check_refused(missing_device(), gpu); });
    variant("the second is missing", [&] { check_refused(gpu, missing_device()); });
    variant("the same GPU twice", [&] { check_refused(gpu, gpu); });
}

CLAIM("driver.peer.attribute-bad-request",
      .says = "cuDeviceGetP2PAttribute returns CUDA_ERROR_INVALID_VALUE for an unknown attribute "
              "or a null pointer.",
      .sources = {reference("cuDeviceGetP2PAttribute")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2}, .variables = one_queue())
{
    variant("an unknown attribute", [] {
        int value = 0;
        const auto unknown = static_cast<CUdevice_P2PAttribute>(0); // they are numbered from 1
        CHECK_FAILS(cuDeviceGetP2PAttribute(&value, unknown, gpu, 1), CUDA_ERROR_INVALID_VALUE);
    });
    variant("a null pointer", [] {
        CHECK_FAILS(
            cuDeviceGetP2PAttribute(nullptr, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, gpu, 1),
            CUDA_ERROR_INVALID_VALUE);
    });
}

CLAIM("driver.peer.attributes-as-runtime",
      .says = "cuDeviceGetP2PAttribute describes the link between two GPUs as the runtime does.",
      .sources = {reference("cuDeviceGetP2PAttribute")}, .needs = {gpu_count >= 2})
{
    const auto check_same = [](const char* name, CUdevice_P2PAttribute which,
                               cudaDeviceP2PAttr twin) {
        variant(name, [&] {
            int value = -1;
            MUST(cuDeviceGetP2PAttribute(&value, which, gpu, 1));
            CHECK(value == OUTPUT_OF(int, cudaDeviceGetP2PAttribute(&out, twin, 0, 1)));
        });
    };
    check_same("rank", CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK, cudaDevP2PAttrPerformanceRank);
    check_same("access", CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, cudaDevP2PAttrAccessSupported);
    check_same("atomics", CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED,
               cudaDevP2PAttrNativeAtomicSupported);
    check_same("arrays", CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED,
               cudaDevP2PAttrCudaArrayAccessSupported);
}
