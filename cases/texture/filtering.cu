#include "fetching.cuh"

#include <cmath>

namespace {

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

/// A line, a square or a cube of whole numbers below 256, in no simple pattern.
struct Image {
    int dimensions{};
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
