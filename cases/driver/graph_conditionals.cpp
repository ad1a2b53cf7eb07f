#include "graph_work.hpp"

CLAIM("driver.node.condition-has-its-default",
      .says = "With CU_GRAPH_COND_ASSIGN_DEFAULT, a condition from cuGraphConditionalHandleCreate "
              "starts each launch at its default, and an IF body runs unless that is 0.",
      .sources = {reference("cuGraphConditionalHandleCreate"),
                  reference_type("CUDA_CONDITIONAL_NODE_PARAMS")})
{
    for (const unsigned condition : {0U, 1U, 1U << 31U}) {
        variant(text("condition ", condition), [&] {
            const DeviceValue<int> runs;
            const Graph graph;
            add_kernel(add_driver_if(graph, condition), adding(runs, 1));
            const GraphExec executable{graph};
            run_graph(executable);
            run_graph(executable);
            CHECK(runs.read() == (condition == 0 ? 0 : 2));
        });
    }
}

CLAIM("driver.node.condition-serves-a-nested-node",
      .says = "A handle from cuGraphConditionalHandleCreate can serve a conditional node in a body "
              "within its graph.",
      .sources = {reference("cuGraphConditionalHandleCreate")})
{
    const DeviceValue<int> value;
    const Graph graph;
    auto* const outer = add_driver_if(graph, 1);
    const CUgraphNodeParams inner = driver_conditional_node(graph, 1, CU_GRAPH_COND_TYPE_IF, 1);
    add_kernel(add_driver_bodies(outer, inner).front(), storing(value, 7));
    run_graph(graph);
    CHECK(value.read() == 7);
}

CLAIM("driver.node.condition-flags",
      .says = "cuGraphConditionalHandleCreate takes no flags but 0 and "
              "CU_GRAPH_COND_ASSIGN_DEFAULT.",
      .sources = {reference("cuGraphConditionalHandleCreate")})
{
    const Graph graph;
    CUgraphConditionalHandle condition{};
    CHECK_SUCCEEDS(cuGraphConditionalHandleCreate(&condition, graph, current_context(), 0, 0));
    check_any_error(cuGraphConditionalHandleCreate(&condition, graph, current_context(), 0, 2));
}

CLAIM("driver.node.body-node-types",
      .says = "The body of a conditional node runs kernels, copies, memsets and child graphs from "
              "cuGraphAddNode, and a graph with a host or event node there is refused.",
      .sources = {reference("cuGraphAddNode"), reference_type("CUDA_CONDITIONAL_NODE_PARAMS")},
      .remark = "The reference does not say whether adding the node fails, or instantiation.",
      .thorough = true)
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] {
            const Graph graph;
            CUgraphNodeParams parameters = work.as(type);
            CUgraphNode node = nullptr;
            CUresult result =
                cuGraphAddNode(&node, add_driver_if(graph, 1), nullptr, nullptr, 0, &parameters);
            ExecutableOfDriver executable;
            if (result == CUDA_SUCCESS) {
                result = cuGraphInstantiate(executable.put(), graph, 0);
            }
            if (type == CU_GRAPH_NODE_TYPE_HOST || type == CU_GRAPH_NODE_TYPE_EVENT_RECORD ||
                type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
                check_any_error(result);
                return;
            }
            CHECK(result == CUDA_SUCCESS);
            if (result == CUDA_SUCCESS) {
                work.check_done_by(executable, type);
            }
        });
    }
}

CLAIM("driver.graph.conditional-stays-single",
      .says = "cuGraphClone and cuGraphAddChildGraphNode refuse a graph with a conditional node.",
      .sources = {reference("cuGraphClone"), reference("cuGraphAddChildGraphNode")})
{
    const Graph graph;
    add_empty(add_driver_if(graph, 1));
    variant("a clone", [&] {
        GraphOfDriver clone;
        check_any_error(cuGraphClone(clone.put(), graph));
    });
    variant("a child", [&] {
        CUgraphNode node = nullptr;
        check_any_error(cuGraphAddChildGraphNode(&node, Graph{}, nullptr, 0, graph));
    });
}

CLAIM("driver.executable.update-reaches-conditionals",
      .says = "cuGraphExecUpdate changes the default of a condition, and the nodes in its body.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const DeviceValue<int> value;
    const Graph before;
    add_kernel(add_driver_if(before, 0), storing(value, 1));
    const Graph after;
    add_kernel(add_driver_if(after, 1), storing(value, 2));
    const GraphExec executable{before};
    CUgraphExecUpdateResultInfo info{};
    CHECK_SUCCEEDS(cuGraphExecUpdate(executable, after, &info));
    run_graph(executable);
    CHECK(value.read() == 2);
}
