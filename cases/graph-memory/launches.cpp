#include "graph_memory.hpp"

namespace {

/// Launches a graph that leaves 7 in an allocation, hands that to `use_and_free`, and checks
/// that the graph can then be launched again.
void check_freed_outside(const std::function<void(int* address)>& use_and_free)
{
    const Graph graph;
    const AllocationNode allocation{graph};
    add_kernel(graph, storing(allocation.address(), 7), {allocation.node()});
    const GraphExec executable{graph};
    run_graph(executable);
    use_and_free(allocation.address());
    CHECK(try_memory_graph(executable) == cudaSuccess);
}

} // namespace

CLAIM("graph-memory.usable-between-its-nodes",
      .says = "Nodes between an allocation node and its free node can use the memory, in launch "
              "after launch.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode")},
      .needs = {has_graph_memory()}, .quick = true)
{
    const DeviceValue<int> read;
    const DeviceValue<int> launches;
    const Graph graph;
    const AllocationNode allocation{graph};
    int* const last = allocation.address() + (MiB / sizeof(int)) - 1;
    auto* const counted = add_kernel(graph, adding(launches, 1));
    auto* const written = add_kernel(graph, copying(last, launches), {allocation.node(), counted});
    add_free_node(graph, allocation.address(), {add_kernel(graph, copying(read, last), {written})});
    const GraphExec executable{graph};
    for (int launch = 1; launch <= 3; ++launch) {
        CHECK(try_memory_graph(executable) == cudaSuccess);
        CHECK(read.read() == launch);
    }
}

CLAIM("graph-memory.address-is-fixed",
      .says = "An allocation node keeps its address across launches and instantiations.",
      .sources = {reference("cudaGraphAddMemAllocNode")},
      .about = {"cudaGraphMemAllocNodeGetParams"}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode allocation{graph};
    add_kernel(graph, storing(allocation.address(), 7), {allocation.node()});
    for (int instantiation = 0; instantiation < 2; ++instantiation) {
        const GraphExec executable{graph};
        for (int launch = 0; launch < 2; ++launch) {
            run_graph(executable);
            CHECK(allocation_params_of(allocation.node()).dptr == allocation.address());
            CHECK(read_graph_memory(allocation.address()) == 7);
            MUST(cudaMemset(allocation.address(), 0, sizeof(int)));
            MUST(cudaFreeAsync(allocation.address(), nullptr));
            synchronize();
        }
    }
}

CLAIM("graph-memory.outlives-the-launch",
      .says = "An allocation that its graph does not free can be used by later work in the stream, "
              "until cudaFreeAsync frees it.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaFreeAsync")},
      .needs = {has_graph_memory()})
{
    const DeviceValue<int> read;
    check_freed_outside([&](int* address) {
        copying(read, address).queue();
        MUST(cudaFreeAsync(address, nullptr));
    });
    CHECK(read.read() == 7);
}

CLAIM("graph-memory.freed-by-free",
      .says = "cudaFree frees an allocation that its graph left live.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaFree")},
      .needs = {has_graph_memory()},
      .remark = "The reference names cudaMemFree and cudaMemFreeAsync, which do not exist. They "
                "are read as cudaFree and cudaFreeAsync.")
{
    check_freed_outside([](int* address) {
        observe("memory type", memory_type_of(address));
        MUST(cudaFree(address));
    });
}

CLAIM("graph-memory.freed-by-another-graph",
      .says = "A second graph can use, and then free, an allocation that the first left live.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode")},
      .needs = {has_graph_memory()})
{
    const DeviceValue<int> read;
    check_freed_outside([&](int* address) {
        const Graph consumer;
        add_free_node(consumer, address, {add_kernel(consumer, copying(read, address))});
        run_graph(consumer);
    });
    CHECK(read.read() == 7);
}

CLAIM("graph-memory.owner-alone-frees",
      .says =
          "An allocation that has a free node in its own graph cannot be freed outside that graph.",
      .sources = {reference("cudaGraphAddMemAllocNode")}, .about = {"cudaFree", "cudaFreeAsync"},
      .needs = {has_graph_memory()},
      .remark = "After the graph has ended, any free would be a second one. So each is also tried "
                "while an event holds the graph short of its free node.")
{
    const Stream held{cudaStreamNonBlocking};
    const Stream stream{cudaStreamNonBlocking};
    const Event event;
    MUST(cudaEventRecord(event, held));
    const Graph graph;
    const AllocationNode allocation{graph};
    auto* const allocated = allocation.node();
    cudaGraphNode_t wait = nullptr;
    MUST(cudaGraphAddEventWaitNode(&wait, graph, &allocated, 1, event));
    add_free_node(graph, allocation.address(), {wait});
    const GraphExec executable{graph};
    MUST(cudaGraphLaunch(executable, stream));
    synchronize();

    const auto check_refused = [&](const char* name, const std::function<cudaError_t()>& release) {
        variant(name, [&] { check_any_error(release()); });
        variant(text(name, " before the free node"), [&] {
            const Gate gate{held};
            MUST(cudaEventRecord(event, held));
            cudaError_t result = cudaSuccess;
            gate.while_closed([&] {
                MUST(cudaGraphLaunch(executable, stream));
                result = release();
            });
            check_any_error(result);
        });
        synchronize();
    };
    check_refused("cudaFree", [&] { return cudaFree(allocation.address()); });
    check_refused("cudaFreeAsync", [&] { return cudaFreeAsync(allocation.address(), nullptr); });
}

CLAIM("graph-memory.relaunch-needs-a-free",
      .says = "Launching a graph while an allocation of its last launch is live is "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphLaunch")}, .needs = {has_graph_memory()})
{
    const Graph graph;
    const AllocationNode allocation{graph};
    const GraphExec executable{graph};
    run_graph(executable);
    CHECK(try_memory_graph(executable) == cudaErrorInvalidValue);
}

CLAIM("graph-memory.auto-free-on-launch",
      .says = "With cudaGraphInstantiateFlagAutoFreeOnLaunch, each launch first frees what the "
              "last one left live.",
      .sources = {reference("cudaGraphInstantiateWithFlags"),
                  reference("cudaGraphAddMemAllocNode")},
      .needs = {has_graph_memory()})
{
    const DeviceValue<int> launches;
    const Graph graph;
    const AllocationNode first{graph};
    const AllocationNode second{graph};
    add_kernel(graph, adding(launches, 1), {first.node(), second.node()});
    OwnedGraphExec executable;
    MUST(cudaGraphInstantiateWithFlags(executable.put(), graph,
                                       cudaGraphInstantiateFlagAutoFreeOnLaunch));
    CHECK(try_memory_graph(executable) == cudaSuccess);
    CHECK(try_memory_graph(executable) == cudaSuccess);
    CHECK_SUCCEEDS(cudaFree(first.address())); // which leaves it only one to free
    CHECK(try_memory_graph(executable) == cudaSuccess);
    CHECK(launches.read() == 3);
}
