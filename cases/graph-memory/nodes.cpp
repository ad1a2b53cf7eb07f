#include "graph_memory.hpp"

CLAIM("graph-memory.allocation-node-is-added",
      .says = "cudaGraphAddMemAllocNode adds an allocation node after the given dependencies, or "
              "as a root if there are none.",
      .sources = {reference("cudaGraphAddMemAllocNode")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode root{graph};
    CHECK(type_of(root.node()) == cudaGraphNodeTypeMemAlloc);
    CHECK(dependencies_of(root.node()).empty());
    const Nodes earlier{root.node(), add_empty(graph)};
    const AllocationNode later{graph, earlier};
    CHECK(std::ranges::is_permutation(dependencies_of(later.node()), earlier));
    observe("a node for 0 bytes", try_allocation_node(graph, allocation_node_params(0)));
}

CLAIM("graph-memory.free-node-is-added",
      .says = "cudaGraphAddMemFreeNode adds a free node after the given dependencies, or as a root "
              "if there are none.",
      .sources = {reference("cudaGraphAddMemFreeNode")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode first{graph};
    const AllocationNode second{graph};
    const Nodes earlier{first.node(), second.node()};
    auto* const later = add_free_node(graph, first.address(), earlier);
    CHECK(type_of(later) == cudaGraphNodeTypeMemFree);
    CHECK(std::ranges::is_permutation(dependencies_of(later), earlier));
    const Graph other;
    CHECK(dependencies_of(add_free_node(other, second.address())).empty());
}

CLAIM("graph-memory.no-duplicate-dependencies",
      .says = "An allocation or free node that lists a dependency twice is cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode")},
      .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode allocation{graph};
    const Nodes twice{allocation.node(), allocation.node()};
    variant("an allocation node", [&] {
        CHECK(try_allocation_node(graph, allocation_node_params(), twice) == cudaErrorInvalidValue);
    });
    variant("a free node", [&] {
        CHECK(try_free_node(graph, allocation.address(), twice) == cudaErrorInvalidValue);
    });
}

CLAIM("graph-memory.allocation-params-read-back",
      .says = "cudaGraphMemAllocNodeGetParams gives the size, pool properties and address of an "
              "allocation node.",
      .sources = {reference("cudaGraphMemAllocNodeGetParams")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode allocation{graph, {}, 12345};
    const cudaMemAllocNodeParams read = allocation_params_of(allocation.node());
    CHECK(read.bytesize == 12345);
    CHECK(read.dptr == allocation.address());
    CHECK(read.poolProps.allocType == cudaMemAllocationTypePinned);
    CHECK(read.poolProps.location.type == cudaMemLocationTypeDevice);
    CHECK(read.poolProps.location.id == 0);
    observe("access descriptors, when none were given", read.accessDescCount);
}

CLAIM(
    "graph-memory.node-owns-access-descriptors",
    .says =
        "The access descriptors that cudaGraphMemAllocNodeGetParams gives are the node's own copy.",
    .sources = {reference("cudaGraphMemAllocNodeGetParams")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    cudaMemAllocNodeParams given = allocation_node_params();
    given.accessDescs = &access;
    given.accessDescCount = 1;
    MUST(try_allocation_node(graph, given));
    access = {};
    const cudaMemAllocNodeParams read = allocation_params_of(nodes_of(graph).at(0));
    CHECK(read.accessDescCount == 1);
    for (const cudaMemAccessDesc& copy : std::span{read.accessDescs, read.accessDescCount}) {
        CHECK(copy.location.type == cudaMemLocationTypeDevice);
        CHECK(copy.flags == cudaMemAccessFlagsProtReadWrite);
    }
}

CLAIM("graph-memory.free-params-read-back",
      .says = "cudaGraphMemFreeNodeGetParams gives the address that a free node frees.",
      .sources = {reference("cudaGraphMemFreeNodeGetParams")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode allocation{graph};
    CHECK(address_freed_by(add_free_node(graph, allocation.address(), {allocation.node()})) ==
          allocation.address());
}

CLAIM("graph-memory.params-need-their-node-type",
      .says = "Asking a free node for allocation parameters, or an allocation node for the address "
              "that it frees, is cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphMemAllocNodeGetParams"),
                  reference("cudaGraphMemFreeNodeGetParams")},
      .needs = {has_graph_memory()}, .remark = "Implied: it is the only error listed.")
{
    const Graph graph;
    const AllocationNode allocation{graph};
    auto* const free_node = add_free_node(graph, allocation.address(), {allocation.node()});
    cudaMemAllocNodeParams parameters{};
    CHECK_FAILS(cudaGraphMemAllocNodeGetParams(free_node, &parameters), cudaErrorInvalidValue);
    void* address = nullptr;
    CHECK_FAILS(cudaGraphMemFreeNodeGetParams(allocation.node(), static_cast<void*>(&address)),
                cudaErrorInvalidValue);
}

CLAIM("graph-memory.no-ipc", .says = "An allocation node with a handle type for IPC is refused.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference_type("cudaMemAllocNodeParams")},
      .needs = {has_graph_memory()})
{
    cudaMemAllocNodeParams parameters = allocation_node_params();
    parameters.poolProps.handleTypes = cudaMemHandleTypePosixFileDescriptor;
    check_any_error(try_allocation_node(Graph{}, parameters));
}

CLAIM("graph-memory.one-descriptor-per-gpu",
      .says = "An allocation node with more access descriptors than there are GPUs is refused.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference_type("cudaMemAllocNodeParams")},
      .needs = {has_graph_memory()})
{
    int gpus = 0;
    MUST(cudaGetDeviceCount(&gpus));
    const std::vector<cudaMemAccessDesc> access(
        static_cast<std::size_t>(gpus) + 1,
        {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite});
    cudaMemAllocNodeParams parameters = allocation_node_params();
    parameters.accessDescs = access.data();
    parameters.accessDescCount = access.size();
    check_any_error(try_allocation_node(Graph{}, parameters));
}

CLAIM("graph-memory.out-of-memory",
      .says = "An allocation node larger than any address space fails as out of memory.",
      .sources = {reference("cudaGraphAddMemAllocNode")}, .needs = {has_graph_memory()},
      .remark = "The reference lists cudaErrorOutOfMemory, which the runtime does not define. It "
                "is read as cudaErrorMemoryAllocation.")
{
    CHECK(try_allocation_node(Graph{}, allocation_node_params(std::size_t{1} << 60U)) ==
          cudaErrorMemoryAllocation);
}

CLAIM("graph-memory.free-only-once",
      .says = "A second free node for one allocation in the same graph is cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddMemFreeNode")}, .needs = {has_graph_memory()})
{
    variant("in the owning graph", [] {
        const Graph graph;
        const AllocationNode allocation{graph};
        auto* const first = add_free_node(graph, allocation.address(), {allocation.node()});
        CHECK(try_free_node(graph, allocation.address(), {first}) == cudaErrorInvalidValue);
    });
    variant("in another graph", [] {
        const Graph owner;
        const AllocationNode allocation{owner};
        const Graph graph;
        auto* const first = add_free_node(graph, allocation.address());
        CHECK(try_free_node(graph, allocation.address(), {first}) == cudaErrorInvalidValue);
    });
}

CLAIM("graph-memory.free-only-graph-allocations",
      .says = "A free node for memory that no allocation node gave is cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddMemFreeNode")}, .needs = {has_graph_memory()})
{
    variant("from cudaMalloc", [] {
        const DeviceArray<int> memory(1);
        CHECK(try_free_node(Graph{}, memory) == cudaErrorInvalidValue);
    });
    variant("from cudaMallocAsync", [] {
        OwnedDeviceMemory memory;
        MUST(cudaMallocAsync(memory.put(), MiB, nullptr));
        synchronize();
        CHECK(try_free_node(Graph{}, memory) == cudaErrorInvalidValue);
    });
}

CLAIM("graph-memory.free-invalid-address",
      .says = "A free node for an invalid address is cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphAddMemFreeNode")}, .needs = {has_graph_memory()})
{
    const auto check_refused = [](const std::function<void*(int* allocated)>& address) {
        const Graph graph;
        const AllocationNode allocation{graph};
        CHECK(try_free_node(graph, address(allocation.address()), {allocation.node()}) ==
              cudaErrorInvalidValue);
    };
    int on_stack = 0;
    variant("null", [&] { check_refused([](int*) { return nullptr; }); });
    variant("on the host's stack", [&] { check_refused([&](int*) { return &on_stack; }); });
    variant("inside an allocation",
            [&] { check_refused([](int* start) { return start + 1024; }); });
}

CLAIM("graph-memory.free-in-owner-or-another",
      .says = "An allocation cannot have a free node both in its own graph and in another, "
              "whichever comes first.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode")},
      .needs = {has_graph_memory()})
{
    variant("the owner first", [] {
        const Graph owner;
        const AllocationNode allocation{owner};
        add_free_node(owner, allocation.address(), {allocation.node()});
        check_any_error(try_free_node(Graph{}, allocation.address()));
    });
    variant("the other first", [] {
        const Graph owner;
        const AllocationNode allocation{owner};
        const Graph other;
        add_free_node(other, allocation.address());
        check_any_error(try_free_node(owner, allocation.address(), {allocation.node()}));
    });
}
