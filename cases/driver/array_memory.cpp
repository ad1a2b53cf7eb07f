#include "array_shapes.hpp"

#include <bit>

// The memory behind arrays: what destroying them frees, and those that are made without any.
namespace {

constexpr CUDA_ARRAY3D_DESCRIPTOR sixteen_mebibytes = bytes_shaped(4 * KiB, 4 * KiB);

std::int64_t mebibytes_free()
{
    std::size_t total = 0;
    return static_cast<std::int64_t>(OUTPUT_OF(std::size_t, cuMemGetInfo(&out, &total)) / MiB);
}

/// Other programs allocate too, so one try in three is enough.
void check_destroy_frees(const auto& make, const auto& destroy)
{
    bool has_freed = false;
    for (int tries = 0; tries < 3 && !has_freed; ++tries) {
        auto owned = make();
        const std::int64_t before = mebibytes_free();
        CHECK_SUCCEEDS(destroy(owned.release()));
        has_freed = mebibytes_free() - before >= 8;
    }
    CHECK(has_freed);
}

void check_requirements(const CUDA_ARRAY_MEMORY_REQUIREMENTS& needed, std::size_t element_bytes)
{
    CHECK(needed.size >= element_bytes);
    CHECK(std::has_single_bit(needed.alignment));
    observe("size", needed.size);
    observe("alignment", needed.alignment);
}

/// Wrong in each field that is checked.
CUDA_ARRAY_SPARSE_PROPERTIES unwritten_properties()
{
    CUDA_ARRAY_SPARSE_PROPERTIES properties{};
    properties.miptailFirstLevel = 99;
    properties.flags = ~0U;
    return properties;
}

bool has_single_tail(const CUDA_ARRAY_SPARSE_PROPERTIES& properties)
{
    return (properties.flags & CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL) != 0;
}

void check_tile_and_flags(const CUDA_ARRAY_SPARSE_PROPERTIES& properties)
{
    const auto& tile = properties.tileExtent;
    observe("tile", std::array{tile.width, tile.height, tile.depth});
    observe("flags", properties.flags);
    observe("tail size", properties.miptailSize);
    CHECK(tile.width * tile.height > 0U);
    CHECK(properties.flags <= unsigned{CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL});
}

/// With all 11 levels of 1024 by 1024 bytes.
CUDA_ARRAY_SPARSE_PROPERTIES properties_of_mipmap(std::size_t layers)
{
    const unsigned flags = CUDA_ARRAY3D_SPARSE | (layers == 0 ? 0 : CUDA_ARRAY3D_LAYERED);
    CUDA_ARRAY_SPARSE_PROPERTIES properties = unwritten_properties();
    CHECK_SUCCEEDS(cuMipmappedArrayGetSparseProperties(
        &properties, mipmap_shaped(bytes_shaped(KiB, KiB, layers, flags), 11)));
    return properties;
}

} // namespace

CLAIM("driver.array.destroy-frees-the-memory",
      .says = "cuArrayDestroy gives the array's memory back to the device.",
      .sources = {reference("cuArrayDestroy")},
      .remark = "Destroying 16 MiB must raise the free memory by at least half of that.")
{
    check_destroy_frees([] { return array_shaped(sixteen_mebibytes); }, cuArrayDestroy);
}

CLAIM("driver.mipmap.destroy-frees-the-memory",
      .says = "cuMipmappedArrayDestroy gives the array's memory back to the device.",
      .sources = {reference("cuMipmappedArrayDestroy")},
      .remark = "Destroying 20 MiB must raise the free memory by at least 8.")
{
    check_destroy_frees([] { return mipmap_shaped(sixteen_mebibytes, 2); },
                        cuMipmappedArrayDestroy);
}

CLAIM("driver.array.memory-requirements",
      .says = "For an array with deferred mapping, cuArrayGetMemoryRequirements gives a size that "
              "holds every element, and an alignment.",
      .sources = {reference("cuArrayGetMemoryRequirements")},
      .needs = {attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1})
{
    const OwnedDriverArray array =
        array_shaped(bytes_shaped(KiB, KiB, 0, CUDA_ARRAY3D_DEFERRED_MAPPING));
    CUDA_ARRAY_MEMORY_REQUIREMENTS needed{};
    CHECK_SUCCEEDS(cuArrayGetMemoryRequirements(&needed, array, gpu));
    check_requirements(needed, MiB);
}

CLAIM("driver.mipmap.memory-requirements",
      .says = "For an array with deferred mapping, cuMipmappedArrayGetMemoryRequirements gives a "
              "size that holds every level, and an alignment.",
      .sources = {reference("cuMipmappedArrayGetMemoryRequirements")},
      .needs = {attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1})
{
    const OwnedDriverMipmap mipmap =
        mipmap_shaped(bytes_shaped(KiB, KiB, 0, CUDA_ARRAY3D_DEFERRED_MAPPING), 3);
    CUDA_ARRAY_MEMORY_REQUIREMENTS needed{};
    CHECK_SUCCEEDS(cuMipmappedArrayGetMemoryRequirements(&needed, mipmap, gpu));
    check_requirements(needed, MiB + (MiB / 4) + (MiB / 16));
}

CLAIM("driver.array.requirements-need-deferred-mapping",
      .says = "cuArrayGetMemoryRequirements returns CUDA_ERROR_INVALID_VALUE for an array without "
              "deferred mapping.",
      .sources = {reference("cuArrayGetMemoryRequirements")})
{
    CUDA_ARRAY_MEMORY_REQUIREMENTS needed{};
    CHECK_FAILS(cuArrayGetMemoryRequirements(&needed, array_shaped(bytes_shaped(16, 16)), gpu),
                CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.mipmap.requirements-need-deferred-mapping",
      .says = "cuMipmappedArrayGetMemoryRequirements returns CUDA_ERROR_INVALID_VALUE for an array "
              "without deferred mapping.",
      .sources = {reference("cuMipmappedArrayGetMemoryRequirements")})
{
    const OwnedDriverMipmap mipmap = mipmap_shaped(bytes_shaped(16, 16), 2);
    CUDA_ARRAY_MEMORY_REQUIREMENTS needed{};
    CHECK_FAILS(cuMipmappedArrayGetMemoryRequirements(&needed, mipmap, gpu),
                CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.array.sparse-properties",
      .says =
          "cuArrayGetSparseProperties gives a tile extent, a mip tail that starts at level 0, and "
          "a tail size that holds the array if it is flagged as a single tail, and is 0 if not.",
      .sources = {reference("cuArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    for (const std::size_t side : {std::size_t{16}, KiB}) {
        variant(text("side ", side), [&] {
            const OwnedDriverArray array =
                array_shaped(bytes_shaped(side, side, 0, CUDA_ARRAY3D_SPARSE));
            CUDA_ARRAY_SPARSE_PROPERTIES properties = unwritten_properties();
            CHECK_SUCCEEDS(cuArrayGetSparseProperties(&properties, array));
            check_tile_and_flags(properties);
            CHECK(properties.miptailFirstLevel == 0U);
            if (has_single_tail(properties)) {
                CHECK(properties.miptailSize >= side * side);
            } else {
                CHECK(properties.miptailSize == 0U);
            }
        });
    }
}

CLAIM("driver.array.sparse-properties-need-sparse",
      .says = "cuArrayGetSparseProperties returns CUDA_ERROR_INVALID_VALUE for an array that is "
              "not sparse, and for a level of a sparse mipmapped array.",
      .sources = {reference("cuArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const auto check = [](CUarray array) {
        CUDA_ARRAY_SPARSE_PROPERTIES properties{};
        CHECK_FAILS(cuArrayGetSparseProperties(&properties, array), CUDA_ERROR_INVALID_VALUE);
    };
    variant("not sparse", [&] { check(array_shaped(bytes_shaped(16, 16))); });
    variant("a level", [&] {
        check(level_of_mipmap(mipmap_shaped(bytes_shaped(KiB, KiB, 0, CUDA_ARRAY3D_SPARSE), 2), 0));
    });
}

CLAIM("driver.mipmap.tail",
      .says = "cuMipmappedArrayGetSparseProperties gives a mip tail that starts at the first level "
              "that is smaller than a tile, and holds that level.",
      .sources = {reference("cuMipmappedArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const CUDA_ARRAY_SPARSE_PROPERTIES properties = properties_of_mipmap(0);
    check_tile_and_flags(properties);
    const unsigned tile_side =
        std::max({properties.tileExtent.width, properties.tileExtent.height, 1U});
    unsigned first_smaller = 0;
    while (KiB >> first_smaller >= tile_side) {
        ++first_smaller;
    }
    CHECK(properties.miptailFirstLevel == first_smaller);
    CHECK(properties.miptailSize >= MiB >> (2 * first_smaller));
}

CLAIM(
    "driver.mipmap.layered-tail",
    .says = "For a layered array, cuMipmappedArrayGetSparseProperties gives the size of all the "
            "layers' tails if they are flagged as a single one, and of one layer's if not.",
    .sources = {reference("cuMipmappedArrayGetSparseProperties")},
    .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1},
    .remark = "Going from 4 layers to 64 must raise the first kind of size, and leave the second.")
{
    const CUDA_ARRAY_SPARSE_PROPERTIES few = properties_of_mipmap(4);
    const CUDA_ARRAY_SPARSE_PROPERTIES many = properties_of_mipmap(64);
    check_tile_and_flags(many);
    if (has_single_tail(many)) {
        CHECK(many.miptailSize > few.miptailSize);
    } else {
        CHECK(many.miptailSize == few.miptailSize);
    }
}

CLAIM("driver.mipmap.sparse-properties-need-sparse",
      .says = "cuMipmappedArrayGetSparseProperties returns CUDA_ERROR_INVALID_VALUE for an array "
              "that is not sparse.",
      .sources = {reference("cuMipmappedArrayGetSparseProperties")})
{
    const OwnedDriverMipmap mipmap = mipmap_shaped(bytes_shaped(16, 16), 2);
    CUDA_ARRAY_SPARSE_PROPERTIES properties{};
    CHECK_FAILS(cuMipmappedArrayGetSparseProperties(&properties, mipmap), CUDA_ERROR_INVALID_VALUE);
}
