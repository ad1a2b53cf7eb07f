#include "texture_resources.hpp"

#include <set>

// Texture and surface objects as the host sees them.
namespace {

constexpr unsigned normalized = CU_TRSF_NORMALIZED_COORDINATES;
constexpr CUresourceViewFormat one_float = CU_RES_VIEW_FORMAT_FLOAT_1X32;

std::size_t size_attribute(CUdevice_attribute which)
{
    return static_cast<std::size_t>(driver_attribute(which));
}

auto resource_behind(const CUDA_RESOURCE_DESC& given, unsigned flags = 0)
{
    CUDA_RESOURCE_DESC seen{};
    seen.flags = 99;
    CHECK_SUCCEEDS(cuTexObjectGetResourceDesc(&seen, texture_object(given, sampling_with(flags))));
    CHECK(seen.resType == given.resType);
    CHECK(seen.flags == 0U);
    return seen.res;
}

CUDA_TEXTURE_DESC sampling_behind(CUtexObject texture)
{
    CUDA_TEXTURE_DESC seen{};
    CHECK_SUCCEEDS(cuTexObjectGetTextureDesc(&seen, texture));
    return seen;
}

/// Handles come free only once the GPU has caught up.
void check_handles_used_again(const auto& make, const auto& destroy)
{
    std::set<unsigned long long> handles;
    for (int round = 0; round < 100; ++round) {
        auto object = make();
        handles.insert(object);
        MUST(destroy(object.release()));
        synchronize();
    }
    CHECK(handles.size() < 50U);
}

void check_no_surface_over(const CUDA_RESOURCE_DESC& resource)
{
    OwnedDriverSurface surface;
    check_any_error(cuSurfObjectCreate(surface.put(), &resource));
}

constexpr CUDA_ARRAY3D_DESCRIPTOR for_a_surface = floats_shaped(4, 4, 0, CUDA_ARRAY3D_SURFACE_LDST);

} // namespace

CLAIM("driver.texture.resource-reads-back",
      .says = "cuTexObjectGetResourceDesc gives the resource over which the texture was made.",
      .sources = {reference("cuTexObjectGetResourceDesc")})
{
    const DeviceArray<float> memory(KiB);
    const auto is_the_memory = [&](CUdeviceptr address) {
        return address == driver_address(memory);
    };
    variant("array", [] {
        const OwnedDriverArray array = array_shaped(floats_shaped(4));
        CHECK(resource_behind(array_resource(array)).array.hArray == array.get());
    });
    variant("mipmapped array", [] {
        const OwnedDriverMipmap mipmap = mipmap_shaped(floats_shaped(8, 8), 4);
        CHECK(resource_behind(mipmap_resource(mipmap), normalized).mipmap.hMipmappedArray ==
              mipmap.get());
    });
    variant("linear memory", [&] {
        const auto seen = resource_behind(linear_resource(memory, 400)).linear;
        CHECK(is_the_memory(seen.devPtr));
        CHECK(seen.format == CU_AD_FORMAT_FLOAT);
        CHECK(seen.numChannels == 1U);
        CHECK(seen.sizeInBytes == 400U);
    });
    variant("pitched memory", [&] {
        const auto seen = resource_behind(pitched_resource(memory, 5, 3, 512)).pitch2D;
        CHECK(is_the_memory(seen.devPtr));
        CHECK(seen.format == CU_AD_FORMAT_FLOAT);
        CHECK(std::array{seen.width, seen.height, seen.pitchInBytes} ==
              std::array<std::size_t, 3>{5, 3, 512});
    });
}

CLAIM("driver.texture.description-reads-back",
      .says = "cuTexObjectGetTextureDesc gives the modes, flags, anisotropy and level settings "
              "with which the texture was made.",
      .sources = {reference("cuTexObjectGetTextureDesc")})
{
    const OwnedDriverMipmap mipmap = mipmap_shaped(floats_shaped(8, 8), 4);
    CUDA_TEXTURE_DESC given = sampling_with(normalized | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
    given.addressMode[0] = CU_TR_ADDRESS_MODE_MIRROR;
    given.addressMode[1] = CU_TR_ADDRESS_MODE_BORDER;
    given.filterMode = given.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR;
    given.maxAnisotropy = 4;
    given.mipmapLevelBias = 0.5F;
    given.minMipmapLevelClamp = 1;
    const auto fields = [](const CUDA_TEXTURE_DESC& it) {
        return text(it.addressMode, std::array{it.filterMode, it.mipmapFilterMode},
                    std::array{it.mipmapLevelBias, it.minMipmapLevelClamp, it.maxMipmapLevelClamp},
                    std::array{it.flags, it.maxAnisotropy});
    };
    CHECK(fields(sampling_behind(texture_object(mipmap_resource(mipmap), given))) == fields(given));
}

CLAIM("driver.texture.border-colour-reads-back",
      .says = "cuTexObjectGetTextureDesc gives the border colour with which the texture was made.",
      .sources = {reference("cuTexObjectGetTextureDesc")},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "border-colour-lost",
                  .correction = "cuTexObjectGetTextureDesc does not give the border colour. "
                                "Fetches do use the colour that was given.",
                  .seen = {{"default"}}}})
{
    const OwnedDriverArray array = array_shaped(floats_shaped(2, 2));
    CUDA_TEXTURE_DESC given = sampling_with(normalized, CU_TR_ADDRESS_MODE_BORDER);
    const std::array colour{0.25F, 0.5F, 0.75F, 1.0F};
    std::ranges::copy(colour, given.borderColor);
    const OwnedDriverTexture texture = texture_object(array_resource(array), given);
    // Another texture in between, so that what is left on the stack cannot pass for the answer.
    const OwnedDriverTexture other = texture_object(array_resource(array));
    const CUDA_TEXTURE_DESC seen = sampling_behind(texture);
    CHECK(std::to_array(seen.borderColor) == colour);
}

CLAIM("driver.texture.view-reads-back",
      .says = "cuTexObjectGetResourceViewDesc gives the view with which the texture was made.",
      .sources = {reference("cuTexObjectGetResourceViewDesc")})
{
    const auto fields = [](const CUDA_RESOURCE_VIEW_DESC& view) {
        return std::array<std::size_t, 8>{
            view.format,           view.width,           view.height,     view.depth,
            view.firstMipmapLevel, view.lastMipmapLevel, view.firstLayer, view.lastLayer};
    };
    const OwnedDriverMipmap mipmap =
        mipmap_shaped(floats_shaped(16, 8, 5, CUDA_ARRAY3D_LAYERED), 4);
    const CUDA_RESOURCE_VIEW_DESC given = resource_view(one_float, {16, 8, 5}, {1, 2}, {3, 4});
    const OwnedDriverTexture texture =
        texture_object(mipmap_resource(mipmap), sampling_with(normalized), &given);
    CUDA_RESOURCE_VIEW_DESC seen{};
    CHECK_SUCCEEDS(cuTexObjectGetResourceViewDesc(&seen, texture));
    CHECK(fields(seen) == fields(given));
}

CLAIM("driver.texture.no-view-to-read",
      .says = "cuTexObjectGetResourceViewDesc returns CUDA_ERROR_INVALID_VALUE for a texture made "
              "without a view.",
      .sources = {reference("cuTexObjectGetResourceViewDesc")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "missing-view-succeeds",
                  .correction = "The call succeeds for a texture that was made without a view.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    const OwnedDriverArray array = array_shaped(floats_shaped(4));
    CUDA_RESOURCE_VIEW_DESC view{};
    CHECK_FAILS(cuTexObjectGetResourceViewDesc(&view, texture_object(array_resource(array))),
                CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.texture.destroy-frees-the-handle",
      .says = "cuTexObjectDestroy gives the object back, so making and destroying textures in turn "
              "does not use up handles.",
      .sources = {reference("cuTexObjectDestroy"),
                  observed("programs that make a texture for every frame")},
      .remark = "The reference does not say that handles are used again. Here 100 rounds must see "
                "fewer than 50.")
{
    const OwnedDriverArray array = array_shaped(floats_shaped(4));
    check_handles_used_again([&] { return texture_object(array_resource(array)); },
                             cuTexObjectDestroy);
}

CLAIM("driver.texture.alignment",
      .says = "Over linear or pitched memory, cuTexObjectCreate takes an address and a pitch that "
              "have the device's alignments for them, and refuses half of those.",
      .sources = {reference("cuTexObjectCreate")})
{
    const std::size_t start = size_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
    const std::size_t pitch = size_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    const DeviceArray<char> memory(start + (4 * pitch));
    CHECK(try_texture_object(linear_resource(memory + start, 16)) == CUDA_SUCCESS);
    CHECK(try_texture_object(pitched_resource(memory + start, 4, 2, pitch)) == CUDA_SUCCESS);
    const auto check_refused = [](const char* name, const CUDA_RESOURCE_DESC& resource) {
        variant(name, [&] { check_any_error(try_texture_object(resource)); });
    };
    check_refused("a linear address", linear_resource(memory + (start / 2), 16));
    check_refused("a pitched address", pitched_resource(memory + (start / 2), 4, 2, pitch));
    check_refused("the pitch", pitched_resource(memory, 4, 2, pitch + (pitch / 2)));
}

CLAIM("driver.texture.pitched-limits",
      .says = "Over pitched memory, cuTexObjectCreate lets the width, height and pitch reach the "
              "device's limits, and refuses more.",
      .sources = {reference("cuTexObjectCreate")})
{
    const std::size_t step = size_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    const std::size_t width = size_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH);
    const std::size_t height = size_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT);
    const std::size_t pitch = size_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH);
    const DeviceArray<char> memory(std::max(pitch, height * step) + step);
    using Sizes = std::array<std::size_t, 3>;
    const auto result_of = [&](const Sizes& sizes) {
        return try_texture_object(
            pitched_resource(memory, sizes[0], sizes[1], sizes[2], CU_AD_FORMAT_UNSIGNED_INT8));
    };
    const auto check = [&](const char* name, const Sizes& largest, const Sizes& larger) {
        variant(name, [&] {
            CHECK(result_of(largest) == CUDA_SUCCESS);
            check_any_error(result_of(larger));
        });
    };
    check("width", {width, 1, pitch}, {width + 1, 1, pitch});
    check("height", {1, height, step}, {1, height + 1, step});
    check("pitch", {1, 1, pitch}, {1, 1, pitch + step});
}

CLAIM("driver.texture.resource-flags-must-be-zero",
      .says = "cuTexObjectCreate refuses a resource whose flags are not zero.",
      .sources = {reference("cuTexObjectCreate")},
      .remark = "The reference demands zero, and only implies a refusal.")
{
    const OwnedDriverArray array = array_shaped(floats_shaped(4));
    CUDA_RESOURCE_DESC resource = array_resource(array);
    resource.flags = 1;
    check_any_error(try_texture_object(resource));
}

CLAIM("driver.texture.mipmap-needs-normalized-coordinates",
      .says = "cuTexObjectCreate refuses a mipmapped array without CU_TRSF_NORMALIZED_COORDINATES.",
      .sources = {reference("cuTexObjectCreate")},
      .remark = "The reference demands the flag, and only implies a refusal.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "mipmap-coordinates-unchecked",
                  .correction = "The texture is made without the flag.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    check_any_error(try_texture_object(mipmap_resource(mipmap_shaped(floats_shaped(8, 8), 4))));
}

CLAIM("driver.texture.seamless-needs-a-cubemap",
      .says = "cuTexObjectCreate takes CU_TRSF_SEAMLESS_CUBEMAP only over a cubemap.",
      .sources = {reference("cuTexObjectCreate")})
{
    const auto result_of = [](unsigned flags) {
        return try_texture_object(array_resource(array_shaped(floats_shaped(1, 1, 6, flags))),
                                  sampling_with(CU_TRSF_SEAMLESS_CUBEMAP));
    };
    CHECK(result_of(CUDA_ARRAY3D_CUBEMAP) == CUDA_SUCCESS);
    check_any_error(result_of(CUDA_ARRAY3D_LAYERED));
}

CLAIM("driver.texture.view-needs-a-plain-array",
      .says = "cuTexObjectCreate refuses a view of linear memory, of pitched memory and of a "
              "block-compressed array.",
      .sources = {reference("cuTexObjectCreate")},
      .remark = "The reference allows a view only for other arrays, and only implies a refusal.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "view-of-memory-accepted",
                  .correction = "A view of linear or pitched memory is accepted.",
                  .seen = {{"linear memory", "CUDA_SUCCESS"}, {"pitched memory", "CUDA_SUCCESS"}}}})
{
    const DeviceArray<float> memory(KiB);
    const auto check = [](const CUDA_RESOURCE_DESC& resource, const CUDA_RESOURCE_VIEW_DESC& view) {
        check_any_error(try_texture_object(resource, sampling_with(), &view));
    };
    variant("linear memory",
            [&] { check(linear_resource(memory, 16), resource_view(one_float, {4, 0, 0})); });
    variant("pitched memory", [&] {
        check(pitched_resource(memory, 4, 2, 512), resource_view(one_float, {4, 2, 0}));
    });
    variant("a block-compressed array", [&] {
        check(array_resource(array_shaped({8, 8, 0, CU_AD_FORMAT_BC1_UNORM, 4, 0})),
              resource_view(CU_RES_VIEW_FORMAT_UNSIGNED_BC1, {8, 8, 0}));
    });
}

CLAIM("driver.texture.view-must-fit-its-array",
      .says = "cuTexObjectCreate refuses a view with another extent than its array's, or with "
              "levels or layers that the array lacks.",
      .sources = {reference("cuTexObjectCreate")})
{
    const OwnedDriverArray array = array_shaped(floats_shaped(4, 4));
    const auto check = [&](const char* name, const CUDA_RESOURCE_VIEW_DESC& view) {
        variant(name, [&] {
            check_any_error(try_texture_object(array_resource(array), sampling_with(), &view));
        });
    };
    check("narrower", resource_view(one_float, {2, 4, 0}));
    check("taller", resource_view(one_float, {4, 8, 0}));
    check("deeper", resource_view(one_float, {4, 4, 2}));
    check("a second level", resource_view(one_float, {4, 4, 0}, {0, 1}));
    check("a second layer", resource_view(one_float, {4, 4, 0}, {}, {0, 1}));
}

CLAIM("driver.texture.compressed-view-rules",
      .says = "cuTexObjectCreate takes a block-compressed view only if it is four times as wide "
              "and high as its array, whose elements are the unsigned words of one block.",
      .sources = {reference("cuTexObjectCreate")})
{
    constexpr CUarray_format words = CU_AD_FORMAT_UNSIGNED_INT32;
    constexpr CUresourceViewFormat bc1 = CU_RES_VIEW_FORMAT_UNSIGNED_BC1;
    constexpr CUresourceViewFormat bc3 = CU_RES_VIEW_FORMAT_UNSIGNED_BC3;
    const auto result_of = [](CUarray_format base, unsigned channels, CUresourceViewFormat format,
                              std::size_t side) {
        const CUDA_RESOURCE_VIEW_DESC view = resource_view(format, {side, side, 0});
        return try_texture_object(array_resource(array_shaped({2, 2, 0, base, channels, 0})),
                                  sampling_with(), &view);
    };
    CHECK(result_of(words, 2, bc1, 8) == CUDA_SUCCESS);
    CHECK(result_of(words, 4, bc3, 8) == CUDA_SUCCESS);
    variant("the array's own size", [&] { check_any_error(result_of(words, 2, bc1, 2)); });
    variant("BC3 over two channels", [&] { check_any_error(result_of(words, 2, bc3, 8)); });
    variant("BC1 over floats", [&] { check_any_error(result_of(CU_AD_FORMAT_FLOAT, 2, bc1, 8)); });
}

CLAIM("driver.surface.resource-reads-back",
      .says = "cuSurfObjectGetResourceDesc gives the array over which the surface was made.",
      .sources = {reference("cuSurfObjectGetResourceDesc")})
{
    const OwnedDriverArray array = array_shaped(for_a_surface);
    CUDA_RESOURCE_DESC seen{};
    seen.resType = CU_RESOURCE_TYPE_LINEAR;
    CHECK_SUCCEEDS(cuSurfObjectGetResourceDesc(&seen, surface_object(array)));
    CHECK(seen.resType == CU_RESOURCE_TYPE_ARRAY);
    CHECK(seen.res.array.hArray == array.get());
}

CLAIM(
    "driver.surface.needs-an-array",
    .says = "cuSurfObjectCreate refuses linear memory, pitched memory and a whole mipmapped array.",
    .sources = {reference("cuSurfObjectCreate")})
{
    const DeviceArray<float> memory(KiB);
    variant("linear memory", [&] { check_no_surface_over(linear_resource(memory, 16)); });
    variant("pitched memory", [&] { check_no_surface_over(pitched_resource(memory, 4, 2, 512)); });
    variant("a mipmapped array",
            [] { check_no_surface_over(mipmap_resource(mipmap_shaped(for_a_surface, 2))); });
}

CLAIM("driver.surface.resource-flags-must-be-zero",
      .says = "cuSurfObjectCreate refuses a resource whose flags are not zero.",
      .sources = {reference("cuSurfObjectCreate")},
      .remark = "The reference demands zero, and only implies a refusal.")
{
    const OwnedDriverArray array = array_shaped(for_a_surface);
    CUDA_RESOURCE_DESC resource = array_resource(array);
    resource.flags = 1;
    check_no_surface_over(resource);
}

CLAIM("driver.surface.destroy-frees-the-handle",
      .says = "cuSurfObjectDestroy gives the object back, so making and destroying surfaces in "
              "turn does not use up handles.",
      .sources = {reference("cuSurfObjectDestroy"),
                  observed("programs that make a surface for every frame")},
      .remark = "The reference does not say that handles are used again. Here 100 rounds must see "
                "fewer than 50.")
{
    const OwnedDriverArray array = array_shaped(for_a_surface);
    check_handles_used_again([&] { return surface_object(array); }, cuSurfObjectDestroy);
}
