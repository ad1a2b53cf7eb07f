#include "array_shapes.hpp"

namespace {

void check_level_is(CUmipmappedArray mipmap, unsigned index, const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    CUarray level = nullptr;
    CHECK_SUCCEEDS(cuMipmappedArrayGetLevel(&level, mipmap, index));
    check_array_has_shape(level, shape);
}

unsigned levels_in(CUmipmappedArray mipmap)
{
    unsigned count = 0;
    CUarray level = nullptr;
    while (count < 64 && cuMipmappedArrayGetLevel(&level, mipmap, count) == CUDA_SUCCESS) {
        ++count;
    }
    return count;
}

/// Gives `check` what cuMipmappedArrayCreate makes, if anything.
void with_new_mipmap(const NamedDescriptor& each, unsigned levels,
                     const std::function<void(CUmipmappedArray)>& check)
{
    variant(each.name, [&] {
        OwnedDriverMipmap mipmap;
        CHECK_SUCCEEDS(cuMipmappedArrayCreate(mipmap.put(), &each.shape, levels));
        if (mipmap.get() != nullptr) {
            check(mipmap);
        }
    });
}

} // namespace

CLAIM("driver.mipmap.every-shape",
      .says = "cuMipmappedArrayCreate makes 1D, 2D, 3D, layered and cubemap arrays, whose level 0 "
              "has the given extents and flags.",
      .sources = {reference("cuMipmappedArrayCreate")})
{
    const auto check = [](const NamedDescriptor& each) {
        with_new_mipmap(each, 2,
                        [&](CUmipmappedArray mipmap) { check_level_is(mipmap, 0, each.shape); });
    };
    std::ranges::for_each(every_driver_array_shape, check);
    check({"for surfaces", bytes_shaped(16, 8, 0, CUDA_ARRAY3D_SURFACE_LDST)});
    check({"for gathers", bytes_shaped(16, 8, 0, CUDA_ARRAY3D_TEXTURE_GATHER)});
}

CLAIM("driver.mipmap.levels-are-clamped",
      .says = "cuMipmappedArrayCreate clamps the number of levels to at least 1, and at most 1 "
              "more than the whole binary logarithm of the largest extent.",
      .sources = {reference("cuMipmappedArrayCreate")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "layers-are-no-depth",
                  .correction = "The layers of a layered array do not count as its depth: 32 "
                                "layers of 4 by 4 get 3 levels.",
                  .seen = {{"32 layers", "3"}}}})
{
    const auto check = [](const NamedDescriptor& each, unsigned asked, unsigned expected) {
        with_new_mipmap(each, asked,
                        [&](CUmipmappedArray mipmap) { CHECK(levels_in(mipmap) == expected); });
    };
    check({"none asked for", bytes_shaped(16, 16)}, 0, 1);
    check({"within the range", bytes_shaped(16, 16)}, 3, 3);
    check({"width 16", bytes_shaped(16, 4)}, 20, 5);
    check({"height 31", bytes_shaped(4, 31)}, 20, 5);
    check({"depth 32", bytes_shaped(4, 4, 32)}, 20, 6);
    check({"32 layers", bytes_shaped(4, 4, 32, CUDA_ARRAY3D_LAYERED)}, 20, 6);
}

CLAIM("driver.mipmap.levels-halve",
      .says = "Each level that cuMipmappedArrayGetLevel gives has half the sides of the one "
              "before, rounded down but at least 1, and all of its layers.",
      .sources = {reference("cuMipmappedArrayGetLevel")},
      .remark = "The reference implies this by its formula for the number of levels.")
{
    variant("3D", [] {
        const OwnedDriverMipmap mipmap = mipmap_shaped(bytes_shaped(21, 8, 2), 5);
        check_level_is(mipmap, 1, bytes_shaped(10, 4, 1));
        check_level_is(mipmap, 4, bytes_shaped(1, 1, 1));
    });
    const auto check_six_layers = [](unsigned flags) {
        check_level_is(mipmap_shaped(bytes_shaped(16, 16, 6, flags), 3), 2,
                       bytes_shaped(4, 4, 6, flags));
    };
    variant("layered", [&] { check_six_layers(CUDA_ARRAY3D_LAYERED); });
    variant("cubemap", [&] { check_six_layers(CUDA_ARRAY3D_CUBEMAP); });
}

CLAIM("driver.mipmap.levels-keep-their-data",
      .says = "cuMipmappedArrayGetLevel gives the level itself: it holds what was last copied into "
              "that level, whatever was copied into the others.",
      .sources = {reference("cuMipmappedArrayGetLevel")})
{
    const OwnedDriverMipmap mipmap = mipmap_shaped({4, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1, 0}, 3);
    const std::array contents{ramp(16), ramp(4, 101), ramp(1, 201)};
    for (unsigned index = 0; index < contents.size(); ++index) {
        write_array_elements(level_of_mipmap(mipmap, index), contents.at(index));
    }
    for (unsigned index = 0; index < contents.size(); ++index) {
        CUarray level = nullptr;
        CHECK_SUCCEEDS(cuMipmappedArrayGetLevel(&level, mipmap, index));
        CHECK(level != nullptr);
        if (level != nullptr) {
            CHECK(read_array_elements<int>(level) == contents.at(index));
            observe("the same handle each time", level == level_of_mipmap(mipmap, index));
        }
    }
}

CLAIM(
    "driver.mipmap.no-such-level",
    .says = "cuMipmappedArrayGetLevel returns CUDA_ERROR_INVALID_VALUE for a level past the last.",
    .sources = {reference("cuMipmappedArrayGetLevel")})
{
    const OwnedDriverMipmap mipmap = mipmap_shaped(bytes_shaped(16, 16), 3);
    for (const unsigned index : {3U, 4U, ~0U}) {
        CUarray level = nullptr;
        CHECK_FAILS(cuMipmappedArrayGetLevel(&level, mipmap, index), CUDA_ERROR_INVALID_VALUE);
    }
}
