#include "graph_parts.hpp"

namespace {

/// The bodies that ran, counted from 1, as the digits of a number.
int bodies_run(CUgraphConditionalNodeType type, unsigned bodies, unsigned condition)
{
    const DeviceValue<int> digits;
    const Graph graph;
    int digit = 0;
    for (auto* body :
         add_driver_bodies(graph, driver_conditional_node(graph, condition, type, bodies))) {
        add_kernel(body, appending(digits, ++digit));
    }
    run_graph(graph);
    return digits.read();
}

CUresult try_adding(CUgraph parent, CUgraph child, CUgraphChildGraphNodeOwnership ownership)
{
    CUgraphNodeParams parameters = blank_driver_node(CU_GRAPH_NODE_TYPE_GRAPH);
    parameters.graph.graph = child;
    parameters.graph.ownership = ownership;
    CUgraphNode node = nullptr;
    return cuGraphAddNode(&node, parent, nullptr, nullptr, 0, &parameters);
}

/// Returns the child, which now belongs to the parent.
CUgraph move_into(CUgraph parent, Graph child)
{
    MUST(try_adding(parent, child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE));
    return child.release();
}

} // namespace

CLAIM("driver.node.condition-picks-a-body",
      .says = "The default given to cuGraphConditionalHandleCreate picks the body of an IF node "
              "with two, and of a SWITCH node, which runs none if it is out of range.",
      .sources = {reference("cuGraphConditionalHandleCreate"),
                  reference_type("CUgraphConditionalNodeType")},
      .needs = {toolkit >= "13.0"})
{
    variant("IF", [] {
        CHECK(bodies_run(CU_GRAPH_COND_TYPE_IF, 2, 0) == 2);
        CHECK(bodies_run(CU_GRAPH_COND_TYPE_IF, 2, 5) == 1);
    });
    variant("SWITCH", [] {
        CHECK(bodies_run(CU_GRAPH_COND_TYPE_SWITCH, 3, 2) == 3);
        CHECK(bodies_run(CU_GRAPH_COND_TYPE_SWITCH, 3, 3) == 0);
    });
}

CLAIM("driver.node.number-of-bodies",
      .says = "cuGraphAddNode needs one body for a WHILE node, one or two for an IF node, and at "
              "least one for a SWITCH node.",
      .sources = {reference("cuGraphAddNode"), reference_type("CUDA_CONDITIONAL_NODE_PARAMS")},
      .needs = {toolkit >= "13.0"})
{
    const auto check = [](const char* name, CUgraphConditionalNodeType type, unsigned bodies) {
        variant(text(name, " with ", bodies), [&] {
            const Graph graph;
            CUgraphNodeParams parameters = driver_conditional_node(graph, 0, type, bodies);
            CUgraphNode node = nullptr;
            check_any_error(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
        });
    };
    check("WHILE", CU_GRAPH_COND_TYPE_WHILE, 2);
    check("IF", CU_GRAPH_COND_TYPE_IF, 0);
    check("IF", CU_GRAPH_COND_TYPE_IF, 3);
    check("SWITCH", CU_GRAPH_COND_TYPE_SWITCH, 0);
}

CLAIM("driver.executable.report-of-an-unused-condition",
      .says = "For a conditional handle with no node, cuGraphInstantiateWithParams reports "
              "CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED.",
      .sources = {reference("cuGraphInstantiateWithParams"),
                  reference_type("CUgraphInstantiateResult")},
      .needs = {toolkit >= "13.0"},
      .remark = "The reference defines this result, but says only that such a graph may fail.")
{
    const DeviceValue<int> value;
    const Graph graph = graph_of_one_kernel(storing(value, 1));
    driver_conditional_node(graph, 1, CU_GRAPH_COND_TYPE_IF, 1);
    CUDA_GRAPH_INSTANTIATE_PARAMS report{};
    ExecutableOfDriver executable;
    check_any_error(cuGraphInstantiateWithParams(executable.put(), graph, &report));
    CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED);
}

CLAIM("driver.graph-memory.moved-child-runs",
      .says = "A graph with allocation and free nodes runs as a child if cuGraphAddNode moves it "
              "to the parent.",
      .sources = {reference("cuGraphAddNode"), reference_type("CUgraphChildGraphNodeOwnership")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .thorough = true)
{
    const DeviceValue<int> runs;
    const Graph parent;
    Graph child;
    CUDA_MEM_ALLOC_NODE_PARAMS block = driver_allocation_node();
    CUgraphNode node = nullptr;
    MUST(cuGraphAddMemAllocNode(&node, child, nullptr, 0, &block));
    auto* const kernel = add_kernel(child, adding(runs, 1), {node});
    MUST(cuGraphAddMemFreeNode(&node, child, &kernel, 1, block.dptr));
    move_into(parent, std::move(child));
    const GraphExec executable{parent};
    run_graph(executable);
    run_graph(executable);
    CHECK(runs.read() == 2);
}

CLAIM("driver.node.moved-child-is-not-independent",
      .says = "A child that was moved to its parent is refused by cuGraphInstantiate, "
              "cuGraphDestroy, cuGraphExecUpdate, and cuGraphAddNode for another parent.",
      .sources = {reference("cuGraphInstantiateWithFlags"), reference("cuGraphExecUpdate"),
                  reference_type("CUgraphChildGraphNodeOwnership")},
      .needs = {toolkit >= "13.0"})
{
    const DeviceValue<int> value;
    const KernelCall call = storing(value, 1);
    Graph parent;
    auto* const child = move_into(parent, graph_of_one_kernel(call));
    variant("instantiated", [&] {
        ExecutableOfDriver executable;
        check_any_error(cuGraphInstantiate(executable.put(), child, 0));
    });
    variant("the source of an update", [&] {
        CUgraphExecUpdateResultInfo info{};
        check_any_error(cuGraphExecUpdate(GraphExec{graph_of_one_kernel(call)}, child, &info));
    });
    variant("added to another parent", [&] {
        check_any_error(try_adding(Graph{}, child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE));
    });
    variant("destroyed", [&] {
        const CUresult result = cuGraphDestroy(child);
        check_any_error(result);
        if (result == CUDA_SUCCESS) {
            parent.release(); // destroying it would destroy the child twice
        }
    });
}
