#include "node_checks.hpp"

namespace {

struct ValidParameters {
    DeviceArray<int> values = DeviceArray<int>(2);
    Event event;
    Graph child;
    int calls = 0;
    KernelCall call = storing(values, 7);
    cudaKernelNodeParams kernel = call.node_params();
    cudaMemsetParams fill{values, 0, 7, sizeof(int), 1, 1};
    cudaHostNodeParams host{count_host_node_call, &calls};
    cudaMemcpy3DParms copy{.srcArray = nullptr,
                           .srcPos = {},
                           .srcPtr = {values, sizeof(int), sizeof(int), 1},
                           .dstArray = nullptr,
                           .dstPos = {},
                           .dstPtr = {values + 1, sizeof(int), sizeof(int), 1},
                           .extent = {sizeof(int), 1, 1},
                           .kind = cudaMemcpyDeviceToDevice};
};

void for_every_kind(const std::function<void(const NodeAdder&, cudaGraphNodeType)>& check)
{
    const ValidParameters with;
    const auto kind = [&](const char* name, cudaGraphNodeType type, const NodeAdder& add) {
        variant(name, [&] { check(add, type); });
    };
    kind("kernel", cudaGraphNodeTypeKernel, node_adder(cudaGraphAddKernelNode, &with.kernel));
    kind("memcpy", cudaGraphNodeTypeMemcpy, node_adder(cudaGraphAddMemcpyNode, &with.copy));
    kind("1D memcpy", cudaGraphNodeTypeMemcpy,
         node_adder(cudaGraphAddMemcpyNode1D, with.values + 1, with.values.data(), sizeof(int),
                    cudaMemcpyDeviceToDevice));
    kind("memset", cudaGraphNodeTypeMemset, node_adder(cudaGraphAddMemsetNode, &with.fill));
    kind("host", cudaGraphNodeTypeHost, node_adder(cudaGraphAddHostNode, &with.host));
    kind("child graph", cudaGraphNodeTypeGraph,
         node_adder(cudaGraphAddChildGraphNode, with.child.get()));
    kind("empty", cudaGraphNodeTypeEmpty, node_adder(cudaGraphAddEmptyNode));
    kind("event record", cudaGraphNodeTypeEventRecord,
         node_adder(cudaGraphAddEventRecordNode, with.event.get()));
    kind("event wait", cudaGraphNodeTypeWaitEvent,
         node_adder(cudaGraphAddEventWaitNode, with.event.get()));
}

template <class Function, class Argument>
void check_refuses_an_empty_node(const char* name, Function function, Argument argument)
{
    variant(name, [&] {
        const Graph graph;
        CHECK_FAILS(function(add_empty(graph), argument), cudaErrorInvalidValue);
    });
}

} // namespace

CLAIM("nodes.take-their-dependencies",
      .says = "A new node of any kind depends on just the nodes that it was given, and is a root "
              "if it was given none.",
      .sources = {reference("cudaGraphAddKernelNode"), reference("cudaGraphAddMemcpyNode"),
                  reference("cudaGraphAddMemcpyNode1D"), reference("cudaGraphAddMemsetNode"),
                  reference("cudaGraphAddHostNode"), reference("cudaGraphAddChildGraphNode"),
                  reference("cudaGraphAddEmptyNode"), reference("cudaGraphAddEventRecordNode"),
                  reference("cudaGraphAddEventWaitNode")})
{
    for_every_kind([](const NodeAdder& add, auto /*type*/) { check_node_placement(add); });
}

CLAIM("nodes.refuse-a-repeated-dependency",
      .says = "Adding a node of any kind returns cudaErrorInvalidValue if a dependency is listed "
              "twice.",
      .sources = {reference("cudaGraphAddKernelNode"), reference("cudaGraphAddMemcpyNode"),
                  reference("cudaGraphAddMemcpyNode1D"), reference("cudaGraphAddMemsetNode"),
                  reference("cudaGraphAddHostNode"), reference("cudaGraphAddChildGraphNode"),
                  reference("cudaGraphAddEmptyNode"), reference("cudaGraphAddEventRecordNode"),
                  reference("cudaGraphAddEventWaitNode")})
{
    for_every_kind(
        [](const NodeAdder& add, auto /*type*/) { check_repeated_dependency_refused(add); });
}

CLAIM("nodes.type-read-back", .says = "cudaGraphNodeGetType tells which kind of node was added.",
      .sources = {reference("cudaGraphNodeGetType"), reference_type("cudaGraphNodeType")})
{
    for_every_kind([](const NodeAdder& add, cudaGraphNodeType added) {
        const Graph graph;
        cudaGraphNode_t node = nullptr;
        MUST(add(&node, graph, nullptr, 0));
        cudaGraphNodeType type = cudaGraphNodeTypeMemFree;
        MUST(cudaGraphNodeGetType(node, &type));
        CHECK(type == added);
    });
}

CLAIM(
    "nodes.getters-refuse-another-kind",
    .says = "The getter for one kind of node returns cudaErrorInvalidValue for a node of another.",
    .sources = {reference("cudaGraphKernelNodeGetParams"),
                reference("cudaGraphMemcpyNodeGetParams"),
                reference("cudaGraphMemsetNodeGetParams"), reference("cudaGraphHostNodeGetParams"),
                reference("cudaGraphChildGraphNodeGetGraph"),
                reference("cudaGraphEventRecordNodeGetEvent"),
                reference("cudaGraphEventWaitNodeGetEvent")},
    .remark = "Only implied: each names the kind that it takes, and lists this code.")
{
    ValidParameters into;
    cudaGraph_t graph = nullptr;
    cudaEvent_t event = nullptr;
    check_refuses_an_empty_node("kernel", cudaGraphKernelNodeGetParams, &into.kernel);
    check_refuses_an_empty_node("memcpy", cudaGraphMemcpyNodeGetParams, &into.copy);
    check_refuses_an_empty_node("memset", cudaGraphMemsetNodeGetParams, &into.fill);
    check_refuses_an_empty_node("host", cudaGraphHostNodeGetParams, &into.host);
    check_refuses_an_empty_node("child graph", cudaGraphChildGraphNodeGetGraph, &graph);
    check_refuses_an_empty_node("event record", cudaGraphEventRecordNodeGetEvent, &event);
    check_refuses_an_empty_node("event wait", cudaGraphEventWaitNodeGetEvent, &event);
}

CLAIM(
    "nodes.setters-refuse-another-kind",
    .says = "The setter for one kind of node returns cudaErrorInvalidValue for a node of another.",
    .sources = {reference("cudaGraphKernelNodeSetParams"),
                reference("cudaGraphMemcpyNodeSetParams"),
                reference("cudaGraphMemsetNodeSetParams"), reference("cudaGraphHostNodeSetParams"),
                reference("cudaGraphEventRecordNodeSetEvent"),
                reference("cudaGraphEventWaitNodeSetEvent")},
    .remark = "Only implied: each names the kind that it takes, and lists this code.")
{
    const ValidParameters with;
    check_refuses_an_empty_node("kernel", cudaGraphKernelNodeSetParams, &with.kernel);
    check_refuses_an_empty_node("memcpy", cudaGraphMemcpyNodeSetParams, &with.copy);
    check_refuses_an_empty_node("memset", cudaGraphMemsetNodeSetParams, &with.fill);
    check_refuses_an_empty_node("host", cudaGraphHostNodeSetParams, &with.host);
    check_refuses_an_empty_node("event record", cudaGraphEventRecordNodeSetEvent, with.event.get());
    check_refuses_an_empty_node("event wait", cudaGraphEventWaitNodeSetEvent, with.event.get());
}

CLAIM("nodes.empty-is-a-barrier",
      .says = "An empty node makes all the nodes after it wait for all those before it, with one "
              "edge for each.",
      .sources = {reference("cudaGraphAddEmptyNode")})
{
    constexpr std::size_t width = 8;
    const DeviceValue<int> sum;
    const DeviceArray<int> seen(width);
    const Graph graph;
    Nodes first_phase;
    for (std::size_t index = 0; index < width; ++index) {
        first_phase.push_back(add_kernel(graph, adding(sum, 1)));
    }
    cudaGraphNode_t barrier = nullptr;
    MUST(cudaGraphAddEmptyNode(&barrier, graph, first_phase.data(), width));
    for (std::size_t index = 0; index < width; ++index) {
        add_kernel(graph, copying(seen + index, sum), {barrier});
    }
    CHECK(edge_count(graph) == 2 * width);
    run_graph(graph);
    CHECK(seen.read() == std::vector<int>(width, width));
}
