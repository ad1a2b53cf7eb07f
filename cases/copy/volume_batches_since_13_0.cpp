#include "blocks.hpp"
#include "calls.hpp"

namespace {

cudaMemcpy3DOperand pointer_operand(void* start, std::size_t row = 0, std::size_t layer = 0)
{
    return {cudaMemcpyOperandTypePointer, {.ptr = {start, row, layer, {}}}};
}

/// The position is in bytes for linear memory, and in elements for an array.
cudaMemcpy3DOperand operand_at(const CopyBlock& block, cudaPos position, std::size_t element_bytes)
{
    if (block.array() == nullptr) {
        return pointer_operand(block.at(position), block.pitch() / element_bytes,
                               block.pitched().ysize);
    }
    return {cudaMemcpyOperandTypeArray,
            {.array = {block.array(), {position.x, position.y, position.z}}}};
}

cudaMemcpy3DBatchOp operation_for(const CopyEnds& ends, const CopyBox& box,
                                  std::size_t element_bytes = 1)
{
    return {operand_at(ends.source, box.from, element_bytes),
            operand_at(ends.target, box.to, element_bytes), box.extent,
            cudaMemcpySrcAccessOrderStream, cudaMemcpyFlagDefault};
}

cudaError_t submit_3d(std::vector<cudaMemcpy3DBatchOp> operations, cudaStream_t stream)
{
    return cleared(cudaMemcpy3DBatchAsync(operations.size(), operations.data(), 0, stream));
}

constexpr CopyShapes five_slices{.slices = 5};

constexpr CopyShapes five_slices_of_words{.slices = 5, .element_bytes = 4};

constexpr CopyBox first_box{.extent = {8, 2, 3}};

constexpr CopyBox second_box{.to = {11, 3, 1}, .from = {5, 1, 2}, .extent = {21, 7, 3}};

} // namespace

CLAIM("copy.3d-batch-makes-every-copy",
      .says = "cudaMemcpy3DBatchAsync copies each of its boxes, stepping through a pointer by its "
              "row length and layer height, and writes nothing else.",
      .sources = {reference("cudaMemcpy3DBatchAsync"), reference_type("cudaMemcpy3DBatchOp")},
      .needs = {toolkit >= "13.0"})
{
    const Stream stream;
    on_copy_routes(linear_copy_routes, five_slices, [&](const CopyEnds& ends) {
        CHECK(submit_3d({operation_for(ends, first_box), operation_for(ends, second_box)},
                        stream) == cudaSuccess);
        CHECK(mismatches(ends.target.read(), after_copying(ends, {first_box, second_box})) == 0);
    });
}

CLAIM("copy.3d-batch-zero-means-packed",
      .says = "In a 3D batch, a row length or layer height of zero stands for the extent's width "
              "or height.",
      .sources = {reference("cudaMemcpy3DBatchAsync"), reference_type("cudaMemcpy3DOperand")},
      .needs = {toolkit >= "13.0"})
{
    const Stream stream;
    const auto check = [&](std::size_t row, std::size_t layer) {
        const CopyEnds ends =
            copy_ends(copy_within_device, {.slices = 5,
                                           .source_width = row == 0 ? 8 : row,
                                           .source_height = layer == 0 ? 2 : layer});
        cudaMemcpy3DBatchOp operation = operation_for(ends, first_box);
        operation.src = pointer_operand(ends.source.at(), row, layer);
        check_box_copied(submit_3d({operation}, stream), ends, first_box);
    };
    variant("both", [&] { check(0, 0); });
    variant("the row length", [&] { check(0, 5); });
    variant("the layer height", [&] { check(12, 0); });
}

CLAIM("copy.3d-batch-array-elements",
      .says = "When a CUDA array takes part in a 3D batch, the extent, the array's offset and the "
              "pointer's row length all count that array's elements.",
      .sources = {reference("cudaMemcpy3DBatchAsync"), reference_type("cudaOffset3D")},
      .needs = {toolkit >= "13.0"})
{
    const auto step = [](const CopyBlock& block) -> std::size_t {
        return block.array() == nullptr ? 1 : 4;
    };
    const Stream stream;
    on_copy_routes(copy_routes_with_arrays, five_slices_of_words, [&](const CopyEnds& ends) {
        const CopyBox asked{.to = {4, 2, 1}, .from = {8, 1, 2}, .extent = {2, 4, 3}};
        check_box_copied(submit_3d({operation_for(ends, asked, 4)}, stream), ends,
                         {.to = {4 * step(ends.target), 2, 1},
                          .from = {8 * step(ends.source), 1, 2},
                          .extent = {8, 4, 3}});
    });
}

CLAIM("copy.3d-batch-element-sizes-match",
      .says = "A 3D batch returns cudaErrorInvalidValue for a copy between CUDA arrays whose "
              "elements differ in size.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference forbids it, and lists no other error.")
{
    const CopyEnds bytes = copy_ends(copy_between_arrays, five_slices);
    const CopyEnds words = copy_ends(copy_between_arrays, five_slices_of_words);
    const Stream stream;
    const auto between = [&](const CopyEnds& from, const CopyEnds& to) {
        cudaMemcpy3DBatchOp operation = operation_for(from, first_box);
        operation.dst.op.array.array = to.target.array();
        return submit_3d({operation}, stream);
    };
    variant("to wider elements", [&] { CHECK(between(bytes, words) == cudaErrorInvalidValue); });
    variant("to narrower elements", [&] { CHECK(between(words, bytes) == cudaErrorInvalidValue); });
}

CLAIM("copy.3d-batch-refuses-empty-extent",
      .says = "A 3D batch returns cudaErrorInvalidValue for an extent that has a zero.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference forbids it, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device, five_slices);
    const Stream stream;
    const auto with = [&](cudaExtent extent) {
        return submit_3d({operation_for(ends, {.extent = extent})}, stream);
    };
    variant("no width", [&] { CHECK(with({0, 2, 2}) == cudaErrorInvalidValue); });
    variant("no height", [&] { CHECK(with({2, 0, 2}) == cudaErrorInvalidValue); });
    variant("no depth", [&] { CHECK(with({2, 2, 0}) == cudaErrorInvalidValue); });
}

CLAIM("copy.3d-batch-rows-hold-extent",
      .says = "A 3D batch returns cudaErrorInvalidValue for a row length or layer height that is "
              "above zero but below the extent's.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "Implied: the reference forbids it, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device, five_slices);
    const Stream stream;
    const auto check = [&](std::size_t row, std::size_t layer, cudaError_t expected) {
        for (const auto end : {&cudaMemcpy3DBatchOp::src, &cudaMemcpy3DBatchOp::dst}) {
            cudaMemcpy3DBatchOp operation = operation_for(ends, {.extent = {8, 4, 2}});
            (operation.*end).op.ptr.rowLength = row;
            (operation.*end).op.ptr.layerHeight = layer;
            CHECK(submit_3d({operation}, stream) == expected);
        }
    };
    variant("both just enough", [&] { check(8, 4, cudaSuccess); });
    variant("a short row", [&] { check(7, 4, cudaErrorInvalidValue); });
    variant("a low layer", [&] { check(8, 3, cudaErrorInvalidValue); });
}

CLAIM(
    "copy.3d-batch-needs-access-order",
    .says = "A 3D batch returns cudaErrorInvalidValue unless every copy has a valid access order.",
    .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    const CopyEnds ends = copy_ends(copy_within_device, five_slices);
    const Stream stream;
    cudaMemcpy3DBatchOp unordered = operation_for(ends, second_box);
    unordered.srcAccessOrder = cudaMemcpySrcAccessOrderInvalid;
    CHECK(submit_3d({operation_for(ends, first_box), unordered}, stream) == cudaErrorInvalidValue);
    observe("the valid copy is made", ends.target.read() != ends.target.initial());
}

CLAIM("copy.3d-batch-flags-must-be-zero",
      .says = "cudaMemcpy3DBatchAsync returns cudaErrorInvalidValue for any flags but zero.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference forbids them, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device, five_slices);
    const Stream stream;
    cudaMemcpy3DBatchOp operation = operation_for(ends, first_box);
    for (const unsigned bit : {0U, 32U}) {
        variant(text("bit ", bit), [&] {
            CHECK_FAILS(cudaMemcpy3DBatchAsync(1, &operation, 1ULL << bit, stream),
                        cudaErrorInvalidValue);
        });
    }
}

CLAIM("copy.3d-batch-refuses-null-stream",
      .says = "cudaMemcpy3DBatchAsync returns cudaErrorInvalidValue for the null stream.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference forbids that stream, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device, five_slices);
    CHECK(submit_3d({operation_for(ends, first_box)}, nullptr) == cudaErrorInvalidValue);
    observe("cudaStreamLegacy", submit_3d({operation_for(ends, first_box)}, cudaStreamLegacy));
}

CLAIM("copy.3d-batch-is-queued",
      .says = "A 3D batch whose sources are read in stream order returns at once, and takes its "
              "turn in the stream.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    check_copies_are_queued([](int* to, int* from, cudaStream_t stream) {
        return submit_3d({{pointer_operand(from),
                           pointer_operand(to),
                           {1, 2, 2},
                           cudaMemcpySrcAccessOrderStream,
                           cudaMemcpyFlagDefault}},
                         stream);
    });
}

CLAIM("copy.3d-batch-reads-during-call",
      .says = "With cudaMemcpySrcAccessOrderDuringApiCall, a 3D batch has read its source when it "
              "returns.",
      .sources = {reference("cudaMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    using enum CopyStorage;
    const std::array<CopyRoute, 3> routes{
        {{pageable, device}, {pinned, device}, {pageable, array}}};
    const Stream stream;
    on_copy_routes(routes, five_slices, [&](const CopyEnds& ends) {
        cudaMemcpy3DBatchOp operation = operation_for(ends, second_box);
        operation.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
        keep_busy(stream, 2ms);
        const cudaError_t result = submit_3d({operation}, stream);
        std::memset(ends.source.at(), 0, ends.source.initial().size());
        check_box_copied(result, ends, second_box);
    });
}
