#include "parts.hpp"

CLAIM(
    "executables.if-node",
    .says =
        "The body of an IF node runs once if its condition is not zero, and otherwise not at all.",
    .sources = {reference_type("cudaGraphCondTypeIf"),
                reference("cudaGraphConditionalHandleCreate")},
    .needs = {driver_cuda >= "12.3"})
{
    for (const unsigned condition : {0U, 1U, 2U, 1U << 31U}) {
        variant(text("condition ", condition), [&] {
            const DeviceValue<int> runs;
            const Graph graph;
            add_kernel(add_if_body(graph, condition), adding(runs, 1));
            run_graph(graph);
            CHECK(runs.read() == (condition == 0 ? 0 : 1));
        });
    }
}

CLAIM("executables.body-node-types",
      .says = "The body of a conditional node can hold kernels, copies, memsets, empty nodes, "
              "child graphs and further conditional nodes.",
      .sources = {reference_type("cudaConditionalNodeParams"),
                  reference("cudaGraphConditionalHandleCreate")},
      .needs = {driver_cuda >= "12.3"})
{
    const DeviceArray<int> values{{0, 0, 0, 0, 0, 2}};
    const Graph graph;
    auto* body = add_if_body(graph, 1);
    add_kernel(body, storing(values, 1), {add_empty(body)});
    add_part(body, copying_ints(values + 1, values + 5));
    add_part(body, filling_ints(values + 2, 3));
    add_part(body, graph_calling(storing(values + 3, 4)));
    const auto inner = conditional_on(condition_starting_at(graph, 1), cudaGraphCondTypeIf, 1);
    add_kernel(add_bodies(body, inner).front(), storing(values + 4, 5));
    run_graph(graph);
    CHECK(values.read() == std::vector{1, 2, 3, 4, 5, 2});
}

CLAIM("executables.body-excludes-other-nodes",
      .says = "A graph with a host or event node in the body of a conditional node is refused.",
      .sources = {reference_type("cudaConditionalNodeParams"), reference("cudaGraphInstantiate"),
                  reference("cudaGraphAddNode")},
      .needs = {driver_cuda >= "12.3"},
      .remark = "The reference does not say whether adding the node fails, or instantiation.")
{
    const Event event;
    const auto check = [](cudaGraphNodeParams& parameters) {
        const Graph graph;
        cudaGraphNode_t node = nullptr;
        const cudaError_t added =
            cudaGraphAddNode(&node, add_if_body(graph, 1), nullptr, nullptr, 0, &parameters);
        observe("adding the node", added);
        OwnedGraphExec executable;
        check_any_error(added == cudaSuccess ? cudaGraphInstantiate(executable.put(), graph, 0)
                                             : added);
    };
    variant("host", [&] {
        cudaGraphNodeParams parameters{};
        parameters.type = cudaGraphNodeTypeHost;
        parameters.host.fn = [](void* /*unused*/) {};
        check(parameters);
    });
    variant("event record", [&] {
        cudaGraphNodeParams parameters{};
        parameters.type = cudaGraphNodeTypeEventRecord;
        parameters.eventRecord.event = event;
        check(parameters);
    });
}

CLAIM("executables.condition-flags",
      .says = "cudaGraphConditionalHandleCreate takes no flag but cudaGraphCondAssignDefault.",
      .sources = {reference("cudaGraphConditionalHandleCreate")}, .needs = {driver_cuda >= "12.3"})
{
    const Graph graph;
    cudaGraphConditionalHandle condition{};
    CHECK_SUCCEEDS(cudaGraphConditionalHandleCreate(&condition, graph, 0, 0));
    check_any_error(cudaGraphConditionalHandleCreate(&condition, graph, 0, 2));
}

CLAIM("executables.one-node-per-condition",
      .says = "A conditional handle cannot serve a second conditional node.",
      .sources = {guide("Conditional Handles"), reference("cudaGraphAddNode")},
      .needs = {driver_cuda >= "12.3"})
{
    const Graph graph;
    cudaGraphNodeParams second =
        conditional_on(condition_starting_at(graph, 1), cudaGraphCondTypeIf, 1);
    add_bodies(graph, second);
    cudaGraphNode_t node = nullptr;
    check_any_error(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &second));
}

CLAIM("executables.conditional-graph-stays-single",
      .says = "A graph with a conditional node cannot be cloned, or made the child of another.",
      .sources = {reference_type("cudaGraphNodeTypeConditional"), reference("cudaGraphClone"),
                  reference("cudaGraphAddChildGraphNode")},
      .needs = {driver_cuda >= "12.3"})
{
    const Graph graph;
    add_empty(add_if_body(graph, 1));
    variant("a clone", [&] {
        OwnedGraph clone;
        check_any_error(cudaGraphClone(clone.put(), graph));
    });
    variant("a child", [&] {
        cudaGraphNode_t node = nullptr;
        check_any_error(cudaGraphAddChildGraphNode(&node, Graph{}, nullptr, 0, graph));
    });
}

CLAIM("executables.conditional-only-once",
      .says = "A graph with a conditional node has at most one executable at a time.",
      .sources = {reference_type("cudaGraphNodeTypeConditional"), reference("cudaGraphInstantiate"),
                  reference("cudaGraphExecDestroy")},
      .needs = {driver_cuda >= "12.3"})
{
    const DeviceValue<int> runs;
    const Graph graph;
    add_kernel(add_if_body(graph, 1), adding(runs, 1));
    GraphExec first{graph};
    OwnedGraphExec second;
    check_any_error(cudaGraphInstantiate(second.put(), graph, 0));
    MUST(cudaGraphExecDestroy(first.release()));
    OwnedGraphExec third;
    CHECK_SUCCEEDS(cudaGraphInstantiate(third.put(), graph, 0));
}

CLAIM(
    "executables.update-reaches-conditionals",
    .says =
        "cudaGraphExecUpdate changes the default value of a condition, and the nodes in its body.",
    .sources = {reference("cudaGraphExecUpdate")}, .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> value;
    const Graph before;
    add_kernel(add_if_body(before, 0), storing(value, 1));
    const Graph after;
    add_kernel(add_if_body(after, 1), storing(value, 2));
    const GraphExec executable{before};
    cudaGraphExecUpdateResultInfo info{};
    CHECK_SUCCEEDS(cudaGraphExecUpdate(executable, after, &info));
    run_graph(executable);
    CHECK(value.read() == 2);
}
