#include "resources.hpp"

#include <cmath>

namespace {

using Floats = std::vector<float>;
using Point = std::array<float, 3>;

/// The arguments of a fetch. A gather takes its channel from `layer`.
struct Place {
    float x{};
    float y{};
    float z{};
    int layer{};
    float level{};
};

template <class Fetch, class Result>
__global__ void fetch_places(Fetch fetch, cudaTextureObject_t texture, const Place* places,
                             Result* results)
{
    results[blockIdx.x] = fetch(texture, places[blockIdx.x]);
}

template <class Result = float, class Fetch>
std::vector<Result> fetched(Fetch fetch, cudaTextureObject_t texture,
                            const std::vector<Place>& places)
{
    const DeviceArray<Place> on_device{places};
    const DeviceArray<Result> results(places.size());
    fetch_places<<<static_cast<unsigned>(places.size()), 1>>>(fetch, texture, on_device.data(),
                                                              results.data());
    return results.read();
}

#define FETCH(...) [] __device__(cudaTextureObject_t texture, Place at) { return __VA_ARGS__; }

struct PlainFetch {
    int dimensions;

    __device__ float operator()(cudaTextureObject_t texture, Place at) const
    {
        if (dimensions == 1) {
            return tex1D<float>(texture, at.x);
        }
        return dimensions == 2 ? tex2D<float>(texture, at.x, at.y)
                               : tex3D<float>(texture, at.x, at.y, at.z);
    }
};

constexpr int side = 4;

/// A line, a square or a cube of whole numbers below 256, in no simple pattern.
struct Image {
    int dimensions;
    cudaTextureAddressMode mode = cudaAddressModeClamp;

    [[nodiscard]] cudaExtent extent() const
    {
        return {side, dimensions > 1 ? side : 0U, dimensions > 2 ? side : 0U};
    }

    static float texel(int index)
    {
        return static_cast<float>((index + 3) * (index + 11) * 37 % 251);
    }

    /// The texel that the address mode takes for an index along one axis; -1 for the border.
    [[nodiscard]] int addressed(int index) const
    {
        const int in_two_copies = ((index % (2 * side)) + (2 * side)) % (2 * side);
        switch (mode) {
        case cudaAddressModeWrap:
            return in_two_copies % side;
        case cudaAddressModeMirror:
            return std::min(in_two_copies, (2 * side) - 1 - in_two_copies);
        case cudaAddressModeBorder:
            return index >= 0 && index < side ? index : -1;
        default:
            return std::clamp(index, 0, side - 1);
        }
    }

    /// The guide's formula, at coordinates that count texels.
    [[nodiscard]] double filtered(const Point& point) const
    {
        double sum = 0;
        for (int corner = 0; corner < 1 << dimensions; ++corner) {
            double weight = 1;
            int index = 0;
            for (int axis = dimensions - 1; axis >= 0; --axis) {
                const double before = std::floor(point[axis] - 0.5);
                const double fraction = std::round((point[axis] - 0.5 - before) * 256) / 256;
                const int step = (corner >> axis) & 1;
                const int along = addressed(static_cast<int>(before) + step);
                weight *= along < 0 ? 0 : std::abs(1 - step - fraction);
                index = (index * side) + std::max(along, 0);
            }
            sum += weight * texel(index);
        }
        return sum;
    }
};

cudaTextureDesc normalized()
{
    cudaTextureDesc sampling{};
    sampling.normalizedCoords = 1;
    return sampling;
}

cudaTextureDesc filtering()
{
    cudaTextureDesc sampling{};
    sampling.filterMode = CONTROL(cudaFilterModeLinear, cudaFilterModePoint);
    return sampling;
}

/// Allows for the rounding of floats, but not for one step of a weight.
void check_filter(const Image& image, const std::vector<Point>& points, bool normalizes = false)
{
    Floats texels(1U << (2 * image.dimensions));
    for (int index = 0; float& texel : texels) {
        texel = Image::texel(index++);
    }
    cudaTextureDesc sampling = filtering();
    std::ranges::fill(sampling.addressMode, cudaAddressModeClamp);
    std::fill_n(std::begin(sampling.addressMode), image.dimensions, image.mode);
    sampling.normalizedCoords = normalizes ? 1 : 0;
    const float unit = normalizes ? side : 1;
    std::vector<Place> places;
    places.reserve(points.size());
    for (const auto& [x, y, z] : points) {
        places.push_back({x / unit, y / unit, z / unit});
    }
    const OwnedCudaArray array = array_of_texels(texels, image.extent());
    const Floats seen =
        fetched(PlainFetch{image.dimensions}, texture_over(texels_in(array), sampling), places);
    double worst_error = 0;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const double error = std::abs(seen[index] - image.filtered(points[index]));
        worst_error = std::isnan(error) ? HUGE_VAL : std::max(worst_error, error);
    }
    CHECK(worst_error < 1.0 / 4096);
}

/// Points from `first` up to `last` on each axis, at multiples of 1 / `steps`. The first axis takes
/// each such value in turn, while the others jump about.
std::vector<Point> lattice(float first, float last, int steps)
{
    const int count = static_cast<int>((last - first) * steps) + 1;
    const auto value = [&](int index) {
        return first + (static_cast<float>(index % count) / steps);
    };
    std::vector<Point> points(std::max(count, 512));
    for (int index = 0; Point & point : points) {
        point = {value(index), value(index * 89 % 1021), value(index * 233 % 1019)};
        ++index;
    }
    return points;
}

/// From the centre of the first texel to that of the last, where no address mode matters.
std::vector<Point> inside(int steps)
{
    return lattice(0.5F, side - 0.5F, steps);
}

/// With coarse fractions, the product of one for each axis still fits in 8 bits.
void check_formula(int dimensions, int coarse_steps)
{
    variant("coarse fractions", [&] { check_filter({dimensions}, inside(coarse_steps)); });
    variant("fractions of 8 bits", [&] { check_filter({dimensions}, inside(256)); });
}

void check_edges(cudaTextureAddressMode mode, float reach)
{
    for (const int dimensions : {1, 2, 3}) {
        variant(text(dimensions, "D"), [&] {
            check_filter({dimensions, mode}, lattice(-reach, side + reach - 0.25F, 4), true);
        });
    }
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
        const auto digits = static_cast<float>((index / side * 10) + (index % side));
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

TABLE(.sources = {guide("Linear Filtering")});
ROW("texture.filter.in-1d", check_filter({1}, inside(256)),
    .says =
        "In one dimension, linear filtering weighs two texels by the nearness of their centres, "
        "at each of its 256 steps.");
ROW("texture.filter.eight-bits",
    check_filter({1}, lattice(0.5F + (1.0F / 2048), side - 0.5F, 1024)),
    .says = "Linear filtering rounds the fraction of a coordinate to the nearest 256th.",
    .sources = {guide("Texture Gather")},
    .remark = "No coordinate lies halfway between two steps.");

TABLE(.sources = {guide("Linear Filtering")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "filter-weights-lose-bits",
                  .correction =
                      "The formula is exact where the product of the fractions fits in 8 bits. "
                      "With finer ones, results are off by some thousandths of the texels' range.",
                  .seen = {{"fractions of 8 bits"}}}});
ROW("texture.filter.in-2d", check_formula(2, 16),
    .says = "In two dimensions, linear filtering weighs each of four texels by the product of its "
            "weights along the axes.");
ROW("texture.filter.in-3d", check_formula(3, 4),
    .says = "In three dimensions, linear filtering weighs each of eight texels by the product of "
            "its weights along the axes.");

TABLE(.sources = {guide("Texture Memory"), guide("Linear Filtering")},
      .remark =
          "Within half a texel of an edge, the formula names a texel outside the texture. The "
          "address mode is read as saying which that is.");
ROW("texture.filter.clamped-edges", check_edges(cudaAddressModeClamp, side),
    .says = "With cudaAddressModeClamp, linear filtering continues each edge outwards.");
ROW("texture.filter.wrapped-edges", check_edges(cudaAddressModeWrap, 2 * side),
    .says = "With cudaAddressModeWrap, linear filtering blends each edge with the opposite one.");
ROW("texture.filter.mirrored-edges", check_edges(cudaAddressModeMirror, 2 * side),
    .says = "With cudaAddressModeMirror, linear filtering runs on through the reversed copies.");
ROW("texture.filter.bordered-edges", check_edges(cudaAddressModeBorder, 0),
    .says = "With cudaAddressModeBorder, linear filtering blends each edge with the border.");

CLAIM("texture.filter.1d-ignores-second-axis",
      .says = "Between the centres of a 1D texture's texels, linear filtering gives the same "
              "whatever the address mode of the second axis.",
      .sources = {guide("Linear Filtering"), guide("Texture Memory")},
      .errata = {{.kind = ErratumKind::fault,
                  .correction = "A filtered tex1D is blended with the border if addressMode[1] is "
                                "cudaAddressModeBorder. It is compiled as a 2D fetch at y = 0, "
                                "which is an edge. Set only addressMode[0].",
                  .seen = {{"border"}}}})
{
    const auto check = [](cudaTextureAddressMode mode) {
        const OwnedCudaArray array = array_of_texels<float>({8, 20}, {2, 0, 0});
        cudaTextureDesc sampling = filtering();
        std::ranges::fill(sampling.addressMode, mode);
        CHECK(fetched(PlainFetch{1}, texture_over(texels_in(array), sampling),
                      {{0.5F}, {1}, {1.5F}}) == Floats{8, 14, 20});
    };
    variant("clamp", [&] { check(cudaAddressModeClamp); });
    variant("border", [&] { check(cudaAddressModeBorder); });
}

CLAIM("texture.filter.table-lookup",
      .says =
          "A fetch at x * (N - 1) / R + 0.5 runs through a table of N texels as x goes from 0 to "
          "R, and gives its first and last entries at the ends.",
      .sources = {guide("Table Lookup")})
{
    const OwnedCudaArray table = array_of_texels<float>({7, -1, 20}, {3, 0, 0});
    const OwnedTexture entries = texture_over(texels_in(table), filtering());
    for (const float range : {1.0F, 3.0F, 1000.0F}) {
        std::vector<Place> places;
        for (const float x : ramp<float>(5, 0, range / 4)) {
            places.push_back({(2 / range * x) + 0.5F});
        }
        CHECK(fetched(PlainFetch{1}, entries, places) == Floats{7, 3, -1, 9.5F, 20});
    }
}

CLAIM("texture.filter.halves-as-floats",
      .says = "16-bit floats become 32-bit floats before they are filtered, so a blend can have "
              "more bits than they hold.",
      .sources = {guide("16-Bit Floating-Point Textures")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The blend has only the precision of a 16-bit float: between "
                                "texels of 1024 and 1025, a fetch gives one or the other.",
                  .seen = {{"default"}}}})
{
    constexpr std::uint16_t half_of_1024 = 0x6400; // the next half is 1025
    const OwnedCudaArray array = array_of_texels(ramp<std::uint16_t>(2, half_of_1024), {2, 0, 0},
                                                 cudaArrayDefault, cudaCreateChannelDescHalf());
    CHECK(fetched(PlainFetch{1}, texture_over(texels_in(array), filtering()),
                  {{0.5F}, {0.75F}, {1.25F}, {1.5F}}) == Floats{1024, 1024.25F, 1024.75F, 1025});
}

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
