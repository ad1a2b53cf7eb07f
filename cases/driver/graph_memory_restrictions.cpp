#include "graph_block.hpp"

namespace {

/// The operation must work on two empty nodes and their edge, and fail once their graph also has a
/// memory node of either type.
void check_barred(CUresult (*operation)(CUgraph graph, CUgraphNode from, CUgraphNode to))
{
    const auto on = [&](CUgraph graph) {
        auto* const from = add_empty(graph);
        return operation(graph, from, add_empty(graph, {from}));
    };
    variant("no memory node", [&] { CHECK_SUCCEEDS(on(Graph{})); });
    const Graph owner;
    const DriverGraphBlock block{owner};
    variant("an allocation node", [&] { check_any_error(on(owner)); });
    variant("a free node", [&] {
        const Graph graph;
        add_driver_free(graph, block.address());
        check_any_error(on(graph));
    });
}

CUresult removing_a_node(CUgraph /*graph*/, CUgraphNode /*from*/, CUgraphNode to)
{
    return cuGraphDestroyNode(to);
}

CUresult removing_an_edge(CUgraph graph, CUgraphNode from, CUgraphNode to)
{
    return cuGraphRemoveDependencies(graph, &from, &to, nullptr, 1);
}

CUresult cloning(CUgraph graph, CUgraphNode /*from*/, CUgraphNode /*to*/)
{
    GraphOfDriver clone;
    return cuGraphClone(clone.put(), graph);
}

CUresult embedding(CUgraph graph, CUgraphNode /*from*/, CUgraphNode /*to*/)
{
    CUgraphNode node = nullptr;
    return cuGraphAddChildGraphNode(&node, Graph{}, nullptr, 0, graph);
}

CUresult instantiating_twice(CUgraph graph, CUgraphNode /*from*/, CUgraphNode /*to*/)
{
    const GraphExec first{graph};
    ExecutableOfDriver second;
    return cuGraphInstantiate(second.put(), graph, 0);
}

} // namespace

CLAIM("driver.graph-memory.allocation-refuses-bad-params",
      .says = "cuGraphAddMemAllocNode refuses a handle type for sharing, and more access "
              "descriptors than there are GPUs.",
      .sources = {reference("cuGraphAddMemAllocNode"),
                  reference_type("CUDA_MEM_ALLOC_NODE_PARAMS")},
      .needs = {has_driver_memory_nodes()})
{
    variant("a handle type", [] {
        CUDA_MEM_ALLOC_NODE_PARAMS parameters = driver_allocation_node();
        parameters.poolProps.handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
        check_any_error(try_driver_allocation(Graph{}, parameters));
    });
    variant("too many descriptors", [] {
        const auto gpus = static_cast<std::size_t>(OUTPUT_OF(int, cuDeviceGetCount(&out)));
        const std::vector<CUmemAccessDesc> access(gpus + 1,
                                                  {on_gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
        CUDA_MEM_ALLOC_NODE_PARAMS parameters = driver_allocation_node();
        parameters.accessDescs = access.data();
        parameters.accessDescCount = access.size();
        check_any_error(try_driver_allocation(Graph{}, parameters));
    });
}

CLAIM("driver.graph-memory.free-refuses-bad-addresses",
      .says = "cuGraphAddMemFreeNode returns CUDA_ERROR_INVALID_VALUE for an address that no "
              "allocation node gave, or that the graph already frees.",
      .sources = {reference("cuGraphAddMemFreeNode")}, .needs = {has_driver_memory_nodes()})
{
    const DeviceValue<int> ordinary;
    const Graph graph;
    const DriverGraphBlock block{graph};
    const auto check_refused = [&](const char* name, CUdeviceptr address, CUgraphNode after) {
        variant(name, [&] {
            CHECK_FAILS(try_driver_free(graph, address, {after}), CUDA_ERROR_INVALID_VALUE);
        });
    };
    check_refused("null", 0, block.node());
    check_refused("ordinary memory", driver_address(ordinary), block.node());
    check_refused("inside an allocation", block.address() + (4 * KiB), block.node());
    check_refused("twice", block.address(),
                  add_driver_free(graph, block.address(), {block.node()}));
}

CLAIM("driver.graph-memory.free-in-owner-or-another",
      .says = "cuGraphAddMemFreeNode does not free an allocation both in its own graph and in "
              "another, whichever comes first.",
      .sources = {reference("cuGraphAddMemFreeNode")}, .needs = {has_driver_memory_nodes()})
{
    const Graph owner;
    const DriverGraphBlock first{owner};
    const DriverGraphBlock second{owner};
    const Graph other;
    variant("the owner first", [&] {
        add_driver_free(owner, first.address(), {first.node()});
        check_any_error(try_driver_free(other, first.address()));
    });
    variant("the other first", [&] {
        add_driver_free(other, second.address());
        check_any_error(try_driver_free(owner, second.address(), {second.node()}));
    });
}

CLAIM("driver.graph-memory.not-in-an-embedded-graph",
      .says = "cuGraphAddMemAllocNode and cuGraphAddMemFreeNode refuse the graph of a child node.",
      .sources = {reference("cuGraphAddMemAllocNode"), reference("cuGraphAddMemFreeNode")},
      .needs = {has_driver_memory_nodes()})
{
    const Graph owner;
    const DriverGraphBlock block{owner};
    const Graph parent;
    auto* const child = graph_embedded_in(add_driver_node(parent, Graph{}));
    variant("an allocation node",
            [&] { check_any_error(try_driver_allocation(child, driver_allocation_node())); });
    variant("a free node", [&] { check_any_error(try_driver_free(child, block.address())); });
}

CLAIM("driver.graph-memory.nodes-cannot-change",
      .says = "cuGraphNodeSetParams and cuGraphExecNodeSetParams refuse the allocation and free "
              "nodes that cuGraphAddNode makes.",
      .sources = {reference("cuGraphNodeSetParams"), reference("cuGraphExecNodeSetParams")},
      .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    CUgraphNodeParams allocation = blank_driver_node(CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    allocation.alloc.poolProps = driver_allocation_node().poolProps;
    allocation.alloc.bytesize = KiB;
    CUgraphNode allocating = nullptr;
    MUST(cuGraphAddNode(&allocating, graph, nullptr, nullptr, 0, &allocation));
    CUgraphNodeParams release = blank_driver_node(CU_GRAPH_NODE_TYPE_MEM_FREE);
    release.free.dptr = allocation.alloc.dptr;
    CUgraphNode freeing = nullptr;
    MUST(cuGraphAddNode(&freeing, graph, &allocating, nullptr, 1, &release));
    const GraphExec executable{graph};
    const auto check_refused = [&](const char* name, CUgraphNode node, CUgraphNodeParams& same) {
        variant(text(name, " in the graph"),
                [&] { check_any_error(cuGraphNodeSetParams(node, &same)); });
        variant(text(name, " in the executable"),
                [&] { check_any_error(cuGraphExecNodeSetParams(executable, node, &same)); });
    };
    check_refused("allocation", allocating, allocation);
    check_refused("free", freeing, release);
}

TABLE(.needs = {has_driver_memory_nodes()});
ROW("driver.graph-memory.nodes-stay", check_barred(removing_a_node),
    .says = "cuGraphDestroyNode removes no node of a graph with an allocation or free node.",
    .sources = {reference("cuGraphDestroyNode")});
ROW("driver.graph-memory.edges-stay", check_barred(removing_an_edge),
    .says = "cuGraphRemoveDependencies removes no edge of a graph with an allocation or free node.",
    .sources = {reference("cuGraphRemoveDependencies")});
ROW("driver.graph-memory.no-clone", check_barred(cloning),
    .says = "cuGraphClone refuses a graph with an allocation or free node.",
    .sources = {reference("cuGraphClone")});
ROW("driver.graph-memory.no-child", check_barred(embedding),
    .says = "cuGraphAddChildGraphNode refuses a child with an allocation or free node.",
    .sources = {reference("cuGraphAddChildGraphNode")});
ROW("driver.graph-memory.one-executable", check_barred(instantiating_twice),
    .says = "cuGraphInstantiate makes no second executable of a graph with an allocation or free "
            "node.",
    .sources = {reference("cuGraphInstantiateWithFlags")});
