#include "blocks.hpp"
#include "calls.hpp"

// The deprecated copies, which take a count of bytes where the 2D copies take a rectangle.
namespace {

using RunCopy =
    std::function<cudaError_t(const CopyEnds& ends, const CopyBox& run, cudaMemcpyKind kind)>;

using RunCheck = std::function<void(const RunCopy& copy, std::span<const CopyRoute> routes)>;

void with_runs_to_array(const RunCheck& check)
{
    with_async_copy("cudaMemcpyToArray", cudaMemcpyToArray, cudaMemcpyToArrayAsync,
                    [&](const auto& copy) {
                        const RunCopy to_array = [&](auto& ends, auto& run, auto kind) {
                            return copy(ends.target.array(), run.to.x, run.to.y,
                                        ends.source.at(run.from), run.extent.width, kind);
                        };
                        check(to_array, copy_routes_to_array);
                    });
}

void with_runs_from_array(const RunCheck& check)
{
    with_async_copy("cudaMemcpyFromArray", cudaMemcpyFromArray, cudaMemcpyFromArrayAsync,
                    [&](const auto& copy) {
                        const RunCopy from_array = [&](auto& ends, auto& run, auto kind) {
                            return copy(ends.target.at(run.to), ends.source.array(), run.from.x,
                                        run.from.y, run.extent.width, kind);
                        };
                        check(from_array, copy_routes_from_array);
                    });
}

cudaError_t run_between_arrays(const CopyEnds& ends, const CopyBox& run, cudaMemcpyKind kind)
{
    return cudaMemcpyArrayToArray(ends.target.array(), run.to.x, run.to.y, ends.source.array(),
                                  run.from.x, run.from.y, run.extent.width, kind);
}

void with_every_run_copy(const RunCheck& check)
{
    with_runs_to_array(check);
    with_runs_from_array(check);
    variant("cudaMemcpyArrayToArray",
            [&] { check(run_between_arrays, std::array{copy_between_arrays}); });
}

/// So that bytes are not mistaken for elements.
constexpr CopyShapes of_words{.element_bytes = 4};

constexpr CopyBox within_a_row{.to = {4, 2, 0}, .from = {8, 1, 0}, .extent = {20, 1, 1}};

void check_runs(const RunCopy& copy, std::span<const CopyRoute> routes)
{
    on_copy_routes(routes, of_words, [&](const CopyEnds& ends) {
        check_box_copied(copy(ends, within_a_row, ends.kind), ends, within_a_row);
    });
}

} // namespace

CLAIM("copy.run-to-array",
      .says = "cudaMemcpyToArray and its Async form put count bytes of host or device memory at "
              "the given row and byte of a CUDA array, and leave the rest alone.",
      .sources = {reference("cudaMemcpyToArray"), reference("cudaMemcpyToArrayAsync")})
{
    with_runs_to_array(check_runs);
}

CLAIM("copy.run-from-array",
      .says = "cudaMemcpyFromArray and its Async form take count bytes from the given row and byte "
              "of a CUDA array to host or device memory.",
      .sources = {reference("cudaMemcpyFromArray"), reference("cudaMemcpyFromArrayAsync")})
{
    with_runs_from_array(check_runs);
}

CLAIM("copy.run-array-to-array",
      .says = "cudaMemcpyArrayToArray copies count bytes from a row and byte of one CUDA array to "
              "a row and byte of another.",
      .sources = {reference("cudaMemcpyArrayToArray")})
{
    check_runs(run_between_arrays, std::array{copy_between_arrays});
}

CLAIM("copy.run-continues-in-next-row",
      .says = "A count of bytes that passes the end of a CUDA array's row goes on at the start of "
              "the next.",
      .sources = {reference("cudaMemcpyToArray"), reference("cudaMemcpyToArrayAsync"),
                  reference("cudaMemcpyFromArray"), reference("cudaMemcpyFromArrayAsync"),
                  reference("cudaMemcpyArrayToArray")},
      .remark = "Implied: the reference gives a starting point and a count, and does not limit the "
                "count to a row.")
{
    with_every_run_copy([](const RunCopy& copy, std::span<const CopyRoute> routes) {
        const CopyBox run{.to = {4, 2, 0}, .from = {8, 1, 0}, .extent = {180, 1, 1}};
        const CopyEnds ends = copy_ends(routes.back(), of_words);
        check_box_copied(copy(ends, run, ends.kind), ends, run);
    });
}

CLAIM("copy.run-default-infers-direction",
      .says = "The deprecated array copies infer their direction under cudaMemcpyDefault.",
      .sources = {reference("cudaMemcpyToArray"), reference("cudaMemcpyToArrayAsync"),
                  reference("cudaMemcpyFromArray"), reference("cudaMemcpyFromArrayAsync"),
                  reference("cudaMemcpyArrayToArray")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_every_run_copy([](const RunCopy& copy, std::span<const CopyRoute> routes) {
        on_copy_routes(routes, of_words, [&](const CopyEnds& ends) {
            check_box_copied(copy(ends, within_a_row, cudaMemcpyDefault), ends, within_a_row);
        });
    });
}

CLAIM("copy.run-unlisted-direction",
      .says = "The deprecated array copies return cudaErrorInvalidMemcpyDirection for a kind that "
              "cudaMemcpyKind does not list.",
      .sources = {reference("cudaMemcpyToArray"), reference("cudaMemcpyToArrayAsync"),
                  reference("cudaMemcpyFromArray"), reference("cudaMemcpyFromArrayAsync"),
                  reference("cudaMemcpyArrayToArray")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "cudaMemcpyToArray, cudaMemcpyFromArray and their Async forms "
                                "return success for an unlisted kind when the other end is device "
                                "memory. Only cudaMemcpyArrayToArray refuses it.",
                  .seen = {{"cudaMemcpyToArray", "cudaSuccess"},
                           {"cudaMemcpyToArrayAsync", "cudaSuccess"},
                           {"cudaMemcpyFromArray", "cudaSuccess"},
                           {"cudaMemcpyFromArrayAsync", "cudaSuccess"}}}})
{
    with_every_run_copy([](const RunCopy& copy, std::span<const CopyRoute> routes) {
        const CopyEnds ends = copy_ends(routes.back());
        CHECK_FAILS(copy(ends, within_a_row, unlisted_copy_kind), cudaErrorInvalidMemcpyDirection);
    });
}

CLAIM("copy.run-async-is-queued",
      .says = "cudaMemcpyToArrayAsync and cudaMemcpyFromArrayAsync with pinned or device memory "
              "return at once, and take their turns in the stream.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpyToArrayAsync"), reference("cudaMemcpyFromArrayAsync")})
{
    const CopyBlock between{CopyStorage::array, {2, 2, 1}, 1, copy_pattern(4)};
    check_copies_are_queued([&](int* to, const int* from, cudaStream_t stream) {
        MUST(cudaMemcpyToArrayAsync(between.array(), 0, 0, from, sizeof(int), cudaMemcpyDefault,
                                    stream));
        return cudaMemcpyFromArrayAsync(to, between.array(), 0, 0, sizeof(int), cudaMemcpyDefault,
                                        stream);
    });
}
