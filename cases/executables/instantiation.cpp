#include "parts.hpp"

namespace {

using Instantiate = cudaError_t (*)(cudaGraphExec_t*, cudaGraph_t, unsigned long long flags);

void with_each_instantiate(const std::function<void(Instantiate)>& body)
{
    variant("cudaGraphInstantiate", [&] { body(cudaGraphInstantiate); });
    variant("cudaGraphInstantiateWithFlags", [&] { body(cudaGraphInstantiateWithFlags); });
    variant("cudaGraphInstantiateWithParams", [&] {
        body([](cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
            cudaGraphInstantiateParams parameters{};
            parameters.flags = flags;
            return cudaGraphInstantiateWithParams(executable, graph, &parameters);
        });
    });
}

cudaError_t try_for_device_launch(cudaGraph_t graph)
{
    OwnedGraphExec executable;
    return cudaGraphInstantiateWithFlags(executable.put(), graph,
                                         cudaGraphInstantiateFlagDeviceLaunch);
}

/// The outputs start wrong: at success, and at `stale_node`.
cudaGraphInstantiateParams report_of_failure(cudaGraph_t graph, unsigned long long flags,
                                             cudaGraphNode_t stale_node = nullptr)
{
    cudaGraphInstantiateParams report{flags, nullptr, stale_node, cudaGraphInstantiateSuccess};
    OwnedGraphExec executable;
    check_any_error(cudaGraphInstantiateWithParams(executable.put(), graph, &report));
    return report;
}

} // namespace

CLAIM("executables.instantiate",
      .says = "Instantiating a graph runs nothing, and gives an executable that does the graph's "
              "work when launched.",
      .sources = {reference("cudaGraphInstantiate"), reference("cudaGraphInstantiateWithFlags"),
                  reference("cudaGraphInstantiateWithParams")},
      .quick = true)
{
    with_each_instantiate([](Instantiate instantiate) {
        const DeviceValue<int> order;
        const Graph graph;
        add_kernel(graph, appending(order, 2), {add_kernel(graph, appending(order, 1))});
        OwnedGraphExec executable;
        MUST(instantiate(executable.put(), graph, 0));
        CHECK(order.read() == 0);
        run_graph(executable);
        CHECK(order.read() == 12);
    });
}

CLAIM("executables.snapshot-of-the-graph",
      .says = "An executable keeps the work that its graph had when it was instantiated, even if "
              "the graph is then changed or destroyed.",
      .sources = {reference("cudaGraphInstantiate"), guide("CUDA Graphs")},
      .remark = "The reference implies this, by having separate calls that update an executable.")
{
    const DeviceValue<int> order;
    Graph graph;
    auto* first = add_kernel(graph, appending(order, 1));
    OwnedGraphExec executable;
    MUST(cudaGraphInstantiate(executable.put(), graph, 0));
    add_kernel(graph, appending(order, 2), {first});
    run_graph(executable);
    CHECK(order.read() == 1);
    MUST(cudaGraphDestroy(graph.release()));
    run_graph(executable);
    CHECK(order.read() == 11);
}

CLAIM("executables.report-of-success",
      .says = "When cudaGraphInstantiateWithParams succeeds, it reports "
              "cudaGraphInstantiateSuccess and no offending node.",
      .sources = {reference("cudaGraphInstantiateWithParams")})
{
    const DeviceValue<int> value;
    const Graph graph;
    cudaGraphInstantiateParams report{};
    report.errNode_out = add_kernel(graph, storing(value, 7));
    report.result_out = cudaGraphInstantiateError;
    OwnedGraphExec executable;
    MUST(cudaGraphInstantiateWithParams(executable.put(), graph, &report));
    CHECK(report.result_out == cudaGraphInstantiateSuccess);
    CHECK(report.errNode_out == nullptr);
    run_graph(executable);
    CHECK(value.read() == 7);
}

CLAIM("executables.report-of-a-cycle",
      .says = "A graph with a cycle fails to instantiate with "
              "cudaGraphInstantiateInvalidStructure, and a node of the cycle is named.",
      .sources = {reference("cudaGraphInstantiateWithParams"),
                  reference_type("cudaGraphInstantiateResult")})
{
    const Graph graph;
    auto* bystander = add_empty(graph);
    auto* first = add_empty(graph);
    auto* second = add_empty(graph, {first});
    MUST(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
    const auto report = report_of_failure(graph, 0, bystander);
    CHECK(report.result_out == cudaGraphInstantiateInvalidStructure);
    CHECK((report.errNode_out == first || report.errNode_out == second));
}

CLAIM("executables.report-of-a-bad-value",
      .says = "Given an unknown flag, cudaGraphInstantiateWithParams reports "
              "cudaGraphInstantiateError and no offending node.",
      .sources = {reference("cudaGraphInstantiateWithParams")})
{
    const Graph graph;
    const auto report = report_of_failure(graph, 1U << 30U, add_empty(graph));
    CHECK(report.result_out == cudaGraphInstantiateError);
    CHECK(report.errNode_out == nullptr);
}

CLAIM("executables.flags-read-back",
      .says = "cudaGraphExecGetFlags gives the flags with which the executable was instantiated.",
      .sources = {reference("cudaGraphExecGetFlags")},
      .errata = {
          {.kind = ErratumKind::fault,
           .cause = "priority-flag-lost",
           .correction =
               "cudaGraphExecGetFlags leaves out the flag for node priorities. The reference "
               "excepts only the upload flag, and not cudaGraphInstantiateFlagUseNodePriority.",
           .seen = {{"flags 8", "0"}, {"flags 9", "1"}}}})
{
    const DeviceValue<int> value;
    const Graph graph = graph_calling(storing(value, 1));
    constexpr unsigned auto_free = cudaGraphInstantiateFlagAutoFreeOnLaunch;
    constexpr unsigned priorities = cudaGraphInstantiateFlagUseNodePriority;
    constexpr unsigned device_launch = cudaGraphInstantiateFlagDeviceLaunch;
    for (const unsigned given :
         {0U, auto_free, priorities, device_launch, auto_free | priorities}) {
        variant(text("flags ", given), [&] {
            unsigned long long flags = ~0ULL;
            MUST(cudaGraphExecGetFlags(GraphExec{graph, given}, &flags));
            CHECK(flags == given);
        });
    }
}

CLAIM("executables.upload-flag-not-kept",
      .says = "cudaGraphExecGetFlags leaves out cudaGraphInstantiateFlagUpload.",
      .sources = {reference("cudaGraphExecGetFlags")})
{
    const DeviceValue<int> value;
    const Graph graph = graph_calling(storing(value, 1));
    cudaGraphInstantiateParams parameters{};
    parameters.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagAutoFreeOnLaunch;
    OwnedGraphExec executable;
    MUST(cudaGraphInstantiateWithParams(executable.put(), graph, &parameters));
    unsigned long long flags = 0;
    MUST(cudaGraphExecGetFlags(executable, &flags));
    CHECK(flags == unsigned{cudaGraphInstantiateFlagAutoFreeOnLaunch});
}

CLAIM("executables.upload-flag-needs-params",
      .says = "Only cudaGraphInstantiateWithParams accepts cudaGraphInstantiateFlagUpload.",
      .sources = {reference_type("cudaGraphInstantiateFlags"), reference("cudaGraphInstantiate"),
                  reference("cudaGraphInstantiateWithFlags")})
{
    const DeviceValue<int> value;
    const Graph graph = graph_calling(storing(value, 1));
    const auto check = [&](Instantiate instantiate) {
        OwnedGraphExec executable;
        check_any_error(instantiate(executable.put(), graph, cudaGraphInstantiateFlagUpload));
    };
    variant("cudaGraphInstantiate", [&] { check(cudaGraphInstantiate); });
    variant("cudaGraphInstantiateWithFlags", [&] { check(cudaGraphInstantiateWithFlags); });
}

CLAIM("executables.device-updatable-only-once",
      .says = "A graph with a device-updatable kernel node cannot be instantiated again until its "
              "executable has been destroyed.",
      .sources = {reference("cudaGraphInstantiate"), reference("cudaGraphExecDestroy")},
      .needs = {driver_cuda >= "12.4"})
{
    const DeviceValue<int> value;
    const Graph graph;
    make_device_updatable(add_kernel(graph, storing(value, 1)));
    GraphExec first{graph};
    OwnedGraphExec second;
    variant("while the first exists",
            [&] { check_any_error(cudaGraphInstantiate(second.put(), graph, 0)); });
    MUST(cudaGraphExecDestroy(first.release()));
    OwnedGraphExec third;
    variant("after it is destroyed",
            [&] { CHECK_SUCCEEDS(cudaGraphInstantiate(third.put(), graph, 0)); });
}

CLAIM("executables.device-launch-from-the-host",
      .says = "An executable made for launch from the device can hold kernels, copies, memsets and "
              "child graphs, and the host can launch it too.",
      .sources = {reference("cudaGraphInstantiateWithFlags")})
{
    const DeviceArray<int> values{{0, 0, 0, 0, 3}};
    const Graph graph = graph_calling(storing(values, 1));
    add_part(graph, filling_ints(values + 1, 2));
    add_part(graph, copying_ints(values + 2, values + 4));
    add_part(graph, graph_calling(storing(values + 3, 4)));
    OwnedGraphExec executable;
    MUST(cudaGraphInstantiateWithFlags(executable.put(), graph,
                                       cudaGraphInstantiateFlagDeviceLaunch));
    unsigned long long flags = 0;
    MUST(cudaGraphExecGetFlags(executable, &flags));
    CHECK(flags == unsigned{cudaGraphInstantiateFlagDeviceLaunch});
    run_graph(executable);
    CHECK(values.read() == std::vector{1, 2, 3, 4, 3});
}

CLAIM("executables.device-launch-excludes-auto-free",
      .says = "cudaGraphInstantiateFlagDeviceLaunch cannot be combined with "
              "cudaGraphInstantiateFlagAutoFreeOnLaunch.",
      .sources = {reference("cudaGraphInstantiate"), reference("cudaGraphInstantiateWithFlags"),
                  reference("cudaGraphInstantiateWithParams")})
{
    const DeviceValue<int> value;
    const Graph graph = graph_calling(storing(value, 1));
    with_each_instantiate([&](Instantiate instantiate) {
        OwnedGraphExec executable;
        check_any_error(instantiate(executable.put(), graph,
                                    cudaGraphInstantiateFlagDeviceLaunch |
                                        cudaGraphInstantiateFlagAutoFreeOnLaunch));
    });
}

CLAIM("executables.device-launch-node-types",
      .says = "A graph cannot be instantiated for launch from the device if it has any node but "
              "kernels, copies, memsets and child graphs.",
      .sources = {reference("cudaGraphInstantiateWithFlags")})
{
    const DeviceValue<int> value;
    const Event event;
    int on_host = 0;
    cudaGraphNode_t node = nullptr;
    const auto check = [&](const char* name, const std::function<void(cudaGraph_t)>& add) {
        variant(name, [&] {
            const Graph graph = graph_calling(storing(value, 1));
            add(graph);
            check_any_error(try_for_device_launch(graph));
        });
    };
    check("host", [&](cudaGraph_t graph) { add_part(graph, host_storing<1>(&on_host)); });
    check("empty", [](cudaGraph_t graph) { add_empty(graph); });
    check("event record", [&](cudaGraph_t graph) {
        MUST(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, event));
    });
    check("event wait", [&](cudaGraph_t graph) {
        MUST(cudaGraphAddEventWaitNode(&node, graph, nullptr, 0, event));
    });
}

CLAIM("executables.report-of-an-unsupported-node",
      .says = "A node that cannot be launched from the device is named, with "
              "cudaGraphInstantiateNodeOperationNotSupported.",
      .sources = {reference("cudaGraphInstantiateWithParams")})
{
    const DeviceValue<int> value;
    int on_host = 0;
    const Graph graph = graph_calling(storing(value, 1));
    auto* host_node = add_part(graph, host_storing<1>(&on_host));
    const auto report = report_of_failure(graph, cudaGraphInstantiateFlagDeviceLaunch);
    CHECK(report.result_out == cudaGraphInstantiateNodeOperationNotSupported);
    CHECK(report.errNode_out == host_node);
}

CLAIM(
    "executables.device-launch-needs-work",
    .says =
        "A graph with no kernel, copy or memset cannot be instantiated for launch from the device.",
    .sources = {reference("cudaGraphInstantiateWithFlags")})
{
    const Graph graph;
    variant("no nodes", [&] { check_any_error(try_for_device_launch(graph)); });
    add_part(graph, Graph{});
    variant("a child with no nodes", [&] { check_any_error(try_for_device_launch(graph)); });
}

CLAIM("executables.device-launch-copies",
      .says = "A graph that copies to pageable memory or to a CUDA array cannot be instantiated "
              "for launch from the device.",
      .sources = {reference("cudaGraphInstantiateWithFlags")})
{
    const DeviceValue<int> source;
    int pageable = 0;
    const auto check = [](const cudaMemcpy3DParms& copy) {
        const Graph graph;
        add_part(graph, copy);
        check_any_error(try_for_device_launch(graph));
    };
    variant("pageable memory", [&] { check(copying_ints(&pageable, source)); });
    variant("an array", [&] {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
        OwnedCudaArray array;
        MUST(cudaMallocArray(array.put(), &format, 1));
        check(copying_int_to_array(array, source));
    });
}

CLAIM("executables.device-launch-on-one-gpu",
      .says = "A graph with kernels on two GPUs fails to instantiate for launch from the device, "
              "with cudaGraphInstantiateMultipleDevicesNotSupported.",
      .sources = {reference("cudaGraphInstantiateWithParams")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const PinnedArray<int> value(1, cudaHostAllocPortable);
    const Graph graph = graph_calling(storing(value, 1));
    {
        const OnSecondGpu current;
        add_kernel(graph, storing(value, 1));
    }
    const auto report = report_of_failure(graph, cudaGraphInstantiateFlagDeviceLaunch);
    CHECK(report.result_out == cudaGraphInstantiateMultipleDevicesNotSupported);
    CHECK(report.errNode_out != nullptr);
}
