#include "graph_work.hpp"

namespace {

CUgraphExecUpdateResultInfo refused_update(CUgraph before, CUgraph after, unsigned flags = 0)
{
    CUgraphExecUpdateResultInfo info{};
    CHECK_FAILS(cuGraphExecUpdate(GraphExec{before, flags}, after, &info),
                CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    return info;
}

/// For each node, the positions of the nodes that it follows.
using Topology = std::vector<std::vector<int>>;

/// Adds kernels that are never launched.
Nodes add_topology(CUgraph graph, const Topology& topology)
{
    Nodes nodes;
    for (const std::vector<int>& positions : topology) {
        Nodes after;
        for (const int position : positions) {
            after.push_back(nodes.at(position));
        }
        nodes.push_back(add_kernel(graph, storing(nullptr, 0), after));
    }
    return nodes;
}

/// The node that is named must be at one of the positions in the new graph; -1 stands for null.
void check_topology_refused(const Topology& old_topology, const Topology& new_topology,
                            const std::vector<int>& named, const std::vector<int>& from = {})
{
    const Graph before;
    const Graph after;
    add_topology(before, old_topology);
    const Nodes nodes = add_topology(after, new_topology);
    const auto is_among = [&](CUgraphNode node, const std::vector<int>& positions) {
        return std::ranges::any_of(positions, [&](int position) {
            return node == (position < 0 ? nullptr : nodes.at(position));
        });
    };
    const CUgraphExecUpdateResultInfo info = refused_update(before, after);
    CHECK(info.result == CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
    CHECK(is_among(info.errorNode, named));
    if (!from.empty()) {
        CHECK(is_among(info.errorFromNode, from));
    }
}

/// One kernel, which is never launched.
Graph graph_with_attribute(CUkernelNodeAttrID which, CUkernelNodeAttrValue value)
{
    Graph graph;
    MUST(cuGraphKernelNodeSetAttribute(add_kernel(graph, storing(nullptr, 0)), which, &value));
    return graph;
}

} // namespace

CLAIM("driver.executable.update",
      .says = "cuGraphExecUpdate gives an executable the parameters of another graph of the same "
              "topology, and reports CU_GRAPH_EXEC_UPDATE_SUCCESS.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const DriverNodeWork old_work;
    const DriverNodeWork new_work;
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] {
            const Graph before;
            const Graph after;
            old_work.add_to(before, type);
            new_work.add_to(after, type);
            const GraphExec executable{before};
            CUgraphExecUpdateResultInfo info{CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr};
            CHECK_SUCCEEDS(cuGraphExecUpdate(executable, after, &info));
            CHECK(info.result == CU_GRAPH_EXEC_UPDATE_SUCCESS);
            new_work.check_replaces(old_work, executable, type);
        });
    }
}

CLAIM("driver.executable.update-with-another-topology",
      .says = "cuGraphExecUpdate refuses another topology with "
              "CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, and names where it differs unless the "
              "count of nodes does.",
      .sources = {reference("cuGraphExecUpdate")},
      .remark = "Which exit or edge is named depends on the order in which the nodes are paired.")
{
    const Topology chain{{}, {0}, {1}};
    variant("fewer nodes", [&] { check_topology_refused(chain, {{}, {0}}, {-1}); });
    variant("more exits", [&] { check_topology_refused(chain, {{}, {0}, {0}}, {1, 2}); });
    variant("more dependencies", [&] { check_topology_refused(chain, {{}, {0}, {1, 0}}, {2}); });
    variant("another dependency", [] {
        check_topology_refused({{}, {}, {0, 1}, {0, 1}}, {{}, {}, {0, 1}, {1, 0}}, {2, 3}, {0, 1});
    });
}

CLAIM("driver.executable.update-with-another-type",
      .says = "cuGraphExecUpdate refuses a node of another type, and names it with "
              "CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const DeviceValue<int> value;
    const Graph after;
    auto* const fill = add_driver_node(after, driver_fill_node(value, 1));
    const auto info = refused_update(graph_of_one_kernel(storing(value, 1)), after);
    CHECK(info.result == CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED);
    CHECK(info.errorNode == fill);
    CHECK(info.errorFromNode == nullptr);
}

CLAIM("driver.executable.update-with-unsupported-parameters",
      .says = "cuGraphExecUpdate refuses another shape of a 2D memset, or another memory type in a "
              "copy, and names the node with CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const DeviceArray<int> values(16);
    const auto check = [](const auto& old_parameters, const auto& new_parameters) {
        const Graph before;
        const Graph after;
        add_driver_node(before, old_parameters);
        auto* const node = add_driver_node(after, new_parameters);
        const auto info = refused_update(before, after);
        CHECK(info.result == CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED);
        CHECK(info.errorNode == node);
    };
    variant("a taller memset",
            [&] { check(driver_fill_node(values, 1, 2, 2), driver_fill_node(values, 1, 2, 3)); });
    variant("a copy to the host", [&] {
        std::array<int, 4> pageable{};
        CUDA_MEMCPY3D to_host = driver_copy_node(nullptr, values);
        to_host.dstMemoryType = CU_MEMORYTYPE_HOST;
        to_host.dstHost = pageable.data();
        check(driver_copy_node(values + 4, values), to_host);
    });
}

CLAIM("driver.executable.update-keeps-cooperation",
      .says = "cuGraphExecUpdate cannot make a kernel node cooperative, or stop it from being so.",
      .sources = {reference("cuGraphExecUpdate")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const Graph with = graph_with_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1});
    const Graph without = graph_of_one_kernel(storing(nullptr, 0));
    variant("to cooperative", [&] { observe("result", refused_update(without, with).result); });
    variant("from cooperative", [&] { observe("result", refused_update(with, without).result); });
}

CLAIM("driver.executable.update-keeps-priorities",
      .says = "If an executable uses its nodes' priorities, cuGraphExecUpdate refuses another with "
              "CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED, even if both clamp to the same.",
      .sources = {reference("cuGraphExecUpdate")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    const auto result_of = [](int before, int after) {
        constexpr auto priority = CU_LAUNCH_ATTRIBUTE_PRIORITY;
        return refused_update(graph_with_attribute(priority, {.priority = before}),
                              graph_with_attribute(priority, {.priority = after}),
                              CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY)
            .result;
    };
    variant("in range",
            [&] { CHECK(result_of(0, -1) == CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED); });
    variant("both beyond the range",
            [&] { CHECK(result_of(-100, -101) == CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED); });
}

CLAIM("driver.executable.update-excludes-device-updatable",
      .says = "cuGraphExecUpdate fails if the executable or the new graph has a device-updatable "
              "kernel node.",
      .sources = {reference("cuGraphExecUpdate")})
{
    const Graph plain = graph_of_one_kernel(storing(nullptr, 0)); // never launched
    const Graph updatable;
    opt_in_to_device_updates(add_kernel(updatable, storing(nullptr, 0)));
    CUgraphExecUpdateResultInfo info{};
    variant("in the graph",
            [&] { check_any_error(cuGraphExecUpdate(GraphExec{plain}, updatable, &info)); });
    variant("in the executable",
            [&] { check_any_error(cuGraphExecUpdate(GraphExec{updatable}, plain, &info)); });
}

CLAIM("driver.executable.update-with-no-graph",
      .says = "Given an invalid value, such as a null graph, cuGraphExecUpdate fails and reports "
              "CU_GRAPH_EXEC_UPDATE_ERROR.",
      .sources = {reference("cuGraphExecUpdate")},
      .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "update-result-unwritten",
                  .correction = "The call fails, but a zeroed result still reads as success.",
                  .seen = {{"default", "[failed, CU_GRAPH_EXEC_UPDATE_SUCCESS]"}}}},
      .thorough = true)
{
    const ChildRun run = run_in_child(one_queue(), [] {
        MUST(cudaSetDevice(0));
        const GraphExec executable{graph_of_one_kernel(storing(nullptr, 0))}; // never launched
        CUgraphExecUpdateResultInfo info{};
        const CUresult result = cuGraphExecUpdate(executable, nullptr, &info);
        std::puts(result == CUDA_SUCCESS ? "succeeded" : "failed");
        std::puts(describe(info.result).c_str());
    });
    CHECK(run.lines == Lines{"failed", "CU_GRAPH_EXEC_UPDATE_ERROR"});
}
