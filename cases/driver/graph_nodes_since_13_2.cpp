#include "graph_work.hpp"

namespace {

/// What tells the work of a node from any other of its type. A child graph is copied, and has none.
std::uint64_t mark_of(const CUgraphNodeParams& node)
{
    switch (node.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return driver_address(node.kernel.func);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return node.memcpy.copyParams.dstDevice;
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return node.memset.dst;
    case CU_GRAPH_NODE_TYPE_HOST:
        return driver_address(node.host.userData);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return driver_address(node.eventRecord.event);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return driver_address(node.eventWait.event);
    default:
        return 0;
    }
}

} // namespace

CLAIM("driver.node.generic-get",
      .says = "cuGraphNodeGetParams gives the type and the parameters of a node of any type.",
      .sources = {reference("cuGraphNodeGetParams")}, .needs = {toolkit >= "13.2"})
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] {
            const Graph graph;
            auto* const node = work.add_to(graph, type);
            CUgraphNodeParams seen = blank_driver_node(CU_GRAPH_NODE_TYPE_EMPTY);
            CHECK_SUCCEEDS(cuGraphNodeGetParams(node, &seen));
            CHECK(seen.type == type);
            const bool is_the_work = type == CU_GRAPH_NODE_TYPE_GRAPH
                                         ? seen.graph.graph == graph_embedded_in(node)
                                         : mark_of(seen) == mark_of(work.as(type));
            CHECK(is_the_work);
        });
    }
}
