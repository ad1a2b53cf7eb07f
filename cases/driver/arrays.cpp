#include "array_shapes.hpp"

namespace {

struct Element {
    CUarray_format format;
    unsigned channels;
};

void check_array_create(const CUDA_ARRAY_DESCRIPTOR& shape)
{
    OwnedDriverArray array;
    CHECK_SUCCEEDS(cuArrayCreate(array.put(), &shape));
    check_array_has_shape(array,
                          {shape.Width, shape.Height, 0, shape.Format, shape.NumChannels, 0});
}

void check_array_3d_create(const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    OwnedDriverArray array;
    CHECK_SUCCEEDS(cuArray3DCreate(array.put(), &shape));
    check_array_has_shape(array, shape);
}

void check_formats(const std::vector<Element>& elements)
{
    for (const Element& element : elements) {
        variant(text(element.channels, " of ", element.format),
                [&] { check_array_create({16, 8, element.format, element.channels}); });
    }
}

std::vector<Element> plain_elements()
{
    std::vector<Element> elements;
    for (const CUarray_format format :
         {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32,
          CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32,
          CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT}) {
        for (const unsigned channels : {1U, 2U, 4U}) {
            elements.push_back({format, channels});
        }
    }
    return elements;
}

OwnedDriverArray nv12_array()
{
    const CUDA_ARRAY3D_DESCRIPTOR shape{16, 8, 0, CU_AD_FORMAT_NV12, 3, array_for_video};
    OwnedDriverArray array;
    unsupported_unless(cuArray3DCreate(array.put(), &shape) == CUDA_SUCCESS,
                       "a driver that makes NV12 arrays");
    return array;
}

} // namespace

CLAIM("driver.array.create",
      .says = "cuArrayCreate makes a 1D array for a height of 0 and a 2D array otherwise, with the "
              "given size and elements.",
      .sources = {reference("cuArrayCreate")})
{
    variant("1D", [] { check_array_create({33, 0, CU_AD_FORMAT_SIGNED_INT16, 2}); });
    variant("one row", [] { check_array_create({2048, 1, CU_AD_FORMAT_FLOAT, 1}); });
    variant("2D", [] { check_array_create({33, 5, CU_AD_FORMAT_HALF, 4}); });
}

CLAIM("driver.array.descriptor",
      .says =
          "cuArrayGetDescriptor gives the width, height, format and channels of a 1D or 2D array.",
      .sources = {reference("cuArrayGetDescriptor")})
{
    for (const std::size_t height : {0U, 5U}) {
        variant(text("height ", height), [&] {
            const CUDA_ARRAY3D_DESCRIPTOR shape{33, height, 0, CU_AD_FORMAT_SIGNED_INT16, 2, 0};
            CUDA_ARRAY_DESCRIPTOR seen{99, 99, CU_AD_FORMAT_FLOAT, 99};
            CHECK_SUCCEEDS(cuArrayGetDescriptor(&seen, array_shaped(shape)));
            CHECK(elements_in_words({seen.Width, seen.Height, 0, seen.Format, seen.NumChannels,
                                     0}) == elements_in_words(shape));
        });
    }
    CUDA_ARRAY_DESCRIPTOR seen{0, 0, CU_AD_FORMAT_FLOAT, 0};
    observe("of a 3D array", cuArrayGetDescriptor(&seen, array_shaped(bytes_shaped(16, 8, 4))));
}

CLAIM("driver.array.3d-descriptor",
      .says = "cuArray3DGetDescriptor gives the size, elements and flags of any array, with 0 for "
              "each dimension that it lacks.",
      .sources = {reference("cuArray3DGetDescriptor")})
{
    for (const NamedDescriptor& each : every_driver_array_shape) {
        variant(each.name, [&] { check_array_has_shape(array_shaped(each.shape), each.shape); });
    }
}

CLAIM("driver.array.every-shape",
      .says = "cuArray3DCreate makes 1D, 2D, 3D, layered and cubemap arrays, as its extents and "
              "flags ask.",
      .sources = {reference("cuArray3DCreate")})
{
    for (const NamedDescriptor& each : every_driver_array_shape) {
        variant(each.name, [&] { check_array_3d_create(each.shape); });
    }
    variant("for surfaces",
            [] { check_array_3d_create(bytes_shaped(16, 8, 4, CUDA_ARRAY3D_SURFACE_LDST)); });
    variant("for gathers",
            [] { check_array_3d_create(bytes_shaped(16, 8, 0, CUDA_ARRAY3D_TEXTURE_GATHER)); });
}

TABLE(.sources = {reference("cuArrayCreate"), reference_type("CUarray_format")});
ROW("driver.array.plain-formats", check_formats(plain_elements()),
    .says = "cuArrayCreate makes arrays with one, two or four channels of each type of integer and "
            "float.");
ROW("driver.array.normalized-formats",
    check_formats({{CU_AD_FORMAT_UNORM_INT8X1, 1},
                   {CU_AD_FORMAT_UNORM_INT8X2, 2},
                   {CU_AD_FORMAT_UNORM_INT8X4, 4},
                   {CU_AD_FORMAT_UNORM_INT16X1, 1},
                   {CU_AD_FORMAT_UNORM_INT16X2, 2},
                   {CU_AD_FORMAT_UNORM_INT16X4, 4},
                   {CU_AD_FORMAT_SNORM_INT8X1, 1},
                   {CU_AD_FORMAT_SNORM_INT8X2, 2},
                   {CU_AD_FORMAT_SNORM_INT8X4, 4},
                   {CU_AD_FORMAT_SNORM_INT16X1, 1},
                   {CU_AD_FORMAT_SNORM_INT16X2, 2},
                   {CU_AD_FORMAT_SNORM_INT16X4, 4}}),
    .says = "cuArrayCreate makes arrays in each normalized format of 8 or 16 bits.");
ROW("driver.array.compressed-formats",
    check_formats({{CU_AD_FORMAT_BC1_UNORM, 4},
                   {CU_AD_FORMAT_BC1_UNORM_SRGB, 4},
                   {CU_AD_FORMAT_BC2_UNORM, 4},
                   {CU_AD_FORMAT_BC2_UNORM_SRGB, 4},
                   {CU_AD_FORMAT_BC3_UNORM, 4},
                   {CU_AD_FORMAT_BC3_UNORM_SRGB, 4},
                   {CU_AD_FORMAT_BC4_UNORM, 1},
                   {CU_AD_FORMAT_BC4_SNORM, 1},
                   {CU_AD_FORMAT_BC5_UNORM, 2},
                   {CU_AD_FORMAT_BC5_SNORM, 2},
                   {CU_AD_FORMAT_BC6H_UF16, 3},
                   {CU_AD_FORMAT_BC6H_SF16, 3},
                   {CU_AD_FORMAT_BC7_UNORM, 4},
                   {CU_AD_FORMAT_BC7_UNORM_SRGB, 4}}),
    .says = "cuArrayCreate makes arrays in each block-compressed format.",
    .remark = "Each has the channels that its enumerator names, which for BC6H are three.");

CLAIM("driver.array.channel-counts",
      .says = "cuArrayCreate and cuArray3DCreate refuse integer elements with any number of "
              "channels but 1, 2 or 4.",
      .sources = {reference("cuArrayCreate"), reference("cuArray3DCreate")})
{
    for (const unsigned channels : {0U, 3U, 8U}) {
        variant(text(channels, " channels"), [&] {
            const CUDA_ARRAY_DESCRIPTOR flat{16, 8, CU_AD_FORMAT_UNSIGNED_INT8, channels};
            OwnedDriverArray array;
            variant("2D", [&] { check_any_error(cuArrayCreate(array.put(), &flat)); });
            variant("3D", [&] {
                check_any_error(try_array_shaped({16, 8, 4, flat.Format, channels, 0}));
            });
        });
    }
}

CLAIM("driver.array.gather-is-for-2d",
      .says = "cuArray3DCreate makes only 2D arrays for texture gathers.",
      .sources = {reference("cuArray3DCreate")},
      .remark = "The reference says that only such an array can be gathered from; a refusal of the "
                "others is implied.")
{
    constexpr unsigned gather = CUDA_ARRAY3D_TEXTURE_GATHER;
    variant("1D", [] { check_any_error(try_array_shaped(bytes_shaped(16, 0, 0, gather))); });
    variant("3D", [] { check_any_error(try_array_shaped(bytes_shaped(16, 8, 4, gather))); });
}

CLAIM("driver.array.nv12-planes",
      .says = "For an NV12 array, cuArrayGetPlane gives a plane 0 of its size with one byte to an "
              "element, and a plane 1 half as wide and high with two.",
      .sources = {reference("cuArrayGetPlane")})
{
    const OwnedDriverArray image = nv12_array();
    const auto check = [&](unsigned index, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
        CUarray plane = nullptr;
        CHECK_SUCCEEDS(cuArrayGetPlane(&plane, image, index));
        CHECK(plane != nullptr);
        if (plane != nullptr) {
            CHECK(elements_in_words(descriptor_of_array(plane)) == elements_in_words(shape));
        }
    };
    variant("luma", [&] { check(0, bytes_shaped(16, 8)); });
    variant("chroma", [&] { check(1, {8, 4, 0, CU_AD_FORMAT_UNSIGNED_INT8, 2, 0}); });
}

CLAIM("driver.array.no-such-plane",
      .says = "cuArrayGetPlane returns CUDA_ERROR_INVALID_VALUE for a plane past the last, and for "
              "an array that has no planes.",
      .sources = {reference("cuArrayGetPlane")})
{
    const auto check = [](CUarray array, unsigned index) {
        CUarray plane = nullptr;
        CHECK_FAILS(cuArrayGetPlane(&plane, array, index), CUDA_ERROR_INVALID_VALUE);
    };
    variant("plane 2 of NV12", [&] { check(nv12_array(), 2); });
    variant("plane 3 of NV12", [&] { check(nv12_array(), 3); });
    variant("a plain array", [&] { check(array_shaped(bytes_shaped(16, 8)), 0); });
}
