#include "tensor_bench.cuh"

CLAIM("driver.tensor-map.loads-columns",
      .says = "A load through a map from cuTensorMapEncodeIm2col gives some channels of successive "
              "pixels, running on from row to row and from image to image.",
      .sources = {reference("cuTensorMapEncodeIm2col"), ptx_isa("im2col mode")})
{
    const TensorBench bench;
    variant("lines",
            [&] { bench.check_im2col({.sizes = {16, 5, 6}, .strides = {64, 320}}, {{4, 2, 1}}); });
    variant("planes", [&] { bench.check_im2col(images(0, 0), {{4, 2, 2, 0}}); });
    variant("volumes", [&] {
        bench.check_im2col({.rank = 5, .sizes = {16, 3, 2, 2, 3}, .strides = {64, 192, 384, 768}},
                           {{4, 1, 1, 0, 0}});
    });
}

CLAIM("driver.tensor-map.columns-between-corners",
      .says = "The corners and element strides of a map from cuTensorMapEncodeIm2col choose a "
              "column's pixels, and those outside the image are 0.",
      .sources = {reference("cuTensorMapEncodeIm2col"), ptx_isa("im2col mode")})
{
    const TensorBench bench;
    variant("the first tap of a padded filter",
            [&] { bench.check_im2col(images(-1, -1), {{0, -1, -1, 0}, 0}); });
    variant("its last tap", [&] { bench.check_im2col(images(-1, -1), {{0, -1, -1, 0}, 2}); });
    variant("a filter without padding",
            [&] { bench.check_im2col(images(0, -2), {{0, 0, 0, 0}, 1}); });
    variant("every other pixel", [&] {
        TensorRequest request = images(0, 0);
        request.steps = {1, 2, 2, 1};
        bench.check_im2col(request);
    });
}

CLAIM(
    "driver.tensor-map.corner-order",
    .says =
        "cuTensorMapEncodeIm2col takes the offsets of a corner in the order depth, height, width.",
    .sources = {reference("cuTensorMapEncodeIm2col")},
    .remark = "The load begins between the corners, whichever way they are read.",
    .errata = {{.kind = ErratumKind::documentation,
                .correction = "The width comes first, then the height, as for the sizes. A map "
                              "that follows the text loads other pixels, with no error.",
                .seen = {{"default", "80"}}}})
{
    TensorRequest request = images(0, 0);
    request.upper_corner = {-1, -2};
    const TensorBench bench;
    bench.check_im2col(request);

    CUtensorMap map{};
    MUST(encode_im2col(&map, bench.memory(), request));
    request.upper_corner = {-2, -1};
    observe("wrong elements if the order is reversed",
            bench.load(map, encode_im2col, request, {}).wrong_elements);
}
