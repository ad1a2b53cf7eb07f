#include "resources.hpp"

namespace {

constexpr unsigned side = 2048;

/// Enough that the fetches take the time, and not the launch or the start of each block.
constexpr unsigned passes = 16;

/// In each pass the grid reads every texel once. Neighbouring threads read `step` texels apart, in
/// both axes.
__global__ void fetch_all(cudaTextureObject_t image, unsigned step, float* sink)
{
    const unsigned x = ((blockIdx.x * blockDim.x) + threadIdx.x) * step % side;
    const unsigned y = ((blockIdx.y * blockDim.y) + threadIdx.y) * step % side;
    float sum = 0;
    for (unsigned pass = 0; pass < passes; ++pass) {
        sum += tex2D<float>(image, x, (y + (pass * side / passes)) % side);
    }
    if (sum == 1) {
        *sink = 1;
    }
}

enum class Fetch : std::uint8_t {
    linear,
    in_1d,
    in_2d,
    in_3d,
    layered_1d,
    layered_2d,
    cubemap,
    level
};

__device__ float fetch_one(Fetch how, cudaTextureObject_t texture, float3 at)
{
    switch (how) {
    case Fetch::linear:
        return tex1Dfetch<float>(texture, static_cast<int>(at.x));
    case Fetch::in_1d:
        return tex1D<float>(texture, at.x);
    case Fetch::in_2d:
        return tex2D<float>(texture, at.x, at.y);
    case Fetch::in_3d:
        return tex3D<float>(texture, at.x, at.y, at.z);
    case Fetch::layered_1d:
        return tex1DLayered<float>(texture, at.x, static_cast<int>(at.z));
    case Fetch::layered_2d:
        return tex2DLayered<float>(texture, at.x, at.y, static_cast<int>(at.z));
    case Fetch::cubemap:
        return texCubemap<float>(texture, at.x, at.y, at.z);
    case Fetch::level:
        return tex2DLod<float>(texture, at.x, at.y, at.z);
    }
    return 0;
}

__global__ void fetch_each(Fetch how, cudaTextureObject_t texture, const float3* points,
                           float* results)
{
    results[threadIdx.x] = fetch_one(how, texture, points[threadIdx.x]);
}

__global__ void gather_green(cudaTextureObject_t texture, float4* result)
{
    *result = tex2Dgather<float4>(texture, 1, 1, 1);
}

/// A layer or a level is given as z.
std::vector<float> fetched(Fetch how, cudaTextureObject_t texture,
                           const std::vector<float3>& points)
{
    const DeviceArray<float3> on_device{points};
    const DeviceArray<float> results(points.size());
    fetch_each<<<1, static_cast<unsigned>(points.size())>>>(how, texture, on_device, results);
    return results.read();
}

using Texels = std::vector<float>;

} // namespace

CLAIM("texture.read-only", .says = "Texture memory is read-only.",
      .sources = {tutorial::basics("texture memory：纹理存储器")}, .kind = Kind::compile,
      .remark = "Nothing can be written through a texture. The memory behind one is ordinary "
                "device memory, and can be written by other means.")
{
    // Surfaces are the writable twin of textures, and their handles have the same type.
    CHECK(try_compiling({.code = "__global__ void kernel(cudaTextureObject_t t) { @(1, t, 0, 0); }",
                         .construct = "tex2Dwrite",
                         .control = "surf2Dwrite",
                         .diagnostic = "is undefined"}) == Nvcc::rejects);
    CHECK(
        try_compiling({.code = "__global__ void kernel(cudaTextureObject_t texture, int* global)\n"
                               "{ @ = tex1Dfetch<int>(texture, 1); }",
                       .construct = "tex1Dfetch<int>(texture, 0)",
                       .control = "global[0]",
                       .diagnostic = "modifiable lvalue"}) == Nvcc::rejects);
}

CLAIM("texture.favours-2d-locality",
      .says = "Texture reads are faster when neighbouring threads read neighbouring places.",
      .sources = {tutorial::basics("texture memory：纹理存储器")}, .kind = Kind::measured,
      .remark = "Faster is read as less than 0.8 times the time, for reading the same texels.")
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    const DeviceArray<float> zeros(side * side);
    OwnedCudaArray texels;
    MUST(cudaMallocArray(texels.put(), &format, side, side));
    MUST(cudaMemcpy2DToArray(texels, 0, 0, zeros, side * sizeof(float), side * sizeof(float), side,
                             cudaMemcpyDeviceToDevice));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = texels;
    const cudaTextureDesc plain{};
    OwnedTexture image;
    MUST(cudaCreateTextureObject(image.put(), &resource, &plain, nullptr));

    const auto with_step = [&](unsigned step) {
        return device_milliseconds(
            [&] { fetch_all<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(image, step, zeros); });
    };
    const unsigned far_step = CONTROL(129, 1);
    const auto [near, far] = measure("ms", {{"neighbouring", [&] { return with_step(1); }},
                                            {"scattered", [&] { return with_step(far_step); }}});
    CHECK(ratio(near, far) < 0.8);
}

CLAIM("texture.over-linear-memory",
      .says = "A texture over linear memory is fetched by index in its read mode, and ignores the "
              "filter mode and the address mode.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const DeviceArray<std::uint8_t> memory{{255, 0, 255}};
    cudaTextureDesc sampling{};
    sampling.readMode = cudaReadModeNormalizedFloat;
    const auto fetch = [&] {
        return fetched(Fetch::linear, texture_over(linear_texels(memory.data(), 3), sampling),
                       {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}});
    };
    const Texels plain = fetch();
    CHECK(Texels(plain.begin(), plain.end() - 1) == Texels{1, 0, 1});
    observe("past the end", plain.back());
    sampling.filterMode = cudaFilterModeLinear;
    sampling.addressMode[0] = cudaAddressModeBorder;
    sampling.borderColor[0] = 0.5F;
    CHECK(fetch() == plain);
}

CLAIM("texture.over-pitched-memory",
      .says = "A texture over pitched memory has the given width and height, and its rows lie a "
              "pitch apart.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const DeviceArray<float> memory{ramp<float>(256, 0)};
    cudaTextureDesc sampling{};
    sampling.normalizedCoords = 1;
    const OwnedTexture texture =
        texture_over(pitched_texels(memory.data(), 4, 2, 128 * sizeof(float)), sampling);
    CHECK(fetched(Fetch::in_2d, texture, {{0.9F, 0, 0}, {0, 0.9F, 0}, {0.9F, 0.9F, 0}}) ==
          Texels{3, 128, 131});
}

CLAIM("texture.over-1d-and-3d-arrays",
      .says = "A texture has as many coordinates as its array has dimensions, and linear filtering "
              "acts along each.",
      .sources = {reference("cudaCreateTextureObject"), guide("Texture Memory")})
{
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    variant("1D", [&] {
        const OwnedCudaArray array = array_of_texels(ramp<float>(4), {4, 0, 0});
        CHECK(fetched(Fetch::in_1d, texture_over(texels_in(array), sampling),
                      {{2.5F, 0, 0}, {1, 0, 0}}) == Texels{3, 1.5F});
    });
    variant("3D", [&] {
        const OwnedCudaArray array = array_of_texels(ramp<float>(8), {2, 2, 2});
        CHECK(fetched(Fetch::in_3d, texture_over(texels_in(array), sampling),
                      {{0.5F, 0.5F, 1.5F}, {0.5F, 1.5F, 1}, {1, 1, 1}}) == Texels{5, 5, 4.5F});
    });
}

CLAIM("texture.layers",
      .says = "A fetch from a layered texture picks a layer by its index, and filters within that "
              "layer only.",
      .sources = {reference("cudaCreateTextureObject"), guide("Layered Textures")})
{
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    const auto check = [&](Fetch how, const cudaExtent& extent) {
        const OwnedCudaArray array = array_of_texels(ramp<float>(6), extent, cudaArrayLayered);
        CHECK(fetched(how, texture_over(texels_in(array), sampling),
                      {{1, 0.5F, 0}, {1, 0.5F, 1}, {0.5F, 0.5F, 2}}) == Texels{1.5F, 3.5F, 5});
    };
    variant("1D", [&] { check(Fetch::layered_1d, {2, 0, 3}); });
    variant("2D", [&] { check(Fetch::layered_2d, {2, 1, 3}); });
}

CLAIM("texture.cubemap-face-order",
      .says = "The six layers of a cubemap are the faces towards +x, -x, +y, -y, +z and -z.",
      .sources = {reference("cudaMalloc3DArray"), reference("cudaCreateTextureObject"),
                  reference_type("cudaGraphicsCubeFace")})
{
    const OwnedCudaArray faces = array_of_texels(ramp<float>(6), {1, 1, 6}, cudaArrayCubemap);
    CHECK(fetched(Fetch::cubemap, texture_over(texels_in(faces)),
                  {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) ==
          ramp<float>(6));
}

CLAIM("texture.seamless-cubemap",
      .says = "Linear filtering blends across the edge of a cubemap's face only if seamlessCubemap "
              "is set.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedCudaArray faces = array_of_texels(ramp<float>(6), {1, 1, 6}, cudaArrayCubemap);
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    const auto towards_the_edge = [&] {
        return fetched(Fetch::cubemap, texture_over(texels_in(faces), sampling), {{1, 0.5F, 0}})
            .front();
    };
    CHECK(towards_the_edge() == 1);
    sampling.seamlessCubemap = 1;
    CHECK(towards_the_edge() > 1);
}

CLAIM(
    "texture.gather",
    .says =
        "A gather gives one channel of each of the four texels that linear filtering would blend.",
    .sources = {reference("cudaCreateTextureObject"), guide("Texture Gather")})
{
    const OwnedCudaArray array = array_of_texels<float2>({{9, 1}, {9, 2}, {9, 3}, {9, 4}},
                                                         {2, 2, 0}, cudaArrayTextureGather);
    const OwnedTexture texture = texture_over(texels_in(array));
    const DeviceValue<float4> result;
    gather_green<<<1, 1>>>(texture, result);
    const float4 four = result.read();
    Texels gathered{four.x, four.y, four.z, four.w};
    observe("order", gathered);
    std::ranges::sort(gathered);
    CHECK(gathered == Texels{1, 2, 3, 4});
}

CLAIM("texture.view-changes-the-format",
      .says = "A view makes a texture read the bits of its array in another format.",
      .sources = {reference("cudaCreateTextureObject")})
{
    variant("words as floats", [] {
        const OwnedCudaArray array = array_of_texels<unsigned>({0x3FC00000}, {1, 1, 0});
        const cudaResourceViewDesc view = view_as(cudaResViewFormatFloat1, {1, 1, 0});
        CHECK(fetched(Fetch::in_2d, texture_over(texels_in(array), {}, &view), {{0, 0, 0}}) ==
              Texels{1.5F});
    });
    variant("words as a BC4 block", [] {
        // The block's end points are 1 and 0, and only its second texel picks the latter.
        const OwnedCudaArray array = array_of_texels<uint2>({{0x000800FF, 0}}, {1, 1, 0});
        const cudaResourceViewDesc view =
            view_as(cudaResViewFormatUnsignedBlockCompressed4, {4, 4, 0});
        CHECK(fetched(Fetch::in_2d, texture_over(texels_in(array), {}, &view),
                      {{0, 0, 0}, {1, 0, 0}, {3, 3, 0}}) == Texels{1, 0, 1});
    });
}

CLAIM("texture.view-selects-levels",
      .says = "The first level of a view becomes level 0, from which the level clamps count, and "
              "its last level is the coarsest.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedMipmappedArray mipmap = mipmap_of_tens();
    const cudaResourceViewDesc view = view_as(cudaResViewFormatFloat1, {8, 8, 0}, {1, 2});
    cudaTextureDesc sampling = sampling_every_level();
    const auto first_levels = [&] {
        return fetched(Fetch::level, texture_over(texels_in(mipmap), sampling, &view),
                       {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}});
    };
    CHECK(first_levels() == Texels{20, 30, 30});
    sampling.minMipmapLevelClamp = 1;
    CHECK(first_levels() == Texels{30, 30, 30});
}

CLAIM("texture.view-selects-layers", .says = "The first layer of a view becomes layer 0.",
      .sources = {reference("cudaCreateTextureObject")})
{
    const OwnedCudaArray array = array_of_texels(ramp<float>(4), {1, 1, 4}, cudaArrayLayered);
    const cudaResourceViewDesc view = view_as(cudaResViewFormatFloat1, {1, 1, 4}, {}, {1, 2});
    CHECK(fetched(Fetch::layered_2d, texture_over(texels_in(array), {}, &view),
                  {{0, 0, 0}, {0, 0, 1}}) == Texels{2, 3});
}
