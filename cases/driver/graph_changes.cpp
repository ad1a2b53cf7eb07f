#include "graph_work.hpp"

namespace {

using Change = CUresult (*)(const DriverNodeWork&, CUgraphExec, CUgraphNodeType, CUgraphNode);

CUresult by_type(const DriverNodeWork& work, CUgraphExec executable, CUgraphNodeType type,
                 CUgraphNode node)
{
    return work.set_in(executable, type, node);
}

CUresult generically(const DriverNodeWork& work, CUgraphExec executable, CUgraphNodeType type,
                     CUgraphNode node)
{
    CUgraphNodeParams parameters = work.as(type);
    return cuGraphExecNodeSetParams(executable, node, &parameters);
}

void check_changes(CUgraphNodeType type, Change change = by_type)
{
    const DriverNodeWork old_work;
    const DriverNodeWork new_work;
    const Graph graph;
    auto* const node = old_work.add_to(graph, type);
    const GraphExec executable{graph};
    if (std::ranges::count(DriverNodeWork::writing_types, type) == 1) {
        const Stream stream;
        const Gate gate{stream};
        gate.while_closed([&] {
            MUST(cuGraphLaunch(executable, stream));
            MUST(change(new_work, executable, type, node));
        });
        variant("a queued launch", [&] {
            CHECK(old_work.written() == 7);
            CHECK(new_work.written() == 0);
        });
    } else {
        MUST(change(new_work, executable, type, node));
    }
    variant("a later launch", [&] { new_work.check_replaces(old_work, executable, type); });
    variant("the graph", [&] { new_work.check_done_by(GraphExec{graph}, type, false); });
}

CUresult change_copy(const CUDA_MEMCPY3D& from, const CUDA_MEMCPY3D& to)
{
    const Graph graph;
    auto* const node = add_driver_node(graph, from);
    return cuGraphExecMemcpyNodeSetParams(GraphExec{graph}, node, &to, current_context());
}

CUresult change_fill(const CUDA_MEMSET_NODE_PARAMS& from, const CUDA_MEMSET_NODE_PARAMS& to)
{
    const Graph graph;
    auto* const node = add_driver_node(graph, from);
    return cuGraphExecMemsetNodeSetParams(GraphExec{graph}, node, &to, current_context());
}

} // namespace

TABLE(.remark = "The node in the graph keeps the old work. So does a queued launch, which is tried "
                "for all but the nodes of events.");
ROW("driver.executable.set-kernel", check_changes(CU_GRAPH_NODE_TYPE_KERNEL),
    .says = "cuGraphExecKernelNodeSetParams changes a kernel node for later launches of the "
            "executable only.",
    .sources = {reference("cuGraphExecKernelNodeSetParams")});
ROW("driver.executable.set-memcpy", check_changes(CU_GRAPH_NODE_TYPE_MEMCPY),
    .says = "cuGraphExecMemcpyNodeSetParams changes a copy for later launches of the executable "
            "only.",
    .sources = {reference("cuGraphExecMemcpyNodeSetParams")});
ROW("driver.executable.set-memset", check_changes(CU_GRAPH_NODE_TYPE_MEMSET),
    .says = "cuGraphExecMemsetNodeSetParams changes a memset for later launches of the executable "
            "only.",
    .sources = {reference("cuGraphExecMemsetNodeSetParams")});
ROW("driver.executable.set-host", check_changes(CU_GRAPH_NODE_TYPE_HOST),
    .says = "cuGraphExecHostNodeSetParams changes a host node for later launches of the executable "
            "only.",
    .sources = {reference("cuGraphExecHostNodeSetParams")});
ROW("driver.executable.set-child", check_changes(CU_GRAPH_NODE_TYPE_GRAPH),
    .says = "cuGraphExecChildGraphNodeSetParams changes the nodes of a child graph for later "
            "launches of the executable only.",
    .sources = {reference("cuGraphExecChildGraphNodeSetParams")});
ROW("driver.executable.set-record", check_changes(CU_GRAPH_NODE_TYPE_EVENT_RECORD),
    .says = "cuGraphExecEventRecordNodeSetEvent changes the event that later launches of the "
            "executable record.",
    .sources = {reference("cuGraphExecEventRecordNodeSetEvent")});
ROW("driver.executable.set-wait", check_changes(CU_GRAPH_NODE_TYPE_WAIT_EVENT),
    .says = "cuGraphExecEventWaitNodeSetEvent changes the event that later launches of the "
            "executable wait for.",
    .sources = {reference("cuGraphExecEventWaitNodeSetEvent")});

CLAIM("driver.executable.generic-set",
      .says = "cuGraphExecNodeSetParams changes a kernel, memcpy, memset, host, child graph or "
              "event node for later launches of the executable only.",
      .sources = {reference("cuGraphExecNodeSetParams")})
{
    for (const CUgraphNodeType type : DriverNodeWork::types) {
        variant(text(type), [&] { check_changes(type, generically); });
    }
}

CLAIM("driver.executable.kernel-can-change-wholly",
      .says = "cuGraphExecKernelNodeSetParams can change a node's function, grid and block, and "
              "name the function by kern.",
      .sources = {reference("cuGraphExecKernelNodeSetParams")})
{
    const DeviceValue<int> sum;
    const KernelCall call = adding(sum, 1);
    const auto check = [&](CUDA_KERNEL_NODE_PARAMS larger) {
        storing(sum, 0).queue();
        const Graph graph;
        auto* const node = add_kernel(graph, storing(sum, 1));
        const GraphExec executable{graph};
        larger.gridDimY = 3;
        larger.blockDimZ = 10;
        CHECK_SUCCEEDS(cuGraphExecKernelNodeSetParams(executable, node, &larger));
        run_graph(executable);
        CHECK(sum.read() == 30);
    };
    variant("func", [&] { check(driver_kernel_node(call)); });
    variant("kern", [&] { check(driver_kernel_node_in(current_context(), call)); });
}

CLAIM("driver.executable.changes-ignore-new-edges",
      .says = "cuGraphExecMemsetNodeSetParams changes a node whose edges have since changed in the "
              "graph, and the executable keeps the old order.",
      .sources = {reference("cuGraphExecMemsetNodeSetParams")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    auto* const fill = add_driver_node(graph, driver_fill_node(digits, 1));
    auto* const kernel = add_kernel(graph, appending(digits, 3), {fill});
    const GraphExec executable{graph};
    MUST(cuGraphRemoveDependencies(graph, &fill, &kernel, nullptr, 1));
    MUST(cuGraphAddDependencies(graph, &kernel, &fill, nullptr, 1));
    const CUDA_MEMSET_NODE_PARAMS changed = driver_fill_node(digits, 2);
    CHECK_SUCCEEDS(cuGraphExecMemsetNodeSetParams(executable, fill, &changed, current_context()));
    run_graph(executable);
    CHECK(digits.read() == 23);
}

CLAIM("driver.executable.copy-keeps-its-form",
      .says = "cuGraphExecMemcpyNodeSetParams returns CUDA_ERROR_INVALID_VALUE if the old or the "
              "new copy has several rows, or if an operand moves to the host.",
      .sources = {reference("cuGraphExecMemcpyNodeSetParams")})
{
    const DeviceArray<int> values(16);
    const std::array<int, 4> pageable{};
    const CUDA_MEMCPY3D row = driver_copy_node(values, values + 8, 2);
    const CUDA_MEMCPY3D rows = driver_copy_node(values, values + 8, 2, 2);
    CUDA_MEMCPY3D from_host = driver_copy_node(values, nullptr, 2);
    from_host.srcMemoryType = CU_MEMORYTYPE_HOST;
    from_host.srcHost = pageable.data();
    variant("1D to 2D", [&] { CHECK_FAILS(change_copy(row, rows), CUDA_ERROR_INVALID_VALUE); });
    variant("2D to 1D", [&] { CHECK_FAILS(change_copy(rows, row), CUDA_ERROR_INVALID_VALUE); });
    variant("from the host",
            [&] { CHECK_FAILS(change_copy(row, from_host), CUDA_ERROR_INVALID_VALUE); });
}

CLAIM("driver.executable.no-change-to-zero-length",
      .says = "cuGraphExecMemcpyNodeSetParams and cuGraphExecMemsetNodeSetParams refuse an "
              "operation of no bytes.",
      .sources = {reference("cuGraphExecMemcpyNodeSetParams"),
                  reference("cuGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> values(8);
    variant("memcpy", [&] {
        check_any_error(change_copy(driver_copy_node(values, values + 1),
                                    driver_copy_node(values, values + 1, 0)));
    });
    variant("memset", [&] {
        check_any_error(change_fill(driver_fill_node(values, 1), driver_fill_node(values, 1, 0)));
    });
}

CLAIM("driver.executable.memset-keeps-its-shape",
      .says = "cuGraphExecMemsetNodeSetParams changes no dimension of a two-dimensional memset, "
              "nor the height of a one-dimensional one.",
      .sources = {reference("cuGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> values(16);
    const CUDA_MEMSET_NODE_PARAMS row = driver_fill_node(values, 1, 2);
    const CUDA_MEMSET_NODE_PARAMS rows = driver_fill_node(values, 1, 2, 2);
    CUDA_MEMSET_NODE_PARAMS further_apart = rows;
    further_apart.pitch *= 2;
    variant("1D height", [&] { check_any_error(change_fill(row, rows)); });
    variant("2D width",
            [&] { check_any_error(change_fill(rows, driver_fill_node(values, 1, 3, 2))); });
    variant("2D height",
            [&] { check_any_error(change_fill(rows, driver_fill_node(values, 1, 2, 3))); });
    variant("2D pitch", [&] { check_any_error(change_fill(rows, further_apart)); });
    observe("a greater 1D width", change_fill(row, driver_fill_node(values, 1, 4)));
}

CLAIM("driver.executable.memset-keeps-its-memory-kind",
      .says = "cuGraphExecMemsetNodeSetParams does not move a memset from device memory to pinned "
              "memory.",
      .sources = {reference("cuGraphExecMemsetNodeSetParams")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "memset-kind-unchecked",
                  .correction = "The reference demands the same kind of allocation, and only "
                                "implies a refusal. The change returns CUDA_SUCCESS.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    const DeviceArray<int> device(1);
    const PinnedArray<int> pinned(1);
    check_any_error(change_fill(driver_fill_node(device, 1), driver_fill_node(pinned, 1)));
}

CLAIM("driver.executable.child-changes-recursively",
      .says = "cuGraphExecChildGraphNodeSetParams also changes the children nested in a child, and "
              "refuses a graph of another topology.",
      .sources = {reference("cuGraphExecChildGraphNodeSetParams")})
{
    const DeviceValue<int> value;
    const auto nested = [&](int stored) {
        Graph child;
        add_driver_node(child, graph_of_one_kernel(storing(value, stored)));
        return child;
    };
    const Graph graph;
    auto* const node = add_driver_node(graph, nested(1));
    const GraphExec executable{graph};
    const Graph other = nested(2);
    variant("the same topology", [&] {
        CHECK_SUCCEEDS(cuGraphExecChildGraphNodeSetParams(executable, node, other));
        run_graph(executable);
        CHECK(value.read() == 2);
    });
    variant("a node more", [&] {
        add_empty(other);
        check_any_error(cuGraphExecChildGraphNodeSetParams(executable, node, other));
    });
}
