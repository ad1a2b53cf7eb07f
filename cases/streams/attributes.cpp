#include "stream_probes.hpp"

namespace {

/// Starts as all ones, which is no attribute's value but a priority of -1.
cudaStreamAttrValue attribute_of(cudaStream_t stream, cudaStreamAttrID which)
{
    cudaStreamAttrValue value{};
    std::memset(&value, 0xFF, sizeof value);
    MUST(cudaStreamGetAttribute(stream, which, &value));
    return value;
}

cudaError_t set_attribute(cudaStream_t stream, cudaStreamAttrID which,
                          const cudaStreamAttrValue& value)
{
    return cleared(cudaStreamSetAttribute(stream, which, &value));
}

cudaAccessPolicyWindow window_over(const DeviceArray<char>& memory)
{
    return {.base_ptr = memory.data(),
            .num_bytes = memory.bytes(),
            .hitRatio = 0.5F,
            .hitProp = cudaAccessPropertyPersisting,
            .missProp = cudaAccessPropertyStreaming};
}

cudaError_t set_window(cudaStream_t stream, const cudaAccessPolicyWindow& window)
{
    return set_attribute(stream, cudaStreamAttributeAccessPolicyWindow,
                         {.accessPolicyWindow = window});
}

cudaError_t set_domain_map(cudaStream_t stream, int by_default, int remote)
{
    const cudaLaunchMemSyncDomainMap map{static_cast<unsigned char>(by_default),
                                         static_cast<unsigned char>(remote)};
    return set_attribute(stream, cudaStreamAttributeMemSyncDomainMap, {.memSyncDomainMap = map});
}

/// The default domain, then the remote one.
std::vector<int> domain_map_of(cudaStream_t stream)
{
    const auto map = attribute_of(stream, cudaStreamAttributeMemSyncDomainMap).memSyncDomainMap;
    return {map.default_, map.remote};
}

} // namespace

CLAIM("streams.priority-attribute-read",
      .says = "A stream's priority attribute is the priority that it was created with.",
      .sources = {reference("cudaStreamGetAttribute"),
                  reference_type("cudaLaunchAttributePriority")})
{
    const auto [least, greatest] = stream_priorities();
    for (int priority = greatest; priority <= least; ++priority) {
        OwnedStream stream;
        MUST(cudaStreamCreateWithPriority(stream.put(), cudaStreamDefault, priority));
        CHECK(attribute_of(stream, cudaStreamAttributePriority).priority == priority);
    }
}

CLAIM("streams.priority-attribute-set",
      .says = "Setting a stream's priority attribute changes what cudaStreamGetPriority gives.",
      .sources = {reference("cudaStreamSetAttribute"),
                  reference_type("cudaLaunchAttributePriority")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    const Stream stream;
    const int greatest = stream_priorities().greatest;
    CHECK(set_attribute(stream, cudaStreamAttributePriority, {.priority = greatest}) ==
          cudaSuccess);
    CHECK(priority_of_stream(stream) == greatest);
    observe("setting one beyond the range",
            set_attribute(stream, cudaStreamAttributePriority, {.priority = greatest - 1}));
}

CLAIM("streams.synchronization-policy-read-back",
      .says = "A stream keeps the synchronization policy that is set on it.",
      .sources = {reference("cudaStreamSetAttribute"), reference("cudaStreamGetAttribute"),
                  reference_type("cudaSynchronizationPolicy")})
{
    constexpr auto which = cudaStreamAttributeSynchronizationPolicy;
    const Stream stream;
    observe("a new stream has one of the named policies",
            name_in_header(attribute_of(stream, which).syncPolicy) != nullptr);
    for (const auto policy : {cudaSyncPolicySpin, cudaSyncPolicyYield, cudaSyncPolicyBlockingSync,
                              cudaSyncPolicyAuto}) {
        variant(text(policy), [&] {
            CHECK(set_attribute(stream, which, {.syncPolicy = policy}) == cudaSuccess);
            CHECK(attribute_of(stream, which).syncPolicy == policy);
        });
    }
}

CLAIM("streams.access-window-read-back",
      .says = "A stream keeps the access policy window that is set on it.",
      .sources = {reference("cudaStreamSetAttribute"), reference("cudaStreamGetAttribute"),
                  reference_type("cudaAccessPolicyWindow")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0},
      .remark = "The driver may align a window, so this one is a whole allocation of 2 MiB.")
{
    const DeviceArray<char> memory(2 * MiB);
    const Stream stream;
    const cudaAccessPolicyWindow set = window_over(memory);
    CHECK(set_window(stream, set) == cudaSuccess);
    const cudaAccessPolicyWindow kept =
        attribute_of(stream, cudaStreamAttributeAccessPolicyWindow).accessPolicyWindow;
    CHECK(kept.base_ptr == set.base_ptr);
    CHECK(kept.num_bytes == set.num_bytes);
    CHECK(kept.hitRatio == set.hitRatio);
    CHECK(kept.hitProp == set.hitProp);
    CHECK(kept.missProp == set.missProp);
}

CLAIM("streams.access-window-misses-cannot-persist",
      .says = "A stream refuses an access policy window whose misses are to persist.",
      .sources = {reference("cudaStreamSetAttribute"), reference_type("cudaAccessPolicyWindow")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0},
      .remark = "The reference implies this: it allows only the other two properties.")
{
    const DeviceArray<char> memory(2 * MiB);
    cudaAccessPolicyWindow window = window_over(memory);
    window.missProp = cudaAccessPropertyPersisting;
    CHECK(set_window(Stream{}, window) == cudaErrorInvalidValue);
}

CLAIM("streams.access-window-size-limit",
      .says = "A stream takes an access policy window as large as the device's stated maximum, "
              "and none larger.",
      .sources = {reference("cudaStreamSetAttribute"),
                  reference_type("cudaDevAttrMaxAccessPolicyWindowSize")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0})
{
    const auto most =
        static_cast<std::size_t>(device_attribute(cudaDevAttrMaxAccessPolicyWindowSize));
    const DeviceArray<char> memory(most + MiB);
    cudaAccessPolicyWindow window = window_over(memory);
    variant("above the maximum",
            [&] { CHECK(set_window(Stream{}, window) == cudaErrorInvalidValue); });
    window.num_bytes = most;
    variant("the maximum", [&] { CHECK(set_window(Stream{}, window) == cudaSuccess); });
}

CLAIM("streams.sync-domain-read-back",
      .says = "A stream starts in the default memory synchronization domain, and keeps the domain "
              "that is set on it.",
      .sources = {reference("cudaStreamSetAttribute"), reference("cudaStreamGetAttribute"),
                  reference_type("cudaLaunchMemSyncDomain")})
{
    constexpr auto which = cudaStreamAttributeMemSyncDomain;
    const Stream stream;
    CHECK(attribute_of(stream, which).memSyncDomain == cudaLaunchMemSyncDomainDefault);
    CHECK(set_attribute(stream, which, {.memSyncDomain = cudaLaunchMemSyncDomainRemote}) ==
          cudaSuccess);
    CHECK(attribute_of(stream, which).memSyncDomain == cudaLaunchMemSyncDomainRemote);
}

CLAIM("streams.sync-domain-map-default",
      .says = "A new stream maps the default synchronization domain to id 0, and the remote one to "
              "another id.",
      .sources = {reference("cudaStreamGetAttribute"),
                  reference_type("cudaLaunchMemSyncDomainMap")},
      .needs = {attribute(cudaDevAttrMemSyncDomainCount) > 1})
{
    const std::vector<int> map = domain_map_of(Stream{});
    CHECK(map.front() == 0);
    CHECK(map.back() != 0);
    observe("remote id", map.back());
}

CLAIM("streams.sync-domain-map-range",
      .says = "A stream's domain map takes each id below cudaDevAttrMemSyncDomainCount, and no "
              "other.",
      .sources = {reference("cudaStreamSetAttribute"),
                  reference_type("cudaLaunchMemSyncDomainMap")})
{
    const int count = device_attribute(cudaDevAttrMemSyncDomainCount);
    const Stream stream;
    variant("within the count", [&] {
        for (int id = 0; id < count; ++id) {
            CHECK(set_domain_map(stream, id, count - 1 - id) == cudaSuccess);
            CHECK(domain_map_of(stream) == std::vector{id, count - 1 - id});
        }
    });
    variant("a default id beyond it",
            [&] { CHECK(set_domain_map(stream, count, 0) == cudaErrorInvalidValue); });
    variant("a remote id beyond it",
            [&] { CHECK(set_domain_map(stream, 0, count) == cudaErrorInvalidValue); });
}

CLAIM(
    "streams.launch-only-attributes-refused",
    .says = "A launch attribute that is not valid for streams can be neither set nor read on one.",
    .sources = {reference("cudaStreamSetAttribute"), reference("cudaStreamGetAttribute"),
                reference_type("cudaLaunchAttributeID")},
    .remark = "The reference implies this: it says where each attribute is valid.")
{
    const auto check_refused = [](cudaLaunchAttributeID which, cudaStreamAttrValue value) {
        const Stream stream;
        CHECK(set_attribute(stream, which, value) == cudaErrorInvalidValue);
        CHECK_FAILS(cudaStreamGetAttribute(stream, which, &value), cudaErrorInvalidValue);
    };
    variant("cooperative",
            [&] { check_refused(cudaLaunchAttributeCooperative, {.cooperative = 1}); });
    variant("cluster dimension",
            [&] { check_refused(cudaLaunchAttributeClusterDimension, {.clusterDim = {1, 1, 1}}); });
}

CLAIM("streams.attribute-applies-to-later-work",
      .says = "A stream attribute applies to the work submitted after it is set, not to earlier "
              "work.",
      .sources = {reference("cudaStreamSetAttribute")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1},
      .remark = "Capture shows what a launch was given: its node carries the stream's priority.")
{
    const int greatest = stream_priorities().greatest;
    const Stream stream;
    const Capture capture{stream};
    keep_busy(stream, 1us);
    MUST(set_attribute(stream, cudaStreamAttributePriority, {.priority = greatest}));
    keep_busy(stream, 1us);
    const OwnedGraph graph = capture.end();
    std::vector<int> priorities(2, 1000);
    for (auto* node : nodes_of(graph)) {
        cudaKernelNodeAttrValue value{};
        MUST(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
        priorities.at(dependencies_of(node).size()) = value.priority;
    }
    CHECK(priorities == std::vector{0, greatest});
}

CLAIM("streams.copy-attributes",
      .says = "cudaStreamCopyAttributes gives one stream the attributes of another.",
      .sources = {reference("cudaStreamCopyAttributes")})
{
    const auto copied = [](cudaStreamAttrID which, const cudaStreamAttrValue& value) {
        const Stream source;
        const Stream destination;
        MUST(set_attribute(source, which, value));
        MUST(cudaStreamCopyAttributes(destination, source));
        return attribute_of(destination, which);
    };
    variant("synchronization policy", [&] {
        const cudaStreamAttrValue value{.syncPolicy = cudaSyncPolicyYield};
        CHECK(copied(cudaStreamAttributeSynchronizationPolicy, value).syncPolicy ==
              value.syncPolicy);
    });
    variant("priority", [&] {
        const cudaStreamAttrValue value{.priority = stream_priorities().greatest};
        CHECK(copied(cudaStreamAttributePriority, value).priority == value.priority);
    });
    variant("synchronization domain", [&] {
        const cudaStreamAttrValue value{.memSyncDomain = cudaLaunchMemSyncDomainRemote};
        CHECK(copied(cudaStreamAttributeMemSyncDomain, value).memSyncDomain == value.memSyncDomain);
    });
    variant("access policy window", [&] {
        unsupported_unless(device_attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0,
                           "access policy windows");
        const DeviceArray<char> memory(2 * MiB);
        const cudaStreamAttrValue value{.accessPolicyWindow = window_over(memory)};
        CHECK(copied(cudaStreamAttributeAccessPolicyWindow, value).accessPolicyWindow.num_bytes ==
              memory.bytes());
    });
}

CLAIM("streams.copy-attributes-needs-one-context",
      .says = "cudaStreamCopyAttributes refuses streams of different contexts.",
      .sources = {reference("cudaStreamCopyAttributes")}, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const Stream source;
    const OnSecondGpu current;
    check_any_error(cudaStreamCopyAttributes(Stream{}, source));
}
