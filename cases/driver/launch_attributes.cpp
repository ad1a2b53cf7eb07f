#include "launch_samples.hpp"

namespace {

using Attributes = std::vector<CUlaunchAttribute>;

/// Valid only while capturing, so a refusal shows that an attribute was read.
CUlaunchAttribute device_updatable(int value = 1)
{
    return driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
                                   {.deviceUpdatableKernelNode = {value, nullptr}});
}

CUlaunchAttribute completion_event(CUevent event)
{
    return driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT,
                                   {.launchCompletionEvent = {event, 0}});
}

template <int at_block_start>
CUlaunchAttribute programmatic_event(CUevent event)
{
    return driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT,
                                   {.programmaticEvent = {event, 0, at_block_start}});
}

CUresult launch_with(const KernelCall& call, const Attributes& attributes,
                     CUstream stream = nullptr)
{
    return by_launch_kernel_ex(
        function_of(call),
        {.stream = stream, .parameters = call.arguments(), .attributes = attributes});
}

/// A launch with one attribute, and the graph that captured it.
struct CapturedLaunch {
    CUresult result{};
    CUlaunchAttributeValue written_back{};
    OwnedGraph graph{};
};

/// The graph is never run.
CapturedLaunch capture_launch(const CUlaunchAttribute& given)
{
    const KernelCall call = storing(nullptr, 7);
    CUfunction function = function_of(call);
    const Stream stream;
    const DriverLaunch launch{
        .stream = stream, .parameters = call.arguments(), .attributes = {given}};
    const Capture capture{stream};
    const CUresult result = by_launch_kernel_ex(function, launch);
    if (result != CUDA_SUCCESS) {
        return {result};
    }
    return {result, launch.attributes[0].value, capture.end()};
}

/// What the node of a captured launch has for the attribute. Zeros if there is no node.
CUlaunchAttributeValue kept_by_node(CUlaunchAttributeID id, const CUlaunchAttributeValue& given)
{
    const CapturedLaunch captured = capture_launch(driver_launch_attribute(id, given));
    CHECK(captured.result == CUDA_SUCCESS);
    CUlaunchAttributeValue kept{};
    for (auto* node : captured.result == CUDA_SUCCESS ? nodes_of(captured.graph) : Nodes{}) {
        MUST(cuGraphKernelNodeGetAttribute(node, id, &kept));
    }
    return kept;
}

void check_priority()
{
    int greatest = 0;
    MUST(cuCtxGetStreamPriorityRange(nullptr, &greatest));
    CHECK(kept_by_node(CU_LAUNCH_ATTRIBUTE_PRIORITY, {.priority = greatest}).priority == greatest);
}

void check_access_window()
{
    const DeviceArray<int> memory(16 * KiB);
    const CUaccessPolicyWindow given{memory.data(), memory.bytes(), 0.5F,
                                     CU_ACCESS_PROPERTY_STREAMING, CU_ACCESS_PROPERTY_NORMAL};
    const CUaccessPolicyWindow kept =
        kept_by_node(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, {.accessPolicyWindow = given})
            .accessPolicyWindow;
    CHECK(kept.num_bytes == given.num_bytes);
    CHECK(kept.hitRatio == given.hitRatio);
    CHECK(kept.hitProp == given.hitProp);
}

void check_sync_domain()
{
    variant("the domain", [] {
        constexpr auto remote = CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE;
        CHECK(kept_by_node(CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, {.memSyncDomain = remote})
                  .memSyncDomain == remote);
    });
    variant("the map", [] {
        const auto kept =
            kept_by_node(CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP, {.memSyncDomainMap = {1, 0}});
        CHECK(int{kept.memSyncDomainMap.default_} == 1);
        CHECK(int{kept.memSyncDomainMap.remote} == 0);
    });
}

void check_cluster_policy()
{
    constexpr auto policy = CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
    const auto kept = kept_by_node(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                   {.clusterSchedulingPolicyPreference = policy});
    CHECK(kept.clusterSchedulingPolicyPreference == policy);
}

using Recording = CUlaunchAttribute (*)(CUevent);

void check_fires_with_kernel(Recording recording)
{
    const DeviceValue<int> stored;
    const Event event{cudaEventDisableTiming};
    const Stream stream;
    const Gate gate{stream};
    CHECK_SUCCEEDS(launch_with(storing(stored, 7), {recording(event)}, stream));
    CHECK(cuEventQuery(event) == CUDA_ERROR_NOT_READY);
    gate.open();
    CHECK(stored.read() == 7);
    CHECK(cuEventQuery(event) == CUDA_SUCCESS);
}

void check_programmatic_event()
{
    variant("at the end of each block", [] { check_fires_with_kernel(programmatic_event<0>); });
    variant("at the start of each block", [] { check_fires_with_kernel(programmatic_event<1>); });
}

void check_event_rules(Recording recording)
{
    const DeviceValue<int> stored;
    const auto check_refused = [&](unsigned flags) {
        const Event event{flags};
        check_any_error(launch_with(storing(stored, 7), {recording(event)}));
    };
    variant("with timing", [&] { check_refused(cudaEventDefault); });
    variant("interprocess", [&] {
        unsupported_unless(device_attribute(cudaDevAttrIpcEventSupport) == 1, "IPC events");
        check_refused(cudaEventDisableTiming | cudaEventInterprocess);
    });
}

} // namespace

TABLE(.sources = {reference("cuLaunchKernelEx")},
      .remark = "The launch is captured, and the attribute read from its node.");
ROW("driver.launch.priority", check_priority(),
    .says = "cuLaunchKernelEx can give a launch a priority apart from that of its stream.",
    .sources = {reference_type("CU_LAUNCH_ATTRIBUTE_PRIORITY")},
    .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1});
ROW("driver.launch.access-window", check_access_window(),
    .says = "cuLaunchKernelEx can give a launch an access policy window of its own.",
    .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0});
ROW("driver.launch.sync-domain", check_sync_domain(),
    .says = "cuLaunchKernelEx can give a launch its own memory synchronization domain, and its own "
            "map of domains.",
    .sources = {reference_type("CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN")},
    .needs = {attribute(cudaDevAttrMemSyncDomainCount) > 1});
ROW("driver.launch.cluster-policy", check_cluster_policy(),
    .says = "cuLaunchKernelEx can say how the blocks of a launch's clusters should be scheduled.",
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1});

TABLE(.sources = {reference("cuLaunchKernelEx")});
ROW("driver.launch.completion-event", check_fires_with_kernel(completion_event),
    .says = "A launch completion event given to cuLaunchKernelEx is pending until the function "
            "begins, and complete once it has run.",
    .needs = {driver_cuda >= "12.3"});
ROW("driver.launch.completion-event-rules", check_event_rules(completion_event),
    .says =
        "cuLaunchKernelEx refuses a launch completion event that has timing or is interprocess.",
    .needs = {driver_cuda >= "12.3"});
ROW("driver.launch.programmatic-event", check_programmatic_event(),
    .says = "A programmatic event given to cuLaunchKernelEx is pending until the function's blocks "
            "trigger it, and complete once they have run.",
    .needs = {compute_capability >= "9.0"});
ROW("driver.launch.programmatic-event-rules", check_event_rules(programmatic_event<0>),
    .says = "cuLaunchKernelEx refuses a programmatic event that has timing or is interprocess.",
    .needs = {compute_capability >= "9.0"});

CLAIM("driver.launch.attribute-count",
      .says = "cuLaunchKernelEx reads only the first numAttrs attributes, and none if that is 0.",
      .sources = {reference("cuLaunchKernelEx")}, .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> runs;
    const KernelCall call = adding(runs, 1);
    const auto launch_first = [&](unsigned count, const Attributes& attributes) {
        const DriverLaunch launch{.attributes = attributes};
        CUlaunchConfig config = driver_launch_config(launch);
        config.numAttrs = count;
        return cuLaunchKernelEx(&config, function_of(call), call.arguments(), nullptr);
    };
    const auto valid = driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_PRIORITY, {.priority = 0});
    CHECK_SUCCEEDS(launch_first(0, {device_updatable()}));
    CHECK_SUCCEEDS(launch_first(1, {valid, device_updatable()}));
    check_any_error(launch_first(2, {valid, device_updatable()}));
    CHECK(runs.read() == 2);
}

CLAIM("driver.launch.ignored-attribute",
      .says = "cuLaunchKernelEx skips an attribute whose id is CU_LAUNCH_ATTRIBUTE_IGNORE, and "
              "reads those after it.",
      .sources = {reference("cuLaunchKernelEx"), reference_type("CU_LAUNCH_ATTRIBUTE_IGNORE")},
      .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> runs;
    const auto ignored = driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_IGNORE, {.priority = -12345});
    CHECK_SUCCEEDS(launch_with(adding(runs, 1), {ignored, ignored}));
    check_any_error(launch_with(adding(runs, 1), {ignored, device_updatable()}));
    CHECK(runs.read() == 1);
}

CLAIM("driver.launch.synchronization-policy",
      .says = "cuLaunchKernelEx takes a synchronization policy among its attributes.",
      .sources = {reference("cuLaunchKernelEx")},
      .remark = "The function's text gives it the effect that it has on a stream, while the enum "
                "calls it valid for streams alone.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The enum is right: a launch that is given a policy fails with "
                                "CUDA_ERROR_INVALID_VALUE.",
                  .seen = {{"default", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const DeviceValue<int> stored;
    const auto policy = driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY,
                                                {.syncPolicy = CU_SYNC_POLICY_SPIN});
    CHECK_SUCCEEDS(launch_with(storing(stored, 7), {policy}));
}

CLAIM("driver.launch.overlapping-kernel-can-wait",
      .says = "A function that cuLaunchKernelEx lets overlap the previous one sees all its writes "
              "after cudaGridDependencySynchronize.",
      .sources = {reference("cuLaunchKernelEx"),
                  reference_type("CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION")},
      .needs = {compute_capability >= "9.0"}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction reader = samples["wait_then_read"]; // loading it later would wait for the writer
    const Stream stream;
    const auto allowed =
        driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                {.programmaticStreamSerializationAllowed = 1});
    MUST(by_launch_kernel(samples["allow_overlap_then_write"], {.stream = stream}));
    CHECK_SUCCEEDS(by_launch_kernel_ex(reader, {.stream = stream, .attributes = {allowed}}));
    CHECK(samples.take_report().number == 7U);
}

CLAIM("driver.launch.device-updatable-rules",
      .says = "cuLaunchKernelEx takes the device-updatable attribute only in a capture, and only "
              "as 0 or 1.",
      .sources = {reference("cuLaunchKernelEx")}, .needs = {driver_cuda >= "12.4"})
{
    variant("outside a capture", [] {
        const DeviceValue<int> stored;
        check_any_error(launch_with(storing(stored, 7), {device_updatable()}));
    });
    variant("0", [] { CHECK(capture_launch(device_updatable(0)).result == CUDA_SUCCESS); });
    variant("2", [] { check_any_error(capture_launch(device_updatable(2)).result); });
}

CLAIM("driver.launch.device-updatable-node",
      .says = "A device-updatable launch by cuLaunchKernelEx gives a handle to its node, which "
              "cannot be removed, made ordinary or instantiated twice.",
      .sources = {reference("cuLaunchKernelEx")}, .needs = {driver_cuda >= "12.4"})
{
    const CapturedLaunch captured = capture_launch(device_updatable());
    CHECK(captured.result == CUDA_SUCCESS);
    CHECK(captured.written_back.deviceUpdatableKernelNode.devNode != nullptr);
    if (captured.written_back.deviceUpdatableKernelNode.devNode == nullptr) {
        return;
    }
    CUgraphNode node = nodes_of(captured.graph).at(0);
    variant("made ordinary", [&] {
        const CUlaunchAttribute off = device_updatable(0);
        check_any_error(cuGraphKernelNodeSetAttribute(node, off.id, &off.value));
    });
    variant("instantiated twice", [&] {
        const GraphExec first{captured.graph};
        OwnedGraphExec second;
        check_any_error(cuGraphInstantiateWithFlags(second.put(), captured.graph, 0));
    });
    variant("removed", [&] { check_any_error(cuGraphDestroyNode(node)); });
}
