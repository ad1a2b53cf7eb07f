#include "launching.hpp"

namespace {

/// Valid only while capturing, so a refusal shows that an attribute was read.
cudaLaunchAttribute device_updatable(int value = 1)
{
    return launch_attribute(cudaLaunchAttributeDeviceUpdatableKernelNode,
                            {.deviceUpdatableKernelNode = {value, nullptr}});
}

cudaLaunchAttribute window_over(const DeviceArray<int>& memory, cudaAccessProperty on_miss)
{
    return launch_attribute(cudaLaunchAttributeAccessPolicyWindow,
                            {.accessPolicyWindow = {memory.data(), memory.bytes(), 0.5F,
                                                    cudaAccessPropertyStreaming, on_miss}});
}

cudaLaunchAttribute domain_map(int for_default, int for_remote)
{
    return launch_attribute(cudaLaunchAttributeMemSyncDomainMap,
                            {.memSyncDomainMap = {static_cast<unsigned char>(for_default),
                                                  static_cast<unsigned char>(for_remote)}});
}

cudaError_t launch_one_with(const cudaLaunchAttribute& given)
{
    const DeviceValue<int> stored;
    return launch_extended(storing(stored, 7), {}, {given});
}

} // namespace

CLAIM("launch.extended-in-stream",
      .says = "cudaLaunchKernelExC queues its kernel in the stream that its configuration names.",
      .sources = {reference("cudaLaunchKernelExC")})
{
    const DeviceValue<int> order;
    const Stream stream{cudaStreamNonBlocking};
    const Gate gate{stream};
    appending(order, 1).queue(stream);
    CHECK(launch_extended(appending(order, 2), {.stream = stream}) == cudaSuccess);
    MUST(cudaStreamSynchronize(nullptr));
    gate.open();
    CHECK(order.read() == 12);
}

CLAIM(
    "launch.attribute-count",
    .says = "cudaLaunchKernelExC reads only the first numAttrs attributes, and none if that is 0.",
    .sources = {reference("cudaLaunchKernelExC")}, .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> runs;
    const KernelCall call = adding(runs, 1);
    std::array attributes{launch_attribute(cudaLaunchAttributePriority, {.priority = 0}),
                          device_updatable()};
    const auto launch_with_first = [&](std::size_t count) {
        const cudaLaunchConfig_t config = launch_config({}, std::span{attributes}.first(count));
        return cleared(cudaLaunchKernelExC(&config, call.function(), call.arguments()));
    };
    CHECK(launch_with_first(0) == cudaSuccess);
    CHECK(launch_with_first(1) == cudaSuccess);
    CHECK(launch_with_first(2) != cudaSuccess);
    CHECK(runs.read() == 2);
}

CLAIM("launch.ignored-attribute",
      .says = "A launch skips an attribute whose id is cudaLaunchAttributeIgnore, whatever its "
              "value, and reads those after it.",
      .sources = {reference_type("cudaLaunchAttributeIgnore"), reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> runs;
    const auto ignored = launch_attribute(cudaLaunchAttributeIgnore, {.priority = -12345});
    CHECK(launch_extended(adding(runs, 1), {}, {ignored, ignored}) == cudaSuccess);
    CHECK(launch_extended(adding(runs, 1), {}, {ignored, device_updatable()}) != cudaSuccess);
    CHECK(runs.read() == 1);
}

CLAIM("launch.priority-attribute",
      .says = "A launch can have a priority of its own, apart from that of its stream.",
      .sources = {reference_type("cudaLaunchAttributePriority"), reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1},
      .remark = "The launch is captured, and the priority read from its node.")
{
    int least = 0;
    int greatest = 0;
    MUST(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    const auto given = launch_attribute(cudaLaunchAttributePriority, {.priority = greatest});
    CHECK(captured_launch_attribute(given).priority == greatest);
}

CLAIM("launch.sync-domain-attribute",
      .says = "A launch can be put in the remote memory synchronization domain.",
      .sources = {reference_type("cudaLaunchAttributeMemSyncDomain"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrMemSyncDomainCount) > 1},
      .remark = "The launch is captured, and the domain read from its node.")
{
    const auto given = launch_attribute(cudaLaunchAttributeMemSyncDomain,
                                        {.memSyncDomain = cudaLaunchMemSyncDomainRemote});
    CHECK(captured_launch_attribute(given).memSyncDomain == cudaLaunchMemSyncDomainRemote);
}

CLAIM("launch.sync-domain-map",
      .says = "A launch can map its synchronization domains to any id below "
              "cudaDevAttrMemSyncDomainCount, and to no other.",
      .sources = {reference_type("cudaLaunchMemSyncDomainMap"), reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrMemSyncDomainCount) > 1})
{
    const int count = device_attribute(cudaDevAttrMemSyncDomainCount);
    variant("the last id", [&] {
        const auto map = captured_launch_attribute(domain_map(count - 1, 0)).memSyncDomainMap;
        CHECK(int{map.default_} == count - 1);
        CHECK(int{map.remote} == 0);
    });
    variant("default past it", [&] { check_any_error(launch_one_with(domain_map(count, 0))); });
    variant("remote past it", [&] { check_any_error(launch_one_with(domain_map(0, count))); });
}

CLAIM("launch.access-window-attribute",
      .says = "A launch can have an access policy window of its own.",
      .sources = {reference_type("cudaLaunchAttributeAccessPolicyWindow"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0},
      .remark = "The launch is captured, and the window read from its node.")
{
    const DeviceArray<int> memory(16 * KiB);
    const auto window =
        captured_launch_attribute(window_over(memory, cudaAccessPropertyNormal)).accessPolicyWindow;
    CHECK(window.num_bytes == memory.bytes());
    CHECK(window.hitRatio == 0.5F);
    CHECK(window.hitProp == cudaAccessPropertyStreaming);
}

CLAIM("launch.access-window-miss-cannot-persist",
      .says = "A launch is refused if its access policy window makes misses persist.",
      .sources = {reference_type("cudaAccessPolicyWindow"), reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0},
      .remark = "The reference allows only normal and streaming misses, and names no error.")
{
    const DeviceArray<int> memory(16 * KiB);
    CHECK(launch_one_with(window_over(memory, cudaAccessPropertyStreaming)) == cudaSuccess);
    check_any_error(launch_one_with(window_over(memory, cudaAccessPropertyPersisting)));
}

CLAIM("launch.stream-only-attribute",
      .says = "A launch refuses a synchronization policy, which only a stream can have.",
      .sources = {reference_type("cudaLaunchAttributeSynchronizationPolicy"),
                  reference("cudaLaunchKernelExC")},
      .remark = "Implied: the reference lists where each attribute is valid, and names no error.")
{
    check_any_error(launch_one_with(launch_attribute(cudaLaunchAttributeSynchronizationPolicy,
                                                     {.syncPolicy = cudaSyncPolicySpin})));
}

CLAIM("launch.device-updatable-needs-capture",
      .says = "A device-updatable launch fails in a stream that is not being captured.",
      .sources = {reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode"),
                  reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.4"})
{
    check_any_error(launch_one_with(device_updatable()));
}

CLAIM("launch.device-updatable-gives-handle",
      .says =
          "A captured device-updatable launch writes a handle to its node back into the attribute.",
      .sources = {reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode"),
                  reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const Stream stream;
    const Capture capture{stream};
    std::array attributes{device_updatable()};
    const cudaLaunchConfig_t config = launch_config({.stream = stream}, attributes);
    CHECK_SUCCEEDS(cudaLaunchKernelExC(&config, call.function(), call.arguments()));
    CHECK(attributes[0].val.deviceUpdatableKernelNode.devNode != nullptr);
}

CLAIM("launch.device-updatable-is-0-or-1",
      .says = "A captured launch accepts only 0 and 1 for deviceUpdatable.",
      .sources = {reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode"),
                  reference("cudaLaunchKernelExC")},
      .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> stored;
    const auto capture_with = [&](int value) {
        const Stream stream;
        const Capture capture{stream};
        return launch_extended(storing(stored, 7), {.stream = stream}, {device_updatable(value)});
    };
    variant("0", [&] { CHECK(capture_with(0) == cudaSuccess); });
    variant("1", [&] { CHECK(capture_with(1) == cudaSuccess); });
    variant("2", [&] { check_any_error(capture_with(2)); });
}

CLAIM("launch.cluster-divides-grid",
      .says = "A launch is refused unless each dimension of its clusters divides that of its grid.",
      .sources = {reference_type("cudaLaunchAttributeClusterDimension"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    const DeviceValue<int> blocks;
    const auto launch_in = [&](dim3 grid) {
        return launch_extended(adding(blocks, 1), {.grid = grid}, {clusters_of({2, 2, 2})});
    };
    variant("x", [&] { check_any_error(launch_in({3, 2, 2})); });
    variant("y", [&] { check_any_error(launch_in({2, 3, 2})); });
    variant("z", [&] { check_any_error(launch_in({2, 2, 3})); });
    variant("all divide", [&] {
        CHECK(launch_in({4, 2, 6}) == cudaSuccess);
        CHECK(blocks.read() == 48);
    });
}

CLAIM("launch.cluster-policy-attribute",
      .says = "A launch can say how the blocks of its clusters should be scheduled.",
      .sources = {reference_type("cudaLaunchAttributeClusterSchedulingPolicyPreference"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The launch is captured, and the policy read from its node.")
{
    const auto check_kept = [](cudaClusterSchedulingPolicy policy) {
        const auto given = launch_attribute(cudaLaunchAttributeClusterSchedulingPolicyPreference,
                                            {.clusterSchedulingPolicyPreference = policy});
        CHECK(captured_launch_attribute(given).clusterSchedulingPolicyPreference == policy);
    };
    variant("spread", [&] { check_kept(cudaClusterSchedulingPolicySpread); });
    variant("load balancing", [&] { check_kept(cudaClusterSchedulingPolicyLoadBalancing); });
}
