#include "graph_work.hpp"

namespace {

using Enqueue = CUresult (*)(CUgraphExec, CUstream);

/// Makes the first call behind a gate and the second in another stream, which must wait for it.
void check_takes_turns(Enqueue first, Enqueue second, int expected_runs)
{
    const DeviceValue<int> runs;
    const GraphExec executable{graph_of_one_kernel(adding(runs, 1))};
    const Stream held;
    const Stream other;
    const Gate gate{held};
    MUST(first(executable, held));
    MUST(second(executable, other));
    CHECK(graph_stream_stays_busy(other));
    gate.open();
    CHECK(runs.read() == expected_runs);
}

unsigned enabled_state(CUgraphExec executable, CUgraphNode node)
{
    unsigned state = 99;
    MUST(cuGraphNodeGetEnabled(executable, node, &state));
    return state;
}

} // namespace

CLAIM("driver.executable.launch-in-stream-order",
      .says = "cuGraphLaunch returns at once, and runs the graph after the earlier work of its "
              "stream and before the later.",
      .sources = {reference("cuGraphLaunch")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    add_kernel(graph, appending(digits, 3), {add_kernel(graph, appending(digits, 2))});
    const GraphExec executable{graph};
    const Stream stream;
    const Gate gate{stream};
    appending(digits, 1).queue(stream);
    CHECK(gate.while_closed([&] {
        MUST(cuGraphLaunch(executable, stream));
        appending(digits, 4).queue(stream);
    }) == Call::returns);
    CHECK(digits.read() == 1234);
}

CLAIM("driver.executable.launches-take-turns",
      .says = "cuGraphLaunch waits for earlier launches of the same executable, even in another "
              "stream.",
      .sources = {reference("cuGraphLaunch")})
{
    check_takes_turns(cuGraphLaunch, cuGraphLaunch, 2);
}

CLAIM("driver.executable.instances-are-independent",
      .says = "cuGraphLaunch does not wait for the launch of another executable of the same graph.",
      .sources = {reference("cuGraphLaunch")})
{
    const DeviceArray<int> runs(2);
    const Graph graph = graph_of_one_kernel(adding(runs, 1));
    const GraphExec first{graph};
    const GraphExec second{graph};
    const Stream held;
    const Stream other;
    const Gate gate{held};
    CHECK(gate.while_closed([&] {
        MUST(cuGraphLaunch(first, held));
        MUST(cuGraphLaunch(second, other));
        copying(runs + 1, runs).queue(other);
        MUST(cuStreamSynchronize(other));
    }) == Call::returns);
    CHECK(runs.read() == std::vector{2, 1});
}

CLAIM("driver.executable.upload",
      .says = "cuGraphUpload runs nothing, and waits for the earlier work of its stream and the "
              "earlier launches and uploads of the executable.",
      .sources = {reference("cuGraphUpload")})
{
    variant("after a launch", [] { check_takes_turns(cuGraphLaunch, cuGraphUpload, 1); });
    variant("after an upload", [] { check_takes_turns(cuGraphUpload, cuGraphUpload, 0); });
}

CLAIM("driver.executable.disable-and-enable",
      .says = "A kernel, memcpy or memset node that cuGraphNodeSetEnabled has disabled does "
              "nothing, and does its old work once it is enabled with any value but 0.",
      .sources = {reference("cuGraphNodeSetEnabled")})
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type :
         {CU_GRAPH_NODE_TYPE_KERNEL, CU_GRAPH_NODE_TYPE_MEMCPY, CU_GRAPH_NODE_TYPE_MEMSET}) {
        variant(text(type), [&] {
            const Graph graph;
            auto* const node = work.add_to(graph, type);
            const GraphExec executable{graph};
            for (const unsigned is_enabled : {0U, 256U}) {
                CHECK_SUCCEEDS(cuGraphNodeSetEnabled(executable, node, is_enabled));
                work.check_done_by(executable, type, is_enabled != 0);
            }
        });
    }
}

CLAIM("driver.executable.disabling-is-for-later-launches",
      .says = "cuGraphNodeSetEnabled affects neither a launch that is queued, nor the graph, nor "
              "the order of the other nodes.",
      .sources = {reference("cuGraphNodeSetEnabled")})
{
    const DeviceValue<int> digits;
    const Graph graph;
    auto* const node =
        add_kernel(graph, appending(digits, 2), {add_kernel(graph, appending(digits, 1))});
    add_kernel(graph, appending(digits, 3), {node});
    const GraphExec executable{graph};
    const Stream stream;
    const Gate gate{stream};
    gate.while_closed([&] {
        MUST(cuGraphLaunch(executable, stream));
        MUST(cuGraphNodeSetEnabled(executable, node, 0));
        MUST(cuGraphLaunch(executable, stream));
    });
    CHECK(digits.read() == 12313);
    run_graph(graph);
    CHECK(digits.read() == 12313123);
}

CLAIM("driver.executable.enabled-reads-back",
      .says = "cuGraphNodeGetEnabled gives 0 for a disabled node, and 1 for a new or enabled one.",
      .sources = {reference("cuGraphNodeGetEnabled")})
{
    const DeviceValue<int> value;
    const Graph graph;
    auto* const node = add_kernel(graph, storing(value, 1));
    const GraphExec executable{graph};
    CHECK(enabled_state(executable, node) == 1);
    MUST(cuGraphNodeSetEnabled(executable, node, 0));
    CHECK(enabled_state(executable, node) == 0);
    MUST(cuGraphNodeSetEnabled(executable, node, 2));
    CHECK(enabled_state(executable, node) == 1);
}

CLAIM("driver.executable.other-nodes-cannot-be-disabled",
      .says = "cuGraphNodeSetEnabled and cuGraphNodeGetEnabled refuse any node but a kernel, "
              "memcpy or memset.",
      .sources = {reference("cuGraphNodeSetEnabled"), reference("cuGraphNodeGetEnabled")})
{
    const DriverNodeWork work;
    for (const CUgraphNodeType type :
         {CU_GRAPH_NODE_TYPE_EMPTY, CU_GRAPH_NODE_TYPE_HOST, CU_GRAPH_NODE_TYPE_GRAPH}) {
        const Graph graph;
        auto* const node = work.add_to(graph, type);
        const GraphExec executable{graph};
        unsigned state = 0;
        variant(text("set ", type),
                [&] { check_any_error(cuGraphNodeSetEnabled(executable, node, 0)); });
        variant(text("get ", type),
                [&] { check_any_error(cuGraphNodeGetEnabled(executable, node, &state)); });
    }
}
