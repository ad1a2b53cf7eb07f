// Mutations that build another graph than was asked for.
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::mutants {
namespace {

constexpr const char* edge_data = "const cudaGraphEdgeData*";

/// The type of node that cudaGraphAddNode is asked for; none for any other function.
std::optional<cudaGraphNodeType> type_asked_for(const Call& call)
{
    constexpr const char* type = "struct cudaGraphNodeParams*";
    const auto* const node =
        call.signature().find(type) ? call.argument<cudaGraphNodeParams*>(type) : nullptr;
    return node != nullptr ? std::optional{node->type} : std::nullopt;
}

void drop_dependencies(const Call& call)
{
    if (type_asked_for(call) != cudaGraphNodeTypeMemFree) { // it would free what is in use
        call.argument<std::size_t>("size_t", "numDependencies") = 0;
    }
    call.proceed();
}

void add_empty_node(const Call& call)
{
    // The caller of these two goes on to use an address or a graph that they give.
    if (const auto type = type_asked_for(call);
        type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeConditional) {
        call.proceed();
        return;
    }
    call.code() =
        cudaGraphAddEmptyNode(call.argument<cudaGraphNode_t*>(0), call.argument<cudaGraph_t>(1),
                              call.argument<const cudaGraphNode_t*>(2),
                              call.argument<std::size_t>("size_t", "numDependencies"));
    if (call.signature().is_of_driver()) {
        cudaGetLastError(); // which the driver's own function would not have set
    }
}

void add_stray_node(const Call& call)
{
    call.proceed();
    if (auto* const graph = call.argument<cudaGraph_t*>("cudaGraph_t*");
        call.code() == cudaSuccess && graph != nullptr) {
        cudaGraphNode_t node = nullptr;
        cudaGraphAddEmptyNode(&node, *graph, nullptr, 0);
    }
}

void instantiate_empty_graph(const Call& call)
{
    auto& graph = call.argument<cudaGraph_t>("cudaGraph_t");
    cudaGraphCreate(&graph, 0);
    call.proceed();
    cudaGraphDestroy(graph);
}

void ignore_mode(const Call& call)
{
    auto& mode = call.argument<cudaStreamCaptureMode>("enum cudaStreamCaptureMode");
    mode = mode == cudaStreamCaptureModeRelaxed ? cudaStreamCaptureModeGlobal
                                                : cudaStreamCaptureModeRelaxed;
    call.proceed();
}

void retain_one_more(const Call& call)
{
    call.proceed();
    if (call.code() == cudaSuccess) {
        cudaUserObjectRetain(call.argument<cudaUserObject_t>("cudaUserObject_t"), 1);
    }
}

} // namespace

std::span<const Mutation> mutations_of_graphs()
{
    static constexpr std::array mutations{
        Mutation{"drops-the-dependencies",
                 [](const Signature& function) {
                     return (adds_node(function) && !function.name_has({"MemFree"})) ||
                            function.name_has({"CaptureToGraph"});
                 },
                 drop_dependencies},
        Mutation{"drops-the-edge-data",
                 [](const Signature& function) { return function.find(edge_data).has_value(); },
                 [](const Call& call) { call.proceed_with_zero<const void*>(edge_data); }},
        Mutation{"adds-an-empty-node-instead",
                 [](const Signature& function) {
                     return adds_node(function) && !function.name_has({"MemAlloc", "Empty"});
                 },
                 add_empty_node},
        Mutation{"adds-a-stray-node",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaGraphCreate", "cudaGraphClone",
                                                "cudaStreamEndCapture", "cuGraphCreate",
                                                "cuGraphClone", "cuStreamEndCapture"});
                 },
                 add_stray_node},
        Mutation{"instantiates-an-empty-graph",
                 [](const Signature& function) { return function.name_has({"Instantiate"}); },
                 instantiate_empty_graph},
        Mutation{"ignores-the-mode",
                 [](const Signature& function) {
                     return function.name_has({"BeginCapture"}) &&
                            function.find("enum cudaStreamCaptureMode");
                 },
                 ignore_mode},
        Mutation{"retains-one-more",
                 [](const Signature& function) {
                     return function.name_has({"Retain"}) && function.find("cudaUserObject_t");
                 },
                 retain_one_more},
    };
    return mutations;
}

} // namespace cuconform::mutants
