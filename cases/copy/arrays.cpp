#include "blocks.hpp"
#include "calls.hpp"

namespace {

/// Any of the 2D copies that involve a CUDA array. The pitch is that of the linear end, if any.
using ArrayCopy = std::function<cudaError_t(const CopyEnds& ends, const CopyBox& box,
                                            std::size_t pitch, cudaMemcpyKind kind)>;

using ArrayCheck = std::function<void(const ArrayCopy& copy, CopyRoute route)>;

void with_copies_to_array(const ArrayCheck& check)
{
    with_async_copy(
        "cudaMemcpy2DToArray", cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync,
        [&](const auto& copy) {
            const ArrayCopy to_array = [&](auto& ends, auto& box, auto pitch, auto kind) {
                return copy(ends.target.array(), box.to.x, box.to.y, ends.source.at(box.from),
                            pitch, box.extent.width, box.extent.height, kind);
            };
            check(to_array, copy_device_to_array);
        });
}

void with_copies_from_array(const ArrayCheck& check)
{
    with_async_copy(
        "cudaMemcpy2DFromArray", cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync,
        [&](const auto& copy) {
            const ArrayCopy from_array = [&](auto& ends, auto& box, auto pitch, auto kind) {
                return copy(ends.target.at(box.to), pitch, ends.source.array(), box.from.x,
                            box.from.y, box.extent.width, box.extent.height, kind);
            };
            check(from_array, copy_array_to_device);
        });
}

cudaError_t array_to_array(const CopyEnds& ends, const CopyBox& box, std::size_t /*pitch*/,
                           cudaMemcpyKind kind)
{
    return cudaMemcpy2DArrayToArray(ends.target.array(), box.to.x, box.to.y, ends.source.array(),
                                    box.from.x, box.from.y, box.extent.width, box.extent.height,
                                    kind);
}

void with_every_array_copy(const ArrayCheck& check)
{
    with_copies_to_array(check);
    with_copies_from_array(check);
    variant("cudaMemcpy2DArrayToArray", [&] { check(array_to_array, copy_between_arrays); });
}

std::size_t linear_pitch(const CopyEnds& ends)
{
    return (ends.source.array() == nullptr ? ends.source : ends.target).pitch();
}

void check_array_copy(const ArrayCopy& copy, const CopyEnds& ends, const CopyBox& box,
                      cudaMemcpyKind kind)
{
    check_box_copied(copy(ends, box, linear_pitch(ends), kind), ends, box);
}

constexpr CopyBox rectangle{.to = {4, 2, 0}, .from = {8, 1, 0}, .extent = {20, 7, 1}};

} // namespace

CLAIM("copy.2d-to-array",
      .says = "A 2D copy to a CUDA array puts pitched rows of host or device memory at the given "
              "column and row, and leaves the rest of the array alone.",
      .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync")},
      .quick = true)
{
    with_copies_to_array([](const ArrayCopy& copy, CopyRoute) {
        on_copy_routes(copy_routes_to_array, {}, [&](const CopyEnds& ends) {
            check_array_copy(copy, ends, rectangle, ends.kind);
        });
    });
}

CLAIM("copy.2d-from-array",
      .says = "A 2D copy from a CUDA array takes the rectangle at the given column and row to "
              "pitched host or device memory, and leaves the bytes between the rows alone.",
      .sources = {reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync")})
{
    with_copies_from_array([](const ArrayCopy& copy, CopyRoute) {
        on_copy_routes(copy_routes_from_array, {}, [&](const CopyEnds& ends) {
            check_array_copy(copy, ends, rectangle, ends.kind);
        });
    });
}

CLAIM("copy.2d-array-to-array",
      .says = "cudaMemcpy2DArrayToArray copies a rectangle from a place in one CUDA array to a "
              "place in another, and leaves the rest of that array alone.",
      .sources = {reference("cudaMemcpy2DArrayToArray")})
{
    const CopyEnds ends = copy_ends(copy_between_arrays);
    check_array_copy(array_to_array, ends, rectangle, ends.kind);
}

CLAIM(
    "copy.2d-array-columns-in-bytes",
    .says = "The 2D copies count a CUDA array's columns and the width in bytes, not in elements.",
    .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync"),
                reference("cudaMemcpy2DArrayToArray")},
    .remark = "The reference does not say whether they may split an element, so that is observed.")
{
    with_every_array_copy([](const ArrayCopy& copy, CopyRoute route) {
        const CopyEnds ends = copy_ends(route, {.element_bytes = 4});
        check_array_copy(copy, ends, rectangle, ends.kind);
        const auto result_of = [&](const CopyBox& box) {
            return cleared(copy(ends, box, linear_pitch(ends), ends.kind));
        };
        observe("a column inside an element", result_of({{1, 0, 0}, {1, 0, 0}, {4, 2, 1}}));
        observe("a width inside an element", result_of({.extent = {3, 2, 1}}));
    });
}

CLAIM("copy.2d-array-default-infers-direction",
      .says = "A 2D copy to or from a CUDA array infers its direction under cudaMemcpyDefault.",
      .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                  reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync"),
                  reference("cudaMemcpy2DArrayToArray")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    const auto inferring_on = [](std::span<const CopyRoute> routes) {
        return [routes](const ArrayCopy& copy, CopyRoute) {
            on_copy_routes(routes, {}, [&](const CopyEnds& ends) {
                check_array_copy(copy, ends, rectangle, cudaMemcpyDefault);
            });
        };
    };
    with_copies_to_array(inferring_on(copy_routes_to_array));
    with_copies_from_array(inferring_on(copy_routes_from_array));
    variant("cudaMemcpy2DArrayToArray", [] {
        check_array_copy(array_to_array, copy_ends(copy_between_arrays), rectangle,
                         cudaMemcpyDefault);
    });
}

CLAIM("copy.2d-array-unlisted-direction",
      .says = "A 2D copy to or from a CUDA array returns cudaErrorInvalidMemcpyDirection for a "
              "kind that cudaMemcpyKind does not list.",
      .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                  reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync"),
                  reference("cudaMemcpy2DArrayToArray")})
{
    with_every_array_copy([](const ArrayCopy& copy, CopyRoute route) {
        const CopyEnds ends = copy_ends(route);
        CHECK_FAILS(copy(ends, rectangle, linear_pitch(ends), unlisted_copy_kind),
                    cudaErrorInvalidMemcpyDirection);
    });
}

CLAIM("copy.2d-array-right-edge",
      .says = "A 2D copy may reach the right edge of a CUDA array, and returns "
              "cudaErrorInvalidValue if its column and width pass that edge.",
      .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                  reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync"),
                  reference("cudaMemcpy2DArrayToArray")},
      .remark = "The reference forbids passing it, and lists this code for a value out of range.")
{
    with_every_array_copy([](const ArrayCopy& copy, CopyRoute route) {
        const CopyEnds ends = copy_ends(route);
        const auto check_edge = [&](const CopyBlock& block, cudaPos CopyBox::* position) {
            if (block.array() == nullptr) {
                return;
            }
            CopyBox box{.extent = {8, 2, 1}};
            (box.*position).x = block.pitch() - 8;
            CHECK_SUCCEEDS(copy(ends, box, linear_pitch(ends), ends.kind));
            ++(box.*position).x;
            CHECK_FAILS(copy(ends, box, linear_pitch(ends), ends.kind), cudaErrorInvalidValue);
        };
        check_edge(ends.source, &CopyBox::from);
        check_edge(ends.target, &CopyBox::to);
    });
}

CLAIM("copy.2d-array-width-within-pitch",
      .says =
          "A 2D copy to or from a CUDA array may be as wide as the pitch of its linear end, and "
          "returns cudaErrorInvalidPitchValue if it is wider.",
      .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                  reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync")},
      .remark = "The reference forbids the wider copy, and lists this code for a bad pitch.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "single-row-pitch-code",
                  .correction = "The reference only implies the code. A copy of a single row that "
                                "is wider than its pitch returns cudaErrorInvalidValue; with more "
                                "rows it returns cudaErrorInvalidPitchValue.",
                  .seen = {{"cudaMemcpy2DToArray, height 1", "cudaErrorInvalidValue"},
                           {"cudaMemcpy2DToArrayAsync, height 1", "cudaErrorInvalidValue"},
                           {"cudaMemcpy2DFromArray, height 1", "cudaErrorInvalidValue"},
                           {"cudaMemcpy2DFromArrayAsync, height 1", "cudaErrorInvalidValue"}}}})
{
    const ArrayCheck check = [](const ArrayCopy& copy, CopyRoute route) {
        const CopyEnds ends = copy_ends(route);
        for (const std::size_t height : {1U, 2U}) {
            variant(text("height ", height), [&] {
                const CopyBox box{.extent = {16, height, 1}};
                CHECK_SUCCEEDS(copy(ends, box, 16, ends.kind));
                CHECK_FAILS(copy(ends, box, 15, ends.kind), cudaErrorInvalidPitchValue);
            });
        }
    };
    with_copies_to_array(check);
    with_copies_from_array(check);
}

CLAIM(
    "copy.2d-array-pitch-limit",
    .says = "A 2D copy to or from a CUDA array returns an error if the pitch of its linear end is "
            "above cudaDevAttrMaxPitch.",
    .sources = {reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DToArrayAsync"),
                reference("cudaMemcpy2DFromArray"), reference("cudaMemcpy2DFromArrayAsync"),
                reference_type("cudaDevAttrMaxPitch")},
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "max-pitch-unchecked",
                .correction = "A pitch one byte above cudaDevAttrMaxPitch is accepted for pageable "
                              "memory, as source and as target. The call returns cudaSuccess.",
                .seen = {{"cudaMemcpy2DToArray", "cudaSuccess"},
                         {"cudaMemcpy2DToArrayAsync", "cudaSuccess"},
                         {"cudaMemcpy2DFromArray", "cudaSuccess"},
                         {"cudaMemcpy2DFromArrayAsync", "cudaSuccess"}}}})
{
    const std::size_t pitch = largest_copy_pitch() + 1;
    const CopyBlock block{CopyStorage::array, {16, 2, 1}, 1, copy_pattern(32)};
    const std::shared_ptr<char> rows = far_apart_copy_rows();
    with_async_copy("cudaMemcpy2DToArray", cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync,
                    [&](const auto& copy) {
                        check_any_error(copy(block.array(), 0, 0, rows.get(), pitch, 16, 2,
                                             cudaMemcpyHostToDevice));
                    });
    with_async_copy("cudaMemcpy2DFromArray", cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync,
                    [&](const auto& copy) {
                        check_any_error(copy(rows.get(), pitch, block.array(), 0, 0, 16, 2,
                                             cudaMemcpyDeviceToHost));
                    });
}

CLAIM("copy.2d-array-async-is-queued",
      .says = "The asynchronous 2D copies between a CUDA array and pinned or device memory return "
              "at once, and take their turns in the stream.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpy2DToArrayAsync"), reference("cudaMemcpy2DFromArrayAsync")})
{
    const CopyBlock between{CopyStorage::array, {2, 2, 1}, 1, copy_pattern(4)};
    check_copies_are_queued([&](int* to, const int* from, cudaStream_t stream) {
        MUST(cudaMemcpy2DToArrayAsync(between.array(), 0, 0, from, 2, 2, 2, cudaMemcpyDefault,
                                      stream));
        return cudaMemcpy2DFromArrayAsync(to, 2, between.array(), 0, 0, 2, 2, cudaMemcpyDefault,
                                          stream);
    });
}
