#include "resources.hpp"

#include <set>

namespace {

std::size_t texture_attribute(cudaDeviceAttr which)
{
    return static_cast<std::size_t>(device_attribute(which));
}

cudaResourceDesc resource_behind(const cudaResourceDesc& given,
                                 const cudaTextureDesc& sampling = {})
{
    cudaResourceDesc seen{};
    MUST(cudaGetTextureObjectResourceDesc(&seen, texture_over(given, sampling)));
    CHECK(seen.resType == given.resType);
    return seen;
}

auto fields_of(const cudaResourceViewDesc& view)
{
    return std::array<std::size_t, 8>{
        view.format,           view.width,           view.height,     view.depth,
        view.firstMipmapLevel, view.lastMipmapLevel, view.firstLayer, view.lastLayer};
}

} // namespace

CLAIM(
    "texture.resource-reads-back",
    .says = "cudaGetTextureObjectResourceDesc gives the resource over which the texture was made.",
    .sources = {reference("cudaGetTextureObjectResourceDesc")})
{
    const DeviceArray<float> memory(KiB);
    variant("array", [] {
        const OwnedCudaArray array = array_of_texels(ramp<float>(4), {4, 0, 0});
        CHECK(resource_behind(texels_in(array)).res.array.array == array.get());
    });
    variant("mipmapped array", [] {
        const OwnedMipmappedArray mipmap = mipmap_of_tens();
        CHECK(resource_behind(texels_in(mipmap), sampling_every_level()).res.mipmap.mipmap ==
              mipmap.get());
    });
    variant("linear memory", [&] {
        const auto seen = resource_behind(linear_texels(memory.data(), 100)).res.linear;
        CHECK(seen.devPtr == memory.data());
        CHECK(seen.desc.f == cudaChannelFormatKindFloat);
        CHECK(seen.sizeInBytes == 400U);
    });
    variant("pitched memory", [&] {
        const auto seen = resource_behind(pitched_texels(memory.data(), 5, 3, 512)).res.pitch2D;
        CHECK(seen.devPtr == memory.data());
        CHECK(std::array{seen.width, seen.height, seen.pitchInBytes} ==
              std::array<std::size_t, 3>{5, 3, 512});
    });
}

CLAIM("texture.description-reads-back",
      .says =
          "cudaGetTextureObjectTextureDesc gives the description with which the texture was made.",
      .sources = {reference("cudaGetTextureObjectTextureDesc")})
{
    const OwnedMipmappedArray mipmap = mipmap_of_tens();
    cudaTextureDesc given = sampling_every_level();
    given.addressMode[0] = cudaAddressModeMirror;
    given.addressMode[1] = cudaAddressModeBorder;
    given.filterMode = given.mipmapFilterMode = cudaFilterModeLinear;
    given.maxAnisotropy = 4;
    given.mipmapLevelBias = 0.5F;
    given.minMipmapLevelClamp = 1;
    given.disableTrilinearOptimization = 1;
    const auto fields = [](const cudaTextureDesc& it) {
        return text(it.addressMode, std::array{it.filterMode, it.mipmapFilterMode},
                    std::array{it.mipmapLevelBias, it.minMipmapLevelClamp, it.maxMipmapLevelClamp},
                    std::array{it.sRGB, it.normalizedCoords, it.disableTrilinearOptimization}, " ",
                    it.readMode, " ", it.maxAnisotropy);
    };
    cudaTextureDesc seen{};
    MUST(cudaGetTextureObjectTextureDesc(&seen, texture_over(texels_in(mipmap), given)));
    CHECK(fields(seen) == fields(given));
    given.maxAnisotropy = 100;
    MUST(cudaGetTextureObjectTextureDesc(&seen, texture_over(texels_in(mipmap), given)));
    observe("an anisotropy of 100 reads back as", seen.maxAnisotropy);
}

CLAIM(
    "texture.border-colour-reads-back",
    .says =
        "cudaGetTextureObjectTextureDesc gives the border colour with which the texture was made.",
    .sources = {reference("cudaGetTextureObjectTextureDesc")},
    .errata = {{.kind = ErratumKind::fault,
                .cause = "border-colour-lost",
                .correction = "cudaGetTextureObjectTextureDesc returns a wrong border colour. It "
                              "is zeros or unrelated numbers, depending on the toolkit. Fetches do "
                              "use the colour that was given.",
                .seen = {{"default"}}}})
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(4), {2, 2, 0});
    cudaTextureDesc given{};
    std::ranges::fill(given.addressMode, cudaAddressModeBorder);
    const std::array colour{0.25F, 0.5F, 0.75F, 1.0F};
    std::ranges::copy(colour, given.borderColor);
    const OwnedTexture texture = texture_over(texels_in(array), given);
    // Another texture in between, so that what is left on the stack cannot pass for the answer.
    std::ranges::fill(given.borderColor, 0.0F);
    const OwnedTexture other = texture_over(texels_in(array), given);
    cudaTextureDesc seen{};
    MUST(cudaGetTextureObjectTextureDesc(&seen, texture));
    CHECK(std::to_array(seen.borderColor) == colour);
}

CLAIM(
    "texture.view-reads-back",
    .says = "cudaGetTextureObjectResourceViewDesc gives the view with which the texture was made.",
    .sources = {reference("cudaGetTextureObjectResourceViewDesc")})
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(32), {4, 2, 4}, cudaArrayLayered);
    const cudaResourceViewDesc given = view_as(cudaResViewFormatFloat1, {4, 2, 4}, {}, {1, 2});
    cudaResourceViewDesc seen{};
    MUST(cudaGetTextureObjectResourceViewDesc(&seen, texture_over(texels_in(array), {}, &given)));
    CHECK(fields_of(seen) == fields_of(given));
}

CLAIM("texture.no-view-to-read",
      .says = "cudaGetTextureObjectResourceViewDesc returns cudaErrorInvalidValue for a texture "
              "made without a view.",
      .sources = {reference("cudaGetTextureObjectResourceViewDesc")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "missing-view-succeeds",
           .correction = "The call returns cudaSuccess for a texture that was made without a view.",
           .seen = {{"default", "cudaSuccess"}}}})
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(4), {4, 0, 0});
    cudaResourceViewDesc view{};
    CHECK_FAILS(cudaGetTextureObjectResourceViewDesc(&view, texture_over(texels_in(array))),
                cudaErrorInvalidValue);
}

CLAIM("texture.destroy-frees-the-handle",
      .says = "cudaDestroyTextureObject gives the object back, so making and destroying textures "
              "in turn does not use up handles.",
      .sources = {reference("cudaDestroyTextureObject"),
                  observed("programs that make a texture for every frame")},
      .remark = "The reference does not say that handles are used again. Here 100 rounds must see "
                "fewer than 50.")
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(4), {4, 0, 0});
    std::set<cudaTextureObject_t> handles;
    for (int round = 0; round < 100; ++round) {
        OwnedTexture texture = texture_over(texels_in(array));
        handles.insert(texture);
        MUST(cudaDestroyTextureObject(texture.release()));
        synchronize(); // a handle comes free only once the GPU has caught up
    }
    CHECK(handles.size() < 50U);
}

CLAIM("texture.address-alignment",
      .says = "A texture over linear or pitched memory must start at a multiple of the device's "
              "texture alignment.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const std::size_t alignment = texture_attribute(cudaDevAttrTextureAlignment);
    const DeviceArray<char> memory(8 * alignment);
    variant("linear memory", [&] {
        CHECK(try_texture_over(linear_texels(memory + alignment, 4)) == cudaSuccess);
        CHECK(try_texture_over(linear_texels(memory + (alignment / 2), 4)) ==
              cudaErrorInvalidValue);
    });
    variant("pitched memory", [&] {
        CHECK(try_texture_over(pitched_texels(memory + alignment, 4, 2, alignment)) == cudaSuccess);
        CHECK(try_texture_over(pitched_texels(memory + (alignment / 2), 4, 2, alignment)) ==
              cudaErrorInvalidValue);
    });
}

CLAIM("texture.pitch-alignment",
      .says = "The pitch of a texture must be a multiple of the device's texture pitch alignment.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const std::size_t alignment = texture_attribute(cudaDevAttrTexturePitchAlignment);
    const DeviceArray<char> memory(4 * alignment);
    CHECK(try_texture_over(pitched_texels(memory.data(), 4, 2, alignment)) == cudaSuccess);
    CHECK(try_texture_over(pitched_texels(memory.data(), 4, 2, alignment + (alignment / 2))) ==
          cudaErrorInvalidValue);
}

CLAIM("texture.pitched-limits",
      .says = "The width, height and pitch of a texture over pitched memory can reach the device's "
              "limits, and more returns cudaErrorInvalidValue.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const std::size_t step = texture_attribute(cudaDevAttrTexturePitchAlignment);
    const std::size_t width = texture_attribute(cudaDevAttrMaxTexture2DLinearWidth);
    const std::size_t height = texture_attribute(cudaDevAttrMaxTexture2DLinearHeight);
    const std::size_t pitch = texture_attribute(cudaDevAttrMaxTexture2DLinearPitch);
    const DeviceArray<char> memory(std::max(pitch, height * step) + step);
    const auto check = [&](const cudaResourceDesc& largest, const cudaResourceDesc& larger) {
        CHECK(try_texture_over(largest) == cudaSuccess);
        CHECK(try_texture_over(larger) == cudaErrorInvalidValue);
    };
    char* start = memory;
    variant("width", [&] {
        check(pitched_texels(start, width, 1, pitch), pitched_texels(start, width + 1, 1, pitch));
    });
    variant("height", [&] {
        check(pitched_texels(start, 1, height, step), pitched_texels(start, 1, height + 1, step));
    });
    variant("pitch", [&] {
        check(pitched_texels(start, 1, 1, pitch), pitched_texels(start, 1, 1, pitch + step));
    });
}

CLAIM("texture.linear-limit",
      .says = "A texture over linear memory can have as many elements as "
              "cudaDeviceGetTexture1DLinearMaxWidth says, and no more.",
      .sources = {reference("cudaDeviceGetTexture1DLinearMaxWidth"),
                  reference("cudaCreateTextureObject")},
      .remark = "At most 1 GiB is allocated. Where that is the limit, the one element too many "
                "also lies outside the allocation; nothing is fetched.")
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    std::size_t limit = 0;
    MUST(cudaDeviceGetTexture1DLinearMaxWidth(&limit, &format, 0));
    observe("elements of one byte", limit);
    constexpr std::size_t most_to_allocate = 1024 * MiB;
    unsupported_unless(limit <= most_to_allocate, "a limit that 1 GiB of memory can reach");
    const DeviceArray<char> memory(std::min(limit + 1, most_to_allocate));
    CHECK(try_texture_over(linear_texels(memory.data(), limit)) == cudaSuccess);
    CHECK(try_texture_over(linear_texels(memory.data(), limit + 1)) == cudaErrorInvalidValue);
}

CLAIM("texture.mipmap-needs-normalized-coordinates",
      .says = "A texture over a mipmapped array must have normalized coordinates.",
      .sources = {reference("cudaCreateTextureObject")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "mipmap-coordinates-unchecked",
                  .correction = "The reference demands normalized coordinates, and only implies a "
                                "refusal. cudaCreateTextureObject succeeds without them.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    const OwnedMipmappedArray mipmap = mipmap_of_tens();
    cudaTextureDesc sampling = sampling_every_level();
    CHECK(try_texture_over(texels_in(mipmap), sampling) == cudaSuccess);
    sampling.normalizedCoords = 0;
    check_any_error(try_texture_over(texels_in(mipmap), sampling));
}

CLAIM("texture.integers-cannot-be-filtered",
      .says = "Asking for linear filtering of a texture that returns integers gives "
              "cudaErrorInvalidFilterSetting.",
      .sources = {reference_type("cudaErrorInvalidFilterSetting"),
                  reference("cudaCreateTextureObject")},
      .remark = "The code's own description says so; cudaCreateTextureObject does not list it.")
{
    const OwnedCudaArray array = array_of_texels(ramp(4), {4, 0, 0});
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    CHECK(try_texture_over(texels_in(array), sampling) == cudaErrorInvalidFilterSetting);
}

CLAIM("texture.seamless-needs-a-cubemap",
      .says = "Seamless filtering can be asked for only over a cubemap.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedCudaArray cubemap = array_of_texels(ramp<float>(6), {1, 1, 6}, cudaArrayCubemap);
    const OwnedCudaArray layers = array_of_texels(ramp<float>(6), {1, 1, 6}, cudaArrayLayered);
    cudaTextureDesc sampling{};
    sampling.seamlessCubemap = 1;
    CHECK(try_texture_over(texels_in(cubemap), sampling) == cudaSuccess);
    check_any_error(try_texture_over(texels_in(layers), sampling));
}

CLAIM("texture.view-needs-an-array",
      .says = "A texture over linear or pitched memory cannot have a view.",
      .sources = {reference("cudaCreateTextureObject")},
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "view-of-memory-accepted",
           .correction = "The reference allows a view only for arrays, and only implies a refusal. "
                         "cudaCreateTextureObject succeeds with one over linear or pitched memory.",
           .seen = {{"linear memory", "cudaSuccess"}, {"pitched memory", "cudaSuccess"}}}})
{
    const DeviceArray<float> memory(KiB);
    const auto check = [](const cudaResourceDesc& resource, const cudaExtent& extent) {
        const cudaResourceViewDesc view = view_as(cudaResViewFormatFloat1, extent);
        check_any_error(try_texture_over(resource, {}, &view));
    };
    variant("linear memory", [&] { check(linear_texels(memory.data(), 4), {4, 0, 0}); });
    variant("pitched memory", [&] { check(pitched_texels(memory.data(), 4, 2, 512), {4, 2, 0}); });
}

CLAIM("texture.view-must-fit-its-array",
      .says =
          "A view must have the extent of its array, and no levels or layers that the array lacks.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(16), {4, 4, 0});
    const auto check = [&](const char* name, const cudaResourceViewDesc& view) {
        variant(name, [&] {
            CHECK(try_texture_over(texels_in(array), {}, &view) == cudaErrorInvalidValue);
        });
    };
    check("narrower", view_as(cudaResViewFormatFloat1, {2, 4, 0}));
    check("taller", view_as(cudaResViewFormatFloat1, {4, 8, 0}));
    check("deeper", view_as(cudaResViewFormatFloat1, {4, 4, 2}));
    check("a second level", view_as(cudaResViewFormatFloat1, {4, 4, 0}, {0, 1}));
    check("a second layer", view_as(cudaResViewFormatFloat1, {4, 4, 0}, {}, {0, 1}));
}

CLAIM("texture.compressed-view-rules",
      .says = "A block-compressed view must be four times as wide and high as its array, whose "
              "texels must be unsigned words that make up one block.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedCudaArray blocks = array_of_texels(std::vector<uint2>(4), {2, 2, 0});
    const auto result_of = [&](cudaResourceViewFormat format, std::size_t side) {
        const cudaResourceViewDesc view = view_as(format, {side, side, 0});
        return try_texture_over(texels_in(blocks), {}, &view);
    };
    CHECK(result_of(cudaResViewFormatUnsignedBlockCompressed1, 8) == cudaSuccess);
    variant("the array's own size", [&] {
        CHECK(result_of(cudaResViewFormatUnsignedBlockCompressed1, 2) == cudaErrorInvalidValue);
    });
    variant("BC3 over two channels", [&] {
        CHECK(result_of(cudaResViewFormatUnsignedBlockCompressed3, 8) == cudaErrorInvalidValue);
    });
}
