#include "graph_parts.hpp"

#include <charconv>

namespace {

std::string in_hex(std::uint64_t number)
{
    std::array<char, 2 * sizeof number> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr};
}

std::string in_hex(const void* address)
{
    return in_hex(driver_address(address));
}

/// A node of each type that has a flag of its own, and two edges. It is never launched.
struct Assortment {
    Assortment()
    {
        const KernelCall call = storing(memory, 7);
        CUDA_KERNEL_NODE_PARAMS launch = driver_kernel_node(call);
        launch.gridDimX = 54321;
        kernel = add_driver_node(graph, launch);
        CUDA_MEMCPY3D copy = driver_copy_node(nullptr, memory + 1);
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = copied.data();
        add_driver_node(graph, copy);
        add_driver_node(graph, driver_fill_node(memory + 2, 7));
        const CUDA_HOST_NODE_PARAMS host{[](void* /*unused*/) {}, &user_data};
        CUgraphNode node = nullptr;
        MUST(cuGraphAddHostNode(&node, graph, &kernel, 1, &host));
        MUST(cuGraphAddEventRecordNode(&node, graph, &kernel, 1, event));
    }

    DeviceArray<int> memory = DeviceArray<int>(8);
    std::array<int, 4> copied{};
    int user_data = 0;
    Event event;
    Graph graph;
    CUgraphNode kernel = nullptr;
};

/// The flag must add the detail, and so must the verbose flag.
void check_adds(const char* name, CUgraph graph, unsigned flag, const std::string& detail)
{
    variant(name, [&] {
        const int without = mentions_in_dot(driver_dot_of(graph), detail);
        for (const unsigned flags : {flag, unsigned{CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE}}) {
            const std::string dot = driver_dot_of(graph, flags);
            const bool is_added = mentions_in_dot(dot, detail) > without;
            CHECK(is_added);
            if (!is_added) {
                evidence(text("with flags ", flags, ", the file lacks ", detail), dot);
            }
        }
    });
}

} // namespace

CLAIM("driver.graph.dot",
      .says = "With no flags, cuGraphDebugDotPrint writes a DOT file with the edges, the types of "
              "nodes, the names of kernels and the direction of copies.",
      .sources = {reference("cuGraphDebugDotPrint")},
      .remark = "The reference fixes no spelling. The words are sought in either case, and the "
                "direction as DtoH.")
{
    const std::string dot = driver_dot_of(Assortment{}.graph);
    evidence("the file", dot);
    CHECK(mentions_in_dot(dot, "->") == 2);
    for (const char* word : {"digraph", "memcpy", "memset", "host", "event", "store", "dtoh"}) {
        variant(word, [&] { CHECK(mentions_in_dot(dot, word) > 0); });
    }
}

CLAIM("driver.graph.dot-flags-add-detail",
      .says = "Each flag of cuGraphDebugDotPrint adds the parameters, attributes or handles that "
              "it names, and the verbose flag adds them all.",
      .sources = {reference("cuGraphDebugDotPrint"), reference_type("CUgraphDebugDot_flags")},
      .remark = "One value stands for each flag. Addresses and handles are sought in hexadecimal.")
{
    const Assortment all;
    check_adds("kernel", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_PARAMS, "54321");
    check_adds("memcpy", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_MEMCPY_NODE_PARAMS,
               in_hex(all.copied.data()));
    check_adds("memset", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_MEMSET_NODE_PARAMS,
               in_hex(all.memory + 2));
    check_adds("host", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_HOST_NODE_PARAMS,
               in_hex(&all.user_data));
    check_adds("event", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_EVENT_NODE_PARAMS,
               in_hex(all.event.get()));
    check_adds("attributes", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_ATTRIBUTES,
               "priority");
    check_adds("handles", all.graph, CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES, in_hex(all.kernel));
}

CLAIM("driver.graph.dot-of-memory-nodes",
      .says = "The flags of cuGraphDebugDotPrint for allocation and free nodes add their address.",
      .sources = {reference("cuGraphDebugDotPrint"), reference_type("CUgraphDebugDot_flags")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1}, .thorough = true)
{
    const Graph graph;
    CUDA_MEM_ALLOC_NODE_PARAMS block = driver_allocation_node();
    CUgraphNode allocating = nullptr;
    CUgraphNode freeing = nullptr;
    MUST(cuGraphAddMemAllocNode(&allocating, graph, nullptr, 0, &block));
    MUST(cuGraphAddMemFreeNode(&freeing, graph, &allocating, 1, block.dptr));
    const std::string address = in_hex(block.dptr);
    check_adds("allocation", graph, CU_GRAPH_DEBUG_DOT_FLAGS_MEM_ALLOC_NODE_PARAMS, address);
    check_adds("free", graph, CU_GRAPH_DEBUG_DOT_FLAGS_MEM_FREE_NODE_PARAMS, address);
}

CLAIM("driver.graph.dot-in-other-forms",
      .says = "cuGraphDebugDotPrint can describe a copy by the runtime's structure, and can number "
              "the edges.",
      .sources = {reference("cuGraphDebugDotPrint"), reference_type("CUgraphDebugDot_flags")},
      .remark = "The reference fixes no form, so each flag need only change the file.",
      .thorough = true)
{
    const Assortment all;
    constexpr unsigned copies = CU_GRAPH_DEBUG_DOT_FLAGS_MEMCPY_NODE_PARAMS;
    const auto changes_the_file = [&](unsigned flag) {
        return driver_dot_of(all.graph, copies | flag) != driver_dot_of(all.graph, copies);
    };
    variant("the runtime's types",
            [&] { CHECK(changes_the_file(CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES)); });
    variant("numbered edges",
            [&] { CHECK(changes_the_file(CU_GRAPH_DEBUG_DOT_FLAGS_EXTRA_TOPO_INFO)); });
}

CLAIM("driver.graph.dot-reports-a-bad-path",
      .says = "cuGraphDebugDotPrint fails if it cannot make the file.",
      .sources = {reference("cuGraphDebugDotPrint")})
{
    const Graph graph;
    add_empty(graph);
    const ScratchFolder folder;
    const std::string path = folder.path() + "/missing/graph.dot";
    check_any_error(cuGraphDebugDotPrint(graph, path.c_str(), 0));
}
