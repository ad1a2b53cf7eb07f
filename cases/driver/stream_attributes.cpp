#include "stream_set_up.hpp"

namespace {

/// An attribute, with a value that no new stream has.
struct StreamSetting {
    CUstreamAttrID which{};
    CUstreamAttrValue value{};
    std::string (*show)(const CUstreamAttrValue&){}; ///< the member that the attribute uses
    std::shared_ptr<DeviceArray<char>> memory{};
};

StreamSetting urgent_priority()
{
    unsupported_unless(greatest_stream_priority() < 0, "stream priorities");
    return {CU_STREAM_ATTRIBUTE_PRIORITY,
            {.priority = greatest_stream_priority()},
            [](const CUstreamAttrValue& value) { return text(value.priority); }};
}

StreamSetting yielding_policy()
{
    return {CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY,
            {.syncPolicy = CU_SYNC_POLICY_YIELD},
            [](const CUstreamAttrValue& value) { return text(value.syncPolicy); }};
}

StreamSetting remote_domain()
{
    return {CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN,
            {.memSyncDomain = CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE},
            [](const CUstreamAttrValue& value) { return text(value.memSyncDomain); }};
}

StreamSetting swapped_domains()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT) > 1,
                       "several memory synchronization domains");
    return {CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
            {.memSyncDomainMap = {.default_ = 1, .remote = 0}},
            [](const CUstreamAttrValue& value) {
                return text(value.memSyncDomainMap.default_, " and ",
                            value.memSyncDomainMap.remote);
            }};
}

/// The driver may align a window, so this one is a whole allocation of 2 MiB.
StreamSetting access_window()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE) > 0,
                       "access policy windows");
    const auto memory = std::make_shared<DeviceArray<char>>(2 * MiB);
    return {CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW,
            {.accessPolicyWindow = {.base_ptr = memory->data(),
                                    .num_bytes = memory->bytes(),
                                    .hitRatio = 0.5F,
                                    .hitProp = CU_ACCESS_PROPERTY_PERSISTING,
                                    .missProp = CU_ACCESS_PROPERTY_STREAMING}},
            [](const CUstreamAttrValue& value) {
                const CUaccessPolicyWindow& window = value.accessPolicyWindow;
                return text(window.num_bytes, " bytes at ", window.base_ptr, ", ratio ",
                            window.hitRatio, ", hits ", window.hitProp, ", misses ",
                            window.missProp);
            },
            memory};
}

void with_each_setting(void (*check)(const StreamSetting&))
{
    variant("priority", [&] { check(urgent_priority()); });
    variant("synchronization policy", [&] { check(yielding_policy()); });
    variant("synchronization domain", [&] { check(remote_domain()); });
    variant("domain map", [&] { check(swapped_domains()); });
    variant("access policy window", [&] { check(access_window()); });
}

/// The value starts as zeros, which none of the settings is.
void check_has(CUstream stream, const StreamSetting& setting)
{
    CUstreamAttrValue value{};
    CHECK_SUCCEEDS(cuStreamGetAttribute(stream, setting.which, &value));
    CHECK(setting.show(value) == setting.show(setting.value));
}

} // namespace

CLAIM("driver.stream.keeps-attributes",
      .says = "cuStreamGetAttribute gives the value that cuStreamSetAttribute has set.",
      .sources = {reference("cuStreamSetAttribute"), reference("cuStreamGetAttribute")})
{
    with_each_setting([](const StreamSetting& setting) {
        const Stream stream;
        CHECK_SUCCEEDS(cuStreamSetAttribute(stream, setting.which, &setting.value));
        check_has(stream, setting);
    });
}

CLAIM("driver.stream.attribute-applies-to-later-work",
      .says = "What cuStreamSetAttribute sets applies to the stream's later work, and not to its "
              "earlier work.",
      .sources = {reference("cuStreamSetAttribute")},
      .remark = "Capture shows what a launch was given: its node carries the stream's priority.")
{
    const StreamSetting setting = urgent_priority();
    const Stream stream;
    const Capture capture{stream};
    keep_busy(stream, 1us);
    MUST(cuStreamSetAttribute(stream, setting.which, &setting.value));
    keep_busy(stream, 1us);
    const OwnedGraph graph = capture.end();
    std::vector<int> priorities(2, 1000);
    for (auto* node : nodes_of(graph)) {
        CUkernelNodeAttrValue value{};
        MUST(cuGraphKernelNodeGetAttribute(node, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &value));
        priorities.at(dependencies_of(node).size()) = value.priority;
    }
    CHECK(priorities == std::vector{0, setting.value.priority});
}

CLAIM("driver.stream.copy-attributes",
      .says = "cuStreamCopyAttributes gives the first stream the attributes of the second, which "
              "keeps them.",
      .sources = {reference("cuStreamCopyAttributes")})
{
    with_each_setting([](const StreamSetting& setting) {
        const Stream source;
        const Stream destination;
        MUST(cuStreamSetAttribute(source, setting.which, &setting.value));
        CHECK_SUCCEEDS(cuStreamCopyAttributes(destination, source));
        check_has(destination, setting);
        check_has(source, setting);
    });
}

CLAIM("driver.stream.copy-attributes-needs-one-context",
      .says = "cuStreamCopyAttributes refuses streams of different contexts.",
      .sources = {reference("cuStreamCopyAttributes")})
{
    check_any_error(cuStreamCopyAttributes(stream_of_spare_context(), Stream{}));
}
