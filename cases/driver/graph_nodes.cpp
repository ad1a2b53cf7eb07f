#include "graph_work.hpp"

namespace {

void check_added(CUgraphNodeType type)
{
    const DriverNodeWork work;
    variant("its place", [&] {
        const Graph graph;
        const Nodes earlier{add_empty(graph), add_empty(graph)};
        CHECK(dependencies_of(OUTPUT_OF(CUgraphNode, work.add(type, &out, graph))).size() == 0);
        auto* const later = OUTPUT_OF(CUgraphNode, work.add(type, &out, graph, earlier));
        CHECK(std::ranges::is_permutation(dependencies_of(later), earlier));
        CHECK(driver_node_type(later) == type);
    });
    variant("a dependency listed twice", [&] {
        const Graph graph;
        CUgraphNode node = nullptr;
        check_any_error(work.add(type, &node, graph, Nodes(2, add_empty(graph))));
    });
    if (type != CU_GRAPH_NODE_TYPE_EMPTY) {
        variant("its work", [&] {
            const Graph graph;
            work.add_to(graph, type);
            work.check_done_by(GraphExec{graph}, type);
        });
    }
}

void check_set(CUgraphNodeType type)
{
    const DriverNodeWork old_work;
    const DriverNodeWork new_work;
    const Graph graph;
    CHECK_SUCCEEDS(new_work.set(type, old_work.add_to(graph, type)));
    new_work.check_replaces(old_work, GraphExec{graph}, type);
}

void check_event_read_back(CUgraphNodeType type, CUresult (*get)(CUgraphNode, CUevent*))
{
    const DriverNodeWork work;
    const Graph graph;
    CUevent seen = nullptr;
    CHECK_SUCCEEDS(get(work.add_to(graph, type), &seen));
    CHECK(seen == work.event());
}

/// Sets each of the fields that must be zero, in the parameters of a memcpy node.
void check_unused_bytes_refused(const DriverNodeWork& work,
                                const std::function<CUresult(CUgraphNodeParams*)>& call)
{
    const auto with = [&](const char* name, void (*spoil)(CUgraphNodeParams&)) {
        variant(name, [&] {
            CUgraphNodeParams parameters = work.as(CU_GRAPH_NODE_TYPE_MEMCPY);
            spoil(parameters);
            check_any_error(call(&parameters));
        });
    };
    with("reserved0", [](auto& node) { node.reserved0[2] = 1; });
    with("the end of the union", [](auto& node) { node.reserved1[28] = 1; });
    with("reserved2", [](auto& node) { node.reserved2 = 1; });
    with("the flags of a memcpy", [](auto& node) { node.memcpy.flags = 1; });
}

} // namespace

TABLE(.remark = "With no dependencies the node is a root, and none may be listed twice.");
ROW("driver.node.add-kernel", check_added(CU_GRAPH_NODE_TYPE_KERNEL),
    .says = "cuGraphAddKernelNode adds a node after the given ones, which runs the kernel.",
    .sources = {reference("cuGraphAddKernelNode")});
ROW("driver.node.add-memcpy", check_added(CU_GRAPH_NODE_TYPE_MEMCPY),
    .says = "cuGraphAddMemcpyNode adds a node after the given ones, which makes the copy.",
    .sources = {reference("cuGraphAddMemcpyNode")});
ROW("driver.node.add-memset", check_added(CU_GRAPH_NODE_TYPE_MEMSET),
    .says = "cuGraphAddMemsetNode adds a node after the given ones, which sets the memory.",
    .sources = {reference("cuGraphAddMemsetNode")});
ROW("driver.node.add-host", check_added(CU_GRAPH_NODE_TYPE_HOST),
    .says = "cuGraphAddHostNode adds a node after the given ones, which calls the function with "
            "its argument.",
    .sources = {reference("cuGraphAddHostNode")});
ROW("driver.node.add-child", check_added(CU_GRAPH_NODE_TYPE_GRAPH),
    .says = "cuGraphAddChildGraphNode adds a node after the given ones, which runs the child.",
    .sources = {reference("cuGraphAddChildGraphNode")});
ROW("driver.node.add-record", check_added(CU_GRAPH_NODE_TYPE_EVENT_RECORD),
    .says = "cuGraphAddEventRecordNode adds a node after the given ones, which records the event.",
    .sources = {reference("cuGraphAddEventRecordNode")});
ROW("driver.node.add-wait", check_added(CU_GRAPH_NODE_TYPE_WAIT_EVENT),
    .says = "cuGraphAddEventWaitNode adds a node after the given ones, which waits for the work in "
            "the event.",
    .sources = {reference("cuGraphAddEventWaitNode")});
ROW("driver.node.add-empty", check_added(CU_GRAPH_NODE_TYPE_EMPTY),
    .says = "cuGraphAddEmptyNode adds an empty node after the given ones.",
    .sources = {reference("cuGraphAddEmptyNode")});

TABLE(.remark = "A launch must then do the new work, and not the old.");
ROW("driver.node.set-kernel", check_set(CU_GRAPH_NODE_TYPE_KERNEL),
    .says = "cuGraphKernelNodeSetParams replaces what a kernel node runs.",
    .sources = {reference("cuGraphKernelNodeSetParams")});
ROW("driver.node.set-memcpy", check_set(CU_GRAPH_NODE_TYPE_MEMCPY),
    .says = "cuGraphMemcpyNodeSetParams replaces what a memcpy node copies.",
    .sources = {reference("cuGraphMemcpyNodeSetParams")});
ROW("driver.node.set-memset", check_set(CU_GRAPH_NODE_TYPE_MEMSET),
    .says = "cuGraphMemsetNodeSetParams replaces what a memset node sets.",
    .sources = {reference("cuGraphMemsetNodeSetParams")});
ROW("driver.node.set-host", check_set(CU_GRAPH_NODE_TYPE_HOST),
    .says = "cuGraphHostNodeSetParams replaces the call that a host node makes.",
    .sources = {reference("cuGraphHostNodeSetParams")});
ROW("driver.node.set-record", check_set(CU_GRAPH_NODE_TYPE_EVENT_RECORD),
    .says = "cuGraphEventRecordNodeSetEvent replaces the event that a node records.",
    .sources = {reference("cuGraphEventRecordNodeSetEvent")});
ROW("driver.node.set-wait", check_set(CU_GRAPH_NODE_TYPE_WAIT_EVENT),
    .says = "cuGraphEventWaitNodeSetEvent replaces the event that a node waits for.",
    .sources = {reference("cuGraphEventWaitNodeSetEvent")});

CLAIM("driver.node.get-host",
      .says = "cuGraphHostNodeGetParams gives a host node's function and argument.",
      .sources = {reference("cuGraphHostNodeGetParams")})
{
    const DriverNodeWork work;
    const Graph graph;
    CUDA_HOST_NODE_PARAMS seen{};
    CHECK_SUCCEEDS(cuGraphHostNodeGetParams(work.add_to(graph, CU_GRAPH_NODE_TYPE_HOST), &seen));
    const bool is_the_function = seen.fn == work.host().fn;
    CHECK(is_the_function);
    CHECK(seen.userData == work.host().userData);
}

CLAIM("driver.node.get-record",
      .says = "cuGraphEventRecordNodeGetEvent gives the event that a node records.",
      .sources = {reference("cuGraphEventRecordNodeGetEvent")})
{
    check_event_read_back(CU_GRAPH_NODE_TYPE_EVENT_RECORD, cuGraphEventRecordNodeGetEvent);
}

CLAIM("driver.node.get-wait",
      .says = "cuGraphEventWaitNodeGetEvent gives the event that a node waits for.",
      .sources = {reference("cuGraphEventWaitNodeGetEvent")})
{
    check_event_read_back(CU_GRAPH_NODE_TYPE_WAIT_EVENT, cuGraphEventWaitNodeGetEvent);
}

CLAIM("driver.node.type", .says = "cuGraphNodeGetType tells which type of node was added.",
      .sources = {reference("cuGraphNodeGetType"), reference_type("CUgraphNodeType")})
{
    const DriverNodeWork work;
    const Graph graph;
    for (const CUgraphNodeType added : DriverNodeWork::types) {
        variant(text(added), [&] {
            CUgraphNodeType type = CU_GRAPH_NODE_TYPE_MEM_FREE;
            CHECK_SUCCEEDS(cuGraphNodeGetType(work.add_to(graph, added), &type));
            CHECK(type == added);
        });
    }
}

CLAIM("driver.node.empty-passes-order-on",
      .says = "A node from cuGraphAddEmptyNode makes the nodes after it wait for those before it.",
      .sources = {reference("cuGraphAddEmptyNode")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    auto* last = add_kernel(graph, appending(digits, 1));
    for (int digit = 2; digit <= 6; ++digit) {
        last = add_kernel(graph, appending(digits, digit), {last});
    }
    auto* const empty = OUTPUT_OF(CUgraphNode, cuGraphAddEmptyNode(&out, graph, &last, 1));
    add_kernel(graph, appending(digits, 7), {empty});
    CHECK(edge_count(graph) == 7);
    run_graph(graph);
    CHECK(digits.read() == 1234567);
}

CLAIM("driver.node.generic-add",
      .says = "cuGraphAddNode makes a node of the type that its parameters name, from the matching "
              "member of their union.",
      .sources = {reference("cuGraphAddNode"), reference_type("CUgraphNodeParams")})
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] {
            const Graph graph;
            auto* const node = work.followed(graph, add_driver_node(graph, work.as(type)));
            CHECK(driver_node_type(node) == type);
            work.check_done_by(GraphExec{graph}, type);
        });
    }
}

CLAIM("driver.node.generic-add-takes-edges",
      .says = "cuGraphAddNode adds an edge from each dependency, with the data at its index, and "
              "refuses one that is listed twice.",
      .sources = {reference("cuGraphAddNode")})
{
    const DriverNodeWork work;
    const Graph graph;
    CUgraphNodeParams kernel = work.as(CU_GRAPH_NODE_TYPE_KERNEL);
    const Nodes earlier{add_driver_node(graph, kernel), add_driver_node(graph, kernel)};
    CUgraphNode node = nullptr;
    variant("distinct", [&] {
        std::array<CUgraphEdgeData, 2> given{};
        given[1].from_port = CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER;
        CHECK_SUCCEEDS(cuGraphAddNode(&node, graph, earlier.data(), given.data(), 2, &kernel));
        for (std::size_t index = 0; index < given.size(); ++index) {
            CUgraphNode later = nullptr;
            CUgraphEdgeData seen{};
            std::size_t count = 1;
            MUST(cuGraphNodeGetDependentNodes(earlier[index], &later, &seen, &count));
            CHECK(later == node);
            CHECK(seen.from_port == given.at(index).from_port);
        }
    });
    variant("listed twice", [&] {
        const Nodes twice(2, earlier.front());
        check_any_error(cuGraphAddNode(&node, graph, twice.data(), nullptr, 2, &kernel));
    });
}

CLAIM("driver.node.generic-add-refuses-unused-bytes",
      .says = "cuGraphAddNode fails unless the unused bytes of its parameters are zero.",
      .sources = {reference("cuGraphAddNode"), reference_type("CUgraphNodeParams")})
{
    check_unused_bytes_refused(DriverNodeWork{}, [](CUgraphNodeParams* parameters) {
        CUgraphNode node = nullptr;
        return cuGraphAddNode(&node, Graph{}, nullptr, nullptr, 0, parameters);
    });
}

CLAIM("driver.node.generic-set",
      .says = "cuGraphNodeSetParams replaces the work of a node of any type.",
      .sources = {reference("cuGraphNodeSetParams")})
{
    const DriverNodeWork old_work;
    const DriverNodeWork new_work;
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] {
            const Graph graph;
            CUgraphNodeParams parameters = new_work.as(type);
            CHECK_SUCCEEDS(cuGraphNodeSetParams(old_work.add_to(graph, type), &parameters));
            new_work.check_replaces(old_work, GraphExec{graph}, type);
        });
    }
}

CLAIM("driver.node.generic-set-refuses-bad-params",
      .says = "cuGraphNodeSetParams refuses parameters of another type than the node's, or whose "
              "unused bytes are not zero.",
      .sources = {reference("cuGraphNodeSetParams"), reference_type("CUgraphNodeParams")})
{
    const DriverNodeWork work;
    const Graph graph;
    auto* const node = work.add_to(graph, CU_GRAPH_NODE_TYPE_MEMCPY);
    variant("another type", [&] {
        CUgraphNodeParams parameters = work.as(CU_GRAPH_NODE_TYPE_MEMSET);
        check_any_error(cuGraphNodeSetParams(node, &parameters));
    });
    check_unused_bytes_refused(work, [&](CUgraphNodeParams* parameters) {
        return cuGraphNodeSetParams(node, parameters);
    });
}
