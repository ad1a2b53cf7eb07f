#include "parts.hpp"

namespace {

cudaGraphExecUpdateResultInfo refused_update(cudaGraphExec_t executable, cudaGraph_t graph)
{
    cudaGraphExecUpdateResultInfo info{};
    CHECK_FAILS(cudaGraphExecUpdate(executable, graph, &info), cudaErrorGraphExecUpdateFailure);
    return info;
}

/// Adds a kernel node for each list, which holds the positions of the nodes that it follows.
Nodes add_topology(cudaGraph_t graph, int* sum, const std::vector<std::vector<std::size_t>>& lists)
{
    Nodes nodes;
    for (const auto& positions : lists) {
        Nodes after;
        for (const std::size_t position : positions) {
            after.push_back(nodes.at(position));
        }
        nodes.push_back(add_kernel(graph, adding(sum, 1), after));
    }
    return nodes;
}

Graph graph_with_attribute(int* sum, cudaLaunchAttributeID which,
                           const cudaLaunchAttributeValue& value)
{
    Graph graph;
    MUST(cudaGraphKernelNodeSetAttribute(add_kernel(graph, adding(sum, 1)), which, &value));
    return graph;
}

} // namespace

CLAIM("executables.update",
      .says = "cudaGraphExecUpdate gives an executable the parameters of another graph of the same "
              "topology, and reports cudaGraphExecUpdateSuccess.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceArray<int> values{{0, 0, 0, 0, 1, 2}};
    const auto writing = [&](int value) {
        Graph graph = graph_calling(storing(values, value));
        add_part(graph, copying_ints(values + 1, values + 3 + value));
        add_part(graph, filling_ints(values + 2, static_cast<unsigned>(value)));
        add_part(graph, graph_calling(storing(values + 3, value)));
        return graph;
    };
    const GraphExec executable{writing(1)};
    cudaGraphExecUpdateResultInfo info{cudaGraphExecUpdateError, nullptr, nullptr};
    MUST(cudaGraphExecUpdate(executable, writing(2), &info));
    CHECK(info.result == cudaGraphExecUpdateSuccess);
    run_graph(executable);
    CHECK(values.read() == std::vector{2, 2, 2, 2, 1, 2});
}

CLAIM("executables.update-changes-the-function",
      .says = "cudaGraphExecUpdate can give a kernel node another function.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceArray<int> value{std::vector{1}};
    const GraphExec executable{graph_calling(adding(value, 2))};
    cudaGraphExecUpdateResultInfo info{};
    CHECK_SUCCEEDS(cudaGraphExecUpdate(executable, graph_calling(appending(value, 2)), &info));
    run_graph(executable);
    CHECK(value.read() == std::vector{12});
}

CLAIM("executables.update-with-another-node-count",
      .says = "An update from a graph with another number of nodes fails as a change of topology, "
              "and names no node.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceValue<int> sum;
    const Graph before;
    add_topology(before, sum, {{}, {0}});
    const auto check = [&](const std::vector<std::vector<std::size_t>>& topology) {
        const Graph after;
        add_topology(after, sum, topology);
        const auto info = refused_update(GraphExec{before}, after);
        CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
        CHECK(info.errorNode == nullptr);
    };
    variant("one more", [&] { check({{}, {0}, {1}}); });
    variant("one fewer", [&] { check({std::vector<std::size_t>{}}); });
}

CLAIM("executables.update-with-more-exits",
      .says = "An update from a graph with more exit nodes fails as a change of topology, and "
              "names one of them.",
      .sources = {reference("cudaGraphExecUpdate")},
      .remark =
          "The reference compares the new graph with itself here; the executable must be meant.")
{
    const DeviceValue<int> sum;
    const Graph chain;
    add_topology(chain, sum, {{}, {0}, {1}});
    const Graph fork;
    const Nodes nodes = add_topology(fork, sum, {{}, {0}, {0}});
    const auto info = refused_update(GraphExec{chain}, fork);
    CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
    CHECK((info.errorNode == nodes[1] || info.errorNode == nodes[2]));
}

CLAIM("executables.update-with-more-dependencies",
      .says = "An update in which a node has another number of dependencies fails as a change of "
              "topology, and names that node.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceValue<int> sum;
    const Graph before;
    add_topology(before, sum, {{}, {0}, {1}});
    const Graph after;
    const Nodes nodes = add_topology(after, sum, {{}, {0}, {1, 0}});
    const auto info = refused_update(GraphExec{before}, after);
    CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
    CHECK(info.errorNode == nodes[2]);
}

CLAIM("executables.update-with-another-dependency",
      .says = "An update in which a dependency does not match fails as a change of topology, and "
              "names both ends of an edge of the new graph.",
      .sources = {reference("cudaGraphExecUpdate")},
      .remark = "Which edge is named depends on the order in which the nodes are paired.")
{
    const DeviceValue<int> sum;
    const Graph before;
    add_topology(before, sum, {{}, {}, {0, 1}, {0, 1}});
    const Graph after;
    const Nodes nodes = add_topology(after, sum, {{}, {}, {0, 1}, {1, 0}});
    const auto info = refused_update(GraphExec{before}, after);
    CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
    CHECK((info.errorNode == nodes[2] || info.errorNode == nodes[3]));
    CHECK((info.errorFromNode == nodes[0] || info.errorFromNode == nodes[1]));
}

CLAIM("executables.update-with-another-type",
      .says = "An update that changes the type of a node fails with "
              "cudaGraphExecUpdateErrorNodeTypeChanged, and names the new node.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceValue<int> value;
    const Graph after;
    auto* fill = add_part(after, filling_ints(value, 1));
    const auto info = refused_update(GraphExec{graph_calling(storing(value, 1))}, after);
    CHECK(info.result == cudaGraphExecUpdateErrorNodeTypeChanged);
    CHECK(info.errorNode == fill);
    CHECK(info.errorFromNode == nullptr);
}

CLAIM("executables.refused-update-changes-nothing",
      .says = "An update that is refused for one node changes none of the others.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceArray<int> values(3);
    const Graph before;
    auto* kernel = add_kernel(before, storing(values + 1, 1));
    add_kernel(before, storing(values + 2, 1), {add_kernel(before, storing(values, 1)), kernel});
    const Graph after;
    auto* fill = add_part(after, filling_ints(values + 1, 2));
    add_kernel(after, storing(values + 2, 2), {add_kernel(after, storing(values, 2)), fill});
    const GraphExec executable{before};
    refused_update(executable, after);
    run_graph(executable);
    CHECK(values.read() == std::vector{1, 1, 1});
}

CLAIM("executables.update-keeps-cooperation",
      .says = "An update cannot make a kernel node cooperative, or stop it from being so.",
      .sources = {reference("cudaGraphExecUpdate")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const DeviceValue<int> sum;
    cudaLaunchAttributeValue value{};
    value.cooperative = 1;
    const Graph cooperative = graph_with_attribute(sum, cudaLaunchAttributeCooperative, value);
    const Graph plain = graph_calling(adding(sum, 1));
    variant("to cooperative",
            [&] { observe("result", refused_update(GraphExec{plain}, cooperative).result); });
    variant("from cooperative",
            [&] { observe("result", refused_update(GraphExec{cooperative}, plain).result); });
}

CLAIM("executables.update-keeps-priorities",
      .says =
          "If an executable uses the priorities of its nodes, an update that asks for another "
          "fails with cudaGraphExecUpdateErrorAttributesChanged, even if both clamp to the same.",
      .sources = {reference("cudaGraphExecUpdate")},
      .needs = {attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    const DeviceValue<int> sum;
    const auto with_priority = [&](int priority) {
        cudaLaunchAttributeValue value{};
        value.priority = priority;
        return graph_with_attribute(sum, cudaLaunchAttributePriority, value);
    };
    const auto check = [&](int before, int after) {
        const GraphExec executable{with_priority(before), cudaGraphInstantiateFlagUseNodePriority};
        CHECK(refused_update(executable, with_priority(after)).result ==
              cudaGraphExecUpdateErrorAttributesChanged);
    };
    variant("in range", [&] { check(0, -1); });
    variant("both beyond the range", [&] { check(-100, -101); });
}

CLAIM("executables.update-excludes-device-updatable",
      .says =
          "An update fails if the executable or the new graph has a device-updatable kernel node.",
      .sources = {reference("cudaGraphExecUpdate")}, .needs = {driver_cuda >= "12.4"},
      .remark = "The reference forbids such a node without naming a code.")
{
    const DeviceValue<int> sum;
    const Graph plain = graph_calling(adding(sum, 1));
    const Graph updatable;
    make_device_updatable(add_kernel(updatable, adding(sum, 1)));
    const auto check_refused = [](cudaGraphExec_t executable, cudaGraph_t graph) {
        cudaGraphExecUpdateResultInfo info{};
        check_any_error(cudaGraphExecUpdate(executable, graph, &info));
    };
    variant("in the graph", [&] { check_refused(GraphExec{plain}, updatable); });
    variant("in the executable", [&] { check_refused(GraphExec{updatable}, plain); });
}

CLAIM("executables.update-with-unsupported-parameters",
      .says = "An update fails with cudaErrorGraphExecUpdateFailure if the executable or the new "
              "graph has a device-updatable kernel node.",
      .sources = {reference("cudaGraphExecUpdate")})
{
    const DeviceArray<int> values(16);
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    OwnedCudaArray array;
    MUST(cudaMallocArray(array.put(), &format, 1));
    const auto check = [](const auto& old_parameters, const auto& new_parameters) {
        const Graph before;
        add_part(before, old_parameters);
        const Graph after;
        auto* node = add_part(after, new_parameters);
        const auto info = refused_update(GraphExec{before}, after);
        CHECK(info.result == cudaGraphExecUpdateErrorParametersChanged);
        CHECK(info.errorNode == node);
    };
    variant("a taller memset",
            [&] { check(filling_ints(values, 1, 2, 2), filling_ints(values, 1, 2, 3)); });
    variant("a copy to an array",
            [&] { check(copying_ints(values + 1, values), copying_int_to_array(array, values)); });
}

CLAIM("executables.update-with-no-graph",
      .says = "Given an invalid value, such as a null graph, cudaGraphExecUpdate fails and reports "
              "cudaGraphExecUpdateError.",
      .sources = {reference("cudaGraphExecUpdate")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "update-result-unwritten",
           .correction = "The call returns cudaErrorInvalidValue, but a zeroed result still reads "
                         "as cudaGraphExecUpdateSuccess. Check the returned code first.",
           .seen = {{"default", "cudaGraphExecUpdateSuccess"}}}})
{
    const DeviceValue<int> sum;
    const GraphExec executable{graph_calling(adding(sum, 1))};
    cudaGraphExecUpdateResultInfo info{};
    check_any_error(cudaGraphExecUpdate(executable, nullptr, &info));
    CHECK(info.result == cudaGraphExecUpdateError);
}
