#include "node_checks.hpp"

#include <thread>

namespace {

cudaGraphNode_t add(cudaGraph_t graph, const cudaHostNodeParams& call, const Nodes& after = {})
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddHostNode(&out, graph, after.data(), after.size(), &call));
}

void append_two(void* digits)
{
    int& number = *static_cast<int*>(digits);
    number = (10 * number) + 2;
}

} // namespace

CLAIM("nodes.host-runs-at-each-launch",
      .says = "A host node calls its function with its argument once at each launch, and not "
              "before.",
      .sources = {reference("cudaGraphAddHostNode"), reference_type("cudaHostNodeParams")})
{
    int calls = 0;
    std::thread::id thread;
    const Graph graph;
    add(graph, {count_host_node_call, &calls});
    add(graph, {[](void* id) { *static_cast<std::thread::id*>(id) = std::this_thread::get_id(); },
                &thread});
    const GraphExec executable{graph};
    CHECK(calls == 0);
    run_graph(executable);
    run_graph(executable);
    CHECK(calls == 2);
    observe("it runs on the thread that launched it", thread == std::this_thread::get_id());
}

CLAIM("nodes.host-runs-between-kernels",
      .says = "A host node sees what the kernel before it wrote, and the kernel after it sees what "
              "it wrote.",
      .sources = {reference("cudaGraphAddHostNode")}, .quick = true)
{
    const PinnedArray<int> digits(1);
    const Graph graph;
    auto* const first = add_kernel(graph, appending(digits, 1));
    add_kernel(graph, appending(digits, 3), {add(graph, {append_two, digits}, {first})});
    run_graph(graph);
    CHECK(digits[0] == 123);
}

CLAIM("nodes.host-params-read-back",
      .says = "cudaGraphHostNodeGetParams returns a node's function and argument.",
      .sources = {reference("cudaGraphHostNodeGetParams")})
{
    int digits = 0;
    const cudaHostNodeParams given{append_two, &digits};
    const Graph graph;
    cudaHostNodeParams seen{};
    MUST(cudaGraphHostNodeGetParams(add(graph, given), &seen));
    CHECK(seen.fn == given.fn);
    CHECK(seen.userData == given.userData);
}

CLAIM("nodes.host-set-params",
      .says = "cudaGraphHostNodeSetParams replaces a node's function and argument.",
      .sources = {reference("cudaGraphHostNodeSetParams")})
{
    int calls = 0;
    int digits = 4;
    const Graph graph;
    const cudaHostNodeParams call{append_two, &digits};
    MUST(cudaGraphHostNodeSetParams(add(graph, {count_host_node_call, &calls}), &call));
    run_graph(graph);
    CHECK(calls == 0);
    CHECK(digits == 42);
}
