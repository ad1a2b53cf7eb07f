#include "graph_parts.hpp"

namespace {

/// The ints 0 and 7, and room for a pitch, in the memory of the spare context.
class SpareInts {
public:
    SpareInts()
    {
        const Unbroken set_up;
        const InContext spare{context_};
        const std::array<int, 8> values{0, 7};
        MUST(cuMemAlloc(&address_, sizeof values));
        MUST(cuMemcpyHtoD(address_, values.data(), sizeof values));
        MUST(cuCtxSynchronize());
    }

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kit's kernels take pointers
    [[nodiscard]] int* data() const { return reinterpret_cast<int*>(address_); }

    /// The first, once the graph has run in a stream of the caller's context.
    [[nodiscard]] int first_after(CUgraph graph) const
    {
        const Unbroken set_up;
        run_graph(graph);
        const InContext spare{context_};
        return OUTPUT_OF(int, cuMemcpyDtoH(&out, address_, sizeof out));
    }

private:
    CUcontext context_ = spare_context();
    CUdeviceptr address_ = 0;
    Finally free_{[this] {
        const InContext spare{context_};
        cuMemFree(address_);
    }};
};

/// Adds a kernel of the current context, and tries to instantiate the graph for launch from the
/// device, which needs all nodes in one context. Nothing is launched.
CUDA_GRAPH_INSTANTIATE_PARAMS report_beside_own_kernel(CUgraph graph)
{
    add_kernel(graph, storing(nullptr, 0));
    CUDA_GRAPH_INSTANTIATE_PARAMS report{CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH, nullptr,
                                         nullptr, CUDA_GRAPH_INSTANTIATE_ERROR};
    ExecutableOfDriver executable;
    observe("instantiating", cuGraphInstantiateWithParams(executable.put(), graph, &report));
    return report;
}

void check_in_own_context(CUgraph graph, bool is_own)
{
    CHECK(report_beside_own_kernel(graph).result_out ==
          (is_own ? CUDA_GRAPH_INSTANTIATE_SUCCESS
                  : CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED));
}

/// A kernel node of the spare context, which must never be launched.
CUgraphNode add_spare_kernel(CUgraph graph)
{
    const Unbroken set_up;
    return add_driver_node(graph, driver_kernel_node_in(spare_context(), storing(nullptr, 0)));
}

} // namespace

CLAIM("driver.node.runs-in-another-context",
      .says = "cuGraphAddKernelNode, cuGraphAddMemcpyNode and cuGraphAddMemsetNode take a context "
              "that is not current, and the node works on that context's memory.",
      .sources = {reference("cuGraphAddKernelNode"), reference("cuGraphAddMemcpyNode"),
                  reference("cuGraphAddMemsetNode")})
{
    const auto check = [](const char* name, void (*add)(CUgraph, int*)) {
        variant(name, [&] {
            const SpareInts memory;
            const Graph graph;
            add(graph, memory.data());
            CHECK(memory.first_after(graph) == 7);
        });
    };
    check("kernel", [](CUgraph graph, int* ints) {
        add_driver_node(graph, driver_kernel_node_in(spare_context(), storing(ints, 7)));
    });
    check("memcpy", [](CUgraph graph, int* ints) {
        add_driver_node(graph, driver_copy_node(ints, ints + 1), spare_context());
    });
    check("memset", [](CUgraph graph, int* ints) {
        add_driver_node(graph, driver_fill_node(ints, 7), spare_context());
    });
}

CLAIM("driver.node.kernel-context",
      .says = "cuGraphAddKernelNode puts a node with kern in ctx, or in the current context if "
              "that is null, and ignores ctx if func is set.",
      .sources = {reference("cuGraphAddKernelNode"), reference_type("CUDA_KERNEL_NODE_PARAMS")},
      .remark = "The context shows in whether the node can be instantiated for launch from the "
                "device beside a kernel of the primary context.")
{
    const KernelCall call = storing(nullptr, 0);
    CUDA_KERNEL_NODE_PARAMS with_both = driver_kernel_node(call);
    with_both.ctx = spare_context();
    auto* const primary = current_context();
    const auto check = [&](const char* name, CUcontext current, const CUDA_KERNEL_NODE_PARAMS& node,
                           CUcontext expected) {
        variant(name, [&] {
            const Graph graph;
            {
                const InContext adding_in{current};
                add_driver_node(graph, node);
            }
            check_in_own_context(graph, expected == primary);
        });
    };
    auto* const spare = spare_context();
    check("ctx is another", primary, driver_kernel_node_in(spare, call), spare);
    check("ctx is the primary", spare, driver_kernel_node_in(primary, call), primary);
    check("null in another", spare, driver_kernel_node_in(nullptr, call), spare);
    check("null in the primary", primary, driver_kernel_node_in(nullptr, call), primary);
    check("func is set", primary, with_both, primary);
}

CLAIM("driver.node.memset-context",
      .says = "cuGraphAddMemsetNode and cuGraphAddNode put a memset in the context that they are "
              "given, and not in the current one.",
      .sources = {reference("cuGraphAddMemsetNode"), reference("cuGraphAddNode")},
      .remark = "The context shows in whether the node can be instantiated for launch from the "
                "device beside a kernel of the primary context.")
{
    const SpareInts memory;
    variant("cuGraphAddMemsetNode", [&] {
        const Graph graph;
        add_driver_node(graph, driver_fill_node(memory.data(), 7), spare_context());
        check_in_own_context(graph, false);
    });
    variant("cuGraphAddNode", [&] {
        CUgraphNodeParams node = blank_driver_node(CU_GRAPH_NODE_TYPE_MEMSET);
        node.memset = {driver_address(memory.data()), 0, 7, sizeof(int), 1, 1, spare_context()};
        const Graph graph;
        add_driver_node(graph, node);
        check_in_own_context(graph, false);
    });
}

CLAIM("driver.node.wait-for-another-context",
      .says = "A node from cuGraphAddEventWaitNode can wait for an event of another context than "
              "its launch stream's.",
      .sources = {reference("cuGraphAddEventWaitNode")}, .thorough = true)
{
    const SpareInts memory;
    const Stream producer;
    const Event event;
    const KernelCall call = storing(memory.data(), 7);
    const CUDA_KERNEL_NODE_PARAMS kernel = driver_kernel_node_in(spare_context(), call);
    GraphOfDriver graph;
    OwnedDriverStream consumer;
    ExecutableOfDriver executable;
    const auto in_spare = [](const std::function<void()>& work) {
        const InContext spare{spare_context()};
        work();
    };
    in_spare([&] {
        MUST(cuStreamCreate(consumer.put(), CU_STREAM_NON_BLOCKING));
        MUST(cuGraphCreate(graph.put(), 0));
        auto* const wait =
            OUTPUT_OF(CUgraphNode, cuGraphAddEventWaitNode(&out, graph, nullptr, 0, event));
        CUgraphNode node = nullptr;
        MUST(cuGraphAddKernelNode(&node, graph, &wait, 1, &kernel));
        MUST(cuGraphInstantiate(executable.put(), graph, 0));
        MUST(cuGraphLaunch(executable, consumer)); // so that nothing loads behind the gate
        MUST(cuStreamSynchronize(consumer));
    });
    const Finally finish{[&] { cuStreamSynchronize(consumer); }};
    const Gate gate{producer};
    MUST(cuEventRecord(event, producer));
    in_spare([&] {
        MUST(cuGraphLaunch(executable, consumer));
        // Long enough for the GPU to give the other context a turn.
        CHECK(!eventually([&] { return cuStreamQuery(consumer) != CUDA_ERROR_NOT_READY; }, 8ms));
    });
}

CLAIM("driver.node.attributes-stay-in-their-context",
      .says = "cuGraphKernelNodeCopyAttributes refuses nodes of two contexts.",
      .sources = {reference("cuGraphKernelNodeCopyAttributes")})
{
    const Graph graph;
    auto* const own = add_kernel(graph, storing(nullptr, 0));
    check_any_error(cuGraphKernelNodeCopyAttributes(add_spare_kernel(graph), own));
}

CLAIM("driver.executable.report-of-two-contexts",
      .says = "For launch from the device of kernels in two contexts, cuGraphInstantiateWithParams "
              "reports CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED and one of them.",
      .sources = {reference("cuGraphInstantiateWithParams")})
{
    const Graph graph;
    add_spare_kernel(graph);
    const CUDA_GRAPH_INSTANTIATE_PARAMS report = report_beside_own_kernel(graph);
    CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED);
    CHECK(std::ranges::count(nodes_of(graph), report.hErrNode_out) == 1);
}

CLAIM("driver.executable.kernel-keeps-its-context",
      .says = "cuGraphExecKernelNodeSetParams refuses a kernel of another context.",
      .sources = {reference("cuGraphExecKernelNodeSetParams")})
{
    const KernelCall call = storing(nullptr, 0); // never launched
    const Graph graph;
    auto* const node = add_kernel(graph, call);
    const CUDA_KERNEL_NODE_PARAMS moved = driver_kernel_node_in(spare_context(), call);
    check_any_error(cuGraphExecKernelNodeSetParams(GraphExec{graph}, node, &moved));
}

CLAIM("driver.executable.operands-keep-their-context",
      .says = "cuGraphExecMemcpyNodeSetParams and cuGraphExecMemsetNodeSetParams refuse memory of "
              "another context than the old operand's.",
      .sources = {reference("cuGraphExecMemcpyNodeSetParams"),
                  reference("cuGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> own(8);
    const SpareInts other;
    const Graph graph;
    auto* const copy_node = add_driver_node(graph, driver_copy_node(own, own + 1));
    auto* const fill_node = add_driver_node(graph, driver_fill_node(own, 7));
    const GraphExec executable{graph}; // never launched
    variant("memcpy", [&] {
        const CUDA_MEMCPY3D copy = driver_copy_node(other.data(), other.data() + 1);
        check_any_error(
            cuGraphExecMemcpyNodeSetParams(executable, copy_node, &copy, current_context()));
    });
    variant("memset", [&] {
        const CUDA_MEMSET_NODE_PARAMS fill = driver_fill_node(other.data(), 7);
        check_any_error(
            cuGraphExecMemsetNodeSetParams(executable, fill_node, &fill, current_context()));
    });
}

CLAIM("driver.executable.update-keeps-contexts",
      .says = "cuGraphExecUpdate refuses a kernel of another context, and names its node with "
              "CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const GraphExec executable{graph_of_one_kernel(storing(nullptr, 0))}; // never launched
    const Graph graph;
    auto* const node = add_spare_kernel(graph);
    CUgraphExecUpdateResultInfo info{};
    CHECK_FAILS(cuGraphExecUpdate(executable, graph, &info), CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    CHECK(info.result == CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE);
    CHECK(info.errorNode == node);
}

CLAIM("driver.node.conditional-has-one-context",
      .says = "A conditional node whose handle or body is of another context than its own is "
              "refused, by cuGraphAddNode or else at instantiation.",
      .sources = {reference("cuGraphAddNode"), reference("cuGraphInstantiateWithFlags"),
                  reference_type("CUDA_CONDITIONAL_NODE_PARAMS")})
{
    const auto check_refused = [](CUgraph graph, CUgraph into, CUgraphNodeParams parameters) {
        CUgraphNode node = nullptr;
        const CUresult added = cuGraphAddNode(&node, into, nullptr, nullptr, 0, &parameters);
        observe("adding the node", added);
        ExecutableOfDriver executable;
        const CUresult instantiated = cuGraphInstantiate(executable.put(), graph, 0);
        check_any_error(added == CUDA_SUCCESS ? instantiated : added);
    };
    variant("the handle", [&] {
        const Graph graph;
        CUgraphNodeParams node = driver_conditional_node(graph, 0, CU_GRAPH_COND_TYPE_IF, 1);
        node.conditional.ctx = spare_context();
        check_refused(graph, graph, node);
    });
    variant("a kernel in the body", [&] {
        const KernelCall call = storing(nullptr, 0); // never launched
        CUgraphNodeParams node = blank_driver_node(CU_GRAPH_NODE_TYPE_KERNEL);
        node.kernel.kern = driver_kernel_node_in(nullptr, call).kern;
        node.kernel.ctx = spare_context();
        node.kernel.gridDimX = node.kernel.gridDimY = node.kernel.gridDimZ = 1;
        node.kernel.blockDimX = node.kernel.blockDimY = node.kernel.blockDimZ = 1;
        node.kernel.kernelParams = call.arguments();
        const Graph graph;
        check_refused(graph, add_driver_if(graph, 0), node);
    });
}
