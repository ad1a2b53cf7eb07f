#pragma once

#include "graph_parts.hpp"

/// Work for a node of any type, which can be told from that of another instance: to write 7 to an
/// int of its own, or to record or wait for an event of its own.
class DriverNodeWork {
public:
    static constexpr std::array writing_types{CU_GRAPH_NODE_TYPE_KERNEL, CU_GRAPH_NODE_TYPE_MEMCPY,
                                              CU_GRAPH_NODE_TYPE_MEMSET, CU_GRAPH_NODE_TYPE_HOST,
                                              CU_GRAPH_NODE_TYPE_GRAPH};
    static constexpr std::array types{CU_GRAPH_NODE_TYPE_KERNEL,    CU_GRAPH_NODE_TYPE_MEMCPY,
                                      CU_GRAPH_NODE_TYPE_MEMSET,    CU_GRAPH_NODE_TYPE_HOST,
                                      CU_GRAPH_NODE_TYPE_GRAPH,     CU_GRAPH_NODE_TYPE_EVENT_RECORD,
                                      CU_GRAPH_NODE_TYPE_WAIT_EVENT};

    [[nodiscard]] CUevent event() const { return event_; }
    [[nodiscard]] const CUDA_HOST_NODE_PARAMS& host() const { return host_; }

    /// 7 or 0, once the device has finished.
    [[nodiscard]] int written() const
    {
        const int on_device = memory_.read().front();
        return on_device + *on_host_;
    }

    /// Calls the function that adds nodes of that type.
    CUresult add(CUgraphNodeType type, CUgraphNode* node, CUgraph graph,
                 const Nodes& after = {}) const
    {
        const CUgraphNode* const list = after.empty() ? nullptr : after.data();
        const std::size_t count = after.size();
        switch (type) {
        case CU_GRAPH_NODE_TYPE_KERNEL:
            return cuGraphAddKernelNode(node, graph, list, count, &kernel_);
        case CU_GRAPH_NODE_TYPE_MEMCPY:
            return cuGraphAddMemcpyNode(node, graph, list, count, &copy_, context_);
        case CU_GRAPH_NODE_TYPE_MEMSET:
            return cuGraphAddMemsetNode(node, graph, list, count, &fill_, context_);
        case CU_GRAPH_NODE_TYPE_HOST:
            return cuGraphAddHostNode(node, graph, list, count, &host_);
        case CU_GRAPH_NODE_TYPE_GRAPH:
            return cuGraphAddChildGraphNode(node, graph, list, count, child_);
        case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
            return cuGraphAddEventRecordNode(node, graph, list, count, event_);
        case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
            return cuGraphAddEventWaitNode(node, graph, list, count, event_);
        default:
            return cuGraphAddEmptyNode(node, graph, list, count);
        }
    }

    /// Puts a kernel of no effect after the node, for a wait to hold back. Returns the node.
    CUgraphNode followed(CUgraph graph, CUgraphNode node) const
    {
        add_kernel(graph, adding(memory_ + 1, 0), {node});
        return node;
    }

    /// Adds the node, with such a kernel after it.
    CUgraphNode add_to(CUgraph graph, CUgraphNodeType type) const
    {
        return followed(graph, OUTPUT_OF(CUgraphNode, add(type, &out, graph)));
    }

    /// Calls the setter for nodes of that type.
    CUresult set(CUgraphNodeType type, CUgraphNode node) const
    {
        switch (type) {
        case CU_GRAPH_NODE_TYPE_KERNEL:
            return cuGraphKernelNodeSetParams(node, &kernel_);
        case CU_GRAPH_NODE_TYPE_MEMCPY:
            return cuGraphMemcpyNodeSetParams(node, &copy_);
        case CU_GRAPH_NODE_TYPE_MEMSET:
            return cuGraphMemsetNodeSetParams(node, &fill_);
        case CU_GRAPH_NODE_TYPE_HOST:
            return cuGraphHostNodeSetParams(node, &host_);
        case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
            return cuGraphEventRecordNodeSetEvent(node, event_);
        default:
            return cuGraphEventWaitNodeSetEvent(node, event_);
        }
    }

    /// Calls the setter for nodes of that type in an executable.
    CUresult set_in(CUgraphExec executable, CUgraphNodeType type, CUgraphNode node) const
    {
        switch (type) {
        case CU_GRAPH_NODE_TYPE_KERNEL:
            return cuGraphExecKernelNodeSetParams(executable, node, &kernel_);
        case CU_GRAPH_NODE_TYPE_MEMCPY:
            return cuGraphExecMemcpyNodeSetParams(executable, node, &copy_, context_);
        case CU_GRAPH_NODE_TYPE_MEMSET:
            return cuGraphExecMemsetNodeSetParams(executable, node, &fill_, context_);
        case CU_GRAPH_NODE_TYPE_HOST:
            return cuGraphExecHostNodeSetParams(executable, node, &host_);
        case CU_GRAPH_NODE_TYPE_GRAPH:
            return cuGraphExecChildGraphNodeSetParams(executable, node, child_);
        case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
            return cuGraphExecEventRecordNodeSetEvent(executable, node, event_);
        default:
            return cuGraphExecEventWaitNodeSetEvent(executable, node, event_);
        }
    }

    /// The work as cuGraphAddNode takes it.
    [[nodiscard]] CUgraphNodeParams as(CUgraphNodeType type) const
    {
        CUgraphNodeParams node = blank_driver_node(type);
        if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
            node.kernel.func = kernel_.func;
            node.kernel.gridDimX = node.kernel.gridDimY = node.kernel.gridDimZ = 1;
            node.kernel.blockDimX = node.kernel.blockDimY = node.kernel.blockDimZ = 1;
            node.kernel.kernelParams = kernel_.kernelParams;
        } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
            node.memcpy.copyCtx = context_;
            node.memcpy.copyParams = copy_;
        } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
            node.memset = {fill_.dst, fill_.pitch, fill_.value, fill_.elementSize, 1, 1, context_};
        } else if (type == CU_GRAPH_NODE_TYPE_HOST) {
            node.host.fn = host_.fn;
            node.host.userData = host_.userData;
        } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
            node.graph.graph = child_;
        } else if (type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
            node.eventRecord.event = event_;
        } else if (type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
            node.eventWait.event = event_;
        }
        return node;
    }

    /// Launches the executable, and checks whether that does this work.
    void check_done_by(CUgraphExec executable, CUgraphNodeType type, bool is_done = true) const
    {
        const Unbroken experiment;
        if (type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
            check_recorded_by(executable, is_done);
        } else if (type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
            check_awaited_by(executable, is_done);
        } else {
            *on_host_ = 0;
            storing(memory_, 0).queue();
            run_graph(executable);
            CHECK(written() == (is_done ? 7 : 0));
        }
        synchronize();
    }

    /// Checks that the executable does this work, and not the other.
    void check_replaces(const DriverNodeWork& other, CUgraphExec executable,
                        CUgraphNodeType type) const
    {
        check_done_by(executable, type);
        other.check_done_by(executable, type, false);
    }

private:
    void check_recorded_by(CUgraphExec executable, bool is_recorded) const
    {
        const Stream stream;
        const Gate gate{stream};
        MUST(cuGraphLaunch(executable, stream));
        CHECK(cuEventQuery(event_) == (is_recorded ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS));
    }

    void check_awaited_by(CUgraphExec executable, bool is_awaited) const
    {
        const Stream producer;
        const Stream consumer;
        const Gate gate{producer};
        MUST(cuEventRecord(event_, producer));
        MUST(cuGraphLaunch(executable, consumer));
        if (is_awaited) {
            CHECK(graph_stream_stays_busy(consumer));
        } else {
            CHECK(gate.while_closed([&] { MUST(cuStreamSynchronize(consumer)); }) == Call::returns);
        }
    }

    DeviceArray<int> memory_{std::vector{0, 7, 0, 0, 0}}; // a pitch fits after the source
    CUcontext context_ = current_context();
    std::unique_ptr<int> on_host_ = std::make_unique<int>(0);
    Event event_;
    KernelCall call_ = storing(memory_, 7);
    Graph child_ = graph_of_one_kernel(call_);
    CUDA_KERNEL_NODE_PARAMS kernel_ = driver_kernel_node(call_);
    CUDA_MEMCPY3D copy_ = driver_copy_node(memory_, memory_ + 1);
    CUDA_MEMSET_NODE_PARAMS fill_ = driver_fill_node(memory_, 7);
    CUDA_HOST_NODE_PARAMS host_{[](void* target) { *static_cast<int*>(target) = 7; },
                                on_host_.get()};
};
