#include "fetching.cuh"

#define FETCH(...) [] __device__(cudaTextureObject_t texture, Place at) { return __VA_ARGS__; }

namespace {

cudaTextureDesc normalized()
{
    cudaTextureDesc sampling{};
    sampling.normalizedCoords = 1;
    return sampling;
}

/// Directions to the centre of each texel of a cubemap, in the order in which they are stored.
std::vector<Place> towards_each_texel(float length, int layer = 0)
{
    const auto centre = [&](int index) { return length * ((((2.0F * index) + 1) / side) - 1); };
    std::vector<Place> places;
    for (int index = 0; index < 6 * side * side; ++index) {
        const float s = centre(index % side);
        const float t = centre(index / side % side);
        const Point faces[]{{length, -t, -s}, {-length, -t, s}, {s, length, t},
                            {s, -length, -t}, {s, -t, length},  {-s, -t, -length}};
        const auto [x, y, z] = faces[index / (side * side)];
        places.push_back({x, y, z, layer});
    }
    return places;
}

/// Channel c of the texel in column i and row j holds the digits c, j and i.
Floats gathered(int channel, float x, float y)
{
    std::vector<float4> texels;
    for (int index = 0; index < side * side; ++index) {
        const int row = index / side;
        const auto digits = static_cast<float>((row * 10) + (index % side));
        texels.push_back({digits, 100 + digits, 200 + digits, 300 + digits});
    }
    const OwnedCudaArray array = array_of_texels(texels, {side, side, 0}, cudaArrayTextureGather);
    const float4 four =
        fetched<float4>(FETCH(tex2Dgather<float4>(texture, at.x, at.y, at.layer)),
                        texture_over(texels_in(array)), {{.x = x, .y = y, .layer = channel}})
            .front();
    return {four.x, four.y, four.z, four.w};
}

/// The texels of level n hold n, in a mipmap whose first level is 8 wide. A depth of 1 is a layer.
template <class Fetch>
void check_levels(const char* name, const cudaExtent& extent, Fetch fetch)
{
    variant(name, [&] {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        OwnedMipmappedArray mipmap;
        MUST(cudaMallocMipmappedArray(mipmap.put(), &format, extent, 4,
                                      extent.depth == 1 ? cudaArrayLayered : cudaArrayDefault));
        std::vector<Place> places;
        for (unsigned index = 0; index < 4; ++index) {
            const auto shrunk = [&](std::size_t size) {
                return std::max<std::size_t>(size >> index, 1);
            };
            const cudaExtent size{shrunk(extent.width), shrunk(extent.height),
                                  shrunk(extent.depth)};
            const auto level = static_cast<float>(index);
            upload_texels(OUTPUT_OF(cudaArray_t, cudaGetMipmappedArrayLevel(&out, mipmap, index)),
                          Floats(size.width * size.height * size.depth, level), size);
            places.push_back({0.5F, 0.5F, 0.5F, 0, CONTROL(level, 0.0F)});
        }
        CHECK(fetched(fetch, texture_over(texels_in(mipmap), sampling_every_level()), places) ==
              Floats{0, 1, 2, 3});
    });
}

/// A texel of that level, in normalized coordinates.
__device__ float width_at(const Place& place)
{
    return exp2f(place.level) / 8;
}

} // namespace

CLAIM("texture.cubemap-coordinates",
      .says =
          "A direction of any length picks the texel of a cubemap's face that the guide's table "
          "gives.",
      .sources = {guide("Cubemap Textures")})
{
    const Floats texels = ramp<float>(6 * side * side);
    const OwnedCudaArray cube = array_of_texels(texels, {side, side, 6}, cudaArrayCubemap);
    const OwnedTexture faces = texture_over(texels_in(cube), normalized());
    const auto fetch = FETCH(texCubemap<float>(texture, at.x, at.y, at.z));
    for (const float length : {1.0F, 0.01F, 300.0F}) {
        CHECK(fetched(fetch, faces, towards_each_texel(CONTROL(length, -length))) == texels);
    }
}

CLAIM("texture.cubemap-layers",
      .says = "texCubemapLayered picks a cubemap by its index, and a texel of that by a direction.",
      .sources = {guide("Cubemap Layered Textures")})
{
    constexpr int in_cube = 6 * side * side;
    const OwnedCudaArray cubes = array_of_texels(ramp<float>(3 * in_cube, 0), {side, side, 3 * 6},
                                                 cudaArrayCubemap | cudaArrayLayered);
    const OwnedTexture faces = texture_over(texels_in(cubes), normalized());
    const auto fetch = FETCH(texCubemapLayered<float>(texture, at.x, at.y, at.z, at.layer));
    for (const int layer : {0, 1, 2}) {
        CHECK(fetched(fetch, faces, towards_each_texel(1, CONTROL(layer, 0))) ==
              ramp<float>(in_cube, layer * in_cube));
    }
}

CLAIM(
    "texture.gather-order",
    .says = "A gather of any channel gives its four texels counter-clockwise, from the lower left.",
    .sources = {ptx_isa("Texture Instructions: tld4"), guide("Texture Gather")},
    .remark = "Row 0 is read as the top one.")
{
    for (const int channel : {0, 1, 2, 3}) {
        const float hundreds = 100 * channel;
        CHECK(gathered(CONTROL(channel, 0), 1, 2) ==
              Floats{hundreds + 20, hundreds + 21, hundreds + 11, hundreds + 10});
    }
}

CLAIM("texture.gather-rounds-coordinates",
      .says = "A gather rounds its coordinates to the nearest 256th, so it moves on to the next "
              "texels just before a centre.",
      .sources = {guide("Texture Gather")})
{
    const auto first_texel = [](float at) { return std::ranges::min(gathered(0, at, at)); };
    CHECK(first_texel(1.5F - (3.0F / 1024)) == 0);
    CHECK(first_texel(1.5F - CONTROL(1.0F / 1024, 3.0F / 1024)) == 11);
}

CLAIM("texture.explicit-levels",
      .says = "The Lod form of each fetch reads the level of a mipmap that it is given.",
      .sources = {guide("Texture Functions")})
{
    check_levels("1D", {8, 0, 0}, FETCH(tex1DLod<float>(texture, at.x, at.level)));
    check_levels("3D", {8, 8, 8}, FETCH(tex3DLod<float>(texture, at.x, at.y, at.z, at.level)));
    check_levels("1D layers", {8, 0, 1}, FETCH(tex1DLayeredLod<float>(texture, at.x, 0, at.level)));
    check_levels("2D layers", {8, 8, 1},
                 FETCH(tex2DLayeredLod<float>(texture, at.x, at.y, 0, at.level)));
}

CLAIM("texture.levels-from-gradients",
      .says = "The Grad form of each fetch derives the level of a mipmap from its gradients.",
      .sources = {guide("Texture Functions")},
      .remark = "The guide gives no formula. Gradients that are one texel of some level long are "
                "read as picking that level.")
{
    check_levels("1D", {8, 0, 0}, FETCH(tex1DGrad<float>(texture, at.x, width_at(at), 0)));
    check_levels("3D", {8, 8, 8},
                 FETCH(tex3DGrad<float>(texture, at.x, at.y, at.z, {width_at(at), 0, 0, 0},
                                        {0, 0, width_at(at), 0})));
    check_levels("1D layers", {8, 0, 1},
                 FETCH(tex1DLayeredGrad<float>(texture, at.x, 0, 0, width_at(at))));
    check_levels("2D layers", {8, 8, 1},
                 FETCH(tex2DLayeredGrad<float>(texture, at.x, at.y, 0, {width_at(at), 0},
                                               {0, width_at(at)})));
}
