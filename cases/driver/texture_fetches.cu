#include "texture_resources.hpp"

#include <cmath>

// What kernels read through texture objects.
namespace {

using Floats = std::vector<float>;

/// A layer or a level is given as z, and a cubemap's layer as w.
struct Point {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 0;
};

using Points = std::vector<Point>;

constexpr unsigned normalized = CU_TRSF_NORMALIZED_COORDINATES;

enum class Fetch : std::uint8_t {
    linear,
    in_2d,
    in_3d,
    layered,
    cubemap,
    layered_cubemap,
    level,
    gradients
};

__device__ float fetch_one(Fetch how, CUtexObject texture, Point at)
{
    const float step = exp2f(at.z) / 8; // from which the GPU works out level z of 8 texels
    switch (how) {
    case Fetch::linear:
        return tex1Dfetch<float>(texture, static_cast<int>(at.x));
    case Fetch::in_2d:
        return tex2D<float>(texture, at.x, at.y);
    case Fetch::in_3d:
        return tex3D<float>(texture, at.x, at.y, at.z);
    case Fetch::layered:
        return tex2DLayered<float>(texture, at.x, at.y, static_cast<int>(at.z));
    case Fetch::cubemap:
        return texCubemap<float>(texture, at.x, at.y, at.z);
    case Fetch::layered_cubemap:
        return texCubemapLayered<float>(texture, at.x, at.y, at.z, static_cast<int>(at.w));
    case Fetch::level:
        return tex2DLod<float>(texture, at.x, at.y, at.z);
    case Fetch::gradients:
        return tex2DGrad<float>(texture, at.x, at.y, {step, 0}, {0, step});
    }
    return 0;
}

__global__ void fetch_each(Fetch how, CUtexObject texture, const Point* points, float* results)
{
    results[threadIdx.x] = fetch_one(how, texture, points[threadIdx.x]);
}

__global__ void fetch_row_of_integers(CUtexObject texture, int* results)
{
    results[threadIdx.x] = tex2D<int>(texture, static_cast<float>(threadIdx.x), 0);
}

template <class Element>
OwnedDriverArray array_holding(const std::vector<Element>& elements,
                               const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    OwnedDriverArray array = array_shaped(shape);
    write_array_elements(array, elements);
    return array;
}

Floats fetched(Fetch how, CUtexObject texture, const Points& points)
{
    const DeviceArray<Point> on_device{points};
    const DeviceArray<float> results(points.size());
    fetch_each<<<1, static_cast<unsigned>(points.size())>>>(how, texture, on_device, results);
    return results.read();
}

/// From an array of floats that count from 1.
Floats from_ramp(Fetch how, const CUDA_ARRAY3D_DESCRIPTOR& shape, const CUDA_TEXTURE_DESC& sampling,
                 const Points& points, const CUDA_RESOURCE_VIEW_DESC* view = nullptr)
{
    const OwnedDriverArray array = array_shaped(shape);
    write_array_elements(array, ramp<float>(count_array_elements(array)));
    return fetched(how, texture_object(array_resource(array), sampling, view), points);
}

/// Of an image with the rows 1 2 3 4 and 5 6 7 8.
void check_image(const CUDA_TEXTURE_DESC& sampling, const Points& points, const Floats& expected)
{
    CHECK(from_ramp(Fetch::in_2d, floats_shaped(4, 2), sampling, points) == expected);
}

CUDA_TEXTURE_DESC filtered(unsigned flags = 0)
{
    CUDA_TEXTURE_DESC sampling = sampling_with(flags);
    sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
    return sampling;
}

/// Wraps along x, and has a border along y.
CUDA_TEXTURE_DESC with_border(float colour)
{
    CUDA_TEXTURE_DESC sampling = sampling_with(normalized, CU_TR_ADDRESS_MODE_BORDER);
    sampling.addressMode[0] = CU_TR_ADDRESS_MODE_WRAP;
    std::ranges::fill(sampling.borderColor, colour);
    return sampling;
}

/// From four levels, 8 by 8 at first. Every texel of level n is 10 * (n + 1).
Floats from_levels(Fetch how, const CUDA_TEXTURE_DESC& sampling, const Floats& levels,
                   const CUDA_RESOURCE_VIEW_DESC* view = nullptr)
{
    const OwnedDriverMipmap mipmap = mipmap_shaped(floats_shaped(8, 8), 4);
    for (unsigned index = 0; index < 4; ++index) {
        write_array_elements(level_of_mipmap(mipmap, index),
                             Floats(64U >> (2 * index), static_cast<float>(10 * (index + 1))));
    }
    Points points;
    for (const float level : levels) {
        points.push_back({0.5F, 0.5F, level, 0});
    }
    return fetched(how, texture_object(mipmap_resource(mipmap), sampling, view), points);
}

template <class Element>
void check_read_as_integers(const std::vector<Element>& row, CUarray_format format, unsigned flags)
{
    const OwnedDriverArray array = array_holding(row, {row.size(), 1, 0, format, 1, 0});
    const CUDA_RESOURCE_DESC resource = array_resource(array);
    const CUDA_TEXTURE_DESC sampling = sampling_with(flags);
    OwnedDriverTexture texture;
    CHECK_SUCCEEDS(cuTexObjectCreate(texture.put(), &resource, &sampling, nullptr));
    if (texture.get() != 0) {
        const DeviceArray<int> results(row.size());
        fetch_row_of_integers<<<1, static_cast<unsigned>(row.size())>>>(texture, results);
        CHECK(results.read() == std::vector<int>(row.begin(), row.end()));
    }
}

} // namespace

TABLE(.sources = {reference("cuTexObjectCreate")});
ROW("driver.texture.point-sampling",
    check_image(sampling_with(), {{0, 0}, {0.99F, 0.99F}, {1, 0}, {3.5F, 1.5F}}, {1, 1, 2, 8}),
    .says = "With no flags and CU_TR_FILTER_MODE_POINT, a texture from cuTexObjectCreate counts "
            "its coordinates in texels, and gives the one in which they lie.");
ROW("driver.texture.linear-filtering",
    check_image(filtered(), {{0.5F, 0.5F}, {0.75F, 0.5F}, {0.5F, 1}, {2, 1}}, {1, 1.25F, 3, 4.5F}),
    .says = "With CU_TR_FILTER_MODE_LINEAR, a texture from cuTexObjectCreate interpolates between "
            "the centres of the nearest texels.",
    .sources = {guide("Texture Memory")});
ROW("driver.texture.normalized-coordinates",
    check_image(sampling_with(normalized), {{0, 0}, {0.25F, 0}, {0.5F, 0.5F}, {0.99F, 0.99F}},
                {1, 2, 7, 8}),
    .says = "With CU_TRSF_NORMALIZED_COORDINATES, each axis of a texture from cuTexObjectCreate "
            "runs from 0 to 1.");
ROW("driver.texture.clamp-mode",
    check_image(sampling_with(normalized), {{-0.1F, 0}, {1.1F, 0}, {0.3F, 1.1F}, {9, 9}},
                {1, 4, 6, 8}),
    .says = "With CU_TR_ADDRESS_MODE_CLAMP, a fetch outside a texture from cuTexObjectCreate gives "
            "the nearest texel of its edge.");
ROW("driver.texture.wrap-mode",
    check_image(sampling_with(normalized, CU_TR_ADDRESS_MODE_WRAP),
                {{-0.1F, 0}, {1.1F, 0}, {2.3F, 0}, {0.1F, -0.1F}}, {4, 1, 2, 5}),
    .says = "With CU_TR_ADDRESS_MODE_WRAP and normalized coordinates, a texture from "
            "cuTexObjectCreate repeats.");
ROW("driver.texture.mirror-mode",
    check_image(sampling_with(normalized, CU_TR_ADDRESS_MODE_MIRROR),
                {{-0.3F, 0}, {1.1F, 0}, {1.9F, 0}, {2.3F, 0}}, {2, 4, 1, 2}),
    .says = "With CU_TR_ADDRESS_MODE_MIRROR and normalized coordinates, a texture from "
            "cuTexObjectCreate repeats with every other copy reversed.");
ROW("driver.texture.border-mode",
    check_image(with_border(0.25F), {{1.3F, 0.1F}, {0.3F, 1.1F}, {0.3F, -0.1F}}, {2, 0.25F, 0.25F}),
    .says = "Beyond an axis that has CU_TR_ADDRESS_MODE_BORDER, and no other, a texture from "
            "cuTexObjectCreate gives its border colour.");

CLAIM("driver.texture.integers-are-promoted",
      .says = "Without CU_TRSF_READ_AS_INTEGER, a texture from cuTexObjectCreate reads unsigned "
              "8-bit and 16-bit integers as floats from 0 to 1.",
      .sources = {reference("cuTexObjectCreate")})
{
    const auto check = [](const OwnedDriverArray& array) {
        CHECK(fetched(Fetch::in_2d, texture_object(array_resource(array)), {{0, 0}, {1, 0}}) ==
              Floats{0, 1});
    };
    variant("8 bits", [&] { check(array_holding<std::uint8_t>({0, 255}, bytes_shaped(2, 1))); });
    variant("16 bits", [&] {
        check(
            array_holding<std::uint16_t>({0, 65535}, {2, 1, 0, CU_AD_FORMAT_UNSIGNED_INT16, 1, 0}));
    });
}

CLAIM("driver.texture.read-as-integer",
      .says = "With CU_TRSF_READ_AS_INTEGER, a texture from cuTexObjectCreate reads integers as "
              "they are.",
      .sources = {reference("cuTexObjectCreate")})
{
    check_read_as_integers<std::int16_t>({-7, 300}, CU_AD_FORMAT_SIGNED_INT16,
                                         CU_TRSF_READ_AS_INTEGER);
}

CLAIM("driver.texture.words-are-not-promoted",
      .says = "A texture from cuTexObjectCreate reads 32-bit integers as they are, with or without "
              "CU_TRSF_READ_AS_INTEGER.",
      .sources = {reference("cuTexObjectCreate")})
{
    const std::vector words{-7, 1 << 30};
    variant("with", [&] {
        check_read_as_integers(words, CU_AD_FORMAT_SIGNED_INT32, CU_TRSF_READ_AS_INTEGER);
    });
    variant("without", [&] { check_read_as_integers(words, CU_AD_FORMAT_SIGNED_INT32, 0); });
}

CLAIM(
    "driver.texture.srgb",
    .says =
        "With CU_TRSF_SRGB, a texture from cuTexObjectCreate converts colours from sRGB to linear.",
    .sources = {reference("cuTexObjectCreate"), reference_type("CU_TRSF_SRGB")},
    .remark = "The result must be within 0.005 of the standard curve.")
{
    const OwnedDriverArray array =
        array_holding<uchar4>({{128, 128, 128, 255}}, {1, 1, 0, CU_AD_FORMAT_UNSIGNED_INT8, 4, 0});
    const OwnedDriverTexture texture =
        texture_object(array_resource(array), sampling_with(CU_TRSF_SRGB));
    const float linear = std::pow(((128.0F / 255) + 0.055F) / 1.055F, 2.4F);
    CHECK(std::abs(fetched(Fetch::in_2d, texture, {{0, 0}}).front() - linear) < 0.005F);
}

CLAIM("driver.texture.over-linear-memory",
      .says = "Over linear memory, a texture from cuTexObjectCreate is fetched by index, and "
              "ignores the filter mode and the address mode.",
      .sources = {reference("cuTexObjectCreate")})
{
    const DeviceArray<std::uint8_t> memory{std::vector<std::uint8_t>{255, 0, 255}};
    const auto fetch = [&](const CUDA_TEXTURE_DESC& sampling) {
        return fetched(
            Fetch::linear,
            texture_object(linear_resource(memory, memory.bytes(), CU_AD_FORMAT_UNSIGNED_INT8),
                           sampling),
            {{0}, {1}, {2}, {3}});
    };
    const Floats plain = fetch(sampling_with());
    CHECK(Floats(plain.begin(), plain.end() - 1) == Floats{1, 0, 1});
    CUDA_TEXTURE_DESC other = filtered();
    other.addressMode[0] = CU_TR_ADDRESS_MODE_BORDER;
    other.borderColor[0] = 0.5F;
    CHECK(fetch(other) == plain);
}

CLAIM("driver.texture.over-pitched-memory",
      .says = "Over pitched memory, a texture from cuTexObjectCreate has the given width and "
              "height, and its rows lie a pitch apart.",
      .sources = {reference("cuTexObjectCreate")})
{
    const DeviceArray<float> memory{ramp<float>(256, 0)};
    const OwnedDriverTexture texture = texture_object(
        pitched_resource(memory, 4, 2, 128 * sizeof(float)), sampling_with(normalized));
    CHECK(fetched(Fetch::in_2d, texture, {{0.9F, 0}, {0, 0.9F}, {0.9F, 0.9F}}) ==
          Floats{3, 128, 131});
}

CLAIM("driver.texture.depth-and-layers",
      .says = "A texture from cuTexObjectCreate filters along the depth of a 3D array, and picks "
              "one layer of a layered array by its index.",
      .sources = {reference("cuTexObjectCreate"), guide("Layered Textures")})
{
    variant("3D", [] {
        CHECK(from_ramp(Fetch::in_3d, floats_shaped(2, 2, 2), filtered(), {{1, 1, 1}}) ==
              Floats{4.5F});
    });
    variant("layered", [] {
        CHECK(from_ramp(Fetch::layered, floats_shaped(2, 2, 2, CUDA_ARRAY3D_LAYERED), filtered(),
                        {{1, 1, 1}}) == Floats{6.5F});
    });
}

CLAIM("driver.texture.cubemap-face-order",
      .says = "To a texture from cuTexObjectCreate, each six layers of a cubemap array are the "
              "faces towards +x, -x, +y, -y, +z and -z.",
      .sources = {reference("cuTexObjectCreate"), reference_type("CUarray_cubemap_face")})
{
    const Points axes{{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                      {0, -1, 0, 1}, {0, 0, 1, 1},  {0, 0, -1, 1}};
    variant("one cubemap", [&] {
        CHECK(from_ramp(Fetch::cubemap, floats_shaped(1, 1, 6, CUDA_ARRAY3D_CUBEMAP),
                        sampling_with(), axes) == ramp<float>(6));
    });
    variant("the second of two", [&] {
        constexpr unsigned flags = CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED;
        CHECK(from_ramp(Fetch::layered_cubemap, floats_shaped(1, 1, 12, flags), sampling_with(),
                        axes) == ramp<float>(6, 7));
    });
}

CLAIM("driver.texture.seamless-cubemap",
      .says = "A texture from cuTexObjectCreate blends across the edge of a cubemap's face only "
              "with both CU_TRSF_SEAMLESS_CUBEMAP and linear filtering.",
      .sources = {reference("cuTexObjectCreate")})
{
    const auto towards_the_edge = [](const CUDA_TEXTURE_DESC& sampling) {
        return from_ramp(Fetch::cubemap, floats_shaped(1, 1, 6, CUDA_ARRAY3D_CUBEMAP), sampling,
                         {{1, 0.5F, 0}})
            .front();
    };
    CHECK(towards_the_edge(filtered()) == 1);
    CHECK(towards_the_edge(sampling_with(CU_TRSF_SEAMLESS_CUBEMAP)) == 1);
    CHECK(towards_the_edge(filtered(CU_TRSF_SEAMLESS_CUBEMAP)) > 1);
}

CLAIM("driver.texture.mipmap-filtering",
      .says = "Between two levels, a texture from cuTexObjectCreate takes the nearer with the "
              "point filter, and blends them with the linear one.",
      .sources = {reference("cuTexObjectCreate")},
      .remark = "Without the trilinear optimization, a fetch a quarter of the way from 20 to 30 "
                "must be within 1 of 22.5.")
{
    CUDA_TEXTURE_DESC sampling = sampling_with(normalized | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
    CHECK(from_levels(Fetch::gradients, sampling, {0, 1.2F, 1.8F, 3}) == Floats{10, 20, 30, 40});
    sampling.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR;
    CHECK(std::abs(from_levels(Fetch::level, sampling, {1.25F}).front() - 22.5F) < 1);
}

CLAIM("driver.texture.mipmap-bias-and-clamps",
      .says = "A texture from cuTexObjectCreate adds its bias to the level that a fetch works out, "
              "and keeps that level between its two clamps.",
      .sources = {reference("cuTexObjectCreate")})
{
    variant("bias", [] {
        CUDA_TEXTURE_DESC sampling = sampling_with(normalized);
        sampling.mipmapLevelBias = 1;
        CHECK(from_levels(Fetch::gradients, sampling, {0, 2}) == Floats{20, 40});
    });
    variant("clamps", [] {
        CUDA_TEXTURE_DESC sampling = sampling_with(normalized);
        sampling.minMipmapLevelClamp = 1;
        sampling.maxMipmapLevelClamp = 2;
        CHECK(from_levels(Fetch::gradients, sampling, {0, 1, 2, 3}) == Floats{20, 20, 30, 30});
    });
}

CLAIM("driver.texture.anisotropy-is-clamped",
      .says = "cuTexObjectCreate takes an anisotropy outside 1 to 16, and the texture works.",
      .sources = {reference("cuTexObjectCreate")})
{
    const OwnedDriverArray array = array_holding(Floats(4, 7), floats_shaped(2, 2));
    for (const unsigned anisotropy : {0U, 100U}) {
        variant(text(anisotropy), [&] {
            CUDA_TEXTURE_DESC sampling = sampling_with();
            sampling.maxAnisotropy = anisotropy;
            const CUresult result = try_texture_object(array_resource(array), sampling);
            CHECK(result == CUDA_SUCCESS);
            if (result == CUDA_SUCCESS) {
                CHECK(fetched(Fetch::in_2d, texture_object(array_resource(array), sampling),
                              {{1, 1}}) == Floats{7});
            }
        });
    }
}

CLAIM("driver.texture.view-changes-the-format",
      .says = "With a view, a texture from cuTexObjectCreate reads the bits of its array in "
              "another format.",
      .sources = {reference("cuTexObjectCreate")})
{
    const auto through = [](CUarray array, const CUDA_RESOURCE_VIEW_DESC& view,
                            const Points& points) {
        return fetched(Fetch::in_2d, texture_object(array_resource(array), sampling_with(), &view),
                       points);
    };
    variant("words as floats", [&] {
        const OwnedDriverArray array =
            array_holding<unsigned>({0x3FC00000}, {1, 1, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1, 0});
        CHECK(through(array, resource_view(CU_RES_VIEW_FORMAT_FLOAT_1X32, {1, 1, 0}), {{0, 0}}) ==
              Floats{1.5F});
    });
    variant("words as a BC4 block", [&] {
        // The block's end points are 1 and 0, and only its second texel picks the latter.
        const OwnedDriverArray array =
            array_holding<uint2>({{0x000800FF, 0}}, {1, 1, 0, CU_AD_FORMAT_UNSIGNED_INT32, 2, 0});
        CHECK(through(array, resource_view(CU_RES_VIEW_FORMAT_UNSIGNED_BC4, {4, 4, 0}),
                      {{0, 0}, {1, 0}, {3, 3}}) == Floats{1, 0, 1});
    });
}

CLAIM("driver.texture.view-selects-levels",
      .says = "To a texture from cuTexObjectCreate, the first level of its view is level 0, from "
              "which the clamps count, and the last is the coarsest.",
      .sources = {reference("cuTexObjectCreate")})
{
    const CUDA_RESOURCE_VIEW_DESC view =
        resource_view(CU_RES_VIEW_FORMAT_FLOAT_1X32, {8, 8, 0}, {1, 2});
    CUDA_TEXTURE_DESC sampling = sampling_with(normalized);
    CHECK(from_levels(Fetch::level, sampling, {0, 1, 2}, &view) == Floats{20, 30, 30});
    sampling.minMipmapLevelClamp = 1;
    CHECK(from_levels(Fetch::level, sampling, {0}, &view) == Floats{30});
}

CLAIM("driver.texture.view-selects-layers",
      .says = "To a texture from cuTexObjectCreate, the first layer of its view is layer 0.",
      .sources = {reference("cuTexObjectCreate")})
{
    const CUDA_RESOURCE_VIEW_DESC view =
        resource_view(CU_RES_VIEW_FORMAT_FLOAT_1X32, {1, 1, 4}, {}, {1, 2});
    CHECK(from_ramp(Fetch::layered, floats_shaped(1, 1, 4, CUDA_ARRAY3D_LAYERED), sampling_with(),
                    {{0, 0, 0}, {0, 0, 1}}, &view) == Floats{2, 3});
}
