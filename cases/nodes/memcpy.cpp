#include "node_checks.hpp"

namespace {

using Bytes = std::vector<unsigned char>;

/// From (1, 1, 1) of a 4×3×3 volume to (0, 1, 0) of a 3×3×2 one, a box of 2×2×2 bytes.
struct BoxCopy {
    [[nodiscard]] cudaMemcpy3DParms parameters() const
    {
        cudaMemcpy3DParms copy{};
        copy.srcPtr = {from, 4, 4, 3};
        copy.srcPos = {1, 1, 1};
        copy.dstPtr = {to, 3, 3, 3};
        copy.dstPos = {0, 1, 0};
        copy.extent = {2, 2, 2};
        copy.kind = cudaMemcpyDeviceToDevice;
        return copy;
    }

    void check_done() const
    {
        CHECK(to.read() == Bytes{0, 0, 0, 17, 18, 0, 21, 22, 0, 0, 0, 0, 29, 30, 0, 33, 34, 0});
    }

    DeviceArray<unsigned char> from{ramp<unsigned char>(36, 0)};
    DeviceArray<unsigned char> to{Bytes(18)};
};

/// A row of four elements.
OwnedCudaArray row_of(int bits)
{
    const cudaChannelFormatDesc format{bits, 0, 0, 0, cudaChannelFormatKindSigned};
    OwnedCudaArray array;
    MUST(cudaMallocArray(array.put(), &format, 4, 1));
    return array;
}

cudaGraphNode_t add(cudaGraph_t graph, const cudaMemcpy3DParms& copy, const Nodes& after = {})
{
    return OUTPUT_OF(cudaGraphNode_t,
                     cudaGraphAddMemcpyNode(&out, graph, after.data(), after.size(), &copy));
}

cudaError_t try_adding(const cudaMemcpy3DParms& copy)
{
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
}

cudaGraphNode_t add_ints(cudaGraph_t graph, int* to, const int* from, std::size_t count,
                         cudaMemcpyKind kind)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddMemcpyNode1D(&out, graph, nullptr, 0, to, from,
                                                               count * sizeof(int), kind));
}

template <class To, class From>
void check_direction(cudaMemcpyKind kind)
{
    variant(text(kind), [&] {
        const From from{ramp(4)};
        const To to(8);
        const Graph graph;
        add_ints(graph, to, from, 3, kind);
        add_ints(graph, to + 4, from, 3, cudaMemcpyDefault);
        run_graph(graph);
        CHECK(to.read() == std::vector{1, 2, 3, 0, 1, 2, 3, 0});
    });
}

/// Sends 1, 2, 3, 4 from the host into an array, and fetches the middle two.
void check_through_an_array(cudaMemcpyKind inward, cudaMemcpyKind outward)
{
    const PinnedArray<int> from{ramp(4)};
    const PinnedArray<int> to(4);
    const OwnedCudaArray array = row_of(32);
    const cudaMemcpy3DParms in{nullptr, {}, {from, 16, 4, 1}, array, {}, {}, {4, 1, 1}, inward};
    const cudaMemcpy3DParms out{array, {1, 0, 0},      {},        nullptr,
                                {},    {to, 16, 4, 1}, {2, 1, 1}, outward};
    for (const cudaMemcpy3DParms& copy : {in, out}) {
        const cudaError_t result = try_adding(copy);
        CHECK(result == cudaSuccess);
        if (result != cudaSuccess) {
            return;
        }
    }
    const Graph graph;
    add(graph, out, {add(graph, in)});
    run_graph(graph);
    CHECK(to.read() == std::vector{2, 3, 0, 0});
}

} // namespace

CLAIM("nodes.memcpy-copies-a-box",
      .says = "A memcpy node copies the box that its positions, pitches and extent describe, and "
              "nothing around it.",
      .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")})
{
    const BoxCopy box;
    const Graph graph;
    add(graph, box.parameters());
    run_graph(graph);
    box.check_done();
}

CLAIM("nodes.memcpy-counts-array-elements",
      .says = "Where a memcpy node copies to or from an array, its extent and the array's position "
              "are in elements.",
      .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")})
{
    check_through_an_array(cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost);
}

CLAIM(
    "nodes.memcpy-corrects-the-kind",
    .says = "A memcpy node treats an array as device memory even if its kind puts it on the host.",
    .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")},
    .remark = "The node's description defers to that of cudaMemcpy3D, which promises this.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "source-array-kind",
                .correction = "The kind is corrected only for a target. A node whose kind puts a "
                              "source array on the host is refused with cudaErrorInvalidValue.",
                .seen = {{"the array is the source", "cudaErrorInvalidValue"}}}})
{
    variant("the array is the target",
            [] { check_through_an_array(cudaMemcpyHostToHost, cudaMemcpyDeviceToHost); });
    variant("the array is the source",
            [] { check_through_an_array(cudaMemcpyHostToDevice, cudaMemcpyHostToHost); });
}

CLAIM("nodes.memcpy-has-one-source-and-target",
      .says = "A memcpy node is refused if a side has both an array and a pointer, or neither.",
      .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")})
{
    const DeviceArray<char> memory(8);
    const OwnedCudaArray array = row_of(8);
    const cudaPitchedPtr from{memory, 4, 4, 1};
    const cudaPitchedPtr to{memory + 4, 4, 4, 1};
    const auto check_refused = [](cudaArray_t from_array, cudaPitchedPtr from_pointer,
                                  cudaArray_t to_array, cudaPitchedPtr to_pointer) {
        check_any_error(try_adding({from_array,
                                    {},
                                    from_pointer,
                                    to_array,
                                    {},
                                    to_pointer,
                                    {4, 1, 1},
                                    cudaMemcpyDeviceToDevice}));
    };
    variant("two sources", [&] { check_refused(array, from, nullptr, to); });
    variant("two targets", [&] { check_refused(nullptr, from, array, to); });
    variant("no source", [&] { check_refused(nullptr, {}, nullptr, to); });
    variant("no target", [&] { check_refused(nullptr, from, nullptr, {}); });
}

CLAIM("nodes.memcpy-needs-equal-elements",
      .says = "A memcpy node between arrays whose elements differ in size is refused.",
      .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")})
{
    const auto from_ints_to = [](int bits) {
        return try_adding(
            {row_of(32), {}, {}, row_of(bits), {}, {}, {1, 1, 1}, cudaMemcpyDeviceToDevice});
    };
    CHECK(from_ints_to(32) == cudaSuccess);
    check_any_error(from_ints_to(16));
}

CLAIM("nodes.memcpy-stays-inside",
      .says = "A memcpy node is refused if its region reaches past the end of an array.",
      .sources = {reference("cudaGraphAddMemcpyNode"), reference_type("cudaMemcpy3DParms")})
{
    const OwnedCudaArray from = row_of(32);
    const OwnedCudaArray to = row_of(32);
    const auto copy_three = [&](std::size_t from_x, std::size_t to_x) {
        return try_adding(
            {from, {from_x, 0, 0}, {}, to, {to_x, 0, 0}, {}, {3, 1, 1}, cudaMemcpyDeviceToDevice});
    };
    variant("up to the end", [&] { CHECK(copy_three(1, 1) == cudaSuccess); });
    variant("past the source", [&] { check_any_error(copy_three(2, 0)); });
    variant("past the target", [&] { check_any_error(copy_three(0, 2)); });
}

CLAIM("nodes.memcpy-params-read-back",
      .says = "cudaGraphMemcpyNodeGetParams returns a node's pointers, pitches, positions, extent "
              "and kind.",
      .sources = {reference("cudaGraphMemcpyNodeGetParams")})
{
    const BoxCopy box;
    const Graph graph;
    cudaMemcpy3DParms seen{};
    MUST(cudaGraphMemcpyNodeGetParams(add(graph, box.parameters()), &seen));
    const auto numbers = [](const cudaMemcpy3DParms& copy) {
        return std::array{
            copy.srcPtr.pitch, copy.srcPtr.ysize,  copy.srcPos.x,    copy.srcPos.y, copy.srcPos.z,
            copy.dstPtr.pitch, copy.dstPtr.ysize,  copy.dstPos.x,    copy.dstPos.y, copy.dstPos.z,
            copy.extent.width, copy.extent.height, copy.extent.depth};
    };
    CHECK(seen.srcPtr.ptr == box.parameters().srcPtr.ptr);
    CHECK(seen.dstPtr.ptr == box.parameters().dstPtr.ptr);
    CHECK(numbers(seen) == numbers(box.parameters()));
    CHECK(seen.kind == cudaMemcpyDeviceToDevice);
    observe("the xsize of a source that was given 4", seen.srcPtr.xsize);
}

CLAIM("nodes.memcpy-set-params",
      .says = "cudaGraphMemcpyNodeSetParams replaces the copy that a node makes.",
      .sources = {reference("cudaGraphMemcpyNodeSetParams")})
{
    const DeviceArray<int> old_values{ramp(2)};
    const BoxCopy box;
    const Graph graph;
    auto* const node = add_ints(graph, old_values, old_values + 1, 1, cudaMemcpyDeviceToDevice);
    const cudaMemcpy3DParms copy = box.parameters();
    MUST(cudaGraphMemcpyNodeSetParams(node, &copy));
    run_graph(graph);
    box.check_done();
    CHECK(old_values.read() == ramp(2));
}

CLAIM("nodes.memcpy-1d-every-direction",
      .says = "A 1D memcpy node copies just its count of bytes in any direction, whether that is "
              "named or inferred.",
      .sources = {reference("cudaGraphAddMemcpyNode1D")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    check_direction<PinnedArray<int>, PinnedArray<int>>(cudaMemcpyHostToHost);
    check_direction<DeviceArray<int>, PinnedArray<int>>(cudaMemcpyHostToDevice);
    check_direction<PinnedArray<int>, DeviceArray<int>>(cudaMemcpyDeviceToHost);
    check_direction<DeviceArray<int>, DeviceArray<int>>(cudaMemcpyDeviceToDevice);
}

CLAIM(
    "nodes.memcpy-1d-reads-at-launch",
    .says = "A memcpy node reads its source at each launch, not when it is added or instantiated.",
    .sources = {reference("cudaGraphAddMemcpyNode1D")})
{
    const auto check_reads = [](int* source) {
        const DeviceValue<int> target;
        const Graph graph;
        add_ints(graph, target, source, 1, cudaMemcpyHostToDevice);
        const GraphExec executable{graph};
        for (const int value : {-7, -9}) {
            *source = value;
            run_graph(executable);
            CHECK(target.read() == value);
        }
    };
    variant("pinned", [&] { check_reads(PinnedArray<int>(1)); });
    variant("pageable", [&] { check_reads(std::vector<int>(1).data()); });
}

CLAIM("nodes.memcpy-1d-refuses-an-unknown-kind",
      .says = "A 1D memcpy node cannot be given a direction that has no name.",
      .sources = {reference("cudaGraphAddMemcpyNode1D"),
                  reference("cudaGraphMemcpyNodeSetParams1D")})
{
    const auto unknown = static_cast<cudaMemcpyKind>(7);
    const DeviceArray<int> values(2);
    const Graph graph;
    cudaGraphNode_t added = nullptr;
    variant("when added", [&] {
        check_any_error(
            cudaGraphAddMemcpyNode1D(&added, graph, nullptr, 0, values, values + 1, 4, unknown));
    });
    variant("when set", [&] {
        auto* const node = add_ints(graph, values, values + 1, 1, cudaMemcpyDeviceToDevice);
        check_any_error(cudaGraphMemcpyNodeSetParams1D(node, values, values + 1, 4, unknown));
    });
    observe("adding a copy of no bytes",
            cleared(cudaGraphAddMemcpyNode1D(&added, graph, nullptr, 0, values, values + 1, 0,
                                             cudaMemcpyDeviceToDevice)));
}

CLAIM("nodes.memcpy-1d-set-params",
      .says = "cudaGraphMemcpyNodeSetParams1D turns any memcpy node into a copy of that many "
              "bytes in that direction.",
      .sources = {reference("cudaGraphMemcpyNodeSetParams1D")})
{
    const BoxCopy old_box;
    const DeviceArray<int> from{ramp(4)};
    const PinnedArray<int> to(4);
    const Graph graph;
    MUST(cudaGraphMemcpyNodeSetParams1D(add(graph, old_box.parameters()), to, from, 3 * sizeof(int),
                                        cudaMemcpyDeviceToHost));
    run_graph(graph);
    CHECK(to.read() == std::vector{1, 2, 3, 0});
    CHECK(old_box.to.read() == Bytes(18));
}
