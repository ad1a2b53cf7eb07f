#include "shapes.hpp"

CLAIM("arrays.malloc-array",
      .says = "cudaMallocArray makes an array of the given format, width, height and flags, which "
              "cudaArrayGetInfo reads back with a depth of zero.",
      .sources = {reference("cudaMallocArray"), reference("cudaArrayGetInfo")}, .quick = true)
{
    constexpr cudaChannelFormatDesc format{16, 16, 0, 0, cudaChannelFormatKindSigned};
    for (const ArrayShape& shape :
         {ArrayShape{"1D", {33, 0, 0}, cudaArrayDefault},
          ArrayShape{"2D", {33, 5, 0}, cudaArrayDefault},
          ArrayShape{"for surfaces", {33, 5, 0}, cudaArraySurfaceLoadStore},
          ArrayShape{"for gathers", {33, 5, 0}, cudaArrayTextureGather}}) {
        variant(shape.name, [&] {
            OwnedCudaArray array;
            MUST(cudaMallocArray(array.put(), &format, shape.extent.width, shape.extent.height,
                                 shape.flags));
            check_array_is(array, format, shape.extent, shape.flags);
        });
    }
}

CLAIM("arrays.every-shape",
      .says = "cudaMalloc3DArray makes 1D, 2D, 3D, layered and cubemap arrays, as its extent and "
              "flags ask.",
      .sources = {reference("cudaMalloc3DArray")}, .quick = true)
{
    for (const ArrayShape& shape : every_array_shape) {
        variant(shape.name, [&] {
            check_array_is(byte_array(shape.extent, shape.flags), one_byte_texels, shape.extent,
                           shape.flags);
        });
    }
}

CLAIM("arrays.info-outputs-are-optional",
      .says = "Any output of cudaArrayGetInfo can be null, and the others are still filled.",
      .sources = {reference("cudaArrayGetInfo")})
{
    const OwnedCudaArray array = byte_array({16, 8, 3}, cudaArrayLayered);
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    CHECK_SUCCEEDS(cudaArrayGetInfo(&format, nullptr, nullptr, array));
    CHECK_SUCCEEDS(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
    CHECK_SUCCEEDS(cudaArrayGetInfo(nullptr, nullptr, &flags, array));
    CHECK_SUCCEEDS(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
    CHECK(format.x == 8);
    CHECK(extent.width == 16U);
    CHECK(flags == unsigned{cudaArrayLayered});
}

CLAIM("arrays.extent-must-name-a-shape",
      .says = "An extent that fits none of the shapes of an array returns cudaErrorInvalidValue.",
      .sources = {reference("cudaMalloc3DArray")},
      .remark = "Implied: the reference's table starts every width, and every number of layers, at "
                "1, and names no error for less.")
{
    for (const ArrayShape& shape : {ArrayShape{"all zero", {0, 0, 0}, cudaArrayDefault},
                                    ArrayShape{"no width", {0, 8, 0}, cudaArrayDefault},
                                    ArrayShape{"depth without height", {8, 0, 8}, cudaArrayDefault},
                                    ArrayShape{"no layers", {8, 8, 0}, cudaArrayLayered}}) {
        variant(shape.name,
                [&] { CHECK(try_byte_array(shape.extent, shape.flags) == cudaErrorInvalidValue); });
    }
}

CLAIM("arrays.cubemap-faces",
      .says = "A cubemap needs six square faces, or a multiple of six if it is layered; anything "
              "else returns cudaErrorInvalidValue.",
      .sources = {reference("cudaMalloc3DArray"), reference("cudaMallocMipmappedArray")})
{
    for (const ArrayShape& shape :
         {ArrayShape{"not square", {16, 8, 6}, cudaArrayCubemap},
          ArrayShape{"5 faces", {8, 8, 5}, cudaArrayCubemap},
          ArrayShape{"12 faces", {8, 8, 12}, cudaArrayCubemap},
          ArrayShape{"8 layered faces", {8, 8, 8}, cudaArrayCubemap | cudaArrayLayered}}) {
        variant(shape.name, [&] {
            CHECK(try_byte_array(shape.extent, shape.flags) == cudaErrorInvalidValue);
            CHECK(try_byte_mipmap(shape.extent, shape.flags) == cudaErrorInvalidValue);
        });
    }
}

CLAIM("arrays.gather-is-for-2d", .says = "Only a 2D array can be made for texture gathers.",
      .sources = {reference("cudaMalloc3DArray")},
      .remark = "The reference says that only such an array can be gathered from; a refusal of the "
                "others is implied.")
{
    CHECK(try_byte_array({16, 8, 0}, cudaArrayTextureGather) == cudaSuccess);
    variant("1D", [] { check_any_error(try_byte_array({16, 0, 0}, cudaArrayTextureGather)); });
    variant("3D", [] { check_any_error(try_byte_array({16, 8, 4}, cudaArrayTextureGather)); });
}

CLAIM("arrays.free-returns-the-memory",
      .says = "Freeing an array or a mipmapped array gives its memory back to the device.",
      .sources = {reference("cudaFreeArray"), reference("cudaFreeMipmappedArray")},
      .remark = "Freeing 256 MiB must raise the free memory by at least half of that.")
{
    constexpr cudaExtent large{16 * KiB, 16 * KiB, 0};
    variant("array", [&] {
        OwnedCudaArray array = byte_array(large);
        CHECK(mebibytes_freed_by([&] { MUST(cudaFreeArray(array.release())); }) >= 128);
    });
    variant("mipmapped array", [&] {
        OwnedMipmappedArray mipmap = byte_mipmap(large, 1);
        CHECK(mebibytes_freed_by([&] { MUST(cudaFreeMipmappedArray(mipmap.release())); }) >= 128);
    });
}

CLAIM("arrays.free-null",
      .says = "Freeing a null array or mipmapped array does nothing, and succeeds.",
      .sources = {reference("cudaFreeArray"), reference("cudaFreeMipmappedArray")})
{
    variant("array", [] { CHECK_SUCCEEDS(cudaFreeArray(nullptr)); });
    variant("mipmapped array", [] { CHECK_SUCCEEDS(cudaFreeMipmappedArray(nullptr)); });
}
