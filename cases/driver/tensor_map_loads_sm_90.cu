#include "tensor_bench.cuh"

namespace {

/// A dense matrix of floats, loaded in boxes of 8 by 4.
TensorRequest matrix(cuuint64_t columns, cuuint64_t rows)
{
    return {.rank = 2, .sizes = {columns, rows}, .strides = {columns * sizeof(float)}};
}

} // namespace

CLAIM("driver.tensor-map.loads-each-rank",
      .says = "A load through a map from cuTensorMapEncodeTiled gives the box at its coordinates, "
              "in a tensor of 1 to 5 dimensions.",
      .sources = {reference("cuTensorMapEncodeTiled"), ptx_isa("Tiled Mode")})
{
    const TensorBench bench;
    for (unsigned rank = 1; rank <= 5; ++rank) {
        variant(text(rank), [&] {
            bench.check_tiled({.rank = rank,
                               .sizes = {16, 6, 5, 4, 3},
                               .strides = {64, 384, 1920, 7680},
                               .box = {8, 4, 2, 2, 2}},
                              {{4, 1, 2, 1, 1}});
        });
    }
}

CLAIM("driver.tensor-map.loads-small-tensors",
      .says = "A map from cuTensorMapEncodeTiled loads rightly however small its tensor is, dense "
              "or not.",
      .sources = {reference("cuTensorMapEncodeTiled"),
                  observed("CUTLASS and Triton patch the maps of tensors under 128 KiB, which some "
                           "drivers encode wrongly")})
{
    const TensorBench bench;
    variant("one element", [&] { bench.check_tiled({.rank = 1, .sizes = {1}}); });
    variant("less than a box", [&] { bench.check_tiled(matrix(4, 2)); });
    variant("one box", [&] { bench.check_tiled(matrix(8, 4)); });
    for (const int rows : {127, 128, 129}) {
        variant(text(rows, " KiB"),
                [&] { bench.check_tiled(matrix(256, rows), {{248, rows - 2}}); });
    }
    variant("with gaps",
            [&] { bench.check_tiled({.rank = 2, .sizes = {5, 3}, .strides = {4 * KiB}}); });
    variant("with a long stride over one row", [&] {
        bench.check_tiled({.sizes = {8, 4, 1}, .strides = {32, 128 * KiB}, .box = {8, 4, 1}});
    });
}

CLAIM(
    "driver.tensor-map.loads-each-type",
    .says =
        "cuTensorMapEncodeTiled counts sizes, boxes and coordinates in elements of its data type.",
    .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    for (const ElementType& element : element_types) {
        variant(element.name, [&] {
            bench.check_tiled({.type = element.type,
                               .rank = 2,
                               .sizes = {64, 8},
                               .strides = {512},
                               .box = {32, 4}},
                              {{16, 3}});
        });
    }
}

CLAIM("driver.tensor-map.loads-with-padding",
      .says = "A map from cuTensorMapEncodeTiled follows its tensor's address and strides, and "
              "never loads the padding between rows.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    TensorBench{}.check_tiled({.offset = 48, .sizes = {10, 5, 6}, .strides = {80, 560}},
                              {{4, 2, 1}});
}

CLAIM("driver.tensor-map.loads-in-steps",
      .says = "With an element stride of N, a map from cuTensorMapEncodeTiled loads every Nth "
              "element of its box, rounding their number up.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    variant("a divisor",
            [&] { bench.check_tiled({.box = {8, 8, 4}, .steps = {1, 2, 1}}, {{0, 1, 2}}); });
    variant("no divisor",
            [&] { bench.check_tiled({.box = {8, 7, 10}, .steps = {1, 3, 8}}, {{0, 1, 2}}); });
}

CLAIM("driver.tensor-map.fills-with-zeros",
      .says = "By default a map from cuTensorMapEncodeTiled gives 0 for the elements of a box that "
              "lie outside its tensor.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    TensorRequest request = matrix(16, 8);
    request.offset = KiB;
    variant("before the start", [&] { bench.check_tiled(request, {{-4, -1}}); });
    variant("past the end", [&] { bench.check_tiled(request, {{12, 6}}); });
    variant("wholly outside", [&] { bench.check_tiled(request, {{32, 16}}); });
}

CLAIM("driver.tensor-map.fills-with-nan",
      .says = "If asked to, a map from cuTensorMapEncodeTiled gives NaN for the elements of a box "
              "that lie outside its tensor.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    for (const ElementType& element : element_types) {
        if (element.infinity != 0) {
            variant(element.name, [&] {
                bench.check_tiled({.type = element.type,
                                   .rank = 2,
                                   .sizes = {20, 8},
                                   .box = {16, 4},
                                   .fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA},
                                  {{8, 6}});
            });
        }
    }
}

CLAIM("driver.tensor-map.swizzles",
      .says = "With a swizzle, a map from cuTensorMapEncodeTiled permutes the 16-byte chunks of a "
              "box within a span of 32, 64 or 128 bytes.",
      .sources = {reference("cuTensorMapEncodeTiled"), ptx_isa("Swizzling Modes")})
{
    const TensorBench bench;
    const auto check_span = [&](unsigned swizzle, unsigned bytes) {
        bench.check_tiled(
            {.rank = 2, .sizes = {64, 64}, .box = {bytes / 4, 32}, .swizzle = swizzle}, {{4, 3}});
    };
    variant("32", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_32B, 32); });
    variant("64", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_64B, 64); });
    variant("128", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_128B, 128); });
}

CLAIM("driver.tensor-map.promotion-keeps-data",
      .says =
          "A map from cuTensorMapEncodeTiled loads the same box whatever size it fetches into L2.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    variant("64", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_64B}); });
    variant("128", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_128B}); });
    variant("256", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_256B}); });
}

CLAIM("driver.tensor-map.new-address",
      .says = "After cuTensorMapReplaceAddress a map loads from the new address, and is otherwise "
              "as it was.",
      .sources = {reference("cuTensorMapReplaceAddress")})
{
    const TensorBench bench;
    const auto check_moved = [&](TensorEncoder encode, TensorRequest request) {
        CUtensorMap map{};
        MUST(encode(&map, bench.memory(), request));
        request.offset = (64 * KiB) + 16;
        const CUresult result = cuTensorMapReplaceAddress(&map, bench.memory() + request.offset);
        CHECK(result == CUDA_SUCCESS);
        if (result == CUDA_SUCCESS) {
            bench.check_load(map, encode, request, {{4, 1}});
        }
    };
    variant("tiled", [&] { check_moved(encode_tiled, matrix(16, 4)); });
    variant("im2col", [&] { check_moved(encode_im2col, images(0, 0)); });
}
