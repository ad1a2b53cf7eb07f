#include "graph_memory.hpp"

namespace {

/// A graph with two empty nodes, the one after the other, which touch no memory node.
struct Sample {
    Graph graph;
    cudaGraphNode_t from = add_empty(graph);
    cudaGraphNode_t to = add_empty(graph, {from});
};

/// The operation must work on a plain graph, and fail once that has a memory node of either kind.
void check_barred_by_memory_nodes(const std::function<cudaError_t(const Sample&)>& operation)
{
    variant("no memory node", [&] { CHECK_SUCCEEDS(operation(Sample{})); });
    variant("an allocation node", [&] {
        const Sample sample;
        const AllocationNode allocation{sample.graph};
        check_any_error(operation(sample));
    });
    variant("a free node", [&] {
        const Graph owner;
        const AllocationNode allocation{owner};
        const Sample sample;
        add_free_node(sample.graph, allocation.address());
        check_any_error(operation(sample));
    });
}

} // namespace

CLAIM("graph-memory.nodes-cannot-be-destroyed",
      .says = "No node can be removed from a graph that has an allocation or free node.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode"),
                  reference("cudaGraphDestroyNode")},
      .needs = {has_graph_memory()})
{
    check_barred_by_memory_nodes(
        [](const Sample& sample) { return cudaGraphDestroyNode(sample.to); });
}

CLAIM("graph-memory.edges-cannot-be-removed",
      .says = "No edge can be removed from a graph that has an allocation or free node.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode")},
      .about = {"cudaGraphRemoveDependencies"}, .needs = {has_graph_memory()})
{
    check_barred_by_memory_nodes([](const Sample& sample) {
        return cudaGraphRemoveDependencies(sample.graph, &sample.from, &sample.to, nullptr, 1);
    });
}

CLAIM("graph-memory.cannot-be-cloned",
      .says = "A graph that has an allocation or free node cannot be cloned.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode"),
                  reference("cudaGraphClone")},
      .needs = {has_graph_memory()})
{
    check_barred_by_memory_nodes([](const Sample& sample) {
        OwnedGraph clone;
        return cudaGraphClone(clone.put(), sample.graph);
    });
}

CLAIM("graph-memory.cannot-be-copied-into-parent",
      .says = "cudaGraphAddChildGraphNode refuses a child that has an allocation or free node.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode"),
                  reference("cudaGraphAddChildGraphNode")},
      .needs = {has_graph_memory()})
{
    check_barred_by_memory_nodes([](const Sample& sample) {
        const Graph parent;
        cudaGraphNode_t node = nullptr;
        return cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, sample.graph);
    });
}

CLAIM("graph-memory.one-executable-at-a-time",
      .says = "A graph that has an allocation or free node cannot be instantiated again until its "
              "executable is destroyed.",
      .sources = {reference("cudaGraphAddMemAllocNode"), reference("cudaGraphAddMemFreeNode"),
                  reference("cudaGraphInstantiateWithFlags")},
      .needs = {has_graph_memory()})
{
    check_barred_by_memory_nodes([](const Sample& sample) {
        const auto instantiate = [&] {
            OwnedGraphExec executable;
            return cleared(cudaGraphInstantiateWithFlags(executable.put(), sample.graph, 0));
        };
        GraphExec first{sample.graph};
        const cudaError_t beside_the_first = instantiate();
        MUST(cudaGraphExecDestroy(first.release()));
        CHECK(instantiate() == cudaSuccess);
        return beside_the_first;
    });
}
