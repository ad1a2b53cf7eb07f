#include "parts.hpp"

namespace {

__device__ int graph_symbol[4];

__global__ void set_condition(cudaGraphConditionalHandle condition, unsigned value)
{
    cudaGraphSetConditional(condition, value);
}

__global__ void count_up_to(int limit, int* count, cudaGraphConditionalHandle goes_on)
{
    cudaGraphSetConditional(goes_on, ++*count < limit ? 1 : 0);
}

/// A step of a hash, so that one lost or misplaced step changes every later value.
__host__ __device__ unsigned mixed(unsigned value, unsigned first, unsigned second)
{
    return (value * 31) + (first * 7) + second + 1;
}

__global__ void mix_into(unsigned* value, const unsigned* first, const unsigned* second)
{
    *value = mixed(*value, *first, *second);
}

/// The C function, not the template that takes the variable itself.
const void* graph_symbol_handle()
{
    return static_cast<const void*>(graph_symbol);
}

} // namespace

CLAIM("executables.replays-keep-order",
      .says = "A thousand launches of a graph that forks and joins, with no synchronize between "
              "them, lose and reorder nothing.",
      .sources = {reference("cudaGraphLaunch")}, .quick = true)
{
    const DeviceArray<unsigned> values(3);
    unsigned* trunk = values;
    unsigned* left = values + 1;
    unsigned* right = values + 2;
    const Graph graph;
    auto* fork = add_kernel(graph, {mix_into, 1, 1, trunk, trunk, trunk});
    add_kernel(graph, {mix_into, 1, 1, trunk, left, right},
               {add_kernel(graph, {mix_into, 1, 1, left, trunk, left}, {fork}),
                add_kernel(graph, {mix_into, 1, 1, right, right, trunk}, {fork})});
    const GraphExec executable{graph};
    const Stream stream;
    std::vector<unsigned> expected(3);
    for (int replay = 0; replay < 1000; ++replay) {
        MUST(cudaGraphLaunch(executable, stream));
        expected[0] = mixed(expected[0], expected[0], expected[0]);
        expected[1] = mixed(expected[1], expected[0], expected[1]);
        expected[2] = mixed(expected[2], expected[2], expected[0]);
        expected[0] = mixed(expected[0], expected[1], expected[2]);
    }
    CHECK(values.read() == expected);
}

CLAIM("executables.change-copy-to-symbol",
      .says = "cudaGraphExecMemcpyNodeSetParamsToSymbol makes a copy node write to a symbol, at an "
              "offset.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParamsToSymbol")})
{
    constexpr cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    const DeviceArray<int> from{ramp(4)};
    std::array<int, 4> contents{};
    MUST(cudaMemcpyToSymbol(graph_symbol, contents.data(), sizeof contents));
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, graph_symbol_handle(), from,
                                        2 * sizeof(int), 0, kind));
    const GraphExec executable{graph};
    MUST(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, graph_symbol_handle(), from + 2,
                                                  2 * sizeof(int), sizeof(int), kind));
    run_graph(executable);
    MUST(cudaMemcpyFromSymbol(contents.data(), graph_symbol, sizeof contents));
    CHECK(contents == std::array{0, 3, 4, 0});
}

CLAIM("executables.change-copy-from-symbol",
      .says = "cudaGraphExecMemcpyNodeSetParamsFromSymbol makes a copy node read from a symbol, at "
              "an offset.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParamsFromSymbol")})
{
    constexpr cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    const DeviceArray<int> to(4);
    MUST(cudaMemcpyToSymbol(graph_symbol, ramp(4).data(), sizeof graph_symbol));
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, to, graph_symbol_handle(),
                                          2 * sizeof(int), 0, kind));
    const GraphExec executable{graph};
    MUST(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to + 1, graph_symbol_handle(),
                                                    2 * sizeof(int), 2 * sizeof(int), kind));
    run_graph(executable);
    CHECK(to.read() == std::vector{0, 3, 4, 0});
}

CLAIM("executables.kernel-sets-the-condition",
      .says = "A kernel that runs before a conditional node decides it with "
              "cudaGraphSetConditional, whatever the default value.",
      .sources = {reference_type("cudaGraphNodeTypeConditional")}, .needs = {driver_cuda >= "12.3"})
{
    const auto runs_when = [](unsigned by_default, unsigned by_kernel) {
        const DeviceValue<int> runs;
        const Graph graph;
        const auto condition = condition_starting_at(graph, by_default);
        auto* decision = add_kernel(graph, {set_condition, 1, 1, condition, by_kernel});
        add_kernel(add_bodies(graph, conditional_on(condition, cudaGraphCondTypeIf, 1), {decision})
                       .front(),
                   adding(runs, 1));
        run_graph(graph);
        return runs.read();
    };
    CHECK(runs_when(0, CONTROL(1, 0)) == 1);
    CHECK(runs_when(1, 0) == 0);
}

CLAIM("executables.while-node",
      .says = "A WHILE node repeats its body as long as its condition is not zero, and tests it "
              "before the first round too.",
      .sources = {reference_type("cudaGraphCondTypeWhile"),
                  reference("cudaGraphConditionalHandleCreate")},
      .needs = {driver_cuda >= "12.3"})
{
    const auto rounds_from = [](unsigned first_value) {
        const DeviceValue<int> rounds;
        const Graph graph;
        const auto goes_on = condition_starting_at(graph, first_value);
        auto* body = add_bodies(graph, conditional_on(goes_on, cudaGraphCondTypeWhile, 1)).front();
        add_kernel(body, {count_up_to, 1, 1, 10, rounds, goes_on});
        run_graph(graph);
        return rounds.read();
    };
    CHECK(rounds_from(1) == 10);
    CHECK(rounds_from(0) == 0);
}

CLAIM("executables.default-at-every-launch",
      .says = "With cudaGraphCondAssignDefault a condition starts each launch at its default "
              "value, whatever the launch before left in it.",
      .sources = {reference("cudaGraphConditionalHandleCreate")}, .needs = {driver_cuda >= "12.3"})
{
    const DeviceValue<int> runs;
    const Graph graph;
    const auto condition = condition_starting_at(graph, 1);
    auto* body = add_bodies(graph, conditional_on(condition, cudaGraphCondTypeIf, 1)).front();
    add_kernel(body, {set_condition, 1, 1, condition, 0}, {add_kernel(body, adding(runs, 1))});
    const GraphExec executable{graph};
    run_graph(executable);
    run_graph(executable);
    CHECK(runs.read() == 2);
}
