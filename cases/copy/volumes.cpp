#include "blocks.hpp"
#include "calls.hpp"

namespace {

using Copy3D = std::function<cudaError_t(const cudaMemcpy3DParms& parameters)>;

void with_3d_copies(const std::function<void(const Copy3D&)>& check)
{
    with_async_copy("cudaMemcpy3D", cudaMemcpy3D, cudaMemcpy3DAsync, [&](const auto& copy) {
        check([&](const cudaMemcpy3DParms& parameters) { return copy(&parameters); });
    });
}

constexpr CopyShapes of_bytes{.slices = 5};

constexpr CopyShapes of_words{.slices = 5, .element_bytes = 4};

constexpr CopyBox corner{.extent = {8, 4, 3}};

constexpr CopyBox inner_box{.to = {3, 2, 1}, .from = {5, 1, 2}, .extent = {21, 7, 3}};

void check_with_kind(const Copy3D& copy, const CopyEnds& ends, cudaMemcpyKind kind)
{
    cudaMemcpy3DParms parameters = copy_parameters(ends, inner_box);
    parameters.kind = kind;
    check_box_copied(copy(parameters), ends, inner_box);
}

} // namespace

CLAIM("copy.3d-box",
      .says = "A 3D copy between pitched pointers moves a box measured in bytes, rows and slices "
              "from one position to another, and leaves what surrounds it alone.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync"),
                  reference_type("cudaPitchedPtr")})
{
    with_3d_copies([](const Copy3D& copy) {
        on_copy_routes(linear_copy_routes, of_bytes,
                       [&](const CopyEnds& ends) { check_with_kind(copy, ends, ends.kind); });
    });
}

CLAIM("copy.3d-extent-in-elements",
      .says = "When a CUDA array takes part in a 3D copy, the extent counts that array's elements.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync"),
                  reference_type("cudaExtent")})
{
    with_3d_copies([](const Copy3D& copy) {
        on_copy_routes(copy_routes_with_arrays, of_words, [&](const CopyEnds& ends) {
            check_box_copied(copy(copy_parameters(ends, {.extent = {5, 4, 3}})), ends,
                             {.extent = {20, 4, 3}});
        });
    });
}

CLAIM("copy.3d-positions-in-own-elements",
      .says = "Each position of a 3D copy counts the elements of its own end: those of a CUDA "
              "array, but bytes for a pointer, even when the other end is an array.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync"),
                  reference_type("cudaPos")},
      .errata = {
          {.kind = ErratumKind::fault,
           .correction = "cudaMemcpy3D copies the wrong bytes between an array and a pointer with "
                         "an x offset. The pointer's x position counts the array's elements and "
                         "not bytes, so the copy succeeds at an offset that is too large by a "
                         "factor of the element size. The Async form does the same.",
           .seen = {{"cudaMemcpy3D, device to array"},
                    {"cudaMemcpy3D, array to device"},
                    {"cudaMemcpy3DAsync, device to array"},
                    {"cudaMemcpy3DAsync, array to device"}}}})
{
    const auto bytes_per_step = [](const CopyBlock& block) -> std::size_t {
        return block.array() == nullptr ? 1 : 4;
    };
    with_3d_copies([&](const Copy3D& copy) {
        on_copy_routes(copy_routes_with_arrays, of_words, [&](const CopyEnds& ends) {
            const CopyBox asked{.to = {4, 2, 1}, .from = {8, 1, 2}, .extent = {2, 4, 3}};
            check_box_copied(copy(copy_parameters(ends, asked)), ends,
                             {.to = {4 * bytes_per_step(ends.target), 2, 1},
                              .from = {8 * bytes_per_step(ends.source), 1, 2},
                              .extent = {8, 4, 3}});
            const CopyBox scaled{.to = {16, 2, 1}, .from = {32, 1, 2}, .extent = {8, 4, 3}};
            observe("both positions count the array's elements",
                    ends.target.read() == after_copying(ends, {scaled}));
        });
    });
}

CLAIM("copy.3d-default-infers-direction",
      .says = "A 3D copy with cudaMemcpyDefault infers the direction from its ends.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_3d_copies([](const Copy3D& copy) {
        const auto check = [&](const CopyEnds& ends) {
            check_with_kind(copy, ends, cudaMemcpyDefault);
        };
        on_copy_routes(linear_copy_routes, of_bytes, check);
        on_copy_routes(copy_routes_with_arrays, of_bytes, check);
    });
}

CLAIM("copy.3d-corrects-kind-for-arrays",
      .says = "A 3D copy whose kind puts a CUDA array on the host corrects the kind and copies.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "source-array-kind",
           .correction = "The kind is corrected only for an array that is the target. A kind that "
                         "puts a source array on the host returns cudaErrorInvalidValue.",
           .seen = {
               {"cudaMemcpy3D, array to pageable as cudaMemcpyHostToHost", "cudaErrorInvalidValue"},
               {"cudaMemcpy3D, array to device as cudaMemcpyHostToDevice", "cudaErrorInvalidValue"},
               {"cudaMemcpy3D, array to array as cudaMemcpyHostToHost", "cudaErrorInvalidValue"},
               {"cudaMemcpy3D, array to array as cudaMemcpyHostToDevice", "cudaErrorInvalidValue"},
               {"cudaMemcpy3DAsync, array to pageable as cudaMemcpyHostToHost",
                "cudaErrorInvalidValue"},
               {"cudaMemcpy3DAsync, array to device as cudaMemcpyHostToDevice",
                "cudaErrorInvalidValue"},
               {"cudaMemcpy3DAsync, array to array as cudaMemcpyHostToHost",
                "cudaErrorInvalidValue"},
               {"cudaMemcpy3DAsync, array to array as cudaMemcpyHostToDevice",
                "cudaErrorInvalidValue"}}}})
{
    using enum CopyStorage;
    const std::array<std::pair<CopyRoute, cudaMemcpyKind>, 7> mistakes{{
        {{pageable, array}, cudaMemcpyHostToHost},
        {{array, pageable}, cudaMemcpyHostToHost},
        {{device, array}, cudaMemcpyDeviceToHost},
        {{array, device}, cudaMemcpyHostToDevice},
        {{array, array}, cudaMemcpyHostToHost},
        {{array, array}, cudaMemcpyHostToDevice},
        {{array, array}, cudaMemcpyDeviceToHost},
    }};
    with_3d_copies([&](const Copy3D& copy) {
        for (const auto& mistake : mistakes) {
            const CopyRoute route = mistake.first;
            variant(text(route.from, " to ", route.to, " as ", mistake.second),
                    [&] { check_with_kind(copy, copy_ends(route, of_bytes), mistake.second); });
        }
    });
}

CLAIM("copy.3d-empty", .says = "A 3D copy whose extent has a zero succeeds and moves nothing.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")},
      .remark = "The reference sets no least extent. A copy of one byte is the contrast. A 2D "
                "array is allocated with a depth of zero, so reusing its extent copies nothing.")
{
    with_3d_copies([](const Copy3D& copy) {
        const CopyEnds ends = copy_ends(copy_device_to_array);
        for (const cudaExtent extent : {cudaExtent{0, 3, 1}, {3, 0, 1}, {3, 3, 0}, {1, 1, 1}}) {
            const CopyBox box{.extent = extent};
            check_box_copied(copy(copy_parameters(ends, box)), ends, box);
        }
    });
}

CLAIM("copy.3d-array-or-pointer",
      .says = "A 3D copy returns an error unless each end is either a CUDA array or a pointer, and "
              "not both.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")},
      .remark = "The reference promises an error for both, and only forbids neither.")
{
    const CopyEnds arrays = copy_ends(copy_between_arrays, of_bytes);
    const CopyEnds pointers = copy_ends(copy_within_device, of_bytes);
    with_3d_copies([&](const Copy3D& copy) {
        const auto check_refused = [&](const char* name, auto field, auto value) {
            cudaMemcpy3DParms parameters = copy_parameters(pointers, corner);
            parameters.*field = value;
            variant(name, [&] { check_any_error(copy(parameters)); });
        };
        check_refused("two sources", &cudaMemcpy3DParms::srcArray, arrays.source.array());
        check_refused("two targets", &cudaMemcpy3DParms::dstArray, arrays.target.array());
        check_refused("no source", &cudaMemcpy3DParms::srcPtr, cudaPitchedPtr{});
        check_refused("no target", &cudaMemcpy3DParms::dstPtr, cudaPitchedPtr{});
    });
}

CLAIM("copy.3d-element-sizes-match",
      .says = "A 3D copy between CUDA arrays returns an error if their elements differ in size.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")})
{
    const CopyEnds bytes = copy_ends(copy_between_arrays, of_bytes);
    const CopyEnds words = copy_ends(copy_between_arrays, of_words);
    with_3d_copies([&](const Copy3D& copy) {
        const auto between = [&](const CopyEnds& from, const CopyEnds& to) {
            cudaMemcpy3DParms parameters = copy_parameters(from, corner);
            parameters.dstArray = to.target.array();
            return copy(parameters);
        };
        variant("to wider elements", [&] { check_any_error(between(bytes, words)); });
        variant("to narrower elements", [&] { check_any_error(between(words, bytes)); });
    });
}

CLAIM("copy.3d-box-inside-ends",
      .says = "A 3D copy returns an error if its box does not lie inside both of its ends.",
      .sources = {reference("cudaMemcpy3D")},
      .remark = "The reference forbids such a box, and lists codes for a value or a pitch out of "
                "range. Each end is declared smaller than its memory, so no copy can overrun.")
{
    const CopyEnds ends = copy_ends(copy_within_device, of_bytes);
    cudaMemcpy3DParms fitting = copy_parameters(ends, corner);
    fitting.srcPtr = {ends.source.at(), 8, 8, 4};
    fitting.dstPtr = {ends.target.at(), 8, 8, 4};
    MUST(cudaMemcpy3D(&fitting));
    const auto check_shifted = [&](const char* name, cudaPos from, cudaPos to) {
        cudaMemcpy3DParms shifted = fitting;
        shifted.srcPos = from;
        shifted.dstPos = to;
        variant(name, [&] { check_any_error(cudaMemcpy3D(&shifted)); });
    };
    check_shifted("past the source's width", {1, 0, 0}, {});
    check_shifted("past the source's height", {0, 1, 0}, {});
    check_shifted("past the target's width", {}, {1, 0, 0});
    check_shifted("past the target's height", {}, {0, 1, 0});
}

CLAIM("copy.3d-pitch-limit",
      .says = "A 3D copy returns an error if either pitch is above cudaDevAttrMaxPitch.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync"),
                  reference_type("cudaDevAttrMaxPitch")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "max-pitch-unchecked",
           .correction = "A pitch one byte above cudaDevAttrMaxPitch is accepted for pageable "
                         "memory, as source and as target. The call returns cudaSuccess.",
           .seen = {{"cudaMemcpy3D, the source's", "cudaSuccess"},
                    {"cudaMemcpy3D, the target's", "cudaSuccess"},
                    {"cudaMemcpy3DAsync, the source's", "cudaSuccess"},
                    {"cudaMemcpy3DAsync, the target's", "cudaSuccess"}}}})
{
    const DeviceArray<char> device(32);
    const std::shared_ptr<char> rows = far_apart_copy_rows();
    const cudaPitchedPtr packed{device, 16, 16, 2};
    const cudaPitchedPtr spread{rows.get(), largest_copy_pitch() + 1, 16, 2};
    with_3d_copies([&](const Copy3D& copy) {
        const auto between = [&](cudaPitchedPtr from, cudaPitchedPtr to, cudaMemcpyKind kind) {
            return copy({nullptr, {}, from, nullptr, {}, to, {16, 2, 1}, kind});
        };
        variant("the source's",
                [&] { check_any_error(between(spread, packed, cudaMemcpyHostToDevice)); });
        variant("the target's",
                [&] { check_any_error(between(packed, spread, cudaMemcpyDeviceToHost)); });
    });
}

CLAIM("copy.3d-takes-allocated-pitch",
      .says = "A pitched pointer from cudaMalloc3D is valid as either end of a 3D copy.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")})
{
    with_3d_copies([](const Copy3D& copy) {
        for (const std::size_t width : {1U, 513U, 70'001U}) {
            const CopyEnds ends = copy_ends(copy_within_device, {2, 1, width, 2, width, 2});
            const CopyBox whole{.extent = {width, 2, 2}};
            cudaPitchedPtr allocated{};
            OwnedDeviceMemory owner;
            MUST(cudaMalloc3D(&allocated, whole.extent));
            *owner.put() = allocated.ptr;
            cudaMemcpy3DParms there = copy_parameters(ends, whole);
            cudaMemcpy3DParms back = there;
            there.dstPtr = allocated;
            back.srcPtr = allocated;
            CHECK_SUCCEEDS(copy(there));
            check_box_copied(copy(back), ends, whole);
        }
    });
}

CLAIM("copy.3d-unlisted-direction",
      .says = "A 3D copy returns cudaErrorInvalidMemcpyDirection for a kind that cudaMemcpyKind "
              "does not list.",
      .sources = {reference("cudaMemcpy3D"), reference("cudaMemcpy3DAsync")})
{
    const CopyEnds ends = copy_ends(copy_within_device, of_bytes);
    cudaMemcpy3DParms parameters = copy_parameters(ends, corner);
    parameters.kind = unlisted_copy_kind;
    with_3d_copies([&](const Copy3D& copy) {
        CHECK_FAILS(copy(parameters), cudaErrorInvalidMemcpyDirection);
    });
}

CLAIM("copy.3d-async-positions-below-2048",
      .says = "cudaMemcpy3DAsync takes only positions below 2048 in a CUDA array.",
      .sources = {reference("cudaMemcpy3DAsync")},
      .remark = "The reference forbids higher positions without naming an error. They lie well "
                "inside this array.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction =
                      "The reference forbids such positions for the Async form alone, and only "
                      "implies an error. A position of 2048 is accepted, and the copy lands there.",
                  .seen = {{"2048", "cudaSuccess"}}}})
{
    const CopyEnds ends = copy_ends(copy_device_to_array, {.target_width = 4096});
    const Stream stream;
    const auto copy_to = [&](std::size_t x) {
        const cudaMemcpy3DParms parameters = copy_parameters(ends, {{x, 0, 0}, {}, {1, 1, 1}});
        return cudaMemcpy3DAsync(&parameters, stream);
    };
    variant("2047", [&] { check_box_copied(copy_to(2047), ends, {{2047, 0, 0}, {}, {1, 1, 1}}); });
    variant("2048", [&] {
        check_any_error(copy_to(2048));
        observe("the byte arrives", ends.target.read().at(2048) == ends.source.initial().front());
    });
}

CLAIM("copy.3d-async-is-queued",
      .says = "cudaMemcpy3DAsync between the device and pinned or device memory returns at once, "
              "and the copy takes its turn in the stream.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpy3DAsync")})
{
    check_copies_are_queued([](int* to, int* from, cudaStream_t stream) {
        cudaMemcpy3DParms parameters{};
        parameters.srcPtr = {from, 1, 1, 2};
        parameters.dstPtr = {to, 1, 1, 2};
        parameters.extent = {1, 2, 2};
        parameters.kind = cudaMemcpyDefault;
        return cudaMemcpy3DAsync(&parameters, stream);
    });
}
