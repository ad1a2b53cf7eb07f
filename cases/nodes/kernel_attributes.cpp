#include "kernel_attributes.hpp"

namespace {

constexpr cudaKernelNodeAttrID updatable = cudaKernelNodeAttributeDeviceUpdatableKernelNode;

int greatest_priority()
{
    int least = 0;
    return OUTPUT_OF(int, cudaDeviceGetStreamPriorityRange(&least, &out));
}

cudaError_t set_updatable(const LoneKernelNode& node, int choice)
{
    cudaKernelNodeAttrValue value{}; // not const, since the setter may write the handle into it
    value.deviceUpdatableKernelNode.deviceUpdatable = choice;
    return node.set(updatable, value);
}

} // namespace

CLAIM("nodes.attribute-priority", .says = "A kernel node keeps the priority that it is given.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributePriority")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    constexpr cudaKernelNodeAttrID which = cudaKernelNodeAttributePriority;
    const int greatest = greatest_priority();
    CHECK(kept_by_kernel_node(which, {.priority = greatest}).priority == greatest);
    observe("the default", LoneKernelNode{}.get(which).priority);
    const LoneKernelNode node;
    observe("setting -100", node.set(which, {.priority = -100}));
    observe("the priority after that", node.get(which).priority);
}

CLAIM("nodes.attribute-cooperative", .says = "A kernel node can be marked as cooperative.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeCooperative")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    constexpr cudaKernelNodeAttrID which = cudaKernelNodeAttributeCooperative;
    CHECK(kept_by_kernel_node(which, {.cooperative = 1}).cooperative != 0);
    observe("the default", LoneKernelNode{}.get(which).cooperative);
}

CLAIM("nodes.attribute-access-window",
      .says = "A kernel node keeps the access policy window that it is given.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeAccessPolicyWindow")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0})
{
    const DeviceArray<char> memory(64 * KiB);
    const cudaAccessPolicyWindow given{memory, memory.bytes(), 0.5F, cudaAccessPropertyPersisting,
                                       cudaAccessPropertyStreaming};
    const cudaAccessPolicyWindow seen =
        kept_by_kernel_node(cudaKernelNodeAttributeAccessPolicyWindow,
                            {.accessPolicyWindow = given})
            .accessPolicyWindow;
    CHECK(seen.num_bytes == given.num_bytes);
    CHECK(seen.hitRatio == given.hitRatio);
    CHECK(seen.hitProp == given.hitProp);
    CHECK(seen.missProp == given.missProp);
}

CLAIM("nodes.attribute-misses-cannot-persist",
      .says = "A kernel node refuses, with cudaErrorInvalidValue, an access policy window whose "
              "misses persist.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference_type("cudaAccessPolicyWindow")},
      .needs = {attribute(cudaDevAttrMaxAccessPolicyWindowSize) > 0})
{
    const DeviceArray<char> memory(64 * KiB);
    const cudaAccessPolicyWindow window{memory, memory.bytes(), 0.5F, cudaAccessPropertyNormal,
                                        cudaAccessPropertyPersisting};
    CHECK(LoneKernelNode{}.set(cudaKernelNodeAttributeAccessPolicyWindow,
                               {.accessPolicyWindow = window}) == cudaErrorInvalidValue);
}

CLAIM("nodes.attribute-cluster",
      .says = "A kernel node keeps the cluster shape and scheduling policy that it is given.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeClusterDimension"),
                  reference_type("cudaLaunchAttributeClusterSchedulingPolicyPreference")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    variant("the shape", [] {
        const auto shape =
            kept_by_kernel_node(cudaKernelNodeAttributeClusterDimension, {.clusterDim = {2, 2, 1}})
                .clusterDim;
        CHECK(node_shape_text({shape.x, shape.y, shape.z}) == "2×2×1");
    });
    variant("the policy", [] {
        constexpr auto policy = cudaClusterSchedulingPolicyLoadBalancing;
        CHECK(kept_by_kernel_node(cudaKernelNodeAttributeClusterSchedulingPolicyPreference,
                                  {.clusterSchedulingPolicyPreference = policy})
                  .clusterSchedulingPolicyPreference == policy);
    });
}

CLAIM("nodes.attribute-cluster-divides-the-grid",
      .says = "A kernel node cannot be given a cluster shape that does not divide its grid.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference_type("cudaLaunchAttributeValue")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The reference does not say which call refuses, so instantiation may.")
{
    const LoneKernelNode node;
    cudaError_t result =
        node.set(cudaKernelNodeAttributeClusterDimension, {.clusterDim = {3, 1, 1}});
    observe("setting it", result);
    if (result == cudaSuccess) {
        OwnedGraphExec executable;
        result = cudaGraphInstantiate(executable.put(), node.graph(), 0);
    }
    check_any_error(result);
}

CLAIM("nodes.attribute-sync-domain",
      .says = "A kernel node keeps the memory synchronization domain and map that it is given.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeMemSyncDomain"),
                  reference_type("cudaLaunchAttributeMemSyncDomainMap")},
      .needs = {attribute(cudaDevAttrMemSyncDomainCount) >= 2})
{
    variant("the domain", [] {
        CHECK(kept_by_kernel_node(cudaKernelNodeAttributeMemSyncDomain,
                                  {.memSyncDomain = cudaLaunchMemSyncDomainRemote})
                  .memSyncDomain == cudaLaunchMemSyncDomainRemote);
    });
    variant("the map", [] {
        const cudaLaunchMemSyncDomainMap map =
            kept_by_kernel_node(cudaKernelNodeAttributeMemSyncDomainMap,
                                {.memSyncDomainMap = {1, 0}})
                .memSyncDomainMap;
        CHECK(map.default_ == 1);
        CHECK(map.remote == 0);
    });
}

CLAIM("nodes.attribute-must-suit-nodes",
      .says = "A kernel node refuses, with cudaErrorInvalidValue, an attribute that is valid only "
              "for streams or only for launches.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference_type("cudaLaunchAttributeID")},
      .remark = "Implied: the reference says where each attribute is valid, and lists this code "
                "for a bad argument.")
{
    const LoneKernelNode node;
    variant("the synchronization policy", [&] {
        CHECK(node.set(cudaLaunchAttributeSynchronizationPolicy,
                       {.syncPolicy = cudaSyncPolicySpin}) == cudaErrorInvalidValue);
    });
    variant("programmatic stream serialization", [&] {
        CHECK(node.set(cudaLaunchAttributeProgrammaticStreamSerialization,
                       {.programmaticStreamSerializationAllowed = 1}) == cudaErrorInvalidValue);
    });
}

CLAIM(
    "nodes.attributes-copied",
    .says = "cudaGraphKernelNodeCopyAttributes gives its first node the attributes of its second.",
    .sources = {reference("cudaGraphKernelNodeCopyAttributes")},
    .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1,
              attribute(cudaDevAttrCooperativeLaunch) == 1},
    .remark = "Toolkit 12.4 names the first parameter hSrc and the second hDst, though its "
              "description lists the destination first.")
{
    const int greatest = greatest_priority();
    const LoneKernelNode first;
    const LoneKernelNode second;
    MUST(first.set(cudaKernelNodeAttributeCooperative, {.cooperative = 1}));
    MUST(second.set(cudaKernelNodeAttributePriority, {.priority = greatest}));
    MUST(cudaGraphKernelNodeCopyAttributes(first, second));
    for (const LoneKernelNode* node : {&first, &second}) {
        CHECK(node->get(cudaKernelNodeAttributePriority).priority == greatest);
        CHECK(node->get(cudaKernelNodeAttributeCooperative).cooperative == 0);
    }
}

CLAIM("nodes.attributes-stay-in-their-context",
      .says = "cudaGraphKernelNodeCopyAttributes refuses nodes of two devices.",
      .sources = {reference("cudaGraphKernelNodeCopyAttributes")}, .needs = {gpu_count >= 2},
      .remark = "The one error that the reference lists, cudaErrorInvalidContext, is not declared.")
{
    open_second_gpu();
    const LoneKernelNode here;
    const OnSecondGpu current;
    const LoneKernelNode there;
    check_any_error(cudaGraphKernelNodeCopyAttributes(there, here));
}

CLAIM("nodes.updatable-has-a-handle",
      .says = "A kernel node that is made device-updatable has a handle for device code.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode")})
{
    const LoneKernelNode node;
    MUST(set_updatable(node, 1));
    const auto seen = node.get(updatable).deviceUpdatableKernelNode;
    CHECK(seen.deviceUpdatable == 1);
    CHECK(seen.devNode != nullptr);
}

CLAIM("nodes.updatable-is-0-or-1",
      .says = "The device-updatable attribute refuses any value but 0 and 1 with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode")})
{
    for (const int choice : {2, -1}) {
        variant(text(choice),
                [&] { CHECK(set_updatable(LoneKernelNode{}, choice) == cudaErrorInvalidValue); });
    }
}

CLAIM("nodes.updatable-is-for-good",
      .says = "A device-updatable kernel node cannot be made an ordinary one again.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode")})
{
    const LoneKernelNode node;
    CHECK(set_updatable(node, 0) == cudaSuccess);
    MUST(set_updatable(node, 1));
    check_any_error(set_updatable(node, 0));
}

CLAIM("nodes.updatable-cannot-be-destroyed",
      .says = "cudaGraphDestroyNode refuses a device-updatable kernel node.",
      .sources = {reference("cudaGraphDestroyNode"),
                  reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode")})
{
    const LoneKernelNode node;
    MUST(set_updatable(node, 1));
    check_any_error(cudaGraphDestroyNode(node));
    CHECK(nodes_of(node.graph()).size() == 1);
}

CLAIM("nodes.updatable-shares-no-attributes",
      .says = "Attributes cannot be copied to or from a device-updatable kernel node.",
      .sources = {reference("cudaGraphKernelNodeCopyAttributes"),
                  reference_type("cudaLaunchAttributeDeviceUpdatableKernelNode")})
{
    const LoneKernelNode node;
    MUST(set_updatable(node, 1));
    variant("from it",
            [&] { check_any_error(cudaGraphKernelNodeCopyAttributes(LoneKernelNode{}, node)); });
    variant("to it",
            [&] { check_any_error(cudaGraphKernelNodeCopyAttributes(node, LoneKernelNode{})); });
}
