#include "shapes.hpp"

#include <bit>

CLAIM("arrays.unbacked-take-no-memory",
      .says =
          "A sparse array, or one with deferred mapping, is made without device memory behind it.",
      .sources = {reference("cudaMallocArray")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1,
                attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1},
      .remark = "An array of 256 MiB must lower the free memory by less than half of that.")
{
    const auto check = [](unsigned flag) {
        OwnedCudaArray array;
        CHECK(mebibytes_freed_by([&] {
                  MUST(cudaMallocArray(array.put(), &one_byte_texels, 16 * KiB, 16 * KiB, flag));
              }) > -128);
    };
    variant("sparse", [&] { check(cudaArraySparse); });
    variant("deferred", [&] { check(cudaArrayDeferredMapping); });
}

CLAIM("arrays.memory-requirements",
      .says = "For an array with deferred mapping, cudaArrayGetMemoryRequirements gives a size "
              "that holds every texel, and an alignment.",
      .sources = {reference("cudaArrayGetMemoryRequirements")},
      .needs = {attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1})
{
    cudaArrayMemoryRequirements needed{};
    MUST(cudaArrayGetMemoryRequirements(&needed,
                                        byte_array({KiB, KiB, 0}, cudaArrayDeferredMapping), 0));
    CHECK(needed.size >= MiB);
    CHECK(std::has_single_bit(needed.alignment));
    observe("size", needed.size);
    observe("alignment", needed.alignment);
}

CLAIM("arrays.mipmap-memory-requirements",
      .says =
          "For a mipmapped array with deferred mapping, cudaMipmappedArrayGetMemoryRequirements "
          "gives a size that holds every level, and an alignment.",
      .sources = {reference("cudaMipmappedArrayGetMemoryRequirements")},
      .needs = {attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1})
{
    cudaArrayMemoryRequirements needed{};
    MUST(cudaMipmappedArrayGetMemoryRequirements(
        &needed, byte_mipmap({KiB, KiB, 0}, 3, cudaArrayDeferredMapping), 0));
    CHECK(needed.size >= MiB + (MiB / 4) + (MiB / 16));
    CHECK(std::has_single_bit(needed.alignment));
    observe("size", needed.size);
    observe("alignment", needed.alignment);
}

CLAIM("arrays.requirements-need-deferred-mapping",
      .says = "Asking for the memory requirements of an array without deferred mapping returns "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaArrayGetMemoryRequirements"),
                  reference("cudaMipmappedArrayGetMemoryRequirements")})
{
    cudaArrayMemoryRequirements needed{};
    variant("array", [&] {
        CHECK_FAILS(cudaArrayGetMemoryRequirements(&needed, byte_array({16, 16, 0}), 0),
                    cudaErrorInvalidValue);
    });
    variant("mipmapped array", [&] {
        CHECK_FAILS(
            cudaMipmappedArrayGetMemoryRequirements(&needed, byte_mipmap({16, 16, 0}, 2), 0),
            cudaErrorInvalidValue);
    });
}

CLAIM("arrays.sparse-shapes", .says = "Only 2D, 3D and layered 2D arrays can be sparse.",
      .sources = {reference("cudaMalloc3DArray")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    for (const ArrayShape& shape : every_array_shape) {
        variant(shape.name, [&] {
            const bool is_allowed =
                shape.extent.height > 0 && (shape.flags & cudaArrayCubemap) == 0;
            const cudaError_t result = try_byte_array(shape.extent, shape.flags | cudaArraySparse);
            observe("returned", result);
            CHECK((result == cudaSuccess) == is_allowed);
        });
    }
}

CLAIM("arrays.sparse-properties",
      .says = "A sparse array has a tile extent, a mip tail that starts at level 0, and a tail "
              "size only if it is flagged as a single tail.",
      .sources = {reference("cudaArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    for (const std::size_t side : {std::size_t{16}, KiB}) {
        variant(text("side ", side), [&] {
            cudaArraySparseProperties properties{};
            properties.miptailFirstLevel = 99;
            MUST(cudaArrayGetSparseProperties(&properties,
                                              byte_array({side, side, 0}, cudaArraySparse)));
            const auto& tile = properties.tileExtent;
            observe("tile", std::array{tile.width, tile.height, tile.depth});
            observe("flags", properties.flags);
            observe("tail size", properties.miptailSize);
            CHECK(tile.width * tile.height > 0U);
            CHECK(properties.miptailFirstLevel == 0U);
            if ((properties.flags & cudaArraySparsePropertiesSingleMipTail) != 0) {
                CHECK(properties.miptailSize >= side * side);
            } else {
                CHECK(properties.miptailSize == 0U);
            }
        });
    }
}

CLAIM("arrays.mip-tail",
      .says = "The mip tail of a sparse mipmapped array starts at the first level that is smaller "
              "than a tile.",
      .sources = {reference("cudaMipmappedArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    cudaArraySparseProperties properties{};
    MUST(cudaMipmappedArrayGetSparseProperties(&properties,
                                               byte_mipmap({KiB, KiB, 0}, 11, cudaArraySparse)));
    const unsigned tile_side =
        std::max({properties.tileExtent.width, properties.tileExtent.height, 1U});
    unsigned first_smaller = 0;
    while (KiB >> first_smaller >= tile_side) {
        ++first_smaller;
    }
    CHECK(properties.miptailSize > 0U);
    CHECK(properties.miptailFirstLevel == first_smaller);
}

CLAIM("arrays.sparse-properties-need-sparse",
      .says = "Asking for the sparse properties of an array that is not sparse returns "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaArrayGetSparseProperties"),
                  reference("cudaMipmappedArrayGetSparseProperties")})
{
    cudaArraySparseProperties properties{};
    variant("array", [&] {
        CHECK_FAILS(cudaArrayGetSparseProperties(&properties, byte_array({16, 16, 0})),
                    cudaErrorInvalidValue);
    });
    variant("mipmapped array", [&] {
        CHECK_FAILS(cudaMipmappedArrayGetSparseProperties(&properties, byte_mipmap({16, 16, 0}, 2)),
                    cudaErrorInvalidValue);
    });
}

CLAIM("arrays.level-has-no-sparse-properties",
      .says = "cudaArrayGetSparseProperties returns cudaErrorInvalidValue for a level of a sparse "
              "mipmapped array.",
      .sources = {reference("cudaArrayGetSparseProperties")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const OwnedMipmappedArray mipmap = byte_mipmap({KiB, KiB, 0}, 2, cudaArraySparse);
    cudaArray_t level = nullptr;
    MUST(cudaGetMipmappedArrayLevel(&level, mipmap, 0));
    cudaArraySparseProperties properties{};
    CHECK_FAILS(cudaArrayGetSparseProperties(&properties, level), cudaErrorInvalidValue);
}
