#include "shapes.hpp"

namespace {

void check_level_is(cudaMipmappedArray_t mipmap, unsigned index, const cudaExtent& extent,
                    unsigned flags)
{
    cudaArray_t level = nullptr;
    CHECK_SUCCEEDS(cudaGetMipmappedArrayLevel(&level, mipmap, index));
    CHECK(level != nullptr);
    if (level != nullptr) {
        check_array_is(level, one_byte_texels, extent, flags);
    }
}

unsigned levels_in(cudaMipmappedArray_t mipmap)
{
    unsigned count = 0;
    cudaArray_t level = nullptr;
    while (count < 64 &&
           cleared(cudaGetMipmappedArrayLevel(&level, mipmap, count)) == cudaSuccess) {
        ++count;
    }
    return count;
}

} // namespace

CLAIM("arrays.every-mipmap-shape",
      .says = "cudaMallocMipmappedArray makes 1D, 2D, 3D, layered and cubemap arrays, whose level "
              "0 has the given extent and flags.",
      .sources = {reference("cudaMallocMipmappedArray")})
{
    for (const ArrayShape& shape : every_array_shape) {
        variant(shape.name, [&] {
            check_level_is(byte_mipmap(shape.extent, 2, shape.flags), 0, shape.extent, shape.flags);
        });
    }
}

CLAIM("arrays.levels-halve",
      .says = "Each level of a mipmapped array has half the sides of the one before, rounded down "
              "but at least 1.",
      .sources = {reference("cudaGetMipmappedArrayLevel")},
      .remark = "The reference implies this by its formula for the number of levels.",
      .quick = true)
{
    const OwnedMipmappedArray mipmap = byte_mipmap({21, 8, 2}, 5);
    check_level_is(mipmap, 1, {10, 4, 1}, cudaArrayDefault);
    check_level_is(mipmap, 2, {5, 2, 1}, cudaArrayDefault);
    check_level_is(mipmap, 4, {1, 1, 1}, cudaArrayDefault);
}

CLAIM("arrays.levels-keep-their-layers",
      .says = "Each layer or face of a mipmapped array is a mipmap of its own, so every level has "
              "them all.",
      .sources = {reference("cudaMallocMipmappedArray"), reference("cudaGetMipmappedArrayLevel")})
{
    variant("1D layered", [] {
        check_level_is(byte_mipmap({16, 0, 4}, 3, cudaArrayLayered), 2, {4, 0, 4},
                       cudaArrayLayered);
    });
    variant("2D layered", [] {
        check_level_is(byte_mipmap({16, 8, 4}, 3, cudaArrayLayered), 2, {4, 2, 4},
                       cudaArrayLayered);
    });
    variant("cubemap", [] {
        check_level_is(byte_mipmap({16, 16, 6}, 3, cudaArrayCubemap), 2, {4, 4, 6},
                       cudaArrayCubemap);
    });
}

CLAIM("arrays.levels-are-clamped",
      .says = "The number of levels is clamped to at least 1, and at most 1 more than the whole "
              "binary logarithm of the largest extent.",
      .sources = {reference("cudaMallocMipmappedArray")},
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "layers-are-no-depth",
           .correction = "The formula counts the depth of every array, but the layers of a layered "
                         "one do not count: 32 layers of 4 by 4 get 3 levels, not 6.",
           .seen = {{"32 layers", "3"}}}})
{
    const auto check = [](const ArrayShape& shape, unsigned asked, unsigned expected) {
        variant(shape.name, [&] {
            OwnedMipmappedArray mipmap;
            CHECK_SUCCEEDS(cudaMallocMipmappedArray(mipmap.put(), &one_byte_texels, shape.extent,
                                                    asked, shape.flags));
            if (mipmap.get() != nullptr) {
                CHECK(levels_in(mipmap) == expected);
            }
        });
    };
    check({"none asked for", {16, 16, 0}, 0}, 0, 1);
    check({"within the range", {16, 16, 0}, 0}, 3, 3);
    check({"width 16", {16, 4, 0}, 0}, 20, 5);
    check({"height 31", {4, 31, 0}, 0}, 20, 5);
    check({"depth 32", {4, 4, 32}, 0}, 20, 6);
    check({"32 layers", {4, 4, 32}, cudaArrayLayered}, 20, 6);
}

CLAIM("arrays.no-such-level",
      .says = "cudaGetMipmappedArrayLevel returns cudaErrorInvalidValue for a level past the last.",
      .sources = {reference("cudaGetMipmappedArrayLevel")})
{
    const OwnedMipmappedArray mipmap = byte_mipmap({16, 16, 0}, 3);
    for (const unsigned index : {3U, 4U, ~0U}) {
        cudaArray_t level = nullptr;
        CHECK_FAILS(cudaGetMipmappedArrayLevel(&level, mipmap, index), cudaErrorInvalidValue);
    }
}

CLAIM("arrays.level-of-null",
      .says = "cudaGetMipmappedArrayLevel returns cudaErrorInvalidResourceHandle for a null array.",
      .sources = {reference("cudaGetMipmappedArrayLevel")})
{
    cudaArray_t level = nullptr;
    CHECK_FAILS(cudaGetMipmappedArrayLevel(&level, nullptr, 0), cudaErrorInvalidResourceHandle);
}
