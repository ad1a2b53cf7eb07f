#include "graph_parts.hpp"

namespace {

constexpr auto priority = CU_LAUNCH_ATTRIBUTE_PRIORITY;
constexpr auto cooperative = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
constexpr auto updatable = CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE;

/// The kit's copying kernel, with its arguments in one buffer that `extra` describes.
struct PackedCopy {
    CUDA_KERNEL_NODE_PARAMS parameters()
    {
        extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, static_cast<void*>(buffer.data()),
                 CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
        CUDA_KERNEL_NODE_PARAMS node = driver_kernel_node(copying(nullptr, nullptr));
        node.kernelParams = nullptr;
        node.extra = extra.data();
        return node;
    }

    std::array<int*, 2> buffer{}; ///< to, from
    std::size_t bytes = sizeof buffer;
    std::array<void*, 5> extra{};
};

/// 4×3×2 blocks of 5×6×7 threads, with 256 bytes of shared memory.
CUDA_KERNEL_NODE_PARAMS shaped(const KernelCall& call)
{
    return {function_of(call), 4, 3, 2, 5, 6, 7, 256, call.arguments(), nullptr, nullptr, nullptr};
}

CUDA_KERNEL_NODE_PARAMS parameters_of(CUgraphNode node)
{
    return OUTPUT_OF(CUDA_KERNEL_NODE_PARAMS, cuGraphKernelNodeGetParams(node, &out));
}

CUDA_KERNEL_NODE_PARAMS on_four_blocks(const KernelCall& call)
{
    CUDA_KERNEL_NODE_PARAMS parameters = driver_kernel_node(call);
    parameters.gridDimX = parameters.gridDimY = 2;
    return parameters;
}

/// A kernel node in a graph of its own, which is never launched.
struct LoneKernel {
    [[nodiscard]] CUresult set(CUkernelNodeAttrID which, CUkernelNodeAttrValue value) const
    {
        return cuGraphKernelNodeSetAttribute(node, which, &value);
    }

    [[nodiscard]] CUkernelNodeAttrValue get(CUkernelNodeAttrID which) const
    {
        return OUTPUT_OF(CUkernelNodeAttrValue, cuGraphKernelNodeGetAttribute(node, which, &out));
    }

    Graph graph;
    CUgraphNode node = add_driver_node(graph, on_four_blocks(storing(nullptr, 0)));
};

/// What a new kernel node reports once it has been given the attribute.
CUkernelNodeAttrValue kept(CUkernelNodeAttrID which, const CUkernelNodeAttrValue& value)
{
    const LoneKernel kernel;
    CHECK_SUCCEEDS(kernel.set(which, value));
    return kernel.get(which);
}

int greatest_priority()
{
    int least = 0;
    return OUTPUT_OF(int, cuCtxGetStreamPriorityRange(&least, &out));
}

} // namespace

CLAIM("driver.node.kernel-has-its-shape",
      .says = "A node from cuGraphAddKernelNode runs the whole of its three-dimensional grid and "
              "blocks, at each launch.",
      .sources = {reference("cuGraphAddKernelNode")})
{
    const DeviceValue<int> threads;
    const Graph graph;
    add_driver_node(graph, shaped(adding(threads, 1)));
    const GraphExec executable{graph};
    run_graph(executable);
    run_graph(executable);
    CHECK(threads.read() == 2 * 24 * 210);
}

CLAIM("driver.node.kernel-copies-its-arguments",
      .says = "cuGraphAddKernelNode takes arguments through kernelParams or packed in extra, and "
              "keeps the values that they have during the call.",
      .sources = {reference("cuGraphAddKernelNode")})
{
    variant("kernelParams", [] {
        const DeviceValue<int> value;
        const KernelCall call = storing(value, 7);
        const Graph graph;
        add_driver_node(graph, driver_kernel_node(call));
        *static_cast<int*>(call.arguments()[1]) = 9;
        run_graph(graph);
        CHECK(value.read() == 7);
    });
    variant("extra", [] {
        const DeviceArray<int> values{std::vector{0, 7, 9}};
        PackedCopy copy{{values, values + 1}};
        const Graph graph;
        add_driver_node(graph, copy.parameters());
        copy.buffer[1] = values + 2;
        run_graph(graph);
        CHECK(values.read() == std::vector{7, 7, 9});
    });
}

CLAIM("driver.node.kernel-refuses-both-forms",
      .says = "cuGraphAddKernelNode returns CUDA_ERROR_INVALID_VALUE if both kernelParams and "
              "extra are given.",
      .sources = {reference("cuGraphAddKernelNode")})
{
    const KernelCall call = copying(nullptr, nullptr);
    PackedCopy copy;
    CUDA_KERNEL_NODE_PARAMS both = copy.parameters();
    both.kernelParams = call.arguments();
    CUgraphNode node = nullptr;
    CHECK_FAILS(cuGraphAddKernelNode(&node, Graph{}, nullptr, 0, &both), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.node.cooperative-kernel-refuses-extra",
      .says = "Giving a cooperative kernel node its arguments through extra, with "
              "cuGraphKernelNodeSetParams, ends in CUDA_ERROR_INVALID_VALUE.",
      .sources = {reference("cuGraphKernelNodeSetParams"),
                  reference_type("CUDA_KERNEL_NODE_PARAMS")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1},
      .remark = "The reference says so of cuGraphAddKernelNode, which cannot make a cooperative "
                "node. Here the setter may refuse, or else instantiation.")
{
    const Graph graph;
    auto* const node = add_kernel(graph, copying(nullptr, nullptr)); // never launched
    const CUkernelNodeAttrValue value{.cooperative = 1};
    MUST(cuGraphKernelNodeSetAttribute(node, cooperative, &value));
    PackedCopy copy;
    const CUDA_KERNEL_NODE_PARAMS packed = copy.parameters();
    CUresult result = cuGraphKernelNodeSetParams(node, &packed);
    observe("setting it", result);
    if (result == CUDA_SUCCESS) {
        ExecutableOfDriver executable;
        result = cuGraphInstantiate(executable.put(), graph, 0);
    }
    CHECK(result == CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.node.kernel-by-kern",
      .says = "cuGraphAddKernelNode runs the CUkernel in kern if func is null, and otherwise "
              "ignores it.",
      .sources = {reference("cuGraphAddKernelNode"), reference_type("CUDA_KERNEL_NODE_PARAMS")})
{
    const auto result_with = [](CUfunction function) {
        const DeviceArray<int> value{std::vector{1}};
        const KernelCall call = appending(value, 2);
        CUDA_KERNEL_NODE_PARAMS parameters = driver_kernel_node_in(nullptr, call);
        parameters.func = function;
        const Graph graph;
        add_driver_node(graph, parameters);
        run_graph(graph);
        return value.read().front();
    };
    variant("kern alone", [&] { CHECK(result_with(nullptr) == 12); });
    variant("func too", [&] { CHECK(result_with(function_of(adding(nullptr, 0))) == 3); });
}

CLAIM("driver.node.get-kernel",
      .says = "cuGraphKernelNodeGetParams gives a node's function, shape, size of shared memory, "
              "and its own copy of the arguments.",
      .sources = {reference("cuGraphKernelNodeGetParams")})
{
    const KernelCall call = storing(nullptr, 7); // never launched
    const Graph graph;
    const CUDA_KERNEL_NODE_PARAMS seen = parameters_of(add_driver_node(graph, shaped(call)));
    *static_cast<int*>(call.arguments()[1]) = 9;
    CHECK(seen.func == function_of(call));
    CHECK(std::array{seen.gridDimX, seen.gridDimY, seen.gridDimZ} == std::array{4U, 3U, 2U});
    CHECK(std::array{seen.blockDimX, seen.blockDimY, seen.blockDimZ} == std::array{5U, 6U, 7U});
    CHECK(seen.sharedMemBytes == 256);
    CHECK(seen.kernelParams != nullptr);
    if (seen.kernelParams != nullptr) {
        CHECK(*static_cast<int*>(seen.kernelParams[1]) == 7);
    }
    observe("kern is filled in", seen.kern != nullptr);
    observe("ctx is filled in", seen.ctx == current_context());
}

CLAIM("driver.node.kernel-reports-the-latest-form",
      .says = "cuGraphKernelNodeGetParams gives kernelParams or extra, whichever was set last, and "
              "not the other.",
      .sources = {reference("cuGraphKernelNodeGetParams"), reference("cuGraphKernelNodeSetParams")})
{
    const KernelCall call = copying(nullptr, nullptr); // never launched
    PackedCopy copy;
    const auto check_form = [](const CUDA_KERNEL_NODE_PARAMS& first,
                               const CUDA_KERNEL_NODE_PARAMS& last) {
        const Graph graph;
        auto* const node = add_driver_node(graph, first);
        MUST(cuGraphKernelNodeSetParams(node, &last));
        const CUDA_KERNEL_NODE_PARAMS seen = parameters_of(node);
        CHECK((seen.kernelParams != nullptr) == (last.kernelParams != nullptr));
        CHECK((seen.extra != nullptr) == (last.extra != nullptr));
    };
    variant("kernelParams last", [&] { check_form(copy.parameters(), driver_kernel_node(call)); });
    variant("extra last", [&] { check_form(driver_kernel_node(call), copy.parameters()); });
}

CLAIM("driver.node.kernel-attributes",
      .says = "cuGraphKernelNodeGetAttribute gives what cuGraphKernelNodeSetAttribute has set.",
      .sources = {reference("cuGraphKernelNodeSetAttribute"),
                  reference("cuGraphKernelNodeGetAttribute"),
                  reference_type("CUlaunchAttributeID")})
{
    variant("priority", [] {
        const int greatest = greatest_priority();
        unsupported_unless(greatest != 0, "stream priorities");
        CHECK(kept(priority, {.priority = greatest}).priority == greatest);
    });
    variant("cooperative", [] {
        unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) == 1,
                           "cooperative launches");
        CHECK(kept(cooperative, {.cooperative = 1}).cooperative != 0);
    });
    variant("access policy window", [] {
        unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE) > 0,
                           "access policy windows");
        const DeviceArray<char> memory(64 * KiB);
        const CUaccessPolicyWindow given{memory, memory.bytes(), 0.5F,
                                         CU_ACCESS_PROPERTY_PERSISTING,
                                         CU_ACCESS_PROPERTY_STREAMING};
        const CUaccessPolicyWindow seen =
            kept(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, {.accessPolicyWindow = given})
                .accessPolicyWindow;
        CHECK(seen.num_bytes == given.num_bytes);
        CHECK(seen.hitRatio == given.hitRatio);
        CHECK(seen.hitProp == given.hitProp);
    });
    variant("cluster shape", [] {
        unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) == 1, "clusters");
        const auto seen =
            kept(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {.clusterDim = {2, 2, 1}}).clusterDim;
        CHECK(std::array{seen.x, seen.y, seen.z} == std::array{2U, 2U, 1U});
    });
    variant("synchronization domain", [] {
        unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT) >= 2,
                           "memory synchronization domains");
        constexpr auto remote = CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE;
        CHECK(kept(CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, {.memSyncDomain = remote}).memSyncDomain ==
              remote);
    });
    variant("device-updatable", [] {
        const auto seen =
            kept(updatable, {.deviceUpdatableKernelNode = {1, nullptr}}).deviceUpdatableKernelNode;
        CHECK(seen.deviceUpdatable == 1);
        CHECK(seen.devNode != nullptr);
    });
}

CLAIM("driver.node.kernel-attributes-copied",
      .says = "cuGraphKernelNodeCopyAttributes gives its first node the attributes of its second.",
      .sources = {reference("cuGraphKernelNodeCopyAttributes")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    const int greatest = greatest_priority();
    const LoneKernel to;
    const LoneKernel from;
    MUST(from.set(priority, {.priority = greatest}));
    CHECK_SUCCEEDS(cuGraphKernelNodeCopyAttributes(to.node, from.node));
    CHECK(to.get(priority).priority == greatest);
    CHECK(from.get(priority).priority == greatest);
}

CLAIM("driver.node.device-updatable-is-for-good",
      .says = "A device-updatable kernel node cannot be made ordinary again, have its attributes "
              "copied, or be removed by cuGraphDestroyNode.",
      .sources = {reference("cuGraphKernelNodeSetAttribute"),
                  reference("cuGraphKernelNodeCopyAttributes"), reference("cuGraphDestroyNode"),
                  reference_type("CUlaunchAttributeID")})
{
    const auto check_refused = [](const char* name, CUresult (*call)(const LoneKernel&)) {
        variant(name, [&] {
            const LoneKernel kernel;
            opt_in_to_device_updates(kernel.node);
            check_any_error(call(kernel));
        });
    };
    check_refused("opting out", [](const LoneKernel& kernel) {
        return kernel.set(updatable, {.deviceUpdatableKernelNode = {0, nullptr}});
    });
    check_refused("copying from it", [](const LoneKernel& kernel) {
        return cuGraphKernelNodeCopyAttributes(LoneKernel{}.node, kernel.node);
    });
    check_refused("copying to it", [](const LoneKernel& kernel) {
        return cuGraphKernelNodeCopyAttributes(kernel.node, LoneKernel{}.node);
    });
    check_refused("removing it",
                  [](const LoneKernel& kernel) { return cuGraphDestroyNode(kernel.node); });
}
