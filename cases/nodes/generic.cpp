#include "node_checks.hpp"

namespace {

/// Describes a node of each kind that has an effect on memory: it writes 7 to one int.
class Writer {
public:
    Writer()
    {
        memory_[1] = 7;
        add_kernel(child_, call_);
    }

    [[nodiscard]] int written() const { return memory_[0]; }

    [[nodiscard]] cudaGraphNodeParams as(cudaGraphNodeType type) const
    {
        cudaGraphNodeParams node = blank_node_params(type);
        if (type == cudaGraphNodeTypeKernel) {
            node.kernel.func = call_.node_params().func;
            node.kernel.gridDim = node.kernel.blockDim = dim3{1};
            node.kernel.kernelParams = call_.arguments();
        } else if (type == cudaGraphNodeTypeMemcpy) {
            node.memcpy.copyParams.srcPtr = {memory_ + 1, sizeof(int), sizeof(int), 1};
            node.memcpy.copyParams.dstPtr = {memory_, sizeof(int), sizeof(int), 1};
            node.memcpy.copyParams.extent = {sizeof(int), 1, 1};
            node.memcpy.copyParams.kind = cudaMemcpyDefault;
        } else if (type == cudaGraphNodeTypeMemset) {
            node.memset.dst = memory_;
            node.memset.value = 7;
            node.memset.elementSize = sizeof(int);
            node.memset.width = node.memset.height = 1;
        } else if (type == cudaGraphNodeTypeHost) {
            node.host.fn = [](void* target) { *static_cast<int*>(target) = 7; };
            node.host.userData = memory_;
        } else {
            node.graph.graph = child_;
        }
        return node;
    }

private:
    PinnedArray<int> memory_ = PinnedArray<int>(2);
    KernelCall call_ = storing(memory_, 7);
    Graph child_;
};

constexpr std::array writing_types{cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
                                   cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost,
                                   cudaGraphNodeTypeGraph};

constexpr std::array event_types{cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeWaitEvent};

cudaGraphNodeParams event_node(cudaGraphNodeType type, cudaEvent_t event)
{
    cudaGraphNodeParams node = blank_node_params(type);
    if (type == cudaGraphNodeTypeEventRecord) {
        node.eventRecord.event = event;
    } else {
        node.eventWait.event = event;
    }
    return node;
}

/// Null unless the node is of one of the two kinds that have an event.
cudaEvent_t event_of(cudaGraphNode_t node)
{
    cudaEvent_t event = nullptr;
    if (type_of(node) == cudaGraphNodeTypeEventRecord) {
        MUST(cudaGraphEventRecordNodeGetEvent(node, &event));
    } else if (type_of(node) == cudaGraphNodeTypeWaitEvent) {
        MUST(cudaGraphEventWaitNodeGetEvent(node, &event));
    }
    return event;
}

cudaGraphNode_t add(cudaGraph_t graph, cudaGraphNodeParams parameters)
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddNode(&out, graph, nullptr, nullptr, 0, &parameters));
}

cudaError_t try_adding(cudaGraphNodeParams parameters)
{
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
}

cudaError_t set(cudaGraphNode_t node, cudaGraphNodeParams parameters)
{
    return cleared(cudaGraphNodeSetParams(node, &parameters));
}

/// Sets each of the fields that must be zero, in the parameters of a memcpy node.
void check_unused_bytes_refused(const Writer& writer,
                                const std::function<cudaError_t(cudaGraphNodeParams)>& call)
{
    const auto with = [&](const char* name, void (*spoil)(cudaGraphNodeParams&)) {
        variant(name, [&] {
            cudaGraphNodeParams parameters = writer.as(cudaGraphNodeTypeMemcpy);
            spoil(parameters);
            CHECK(call(parameters) == cudaErrorInvalidValue);
        });
    };
    with("reserved0", [](auto& node) { node.reserved0[2] = 1; });
    with("the end of the union", [](auto& node) { node.reserved1[28] = 1; });
    with("reserved2", [](auto& node) { node.reserved2 = 1; });
    with("the flags of a memcpy", [](auto& node) { node.memcpy.flags = 1; });
}

} // namespace

CLAIM("nodes.generic-add",
      .says = "cudaGraphAddNode makes a node of the type that its parameters name, from the "
              "matching member of their union.",
      .sources = {reference("cudaGraphAddNode"), reference_type("cudaGraphNodeParams")})
{
    for (const cudaGraphNodeType type : writing_types) {
        variant(text(type), [&] {
            const Writer writer;
            const Graph graph;
            CHECK(type_of(add(graph, writer.as(type))) == type);
            run_graph(graph);
            CHECK(writer.written() == 7);
        });
    }
    for (const cudaGraphNodeType type : event_types) {
        variant(text(type), [&] {
            const Event event;
            const Graph graph;
            auto* const node = add(graph, event_node(type, event));
            CHECK(type_of(node) == type);
            CHECK(event_of(node) == event.get());
        });
    }
}

CLAIM("nodes.generic-takes-dependencies",
      .says = "A node from cudaGraphAddNode depends on just the nodes that it was given, none of "
              "which may be listed twice.",
      .sources = {reference("cudaGraphAddNode")})
{
    const NodeAdder add_after = [](cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count) {
        cudaGraphNodeParams parameters = blank_node_params(cudaGraphNodeTypeEmpty);
        return cudaGraphAddNode(node, graph, after, nullptr, count, &parameters);
    };
    variant("distinct", [&] { check_node_placement(add_after); });
    variant("repeated", [&] { check_repeated_dependency_refused(add_after); });
}

CLAIM("nodes.generic-takes-edge-data",
      .says = "cudaGraphAddNode gives each new edge the data at its dependency's index.",
      .sources = {reference("cudaGraphAddNode")})
{
    const Writer writer;
    const Graph graph;
    const Nodes earlier{add_kernel(graph, storing(nullptr, 0)),
                        add_kernel(graph, storing(nullptr, 0))}; // never launched
    std::array<cudaGraphEdgeData, 2> given{};
    given[1].from_port = cudaGraphKernelNodePortLaunchCompletion;
    cudaGraphNodeParams parameters = writer.as(cudaGraphNodeTypeKernel);
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddNode(&node, graph, earlier.data(), given.data(), 2, &parameters));
    for (std::size_t index = 0; index < 2; ++index) {
        cudaGraphEdgeData seen{};
        std::size_t count = 1;
        MUST(cudaGraphNodeGetDependentNodes(earlier[index], &node, &seen, &count));
        CHECK(count == 1);
        CHECK(seen.from_port == given[index].from_port);
    }
}

CLAIM("nodes.generic-add-refuses-unused-bytes",
      .says = "cudaGraphAddNode returns cudaErrorInvalidValue unless the unused bytes of its "
              "parameters are zero.",
      .sources = {reference("cudaGraphAddNode"), reference_type("cudaGraphNodeParams")})
{
    check_unused_bytes_refused(Writer{}, try_adding);
}

CLAIM("nodes.generic-set-params",
      .says = "cudaGraphNodeSetParams replaces the parameters of a node of any type.",
      .sources = {reference("cudaGraphNodeSetParams")})
{
    for (const cudaGraphNodeType type : writing_types) {
        variant(text(type), [&] {
            const Writer old_writer;
            const Writer new_writer;
            const Graph graph;
            CHECK(set(add(graph, old_writer.as(type)), new_writer.as(type)) == cudaSuccess);
            run_graph(graph);
            CHECK(old_writer.written() == 0);
            CHECK(new_writer.written() == 7);
        });
    }
    for (const cudaGraphNodeType type : event_types) {
        variant(text(type), [&] {
            const Event old_event;
            const Event new_event;
            const Graph graph;
            auto* const node = add(graph, event_node(type, old_event));
            CHECK(set(node, event_node(type, new_event)) == cudaSuccess);
            CHECK(event_of(node) == new_event.get());
        });
    }
}

CLAIM("nodes.generic-set-keeps-the-type",
      .says = "cudaGraphNodeSetParams returns cudaErrorInvalidValue for parameters of another type "
              "than the node's.",
      .sources = {reference("cudaGraphNodeSetParams")})
{
    const Writer writer;
    const Graph graph;
    auto* const node = add(graph, writer.as(cudaGraphNodeTypeMemset));
    CHECK(set(node, writer.as(cudaGraphNodeTypeKernel)) == cudaErrorInvalidValue);
    CHECK(type_of(node) == cudaGraphNodeTypeMemset);
    observe("setting the parameters of an empty node",
            set(add_empty(graph), blank_node_params(cudaGraphNodeTypeEmpty)));
}

CLAIM("nodes.generic-set-refuses-unused-bytes",
      .says = "cudaGraphNodeSetParams returns cudaErrorInvalidValue unless the unused bytes of its "
              "parameters are zero.",
      .sources = {reference("cudaGraphNodeSetParams"), reference_type("cudaGraphNodeParams")})
{
    const Writer writer;
    const Graph graph;
    auto* const node = add(graph, writer.as(cudaGraphNodeTypeMemcpy));
    check_unused_bytes_refused(
        writer, [&](const cudaGraphNodeParams& parameters) { return set(node, parameters); });
}
