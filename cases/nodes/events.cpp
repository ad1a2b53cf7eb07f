#include "node_checks.hpp"

#include <atomic>

namespace {

cudaGraphNode_t add_record(cudaGraph_t graph, cudaEvent_t event, const Nodes& after = {})
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddEventRecordNode(&out, graph, after.data(), after.size(), event));
}

cudaGraphNode_t add_wait(cudaGraph_t graph, cudaEvent_t event)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddEventWaitNode(&out, graph, nullptr, 0, event));
}

/// Whether the launch has to wait for an event that is recorded behind a gate.
Call launch_with_pending(cudaEvent_t event, cudaGraphExec_t executable, cudaStream_t stream)
{
    const Stream producer{cudaStreamNonBlocking};
    const Gate gate{producer};
    MUST(cudaEventRecord(event, producer));
    return gate.while_closed([&] {
        MUST(cudaGraphLaunch(executable, stream));
        MUST(cudaStreamSynchronize(stream));
    });
}

} // namespace

CLAIM("nodes.record-at-each-launch",
      .says = "Each launch records a record node's event anew, and it completes only when the "
              "node's dependencies have run.",
      .sources = {reference("cudaGraphAddEventRecordNode")})
{
    const PinnedArray<int> runs(1);
    const Stream stream;
    const Event event;
    const Graph graph;
    add_record(graph, event, {add_kernel(graph, appending(runs, 1))});
    const GraphExec executable{graph};
    for (const int digits : {1, 11}) {
        const Gate gate{stream};
        MUST(cudaGraphLaunch(executable, stream));
        CHECK(cudaEventQuery(event) == cudaErrorNotReady);
        gate.open();
        MUST(cudaEventSynchronize(event));
        CHECK(runs[0] == digits);
    }
}

CLAIM("nodes.record-ignores-later-nodes",
      .says = "A record node's event completes without waiting for the nodes after it.",
      .sources = {reference("cudaGraphAddEventRecordNode")})
{
    require_asynchronous_launches();
    const Stream stream;
    const Event event;
    std::atomic<bool> may_finish = false;
    const cudaHostNodeParams hold{
        [](void* flag) {
            eventually([&] { return static_cast<std::atomic<bool>*>(flag)->load(); });
        },
        &may_finish};
    const Graph graph;
    auto* const record = add_record(graph, event);
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddHostNode(&node, graph, &record, 1, &hold));
    const GraphExec executable{graph};
    const Finally finish{[&] {
        may_finish = true;
        static_cast<void>(cudaStreamSynchronize(stream));
    }};
    const Gate gate{stream};
    MUST(cudaGraphLaunch(executable, stream));
    CHECK(cudaEventQuery(event) == cudaErrorNotReady);
    gate.open();
    MUST(cudaEventSynchronize(event));
    CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
}

CLAIM("nodes.record-event-read-back",
      .says = "cudaGraphEventRecordNodeGetEvent returns the event that a node records.",
      .sources = {reference("cudaGraphEventRecordNodeGetEvent")})
{
    const Event event;
    const Graph graph;
    cudaEvent_t seen = nullptr;
    MUST(cudaGraphEventRecordNodeGetEvent(add_record(graph, event), &seen));
    CHECK(seen == event.get());
}

CLAIM(
    "nodes.record-set-event",
    .says = "After cudaGraphEventRecordNodeSetEvent, a node records the new event and not the old.",
    .sources = {reference("cudaGraphEventRecordNodeSetEvent")})
{
    const Stream stream;
    const Event old_event;
    const Event new_event;
    const Graph graph;
    MUST(cudaGraphEventRecordNodeSetEvent(add_record(graph, old_event), new_event));
    const GraphExec executable{graph};
    const Gate gate{stream};
    MUST(cudaGraphLaunch(executable, stream));
    CHECK(cudaEventQuery(old_event) == cudaSuccess);
    CHECK(cudaEventQuery(new_event) == cudaErrorNotReady);
}

CLAIM("nodes.wait-holds-later-nodes",
      .says = "A wait node holds back the nodes after it until the work in its event has finished, "
              "even if that was recorded after instantiation.",
      .sources = {reference("cudaGraphAddEventWaitNode")})
{
    const DeviceValue<int> digits;
    const Stream producer;
    const Stream consumer;
    const Event event;
    const Graph graph;
    add_kernel(graph, appending(digits, 2), {add_wait(graph, event)});
    const GraphExec executable{graph};
    const Gate gate{producer};
    appending(digits, 1).queue(producer);
    MUST(cudaEventRecord(event, producer));
    MUST(cudaGraphLaunch(executable, consumer));
    CHECK(gate.while_closed([&] { MUST(cudaStreamSynchronize(consumer)); }, little_patience) ==
          Call::blocks);
    CHECK(digits.read() == 12);
}

CLAIM("nodes.wait-for-another-device",
      .says = "A wait node can wait for an event of another device than its launch stream's.",
      .sources = {reference("cudaGraphAddEventWaitNode")}, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    const Event event;
    const OnSecondGpu current;
    const Stream stream;
    const Graph graph;
    add_wait(graph, event);
    const GraphExec executable{graph};
    MUST(cudaSetDevice(0));
    CHECK(launch_with_pending(event, executable, stream) == Call::blocks);
}

CLAIM("nodes.wait-event-read-back",
      .says = "cudaGraphEventWaitNodeGetEvent returns the event that a node waits for.",
      .sources = {reference("cudaGraphEventWaitNodeGetEvent")})
{
    const Event event;
    const Graph graph;
    cudaEvent_t seen = nullptr;
    MUST(cudaGraphEventWaitNodeGetEvent(add_wait(graph, event), &seen));
    CHECK(seen == event.get());
}

CLAIM("nodes.wait-set-event",
      .says = "After cudaGraphEventWaitNodeSetEvent, a node has the new event and no longer waits "
              "for the old.",
      .sources = {reference("cudaGraphEventWaitNodeSetEvent")})
{
    const Event old_event;
    const Event new_event;
    const Graph graph;
    auto* const node = add_wait(graph, old_event);
    MUST(cudaGraphEventWaitNodeSetEvent(node, new_event));
    cudaEvent_t seen = nullptr;
    MUST(cudaGraphEventWaitNodeGetEvent(node, &seen));
    CHECK(seen == new_event.get());
    CHECK(launch_with_pending(old_event, GraphExec{graph}, Stream{}) == Call::returns);
}
