#include "resources.hpp"

#include <cmath>

namespace {

template <class Result>
__global__ void sample_at(cudaTextureObject_t texture, const float2* points, Result* results)
{
    results[threadIdx.x] = tex2D<Result>(texture, points[threadIdx.x].x, points[threadIdx.x].y);
}

/// Gives the gradients from which the GPU works out each level, for a texture 8 texels wide.
__global__ void sample_levels(cudaTextureObject_t texture, const float* levels, float* results)
{
    const float step = exp2f(levels[threadIdx.x]) / 8;
    results[threadIdx.x] = tex2DGrad<float>(texture, 0.5F, 0.5F, {step, 0}, {0, step});
}

template <class Result = float>
std::vector<Result> samples_of(cudaArray_t array, const cudaTextureDesc& sampling,
                               const std::vector<float2>& points)
{
    const OwnedTexture texture = texture_over(texels_in(array), sampling);
    const DeviceArray<float2> on_device{points};
    const DeviceArray<Result> results(points.size());
    sample_at<<<1, static_cast<unsigned>(points.size())>>>(texture.get(), on_device.data(),
                                                           results.data());
    return results.read();
}

/// Of an image with the rows 1 2 3 4 and 5 6 7 8.
std::vector<float> samples(const cudaTextureDesc& sampling, const std::vector<float2>& points)
{
    return samples_of(array_of_texels(ramp<float>(8), {4, 2, 0}), sampling, points);
}

/// What the texels read as, when they are the one row of an image.
template <class Result, class Texel>
std::vector<Result> read_as(const std::vector<Texel>& texels, const cudaTextureDesc& sampling,
                            const cudaChannelFormatDesc& format = cudaCreateChannelDesc<Texel>())
{
    std::vector<float2> centres;
    for (const float x : ramp<float>(texels.size(), 0.5F)) {
        centres.push_back({x, 0.5F});
    }
    return samples_of<Result>(
        array_of_texels(texels, {texels.size(), 1, 0}, cudaArrayDefault, format), sampling,
        centres);
}

std::vector<float> samples_at_levels(const cudaTextureDesc& sampling,
                                     const std::vector<float>& levels)
{
    const OwnedMipmappedArray mipmap = mipmap_of_tens();
    const OwnedTexture texture = texture_over(texels_in(mipmap), sampling);
    const DeviceArray<float> on_device{levels};
    const DeviceArray<float> results(levels.size());
    sample_levels<<<1, static_cast<unsigned>(levels.size())>>>(texture, on_device, results);
    return results.read();
}

cudaTextureDesc addressing(cudaTextureAddressMode mode, int normalized_coordinates)
{
    cudaTextureDesc sampling{};
    std::ranges::fill(sampling.addressMode, mode);
    sampling.normalizedCoords = normalized_coordinates;
    return sampling;
}

using Floats = std::vector<float>;

} // namespace

CLAIM("texture.point-sampling",
      .says = "With cudaFilterModePoint a fetch gives the texel in which its coordinates lie.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")}, .quick = true)
{
    CHECK(samples({}, {{0, 0}, {0.99F, 0.99F}, {1, 0}, {3.5F, 1.5F}}) == Floats{1, 1, 2, 8});
}

CLAIM(
    "texture.linear-filtering",
    .says =
        "With cudaFilterModeLinear a fetch interpolates between the centres of the nearest texels.",
    .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")}, .quick = true)
{
    cudaTextureDesc sampling = addressing(cudaAddressModeClamp, 0);
    sampling.filterMode = cudaFilterModeLinear;
    CHECK(samples(sampling, {{0.5F, 0.5F}, {0.75F, 0.5F}, {0.5F, 1}, {2, 1}}) ==
          Floats{1, 1.25F, 3, 4.5F});
}

CLAIM("texture.normalized-coordinates",
      .says = "With normalized coordinates, each axis of a texture runs from 0 to 1.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    CHECK(samples(addressing(cudaAddressModeClamp, 1),
                  {{0, 0}, {0.25F, 0}, {0.5F, 0.5F}, {0.99F, 0.99F}}) == Floats{1, 2, 7, 8});
}

CLAIM("texture.clamp-mode",
      .says = "With cudaAddressModeClamp a fetch outside the texture gives the nearest texel of "
              "its edge.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    CHECK(samples(addressing(cudaAddressModeClamp, 1),
                  {{-0.1F, 0}, {1.1F, 0}, {0.3F, 1.1F}, {9, 9}}) == Floats{1, 4, 6, 8});
}

CLAIM("texture.wrap-mode",
      .says = "With cudaAddressModeWrap and normalized coordinates, the texture repeats.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    CHECK(samples(addressing(cudaAddressModeWrap, 1),
                  {{-0.1F, 0}, {1.1F, 0}, {2.3F, 0}, {0.1F, -0.1F}}) == Floats{4, 1, 2, 5});
}

CLAIM("texture.mirror-mode",
      .says = "With cudaAddressModeMirror and normalized coordinates, the texture repeats with "
              "every other copy reversed.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    CHECK(samples(addressing(cudaAddressModeMirror, 1),
                  {{-0.3F, 0}, {1.1F, 0}, {1.9F, 0}, {2.3F, 0}}) == Floats{2, 4, 1, 2});
}

CLAIM("texture.border-colour",
      .says = "With cudaAddressModeBorder a fetch outside the texture gives the border colour, "
              "whose four values are the channels in order.",
      .sources = {reference("cudaCreateTextureObject")})
{
    cudaTextureDesc sampling = addressing(cudaAddressModeBorder, 0);
    CHECK(samples(sampling, {{-1, 0}, {3, 0}, {4, 0}, {0, 2}}) == Floats{0, 4, 0, 0});
    std::ranges::copy(Floats{0.25F, 0.5F, 7, -1}, sampling.borderColor);
    const float4 outside =
        samples_of<float4>(array_of_texels(std::vector<float4>(1), {1, 1, 0}), sampling, {{2, 0}})
            .front();
    CHECK(Floats{outside.x, outside.y, outside.z, outside.w} == Floats{0.25F, 0.5F, 7, -1});
}

CLAIM("texture.repeating-needs-normalized-coordinates",
      .says = "Without normalized coordinates, the wrap and mirror modes act as the clamp mode.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const auto check = [](cudaTextureAddressMode mode) {
        CHECK(samples(addressing(mode, 0), {{-1.5F, 0}, {5.5F, 0}}) == Floats{1, 4});
    };
    variant("wrap", [&] { check(cudaAddressModeWrap); });
    variant("mirror", [&] { check(cudaAddressModeMirror); });
}

CLAIM("texture.mode-for-each-axis",
      .says = "Each axis of a texture has an address mode of its own.",
      .sources = {reference("cudaCreateTextureObject")})
{
    cudaTextureDesc sampling = addressing(cudaAddressModeWrap, 1);
    sampling.addressMode[1] = cudaAddressModeBorder;
    CHECK(samples(sampling, {{1.3F, 0.1F}, {0.3F, 1.1F}}) == Floats{2, 0});
}

CLAIM("texture.normalized-reads",
      .says = "cudaReadModeNormalizedFloat maps 8-bit and 16-bit integers to floats from 0 to 1, "
              "or from -1 to 1 if they are signed.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    cudaTextureDesc sampling{};
    sampling.readMode = cudaReadModeNormalizedFloat;
    CHECK(read_as<float, std::uint8_t>({0, 255}, sampling) == Floats{0, 1});
    CHECK(read_as<float, std::uint16_t>({0, 65535}, sampling) == Floats{0, 1});
    CHECK(read_as<float, std::int8_t>({-128, 0, 127}, sampling) == Floats{-1, 0, 1});
    CHECK(read_as<float, std::int16_t>({-32768, 0, 32767}, sampling) == Floats{-1, 0, 1});
}

CLAIM("texture.words-are-not-normalized",
      .says = "32-bit integers are read as they are, whether or not cudaReadModeNormalizedFloat is "
              "asked for.",
      .sources = {reference("cudaCreateTextureObject")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction =
               "The reference says that the read mode has no effect on 32-bit integers, though it "
               "also has a code for types that cannot be normalized. cudaCreateTextureObject "
               "refuses the texture with that code, cudaErrorInvalidNormSetting.",
           .seen = {{"normalized float", "cudaErrorInvalidNormSetting"}}}})
{
    const std::vector words{-7, 1 << 30};
    variant("element type", [&] { CHECK(read_as<int>(words, {}) == words); });
    variant("normalized float", [&] {
        cudaTextureDesc sampling{};
        sampling.readMode = cudaReadModeNormalizedFloat;
        const cudaError_t created =
            try_texture_over(texels_in(array_of_texels(words, {2, 1, 0})), sampling);
        CHECK(created == cudaSuccess);
        if (created == cudaSuccess) {
            CHECK(read_as<int>(words, sampling) == words);
        }
    });
}

CLAIM("texture.halves-read-as-floats",
      .says = "A texture of 16-bit floats is read as 32-bit floats.",
      .sources = {reference("cudaCreateTextureObject"), guide("16-Bit Floating-Point Textures")})
{
    CHECK(read_as<float, std::uint16_t>({0x3C00, 0xC100, 0x7BFF}, {},
                                        cudaCreateChannelDescHalf()) == Floats{1, -2.5F, 65504});
}

CLAIM("texture.srgb", .says = "With sRGB set, a fetch converts colours from sRGB to linear.",
      .sources = {reference("cudaCreateTextureObject")},
      .remark = "The result must be within 0.005 of the standard curve.")
{
    cudaTextureDesc sampling{};
    sampling.readMode = cudaReadModeNormalizedFloat;
    sampling.sRGB = 1;
    const float4 colour = read_as<float4, uchar4>({{64, 128, 255, 51}}, sampling).front();
    const auto linear = [](float encoded) {
        return std::pow(((encoded / 255) + 0.055F) / 1.055F, 2.4F);
    };
    CHECK(std::abs(colour.x - linear(64)) < 0.005F);
    CHECK(std::abs(colour.y - linear(128)) < 0.005F);
    CHECK(std::abs(colour.z - linear(255)) < 0.005F);
    observe("an alpha of 51 reads as", colour.w);
}

CLAIM("texture.mipmap-filtering",
      .says = "Between two levels of a mipmap, the point filter takes the nearer and the linear "
              "filter blends them.",
      .sources = {reference("cudaCreateTextureObject")},
      .remark = "Halfway between levels that hold 20 and 30, the blend must be within 2 of 25.")
{
    cudaTextureDesc sampling = sampling_every_level();
    CHECK(samples_at_levels(sampling, {0, 1.2F, 1.8F, 3}) == Floats{10, 20, 30, 40});
    sampling.mipmapFilterMode = cudaFilterModeLinear;
    sampling.disableTrilinearOptimization = 1;
    CHECK(std::abs(samples_at_levels(sampling, {1.5F}).front() - 25) < 2);
}

CLAIM("texture.mipmap-bias",
      .says = "mipmapLevelBias is added to the level that a fetch works out.",
      .sources = {reference("cudaCreateTextureObject")})
{
    cudaTextureDesc sampling = sampling_every_level();
    sampling.mipmapLevelBias = 1;
    CHECK(samples_at_levels(sampling, {0, 2}) == Floats{20, 40});
    sampling.mipmapLevelBias = -1;
    CHECK(samples_at_levels(sampling, {1, 3}) == Floats{10, 30});
}

CLAIM("texture.mipmap-clamps",
      .says = "minMipmapLevelClamp and maxMipmapLevelClamp bound the level that a fetch reads.",
      .sources = {reference("cudaCreateTextureObject")})
{
    cudaTextureDesc sampling = sampling_every_level();
    sampling.minMipmapLevelClamp = 1;
    sampling.maxMipmapLevelClamp = 2;
    CHECK(samples_at_levels(sampling, {0, 1, 2, 3}) == Floats{20, 20, 30, 30});
}
