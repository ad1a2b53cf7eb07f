#include "graph_work.hpp"

namespace {

constexpr unsigned auto_free = CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
constexpr unsigned upload = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
constexpr unsigned device_launch = CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
constexpr unsigned priorities = CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;

CUresult instantiate_with_params(CUgraphExec* executable, CUgraph graph, unsigned long long flags)
{
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters{};
    parameters.flags = flags;
    return cuGraphInstantiateWithParams(executable, graph, &parameters);
}

using Instantiate = decltype(&instantiate_with_params);

void with_each_instantiate(const std::function<void(Instantiate)>& body)
{
    variant("with flags", [&] { body(cuGraphInstantiate); });
    variant("with params", [&] { body(instantiate_with_params); });
}

void check_refused(CUgraph graph, unsigned flags)
{
    with_each_instantiate([&](Instantiate instantiate) {
        ExecutableOfDriver executable;
        check_any_error(instantiate(executable.put(), graph, flags));
    });
}

/// The outputs start wrong: at success, and at `stale_node`.
CUDA_GRAPH_INSTANTIATE_PARAMS report_of_failure(CUgraph graph, unsigned flags,
                                                CUgraphNode stale_node = nullptr)
{
    CUDA_GRAPH_INSTANTIATE_PARAMS report{flags, nullptr, stale_node,
                                         CUDA_GRAPH_INSTANTIATE_SUCCESS};
    ExecutableOfDriver executable;
    check_any_error(cuGraphInstantiateWithParams(executable.put(), graph, &report));
    return report;
}

cuuint64_t flags_of(CUgraphExec executable)
{
    cuuint64_t flags = 99;
    MUST(cuGraphExecGetFlags(executable, &flags));
    return flags;
}

} // namespace

CLAIM("driver.executable.instantiate",
      .says = "cuGraphInstantiate and cuGraphInstantiateWithParams run nothing, and give an "
              "executable that does the graph's work, also if it is made for launch from the "
              "device.",
      .sources = {reference("cuGraphInstantiateWithFlags"),
                  reference("cuGraphInstantiateWithParams")})
{
    for (const unsigned flags : {0U, device_launch}) {
        variant(text("flags ", flags), [&] {
            with_each_instantiate([&](Instantiate instantiate) {
                const DeviceArray<int> values{std::vector{0, 0, 0, 0, 3, 0, 0, 0}};
                const Graph graph = graph_of_one_kernel(storing(values, 1));
                add_driver_node(graph, driver_fill_node(values + 1, 2));
                add_driver_node(graph, driver_copy_node(values + 2, values + 4));
                add_driver_node(graph, graph_of_one_kernel(storing(values + 3, 4)));
                ExecutableOfDriver executable;
                const CUresult result = instantiate(executable.put(), graph, flags);
                CHECK(result == CUDA_SUCCESS);
                if (result == CUDA_SUCCESS) {
                    CHECK(flags_of(executable) == flags);
                    CHECK(values.read().front() == 0);
                    run_graph(executable);
                    CHECK(values.read() == std::vector{1, 2, 3, 4, 3, 0, 0, 0});
                }
            });
        });
    }
}

CLAIM("driver.executable.report-of-success",
      .says = "When cuGraphInstantiateWithParams succeeds, it reports "
              "CUDA_GRAPH_INSTANTIATE_SUCCESS and no node.",
      .sources = {reference("cuGraphInstantiateWithParams")})
{
    const DeviceValue<int> value;
    const Graph graph;
    CUDA_GRAPH_INSTANTIATE_PARAMS report{0, nullptr, add_kernel(graph, storing(value, 7)),
                                         CUDA_GRAPH_INSTANTIATE_ERROR};
    ExecutableOfDriver executable;
    MUST(cuGraphInstantiateWithParams(executable.put(), graph, &report));
    CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_SUCCESS);
    CHECK(report.hErrNode_out == nullptr);
    run_graph(executable);
    CHECK(value.read() == 7);
}

CLAIM("driver.executable.report-of-a-cycle",
      .says = "For a graph with a cycle, cuGraphInstantiateWithParams reports "
              "CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE and a node of the cycle.",
      .sources = {reference("cuGraphInstantiateWithParams")})
{
    const Graph graph;
    auto* const bystander = add_empty(graph);
    auto* const first = add_empty(graph);
    auto* const second = add_empty(graph, {first});
    MUST(cuGraphAddDependencies(graph, &second, &first, nullptr, 1));
    const auto report = report_of_failure(graph, 0, bystander);
    CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE);
    CHECK((report.hErrNode_out == first || report.hErrNode_out == second));
}

CLAIM("driver.executable.report-of-a-bad-value",
      .says = "Given an unknown flag, cuGraphInstantiateWithParams reports "
              "CUDA_GRAPH_INSTANTIATE_ERROR and no node.",
      .sources = {reference("cuGraphInstantiateWithParams")})
{
    const Graph graph;
    const auto report = report_of_failure(graph, 1U << 30U, add_empty(graph));
    CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_ERROR);
    CHECK(report.hErrNode_out == nullptr);
}

CLAIM("driver.executable.report-of-an-unsupported-node",
      .says = "cuGraphInstantiateWithParams names a node that cannot be launched from the device, "
              "with CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED.",
      .sources = {reference("cuGraphInstantiateWithParams")})
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type :
         {CU_GRAPH_NODE_TYPE_HOST, CU_GRAPH_NODE_TYPE_EMPTY, CU_GRAPH_NODE_TYPE_EVENT_RECORD,
          CU_GRAPH_NODE_TYPE_WAIT_EVENT}) {
        variant(text(type), [&] {
            const Graph graph;
            auto* const node = work.add_to(graph, type);
            const auto report = report_of_failure(graph, device_launch);
            CHECK(report.result_out == CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED);
            CHECK(report.hErrNode_out == node);
        });
    }
}

CLAIM("driver.executable.device-launch-restrictions",
      .says = "For launch from the device, cuGraphInstantiate and cuGraphInstantiateWithParams "
              "refuse automatic freeing, a graph with no work, and a copy to pageable memory or to "
              "an array.",
      .sources = {reference("cuGraphInstantiateWithFlags"),
                  reference("cuGraphInstantiateWithParams")})
{
    const DeviceArray<int> values(4);
    const auto check_copy = [](const CUDA_MEMCPY3D& copy) {
        const Graph graph;
        add_driver_node(graph, copy);
        check_refused(graph, device_launch);
    };
    variant("automatic freeing", [&] {
        check_refused(graph_of_one_kernel(storing(values, 1)), device_launch | auto_free);
    });
    variant("no work", [] { check_refused(Graph{}, device_launch); });
    variant("pageable memory", [&] {
        std::array<int, 4> pageable{};
        CUDA_MEMCPY3D copy = driver_copy_node(nullptr, values);
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = pageable.data();
        check_copy(copy);
    });
    variant("an array", [&] {
        const CUDA_ARRAY_DESCRIPTOR shape{4, 1, CU_AD_FORMAT_SIGNED_INT32, 1};
        OwnedDriverArray array;
        MUST(cuArrayCreate(array.put(), &shape));
        CUDA_MEMCPY3D copy = driver_copy_node(nullptr, values);
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.dstArray = array;
        check_copy(copy);
    });
}

CLAIM("driver.executable.device-updatable-only-once",
      .says = "cuGraphInstantiate refuses a graph with a device-updatable kernel node until "
              "cuGraphExecDestroy has destroyed its earlier executable.",
      .sources = {reference("cuGraphInstantiateWithFlags"), reference("cuGraphExecDestroy")})
{
    const DeviceValue<int> value;
    const Graph graph;
    opt_in_to_device_updates(add_kernel(graph, storing(value, 1)));
    ExecutableOfDriver first;
    MUST(cuGraphInstantiate(first.put(), graph, 0));
    ExecutableOfDriver second;
    check_any_error(cuGraphInstantiate(second.put(), graph, 0));
    MUST(cuGraphExecDestroy(first.release()));
    ExecutableOfDriver third;
    CHECK_SUCCEEDS(cuGraphInstantiate(third.put(), graph, 0));
}

CLAIM("driver.executable.flags-read-back",
      .says = "cuGraphExecGetFlags gives the flags with which an executable was instantiated.",
      .sources = {reference("cuGraphExecGetFlags")},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "priority-flag-lost",
                  .correction = "cuGraphExecGetFlags leaves out the flag for node priorities. The "
                                "reference excepts only the upload flag.",
                  .seen = {{"flags 8", "0"}}}})
{
    const DeviceValue<int> value;
    const Graph graph = graph_of_one_kernel(storing(value, 1));
    for (const unsigned flags : {0U, auto_free, device_launch, priorities}) {
        variant(text("flags ", flags), [&] { CHECK(flags_of(GraphExec{graph, flags}) == flags); });
    }
}

CLAIM("driver.executable.upload-flag-not-kept",
      .says = "cuGraphExecGetFlags leaves out CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD.",
      .sources = {reference("cuGraphExecGetFlags")})
{
    const DeviceValue<int> value;
    const Graph graph = graph_of_one_kernel(storing(value, 1));
    ExecutableOfDriver executable;
    MUST(instantiate_with_params(executable.put(), graph, upload | auto_free));
    CHECK(flags_of(executable) == auto_free);
    synchronize();
}

CLAIM("driver.executable.upload-flag-needs-params",
      .says = "cuGraphInstantiate refuses CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD.",
      .sources = {reference("cuGraphInstantiateWithFlags"),
                  reference_type("CUgraphInstantiate_flags")})
{
    const DeviceValue<int> value;
    const Graph graph = graph_of_one_kernel(storing(value, 1));
    ExecutableOfDriver executable;
    check_any_error(cuGraphInstantiate(executable.put(), graph, upload));
}

CLAIM("driver.executable.instantiate-uploads",
      .says = "With CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD, cuGraphInstantiateWithParams queues an "
              "upload in hUploadStream.",
      .sources = {reference("cuGraphInstantiateWithParams")},
      .remark = "The upload is seen by its holding up a second one, in another stream.")
{
    const DeviceValue<int> runs;
    const Graph graph = graph_of_one_kernel(adding(runs, 1));
    run_graph(graph); // so that nothing is left to load behind the gate
    const Stream held;
    const Stream other;
    CUDA_GRAPH_INSTANTIATE_PARAMS parameters{upload, held, nullptr, {}};
    ExecutableOfDriver executable;
    const Gate gate{held};
    MUST(cuGraphInstantiateWithParams(executable.put(), graph, &parameters));
    MUST(cuGraphUpload(executable, other));
    CHECK(graph_stream_stays_busy(other));
    gate.open();
    run_graph(executable);
    CHECK(runs.read() == 2);
}
