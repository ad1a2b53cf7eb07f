#include "graph_block.hpp"

namespace {

/// A launch is refused while an allocation of the one before is live.
CUresult launch_and_wait(CUgraphExec executable)
{
    const CUresult result = cuGraphLaunch(executable, nullptr);
    synchronize();
    return result;
}

} // namespace

CLAIM("driver.graph-memory.allocation-node",
      .says = "cuGraphAddMemAllocNode adds an allocation node after the given ones.",
      .sources = {reference("cuGraphAddMemAllocNode")}, .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    const DriverGraphBlock root{graph};
    CHECK(driver_node_type(root.node()) == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    CHECK(dependencies_of(root.node()).size() == 0);
    const Nodes earlier{root.node(), add_empty(graph)};
    const DriverGraphBlock later{graph, earlier};
    CHECK(std::ranges::is_permutation(dependencies_of(later.node()), earlier));
}

CLAIM("driver.graph-memory.dependency-listed-twice",
      .says = "cuGraphAddMemAllocNode refuses a dependency that is listed twice.",
      .sources = {reference("cuGraphAddMemAllocNode")}, .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    check_any_error(
        try_driver_allocation(graph, driver_allocation_node(), Nodes(2, add_empty(graph))));
}

CLAIM("driver.graph-memory.usable-between-its-nodes",
      .says = "Nodes between an allocation node and one from cuGraphAddMemFreeNode can use the "
              "memory, which each launch frees again.",
      .sources = {reference("cuGraphAddMemFreeNode")}, .needs = {has_driver_memory_nodes()})
{
    const DeviceValue<int> read;
    const Graph graph;
    const DriverGraphBlock block{graph};
    int* const last = block.ints() + (MiB / sizeof(int)) - 1;
    auto* const written = add_kernel(graph, storing(last, 7), {block.node()});
    const Nodes users{add_kernel(graph, copying(read, last), {written})};
    auto* const freeing = add_driver_free(graph, block.address(), users);
    CHECK(driver_node_type(freeing) == CU_GRAPH_NODE_TYPE_MEM_FREE);
    const bool follows_the_users = dependencies_of(freeing) == users;
    CHECK(follows_the_users);
    if (follows_the_users) {
        const GraphExec executable{graph};
        CHECK_SUCCEEDS(launch_and_wait(executable));
        CHECK_SUCCEEDS(launch_and_wait(executable));
        CHECK(read.read() == 7);
    }
}

CLAIM("driver.graph-memory.outlives-the-launch",
      .says = "Memory from cuGraphAddMemAllocNode that its graph leaves live keeps its address in "
              "each executable, and serves later work until cuMemFree, cuMemFreeAsync or another "
              "graph frees it.",
      .sources = {reference("cuGraphAddMemAllocNode"), reference("cuGraphAddMemFreeNode")},
      .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    const DriverGraphBlock block{graph};
    add_kernel(graph, storing(block.ints(), 7), {block.node()});
    const auto check_freed_by = [&](const char* name, const std::function<void()>& free_it) {
        variant(name, [&] {
            const DeviceValue<int> read;
            const GraphExec executable{graph};
            const Finally free_again{[&] { cuMemFree(block.address()); }};
            run_graph(executable);
            copying(read, block.ints()).queue();
            CHECK(read.read() == 7);
            free_it();
            CHECK_SUCCEEDS(launch_and_wait(executable));
        });
    };
    check_freed_by("cuMemFree", [&] { MUST(cuMemFree(block.address())); });
    check_freed_by("cuMemFreeAsync", [&] { MUST(cuMemFreeAsync(block.address(), nullptr)); });
    check_freed_by("another graph", [&] {
        const Graph other;
        add_driver_free(other, block.address());
        run_graph(other);
    });
}

CLAIM("driver.graph-memory.relaunch-needs-a-free",
      .says = "cuGraphLaunch returns CUDA_ERROR_INVALID_VALUE while an allocation of the last "
              "launch is live.",
      .sources = {reference("cuGraphLaunch")}, .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    const DriverGraphBlock block{graph};
    const GraphExec executable{graph};
    run_graph(executable);
    CHECK_FAILS(launch_and_wait(executable), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.graph-memory.auto-free-on-launch",
      .says = "Given CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH, cuGraphInstantiate makes "
              "each launch free what the last one left live.",
      .sources = {reference("cuGraphInstantiateWithFlags")}, .needs = {has_driver_memory_nodes()})
{
    const DeviceValue<int> runs;
    const Graph graph;
    const DriverGraphBlock block{graph};
    add_kernel(graph, adding(runs, 1), {block.node()});
    ExecutableOfDriver executable;
    MUST(cuGraphInstantiate(executable.put(), graph,
                            CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
    CHECK_SUCCEEDS(launch_and_wait(executable));
    CHECK_SUCCEEDS(launch_and_wait(executable));
    CHECK(runs.read() == 2);
}

CLAIM("driver.graph-memory.get-allocation",
      .says = "cuGraphMemAllocNodeGetParams gives a node's size, address, pool properties and its "
              "own copy of the access descriptors.",
      .sources = {reference("cuGraphMemAllocNodeGetParams")}, .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    CUmemAccessDesc access{on_gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUDA_MEM_ALLOC_NODE_PARAMS given = driver_allocation_node(12345);
    given.accessDescs = &access;
    given.accessDescCount = 1;
    CUgraphNode node = nullptr;
    MUST(cuGraphAddMemAllocNode(&node, graph, nullptr, 0, &given));
    access = {};
    CUDA_MEM_ALLOC_NODE_PARAMS seen{};
    CHECK_SUCCEEDS(cuGraphMemAllocNodeGetParams(node, &seen));
    const bool has_the_address = seen.dptr == given.dptr;
    CHECK(has_the_address);
    CHECK(seen.bytesize == 12345);
    CHECK(seen.poolProps.location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    CHECK(seen.accessDescCount == 1);
    for (const CUmemAccessDesc& copy : std::span{seen.accessDescs, seen.accessDescCount}) {
        CHECK(copy.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    }
}

CLAIM("driver.graph-memory.get-free",
      .says = "cuGraphMemFreeNodeGetParams gives the address that a node frees.",
      .sources = {reference("cuGraphMemFreeNodeGetParams")}, .needs = {has_driver_memory_nodes()})
{
    const Graph graph;
    const DriverGraphBlock block{graph};
    auto* const node = add_driver_free(graph, block.address(), {block.node()});
    CUdeviceptr seen = 0;
    CHECK_SUCCEEDS(cuGraphMemFreeNodeGetParams(node, &seen));
    const bool is_the_address = seen == block.address();
    CHECK(is_the_address);
}
