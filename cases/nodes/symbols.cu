#include "node_checks.hpp"

namespace {

__device__ int in_global[4];

__constant__ int in_constant[4];

// The C functions take a symbol as an untyped address, and the claims are about these.
const void* const global_symbol = in_global;

const void* const constant_symbol = in_constant;

constexpr std::size_t one_int = sizeof(int);

constexpr std::size_t two_ints = 2 * sizeof(int);

std::vector<int> contents_of(const void* symbol)
{
    std::vector<int> values(4);
    MUST(cudaMemcpyFromSymbol(values.data(), symbol, sizeof in_global));
    return values;
}

/// Tries each space of symbol, holding 1, 2, 3, 4, with each way to name the other memory, which
/// holds 5, 6, 7, 8.
void for_each_route(cudaMemcpyKind with_the_host,
                    const std::function<void(const void*, int*, cudaMemcpyKind)>& check)
{
    const DeviceArray<int> device(4);
    const PinnedArray<int> host(4);
    const auto route = [&](const char* name, const void* symbol, int* other, cudaMemcpyKind kind) {
        variant(name, [&] {
            MUST(cudaMemcpyToSymbol(symbol, ramp(4).data(), sizeof in_global));
            MUST(cudaMemcpy(other, ramp(4, 5).data(), sizeof in_global, cudaMemcpyDefault));
            synchronize();
            check(symbol, other, kind);
        });
    };
    route("global and host", global_symbol, host, with_the_host);
    route("global and device", global_symbol, device, cudaMemcpyDeviceToDevice);
    route("global and inferred", global_symbol, host, cudaMemcpyDefault);
    route("constant and host", constant_symbol, host, with_the_host);
    route("constant and inferred", constant_symbol, device, cudaMemcpyDefault);
}

std::vector<int> four_ints_at(const int* memory)
{
    std::vector<int> values(4);
    MUST(cudaMemcpy(values.data(), memory, sizeof in_global, cudaMemcpyDefault));
    return values;
}

/// A memcpy node for a setter to overwrite. It copies the last of four ints onto the third.
cudaGraphNode_t add_other_copy(cudaGraph_t graph, int* memory)
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddMemcpyNode1D(&out, graph, nullptr, 0, memory + 2, memory + 3,
                                              one_int, cudaMemcpyDefault));
}

/// All four functions must refuse a copy of two ints.
void check_all_refuse(const void* symbol, std::size_t offset, cudaMemcpyKind to_symbol,
                      cudaMemcpyKind from_symbol)
{
    const PinnedArray<int> host(4);
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    variant("adding a copy to it", [&] {
        check_any_error(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, symbol, host,
                                                       two_ints, offset, to_symbol));
    });
    variant("adding a copy from it", [&] {
        check_any_error(cudaGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, host, symbol,
                                                         two_ints, offset, from_symbol));
    });
    variant("setting a copy to it", [&] {
        check_any_error(cudaGraphMemcpyNodeSetParamsToSymbol(add_other_copy(graph, host), symbol,
                                                             host, two_ints, offset, to_symbol));
    });
    variant("setting a copy from it", [&] {
        check_any_error(cudaGraphMemcpyNodeSetParamsFromSymbol(
            add_other_copy(graph, host), host, symbol, two_ints, offset, from_symbol));
    });
}

void for_both_adders(void (*check)(const NodeAdder&))
{
    const DeviceArray<int> other(1);
    variant("to a symbol", [&] {
        check([&](auto... place) {
            return cudaGraphAddMemcpyNodeToSymbol(place..., global_symbol, other, one_int, 0,
                                                  cudaMemcpyDeviceToDevice);
        });
    });
    variant("from a symbol", [&] {
        check([&](auto... place) {
            return cudaGraphAddMemcpyNodeFromSymbol(place..., other, global_symbol, one_int, 0,
                                                    cudaMemcpyDeviceToDevice);
        });
    });
}

} // namespace

CLAIM("nodes.to-symbol-copies",
      .says = "A node that copies to a global or constant symbol writes its count of bytes at its "
              "offset, from the host or the device.",
      .sources = {reference("cudaGraphAddMemcpyNodeToSymbol")})
{
    for_each_route(cudaMemcpyHostToDevice, [](const void* symbol, int* from, cudaMemcpyKind kind) {
        const Graph graph;
        cudaGraphNode_t node = nullptr;
        MUST(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, symbol, from, two_ints,
                                            one_int, kind));
        run_graph(graph);
        CHECK(contents_of(symbol) == std::vector{1, 5, 6, 4});
    });
}

CLAIM("nodes.from-symbol-copies",
      .says = "A node that copies from a global or constant symbol reads its count of bytes at its "
              "offset, to the host or the device.",
      .sources = {reference("cudaGraphAddMemcpyNodeFromSymbol")})
{
    for_each_route(cudaMemcpyDeviceToHost, [](const void* symbol, int* to, cudaMemcpyKind kind) {
        const Graph graph;
        cudaGraphNode_t node = nullptr;
        MUST(cudaGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, to, symbol, two_ints,
                                              one_int, kind));
        run_graph(graph);
        CHECK(four_ints_at(to) == std::vector{2, 3, 7, 8});
    });
}

CLAIM("nodes.to-symbol-set-params",
      .says = "cudaGraphMemcpyNodeSetParamsToSymbol turns a memcpy node into a copy to that part "
              "of a symbol.",
      .sources = {reference("cudaGraphMemcpyNodeSetParamsToSymbol")})
{
    for_each_route(cudaMemcpyHostToDevice, [](const void* symbol, int* from, cudaMemcpyKind kind) {
        const Graph graph;
        MUST(cudaGraphMemcpyNodeSetParamsToSymbol(add_other_copy(graph, from), symbol, from,
                                                  two_ints, one_int, kind));
        run_graph(graph);
        CHECK(contents_of(symbol) == std::vector{1, 5, 6, 4});
    });
}

CLAIM("nodes.from-symbol-set-params",
      .says = "cudaGraphMemcpyNodeSetParamsFromSymbol turns a memcpy node into a copy from that "
              "part of a symbol.",
      .sources = {reference("cudaGraphMemcpyNodeSetParamsFromSymbol")})
{
    for_each_route(cudaMemcpyDeviceToHost, [](const void* symbol, int* to, cudaMemcpyKind kind) {
        const Graph graph;
        MUST(cudaGraphMemcpyNodeSetParamsFromSymbol(add_other_copy(graph, to), to, symbol, two_ints,
                                                    one_int, kind));
        run_graph(graph);
        CHECK(four_ints_at(to) == std::vector{2, 3, 7, 8});
    });
}

CLAIM("nodes.symbol-copy-takes-dependencies",
      .says = "A node that copies to or from a symbol depends on just the nodes that it was given, "
              "none of which may be listed twice.",
      .sources = {reference("cudaGraphAddMemcpyNodeToSymbol"),
                  reference("cudaGraphAddMemcpyNodeFromSymbol")})
{
    variant("distinct", [] { for_both_adders(check_node_placement); });
    variant("repeated", [] { for_both_adders(check_repeated_dependency_refused); });
}

CLAIM("nodes.symbol-is-on-the-device",
      .says = "A memcpy node refuses a direction that would put its symbol on the host.",
      .sources = {reference("cudaGraphAddMemcpyNodeToSymbol"),
                  reference("cudaGraphAddMemcpyNodeFromSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsToSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsFromSymbol")})
{
    check_all_refuse(global_symbol, 0, cudaMemcpyDeviceToHost, cudaMemcpyHostToDevice);
}

CLAIM("nodes.symbol-copy-stays-inside",
      .says = "A memcpy node refuses an offset and count that reach past the end of its symbol.",
      .sources = {reference("cudaGraphAddMemcpyNodeToSymbol"),
                  reference("cudaGraphAddMemcpyNodeFromSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsToSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsFromSymbol")},
      .remark = "Only implied: each lists the code for a parameter that is out of range.")
{
    check_all_refuse(global_symbol, 3 * one_int, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost);
}

CLAIM("nodes.symbol-is-a-device-variable",
      .says = "A memcpy node refuses a host variable as its symbol.",
      .sources = {reference("cudaGraphAddMemcpyNodeToSymbol"),
                  reference("cudaGraphAddMemcpyNodeFromSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsToSymbol"),
                  reference("cudaGraphMemcpyNodeSetParamsFromSymbol")})
{
    const std::array<int, 4> on_the_host{};
    check_all_refuse(on_the_host.data(), 0, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost);
}
