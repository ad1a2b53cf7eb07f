#include "stream_memory.hpp"

#include <optional>

namespace {

/// Gives `use` the parameters of a node with these operations, and spoils its array afterwards.
template <class Use>
CUresult with_parameters(MemoryOperations operations, const Use& use)
{
    const CUDA_BATCH_MEM_OP_NODE_PARAMS parameters{
        current_context(), static_cast<unsigned>(operations.size()), operations.data(), 0};
    const CUresult result = use(&parameters);
    for (CUstreamBatchMemOpParams& operation : operations) {
        if (operation.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32) {
            operation.writeValue.value = 99;
        }
    }
    return result;
}

CUresult add_operations(CUgraphNode* node, CUgraph graph, const MemoryOperations& operations,
                        const Nodes& after = {})
{
    return with_parameters(operations, [&](const auto* parameters) {
        return cuGraphAddBatchMemOpNode(node, graph, after.data(), after.size(), parameters);
    });
}

CUresult set_operations(CUgraphExec executable, CUgraphNode node,
                        const MemoryOperations& operations)
{
    return with_parameters(operations, [&](const auto* parameters) {
        return cuGraphExecBatchMemOpNodeSetParams(executable, node, parameters);
    });
}

/// A graph whose one node writes 7 to the first of two words.
struct WritingGraph {
    DeviceArray<int> words = DeviceArray<int>(2);
    CUdeviceptr first = driver_address(words);
    CUdeviceptr second = driver_address(words.data() + 1);
    Graph graph;
    CUgraphNode node =
        OUTPUT_OF(CUgraphNode, add_operations(&out, graph, {write_operation(first, 7)}));
};

} // namespace

CLAIM("driver.stream-memory.node-writes",
      .says = "cuGraphAddBatchMemOpNode adds a node that does a copy of its operations, after its "
              "dependencies.",
      .sources = {reference("cuGraphAddBatchMemOpNode")})
{
    const DeviceArray<int> words(2);
    const CUdeviceptr address = driver_address(words);
    const Graph graph;
    CUgraphNode earlier = add_kernel(graph, storing(words, 1));
    CUgraphNode node = nullptr;
    MUST(add_operations(&node, graph,
                        {write_operation(address, 7), write_operation(address + 4, 8)}, {earlier}));
    CHECK(OUTPUT_OF(CUgraphNodeType, cuGraphNodeGetType(node, &out)) ==
          CU_GRAPH_NODE_TYPE_BATCH_MEM_OP);
    CHECK(dependencies_of(node) == Nodes{earlier});
    run_graph(graph);
    CHECK(words.read() == std::vector{7, 8});
}

CLAIM("driver.stream-memory.node-waits",
      .says = "A wait in a node from cuGraphAddBatchMemOpNode holds the graph's stream until its "
              "condition is met.",
      .sources = {reference("cuGraphAddBatchMemOpNode")})
{
    const Graph graph;
    std::optional<GraphExec> executable;
    check_stream_waits({CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5}, [&](CUstream stream, CUdeviceptr word) {
        CUgraphNode node = nullptr;
        MUST(add_operations(&node, graph, {wait_operation(word, 5, CU_STREAM_WAIT_VALUE_EQ)}));
        MUST(cuGraphLaunch(executable.emplace(graph), stream));
    });
}

CLAIM("driver.stream-memory.node-duplicate-dependency",
      .says = "cuGraphAddBatchMemOpNode refuses a list that names one dependency twice.",
      .sources = {reference("cuGraphAddBatchMemOpNode")})
{
    const DeviceValue<int> word;
    const Graph graph;
    CUgraphNode node = nullptr;
    check_any_error(add_operations(&node, graph, {write_operation(driver_address(word), 7)},
                                   Nodes(2, add_empty(graph))));
}

CLAIM("driver.stream-memory.node-parameters",
      .says = "cuGraphBatchMemOpNodeGetParams gives a node's context and operations.",
      .sources = {reference("cuGraphBatchMemOpNodeGetParams")})
{
    const WritingGraph writing;
    CUDA_BATCH_MEM_OP_NODE_PARAMS seen{};
    CHECK_SUCCEEDS(cuGraphBatchMemOpNodeGetParams(writing.node, &seen));
    CHECK(seen.ctx == current_context());
    CHECK(seen.count == 1U);
    if (seen.count == 1) {
        const auto& write = seen.paramArray->writeValue;
        const bool has_the_address = write.address == writing.first;
        CHECK(write.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32);
        CHECK(has_the_address);
        CHECK(write.value == 7U);
    }
}

CLAIM("driver.stream-memory.node-changed",
      .says =
          "cuGraphBatchMemOpNodeSetParams replaces a node's operations with a copy of those given.",
      .sources = {reference("cuGraphBatchMemOpNodeSetParams")})
{
    const WritingGraph writing;
    const auto set = [&](const auto* parameters) {
        return cuGraphBatchMemOpNodeSetParams(writing.node, parameters);
    };
    CHECK_SUCCEEDS(with_parameters(
        {write_operation(writing.first, 1), write_operation(writing.second, 2)}, set));
    run_graph(writing.graph);
    CHECK(writing.words.read() == std::vector{1, 2});
}

CLAIM("driver.stream-memory.executable-write-changed",
      .says = "cuGraphExecBatchMemOpNodeSetParams changes the address and value of a write in an "
              "executable graph, and leaves the node as it was.",
      .sources = {reference("cuGraphExecBatchMemOpNodeSetParams")})
{
    const WritingGraph writing;
    const GraphExec executable{writing.graph};
    CHECK_SUCCEEDS(set_operations(executable, writing.node, {write_operation(writing.second, 8)}));
    run_graph(executable);
    CHECK(writing.words.read() == std::vector{0, 8});
    run_graph(writing.graph);
    CHECK(writing.words.read() == std::vector{7, 8});
}

CLAIM("driver.stream-memory.executable-wait-changed",
      .says = "cuGraphExecBatchMemOpNodeSetParams changes the address, value and comparison of a "
              "wait in an executable graph.",
      .sources = {reference("cuGraphExecBatchMemOpNodeSetParams")})
{
    const PinnedArray<int> zero(1);
    const Graph graph;
    const auto already_met =
        wait_operation(address_for_memory_operation(zero), 0, CU_STREAM_WAIT_VALUE_GEQ);
    auto* const node = OUTPUT_OF(CUgraphNode, add_operations(&out, graph, {already_met}));
    const GraphExec executable{graph};
    check_stream_waits({CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5}, [&](CUstream stream, CUdeviceptr word) {
        CHECK_SUCCEEDS(
            set_operations(executable, node, {wait_operation(word, 5, CU_STREAM_WAIT_VALUE_EQ)}));
        MUST(cuGraphLaunch(executable, stream));
    });
}

CLAIM("driver.stream-memory.executable-change-spares-queued",
      .says = "cuGraphExecBatchMemOpNodeSetParams affects later launches, and not one that is "
              "already queued.",
      .sources = {reference("cuGraphExecBatchMemOpNodeSetParams")})
{
    const WritingGraph writing;
    const GraphExec executable{writing.graph};
    const Stream stream;
    MUST(cuGraphUpload(executable, stream));
    const Gate gate{stream};
    MUST(cuGraphLaunch(executable, stream));
    const auto change = [&] {
        CHECK_SUCCEEDS(
            set_operations(executable, writing.node, {write_operation(writing.second, 8)}));
    };
    observe("the change", gate.while_closed(change));
    CHECK(writing.words.read() == std::vector{7, 0});
    run_graph(executable);
    CHECK(writing.words.read() == std::vector{7, 8});
}

CLAIM("driver.stream-memory.executable-change-limits",
      .says = "cuGraphExecBatchMemOpNodeSetParams refuses to change the number or the type of a "
              "node's operations.",
      .sources = {reference("cuGraphExecBatchMemOpNodeSetParams")})
{
    const WritingGraph writing;
    const GraphExec executable{writing.graph}; // never launched
    const auto check_refused = [&](const MemoryOperations& operations) {
        check_any_error(set_operations(executable, writing.node, operations));
    };
    variant("one more", [&] {
        check_refused({write_operation(writing.first, 7), write_operation(writing.second, 8)});
    });
    variant("a wait for a write",
            [&] { check_refused({wait_operation(writing.first, 0, CU_STREAM_WAIT_VALUE_GEQ)}); });
    variant("another width", [&] {
        require_64_bit_memory_operations();
        check_refused({write_operation(writing.first, 7, CU_STREAM_MEM_OP_WRITE_VALUE_64)});
    });
}
