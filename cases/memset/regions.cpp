#include "kit/kit.hpp"

namespace {

using Bytes = std::vector<unsigned char>;

/// Gives `check` a memset function, and then its Async form bound to a stream, each as a variant.
template <class... Parameters>
void with_async_memset(const std::string& name, cudaError_t (*plain)(Parameters...), auto async,
                       const auto& check)
{
    using Memset = std::function<cudaError_t(Parameters...)>;
    variant(name, [&] { check(Memset{plain}); });
    variant(name + "Async", [&] {
        const Stream stream;
        check(Memset{[&](Parameters... arguments) { return async(arguments..., stream); }});
    });
}

void with_linear_memsets(const auto& check)
{
    with_async_memset("cudaMemset", cudaMemset, cudaMemsetAsync, check);
}

void with_2d_memsets(const auto& check)
{
    with_async_memset("cudaMemset2D", cudaMemset2D, cudaMemset2DAsync, check);
}

void with_3d_memsets(const auto& check)
{
    with_async_memset("cudaMemset3D", cudaMemset3D, cudaMemset3DAsync, check);
}

constexpr unsigned char fill = 0xA5;

/// Where a memset should land in a canvas, which it enters at an odd address.
struct Region {
    cudaExtent extent{};
    std::size_t pitch = 0;
    std::size_t rows_per_slice = 0;
};

/// Runs `set` on memory full of ones. It must fill the region and nothing else.
template <Space space = Space::device>
void check_fills(const Region& region, const std::function<cudaError_t(void* start)>& set)
{
    constexpr std::size_t margin = 67;
    const auto& [extent, pitch, rows_per_slice] = region;
    const std::size_t rows = (extent.depth * rows_per_slice) + extent.height;
    Bytes expected((rows * pitch) + extent.width + (2 * margin), 1);
    const Array<unsigned char, space> canvas(expected);
    for (std::size_t z = 0; z < extent.depth; ++z) {
        for (std::size_t y = 0; y < extent.height; ++y) {
            std::fill_n(&expected.at(margin + (((z * rows_per_slice) + y) * pitch)), extent.width,
                        fill);
        }
    }
    const cudaError_t result = cleared(set(canvas + margin));
    CHECK(result == cudaSuccess);
    if (result == cudaSuccess) {
        CHECK(mismatches(canvas.read(), expected) == 0);
    }
}

/// Tries all six functions on a region of one row.
template <Space space = Space::device>
void check_every_memset(int value)
{
    constexpr Region row{{41, 1, 1}, 48, 1};
    with_linear_memsets([&](const auto& set) {
        check_fills<space>(row, [&](void* start) { return set(start, value, 41); });
    });
    with_2d_memsets([&](const auto& set) {
        check_fills<space>(row, [&](void* start) { return set(start, 48, value, 41, 1); });
    });
    with_3d_memsets([&](const auto& set) {
        check_fills<space>(row,
                           [&](void* start) { return set({start, 48, 48, 1}, value, {41, 1, 1}); });
    });
}

} // namespace

CLAIM("memset.async-exact-bytes",
      .says = "cudaMemsetAsync fills just the bytes asked for, however they are aligned.",
      .sources = {reference("cudaMemsetAsync")}, .quick = true)
{
    const Stream stream;
    for (const std::size_t count : {0U, 1U, 41U, 65'539U}) {
        variant(text(count, " bytes"), [&] {
            check_fills({{count, 1, 1}},
                        [&](void* start) { return cudaMemsetAsync(start, fill, count, stream); });
        });
    }
}

CLAIM("memset.value-is-one-byte",
      .says = "Every memset writes its value to each byte, so only the int's lowest byte counts.",
      .sources = {reference("cudaMemset"), reference("cudaMemsetAsync"), reference("cudaMemset2D"),
                  reference("cudaMemset2DAsync"), reference("cudaMemset3D"),
                  reference("cudaMemset3DAsync")},
      .remark = "The reference calls the value a byte. Which byte is implied by C's memset.")
{
    variant("above 255", [] { check_every_memset(0x12345600 + fill); });
    variant("negative", [] { check_every_memset(fill - 256); });
}

CLAIM("memset.fills-pinned-memory", .says = "Every memset can also fill pinned host memory.",
      .sources = {reference("cudaMemset"), reference("cudaMemsetAsync"), reference("cudaMemset2D"),
                  reference("cudaMemset2DAsync"), reference("cudaMemset3D"),
                  reference("cudaMemset3DAsync")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1},
      .remark = "Implied: the reference says when such a memset returns.")
{
    check_every_memset<Space::pinned>(fill);
}

CLAIM("memset.2d-rectangle",
      .says = "A 2D memset fills height rows of width bytes, a pitch apart, and leaves the bytes "
              "between the rows alone.",
      .sources = {reference("cudaMemset2D"), reference("cudaMemset2DAsync")}, .quick = true)
{
    with_2d_memsets([](const auto& set) {
        const auto check = [&](std::size_t pitch, std::size_t width, std::size_t height) {
            check_fills({{width, height, 1}, pitch},
                        [&](void* start) { return set(start, pitch, fill, width, height); });
        };
        variant("a pitch of 512", [&] { check(512, 21, 7); });
        variant("an odd pitch", [&] { check(37, 21, 7); });
        variant("no padding", [&] { check(21, 21, 7); });
        variant("more rows than 16 bits count", [&] { check(3, 2, 66'000); });
    });
}

CLAIM("memset.2d-one-row-needs-no-pitch", .says = "A 2D memset of one row ignores its pitch.",
      .sources = {reference("cudaMemset2D"), reference("cudaMemset2DAsync")})
{
    with_2d_memsets([](const auto& set) {
        for (const std::size_t pitch : {std::size_t{0}, std::size_t{20}, SIZE_MAX}) {
            variant(text("a pitch of ", pitch), [&] {
                check_fills({{21, 1, 1}},
                            [&](void* start) { return set(start, pitch, fill, 21, 1); });
            });
        }
    });
}

CLAIM("memset.3d-box",
      .says =
          "A 3D memset fills a box of bytes, rows and slices, whose slices are ysize rows apart, "
          "and leaves what surrounds it alone.",
      .sources = {reference("cudaMemset3D"), reference("cudaMemset3DAsync"),
                  reference_type("cudaPitchedPtr")})
{
    with_3d_memsets([](const auto& set) {
        const auto check = [&](std::size_t pitch, cudaExtent extent) {
            check_fills({extent, pitch, 7},
                        [&](void* start) { return set({start, pitch, 24, 7}, fill, extent); });
        };
        variant("narrower and lower than a slice", [&] { check(37, {21, 5, 3}); });
        variant("as high as a slice", [&] { check(37, {21, 7, 3}); });
        variant("as wide as a slice", [&] { check(37, {24, 5, 3}); });
        variant("whole slices with padding", [&] { check(37, {24, 7, 3}); });
        variant("whole slices without", [&] { check(24, {24, 7, 3}); });
        variant("one row of each slice", [&] { check(37, {21, 1, 3}); });
    });
}

CLAIM("memset.3d-wider-than-xsize",
      .says = "A 3D memset may be wider than the pitched pointer's xsize, and then fills padding.",
      .sources = {reference("cudaMemset3D"), reference("cudaMemset3DAsync")},
      .remark = "Implied: the reference recommends such extents for speed.")
{
    with_3d_memsets([](const auto& set) {
        for (const std::size_t width : {30U, 37U}) {
            check_fills({{width, 5, 3}, 37, 7},
                        [&](void* start) { return set({start, 37, 24, 7}, fill, {width, 5, 3}); });
        }
    });
}

CLAIM("memset.3d-one-row-needs-no-pitch",
      .says = "A 3D memset whose height and depth are both 1 ignores the pitch.",
      .sources = {reference("cudaMemset3D"), reference("cudaMemset3DAsync")})
{
    with_3d_memsets([](const auto& set) {
        for (const std::size_t pitch : {std::size_t{0}, std::size_t{20}, SIZE_MAX}) {
            variant(text("a pitch of ", pitch), [&] {
                check_fills({{21, 1, 1}}, [&](void* start) {
                    return set({start, pitch, 21, 1}, fill, {21, 1, 1});
                });
            });
        }
    });
}

CLAIM("memset.empty-region",
      .says = "A 2D or 3D memset with a size of zero succeeds and fills nothing.",
      .sources = {reference("cudaMemset2D"), reference("cudaMemset2DAsync"),
                  reference("cudaMemset3D"), reference("cudaMemset3DAsync")},
      .remark = "The reference sets no least size. A region of one byte is the contrast.")
{
    with_2d_memsets([](const auto& set) {
        for (const cudaExtent extent : {cudaExtent{0, 3, 1}, {3, 0, 1}, {1, 1, 1}}) {
            check_fills({extent, 8, 4}, [&](void* start) {
                return set(start, 8, fill, extent.width, extent.height);
            });
        }
    });
    with_3d_memsets([](const auto& set) {
        for (const cudaExtent extent : {cudaExtent{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {1, 1, 1}}) {
            check_fills({extent, 8, 4},
                        [&](void* start) { return set({start, 8, 8, 4}, fill, extent); });
        }
    });
}
