#include "blocks.hpp"
#include "calls.hpp"

namespace {

void with_2d_copies(const auto& check)
{
    with_async_copy("cudaMemcpy2D", cudaMemcpy2D, cudaMemcpy2DAsync, check);
}

void check_rectangle(const auto& copy, const CopyEnds& ends, const CopyBox& box,
                     cudaMemcpyKind kind)
{
    check_box_copied(copy(ends.target.at(box.to), ends.target.pitch(), ends.source.at(box.from),
                          ends.source.pitch(), box.extent.width, box.extent.height, kind),
                     ends, box);
}

constexpr CopyBox inner_rectangle{.to = {3, 2, 0}, .from = {5, 1, 0}, .extent = {21, 7, 1}};

} // namespace

CLAIM("copy.2d-rectangle",
      .says = "A 2D copy moves height rows of width bytes, steps through each end by that end's "
              "own pitch, and leaves the bytes between the rows alone.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync")})
{
    with_2d_copies([](const auto& copy) {
        on_copy_routes(linear_copy_routes, {}, [&](const CopyEnds& ends) {
            check_rectangle(copy, ends, inner_rectangle, ends.kind);
        });
        variant("more rows than 16 bits count, at odd pitches", [&] {
            constexpr std::size_t rows = 66'000;
            const CopyEnds ends = copy_ends(copy_within_device, {.source_width = 5,
                                                                 .source_height = rows,
                                                                 .target_width = 3,
                                                                 .target_height = rows});
            check_rectangle(copy, ends, {.extent = {2, rows, 1}}, ends.kind);
        });
    });
}

CLAIM("copy.2d-default-infers-direction",
      .says = "A 2D copy with cudaMemcpyDefault infers the direction from the pointers.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_2d_copies([](const auto& copy) {
        on_copy_routes(linear_copy_routes, {}, [&](const CopyEnds& ends) {
            check_rectangle(copy, ends, inner_rectangle, cudaMemcpyDefault);
        });
    });
}

CLAIM("copy.2d-empty", .says = "A 2D copy of no width or no height succeeds and moves nothing.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync")},
      .remark = "The reference sets no least size. A copy of one byte is the contrast.")
{
    with_2d_copies([](const auto& copy) {
        const CopyEnds ends = copy_ends(copy_within_device);
        for (const cudaExtent extent : {cudaExtent{0, 3, 1}, {3, 0, 1}, {1, 1, 1}}) {
            check_rectangle(copy, ends, {.extent = extent}, ends.kind);
        }
    });
}

CLAIM("copy.2d-width-within-pitch",
      .says = "A 2D copy may be as wide as its pitches, and returns cudaErrorInvalidPitchValue if "
              "it is wider than either.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync")},
      .remark = "The reference forbids the wider copy, and lists this code for a bad pitch.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "single-row-pitch-code",
                  .correction = "The reference only implies the code. A copy of a single row that "
                                "is wider than its pitch returns cudaErrorInvalidValue; with more "
                                "rows it returns cudaErrorInvalidPitchValue.",
                  .seen = {{"cudaMemcpy2D, height 1", "cudaErrorInvalidValue"},
                           {"cudaMemcpy2DAsync, height 1", "cudaErrorInvalidValue"}}}})
{
    const CopyEnds ends = copy_ends(copy_within_device);
    with_2d_copies([&](const auto& copy) {
        for (const std::size_t height : {1U, 2U}) {
            variant(text("height ", height), [&] {
                const auto with_pitches = [&](std::size_t target, std::size_t source) {
                    return cleared(copy(ends.target.at(), target, ends.source.at(), source, 16,
                                        height, ends.kind));
                };
                CHECK(with_pitches(16, 16) == cudaSuccess);
                CHECK(with_pitches(15, 16) == cudaErrorInvalidPitchValue);
                CHECK(with_pitches(16, 15) == cudaErrorInvalidPitchValue);
            });
        }
    });
}

CLAIM("copy.2d-largest-pitch",
      .says = "A 2D copy works with a pitch as large as cudaDevAttrMaxPitch.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync"),
                  reference_type("cudaDevAttrMaxPitch")})
{
    const std::size_t pitch = largest_copy_pitch();
    with_2d_copies([&](const auto& copy) {
        const std::shared_ptr<char> rows = far_apart_copy_rows();
        const DeviceArray<char> sent(std::vector{'a', 'b'});
        const DeviceArray<char> returned(2);
        CHECK_SUCCEEDS(copy(rows.get(), pitch, sent, 1, 1, 2, cudaMemcpyDeviceToHost));
        CHECK_SUCCEEDS(copy(returned, 1, rows.get(), pitch, 1, 2, cudaMemcpyHostToDevice));
        CHECK(returned.read() == std::vector{'a', 'b'});
        CHECK(rows.get()[pitch] == 'b');
    });
}

CLAIM("copy.2d-pitch-limit",
      .says = "A 2D copy returns an error if either pitch is above cudaDevAttrMaxPitch.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync"),
                  reference_type("cudaDevAttrMaxPitch")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "max-pitch-unchecked",
           .correction = "A pitch one byte above cudaDevAttrMaxPitch is accepted for pageable "
                         "memory, as source and as target. The call returns cudaSuccess.",
           .seen = {{"cudaMemcpy2D, the source's", "cudaSuccess"},
                    {"cudaMemcpy2D, the target's", "cudaSuccess"},
                    {"cudaMemcpy2DAsync, the source's", "cudaSuccess"},
                    {"cudaMemcpy2DAsync, the target's", "cudaSuccess"}}}})
{
    const std::size_t pitch = largest_copy_pitch() + 1;
    const DeviceArray<char> device(32);
    const std::shared_ptr<char> rows = far_apart_copy_rows();
    with_2d_copies([&](const auto& copy) {
        variant("the source's", [&] {
            check_any_error(copy(device, 16, rows.get(), pitch, 16, 2, cudaMemcpyHostToDevice));
        });
        variant("the target's", [&] {
            check_any_error(copy(rows.get(), pitch, device, 16, 16, 2, cudaMemcpyDeviceToHost));
        });
    });
}

CLAIM("copy.2d-unlisted-direction",
      .says = "A 2D copy returns cudaErrorInvalidMemcpyDirection for a kind that cudaMemcpyKind "
              "does not list.",
      .sources = {reference("cudaMemcpy2D"), reference("cudaMemcpy2DAsync")})
{
    const DeviceArray<char> device(16);
    with_2d_copies([&](const auto& copy) {
        CHECK_FAILS(copy(device + 8, 4, device, 4, 2, 2, unlisted_copy_kind),
                    cudaErrorInvalidMemcpyDirection);
    });
}

CLAIM("copy.2d-async-is-queued",
      .says = "cudaMemcpy2DAsync between the device and pinned or device memory returns at once, "
              "and the copy takes its turn in the stream.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpy2DAsync")})
{
    check_copies_are_queued([](int* to, const int* from, cudaStream_t stream) {
        return cudaMemcpy2DAsync(to, 2, from, 2, 2, 2, cudaMemcpyDefault, stream);
    });
}
