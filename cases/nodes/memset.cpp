#include "node_checks.hpp"

namespace {

cudaGraphNode_t add(cudaGraph_t graph, const cudaMemsetParams& fill)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddMemsetNode(&out, graph, nullptr, 0, &fill));
}

cudaError_t try_adding(const cudaMemsetParams& fill)
{
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
}

void run_memset(const cudaMemsetParams& fill)
{
    const Graph graph;
    add(graph, fill);
    run_graph(graph);
}

template <class Element>
void check_fills(Element value)
{
    variant(text(sizeof value, "-byte elements"), [&] {
        const DeviceArray<Element> memory(5);
        run_memset({memory + 1, 0, value, sizeof value, 3, 1});
        CHECK(memory.read() == std::vector<Element>{0, value, value, value, 0});
    });
}

} // namespace

CLAIM("nodes.memset-fills-elements",
      .says = "A memset node writes its whole value to as many elements as its width, be they of "
              "1, 2 or 4 bytes.",
      .sources = {reference("cudaGraphAddMemsetNode"), reference_type("cudaMemsetParams")})
{
    check_fills<std::uint8_t>(0x12);
    check_fills<std::uint16_t>(0x1234);
    check_fills<std::uint32_t>(0x12345678);
    const DeviceArray<char> memory(4);
    observe("adding a value too wide for its element", try_adding({memory, 0, 0x1234, 1, 4, 1}));
    observe("adding a width of 0", try_adding({memory, 0, 7, 1, 0, 1}));
    observe("adding a height of 0", try_adding({memory, 4, 7, 1, 4, 0}));
}

CLAIM("nodes.memset-fills-rows",
      .says = "A memset node fills as many rows as its height, a pitch apart, and not the gaps "
              "between them.",
      .sources = {reference("cudaGraphAddMemsetNode"), reference_type("cudaMemsetParams")})
{
    const DeviceArray<int> memory(12);
    run_memset({memory, 4 * sizeof(int), 7, sizeof(int), 3, 2});
    CHECK(memory.read() == std::vector{7, 7, 7, 0, 7, 7, 7, 0, 0, 0, 0, 0});
}

CLAIM("nodes.memset-of-one-row-has-no-pitch",
      .says = "A memset node whose height is 1 ignores its pitch.",
      .sources = {reference("cudaGraphAddMemsetNode"), reference_type("cudaMemsetParams")})
{
    for (const std::size_t pitch : {std::size_t{3}, MiB * MiB}) {
        variant(text("a pitch of ", pitch), [&] {
            const DeviceArray<int> memory(4);
            const cudaMemsetParams fill{memory, pitch, 7, sizeof(int), 3, 1};
            const cudaError_t result = try_adding(fill);
            CHECK(result == cudaSuccess);
            if (result == cudaSuccess) {
                run_memset(fill);
                CHECK(memory.read() == std::vector{7, 7, 7, 0});
            }
        });
    }
}

CLAIM("nodes.memset-refuses-other-sizes",
      .says = "A memset node refuses, with cudaErrorInvalidValue, elements that are not of 1, 2 "
              "or 4 bytes.",
      .sources = {reference("cudaGraphAddMemsetNode"), reference("cudaGraphMemsetNodeSetParams"),
                  reference_type("cudaMemsetParams")})
{
    const DeviceArray<char> memory(64);
    const Graph graph;
    auto* const node = add(graph, {memory, 0, 7, 1, 1, 1});
    for (const unsigned size : {0U, 3U, 8U}) {
        variant(text(size, " bytes"), [&] {
            const cudaMemsetParams fill{memory, 0, 7, size, 2, 1};
            CHECK(try_adding(fill) == cudaErrorInvalidValue);
            CHECK_FAILS(cudaGraphMemsetNodeSetParams(node, &fill), cudaErrorInvalidValue);
        });
    }
}

CLAIM("nodes.memset-params-read-back",
      .says = "cudaGraphMemsetNodeGetParams returns all the parameters that a node was given.",
      .sources = {reference("cudaGraphMemsetNodeGetParams")})
{
    const DeviceArray<char> memory(80);
    const cudaMemsetParams given{memory, 16, 0x1234, 2, 3, 5};
    const Graph graph;
    cudaMemsetParams seen{};
    MUST(cudaGraphMemsetNodeGetParams(add(graph, given), &seen));
    CHECK(seen.dst == given.dst);
    CHECK(seen.pitch == given.pitch);
    CHECK(seen.value == given.value);
    CHECK(seen.elementSize == given.elementSize);
    CHECK(seen.width == given.width);
    CHECK(seen.height == given.height);
}

CLAIM("nodes.memset-set-params",
      .says = "cudaGraphMemsetNodeSetParams replaces a node's target, value and shape.",
      .sources = {reference("cudaGraphMemsetNodeSetParams")})
{
    const DeviceArray<int> memory(8);
    const Graph graph;
    auto* const node = add(graph, {memory, 0, 9, 1, 1, 1});
    const cudaMemsetParams fill{memory + 1, 4 * sizeof(int), 7, sizeof(int), 2, 2};
    MUST(cudaGraphMemsetNodeSetParams(node, &fill));
    run_graph(graph);
    CHECK(memory.read() == std::vector{0, 7, 7, 0, 0, 7, 7, 0});
}
