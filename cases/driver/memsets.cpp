#include "driver.hpp"

namespace {

using Bytes = std::vector<unsigned char>;

/// No two of its bytes are alike, so that their order shows.
constexpr unsigned word = 0x44332211;
constexpr unsigned short half = 0x2211;
constexpr unsigned char byte = 0x11;

/// The pitch is in bytes, and the width in values. The linear functions set one row.
struct Rows {
    CUdeviceptr start;
    std::size_t pitch;
    std::size_t width;
    std::size_t height;
    CUstream stream;
};

struct Setter {
    const char* name;
    std::size_t value_bytes;
    std::size_t height;
    CUresult (*call)(const Rows& rows);
};

/// The call's arguments after the address are written in terms of `r`, the rows.
#define DRIVER_SETTER(value_bytes, height, function, ...)                                          \
    Setter                                                                                         \
    {                                                                                              \
        #function, value_bytes, height,                                                            \
            [](const Rows& r) { return function(r.start, __VA_ARGS__); }                           \
    }

constexpr auto d8 = DRIVER_SETTER(1, 1, cuMemsetD8, byte, r.width);
constexpr auto d16 = DRIVER_SETTER(2, 1, cuMemsetD16, half, r.width);
constexpr auto d32 = DRIVER_SETTER(4, 1, cuMemsetD32, word, r.width);
constexpr auto d8_async = DRIVER_SETTER(1, 1, cuMemsetD8Async, byte, r.width, r.stream);
constexpr auto d16_async = DRIVER_SETTER(2, 1, cuMemsetD16Async, half, r.width, r.stream);
constexpr auto d32_async = DRIVER_SETTER(4, 1, cuMemsetD32Async, word, r.width, r.stream);
constexpr auto d2d8 = DRIVER_SETTER(1, 3, cuMemsetD2D8, r.pitch, byte, r.width, r.height);
constexpr auto d2d16 = DRIVER_SETTER(2, 3, cuMemsetD2D16, r.pitch, half, r.width, r.height);
constexpr auto d2d32 = DRIVER_SETTER(4, 3, cuMemsetD2D32, r.pitch, word, r.width, r.height);
constexpr auto d2d8_async =
    DRIVER_SETTER(1, 3, cuMemsetD2D8Async, r.pitch, byte, r.width, r.height, r.stream);
constexpr auto d2d16_async =
    DRIVER_SETTER(2, 3, cuMemsetD2D16Async, r.pitch, half, r.width, r.height, r.stream);
constexpr auto d2d32_async =
    DRIVER_SETTER(4, 3, cuMemsetD2D32Async, r.pitch, word, r.width, r.height, r.stream);

constexpr std::size_t canvas_bytes = 256;

/// Five values in each row, with the start and the pitch aligned no further than they must be.
Rows rows_in(const void* canvas, const Setter& setter, CUstream stream = nullptr)
{
    return {driver_address(canvas) + (5 * setter.value_bytes), 9 * setter.value_bytes, 5,
            setter.height, stream};
}

/// A canvas of zeros after the memset.
Bytes after_setting(const void* canvas, const Setter& setter, const Rows& rows)
{
    Bytes bytes(canvas_bytes);
    const std::size_t first = rows.start - driver_address(canvas);
    for (std::size_t y = 0; y < rows.height; ++y) {
        for (std::size_t x = 0; x < rows.width; ++x) {
            std::memcpy(&bytes.at(first + (y * rows.pitch) + (x * setter.value_bytes)), &word,
                        setter.value_bytes);
        }
    }
    return bytes;
}

void check_fills(const Setter& setter)
{
    const DeviceArray<unsigned char> canvas(canvas_bytes);
    const Stream stream;
    const Rows rows = rows_in(canvas, setter, stream);
    CHECK_SUCCEEDS(setter.call(rows));
    CHECK(mismatches(canvas.read(), after_setting(canvas, setter, rows)) == 0);
}

void check_one_row_without_pitch(const Setter& setter)
{
    const DeviceArray<unsigned char> canvas(canvas_bytes);
    Rows rows = rows_in(canvas, setter);
    rows.pitch = 0;
    rows.height = 1;
    CHECK_SUCCEEDS(setter.call(rows));
    CHECK(mismatches(canvas.read(), after_setting(canvas, setter, rows)) == 0);
}

/// The memset must return while `stream` is held, and then run between the kernels around it.
void check_takes_its_turn(const Setter& setter, CUstream stream)
{
    const DeviceValue<int> target;
    const Rows rows{driver_address(target), sizeof(int), sizeof(int) / setter.value_bytes, 1,
                    stream};
    MUST(setter.call(rows)); // the first use may load a kernel
    const int value = target.read();
    CHECK(value != 0);
    const Gate gate{stream};
    storing(target, 7).queue(stream);
    CHECK(gate.while_closed([&] {
        MUST(setter.call(rows));
        adding(target, 1).queue(stream);
    }) == Call::returns);
    CHECK(target.read() == value + 1);
}

void check_turn_in_stream(const Setter& setter)
{
    check_takes_its_turn(setter, Stream{cudaStreamNonBlocking});
}

void check_turn_in_default_stream(const Setter& setter)
{
    check_takes_its_turn(setter, nullptr);
}

void check_pinned_set_on_return(const Setter& setter)
{
    const PinnedArray<unsigned char> canvas(canvas_bytes);
    const Rows rows = rows_in(canvas, setter);
    keep_busy(nullptr, 500us); // so that a memset that was merely queued is still pending
    MUST(setter.call(rows));
    const Bytes on_return(canvas.data(), canvas + canvas_bytes);
    synchronize();
    CHECK(mismatches(on_return, after_setting(canvas, setter, rows)) == 0);
}

void with_each(std::initializer_list<Setter> setters, void (*check)(const Setter&))
{
    for (const Setter& setter : setters) {
        variant(setter.name, [&] { check(setter); });
    }
}

/// What an Async memset returns while its stream is captured, so that it never runs.
CUresult result_in_capture(const Setter& setter, Rows rows)
{
    const Stream stream{cudaStreamNonBlocking};
    rows.stream = stream;
    MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    const Finally discard{[&] {
        CUgraph graph = nullptr;
        if (cuStreamEndCapture(stream, &graph) == CUDA_SUCCESS) {
            cuGraphDestroy(graph);
        }
    }};
    return setter.call(rows);
}

/// A misaligned store could fault, so the plain form is tried only once its Async form has refused.
void check_misaligned_refused(const Setter& plain, const Setter& async,
                              void (*misalign)(Rows& rows, std::size_t bytes))
{
    const DeviceArray<unsigned char> canvas(canvas_bytes);
    Rows rows = rows_in(canvas, plain);
    misalign(rows, plain.value_bytes / 2);
    CUresult captured = CUDA_SUCCESS;
    variant(async.name, [&] {
        captured = result_in_capture(async, rows);
        check_any_error(captured);
    });
    if (captured != CUDA_SUCCESS) {
        variant(plain.name, [&] { check_any_error(plain.call(rows)); });
    }
}

} // namespace

TABLE(.remark = "The memory around the values must stay as it was.");
ROW("driver.memset.d8", check_fills(d8),
    .says = "cuMemsetD8 sets as many 8-bit values as it is told to, from any byte.",
    .sources = {reference("cuMemsetD8")});
ROW("driver.memset.d8-async", check_fills(d8_async),
    .says = "cuMemsetD8Async sets as many 8-bit values as it is told to, from any byte.",
    .sources = {reference("cuMemsetD8Async")});
ROW("driver.memset.d16-async", check_fills(d16_async),
    .says =
        "cuMemsetD16Async sets as many 16-bit values as it is told to, from any two-byte boundary.",
    .sources = {reference("cuMemsetD16Async")});
ROW("driver.memset.d32", check_fills(d32),
    .says = "cuMemsetD32 sets as many 32-bit values as it is told to, from any four-byte boundary.",
    .sources = {reference("cuMemsetD32")});
ROW("driver.memset.d32-async", check_fills(d32_async),
    .says = "cuMemsetD32Async sets as many 32-bit values as it is told to, from any four-byte "
            "boundary.",
    .sources = {reference("cuMemsetD32Async")});
ROW("driver.memset.d2d8", check_fills(d2d8),
    .says =
        "cuMemsetD2D8 sets rows of 8-bit values, with the width in values and the pitch in bytes.",
    .sources = {reference("cuMemsetD2D8")});
ROW("driver.memset.d2d8-async", check_fills(d2d8_async),
    .says = "cuMemsetD2D8Async sets rows of 8-bit values, with the width in values and the pitch "
            "in bytes.",
    .sources = {reference("cuMemsetD2D8Async")});
ROW("driver.memset.d2d16", check_fills(d2d16),
    .says = "cuMemsetD2D16 sets rows of 16-bit values, with the width in values and the pitch in "
            "bytes.",
    .sources = {reference("cuMemsetD2D16")});
ROW("driver.memset.d2d16-async", check_fills(d2d16_async),
    .says = "cuMemsetD2D16Async sets rows of 16-bit values, with the width in values and the pitch "
            "in bytes.",
    .sources = {reference("cuMemsetD2D16Async")});
ROW("driver.memset.d2d32", check_fills(d2d32),
    .says = "cuMemsetD2D32 sets rows of 32-bit values, with the width in values and the pitch in "
            "bytes.",
    .sources = {reference("cuMemsetD2D32")});
ROW("driver.memset.d2d32-async", check_fills(d2d32_async),
    .says = "cuMemsetD2D32Async sets rows of 32-bit values, with the width in values and the pitch "
            "in bytes.",
    .sources = {reference("cuMemsetD2D32Async")});
ROW("driver.memset.one-row-needs-no-pitch",
    with_each({d2d8, d2d16, d2d32, d2d8_async, d2d16_async, d2d32_async},
              check_one_row_without_pitch),
    .says = "cuMemsetD2D8 and the other 2D memsets do not use the pitch when they set one row.",
    .sources = {reference("cuMemsetD2D8"), reference("cuMemsetD2D16"), reference("cuMemsetD2D32"),
                reference("cuMemsetD2D8Async"), reference("cuMemsetD2D16Async"),
                reference("cuMemsetD2D32Async")});

TABLE(.sources = {reference_section("API synchronization behavior")});
ROW("driver.memset.async-is-queued",
    with_each({d8_async, d16_async, d32_async, d2d8_async, d2d16_async, d2d32_async},
              check_turn_in_stream),
    .says = "cuMemsetD8Async and the other Async memsets return at once, and take their turns in "
            "the stream.",
    .sources = {reference("cuMemsetD8Async"), reference("cuMemsetD16Async"),
                reference("cuMemsetD32Async"), reference("cuMemsetD2D8Async"),
                reference("cuMemsetD2D16Async"), reference("cuMemsetD2D32Async")});
ROW("driver.memset.async-in-null-stream",
    with_each({d8_async, d2d32_async}, check_turn_in_default_stream),
    .says = "Given a null stream, cuMemsetD8Async and cuMemsetD2D32Async return at once, and take "
            "their turns in the default stream.",
    .sources = {reference("cuMemsetD8Async"), reference("cuMemsetD2D32Async")});
ROW("driver.memset.device-does-not-wait",
    with_each({d8, d16, d32, d2d8, d2d16, d2d32}, check_turn_in_default_stream),
    .says = "On device memory, cuMemsetD8 and the other memsets without a stream return at once, "
            "and take their turns in the default stream.",
    .sources = {reference("cuMemsetD8"), reference("cuMemsetD16"), reference("cuMemsetD32"),
                reference("cuMemsetD2D8"), reference("cuMemsetD2D16"), reference("cuMemsetD2D32")});
ROW("driver.memset.pinned-complete-on-return",
    with_each({d8, d16, d32, d2d8, d2d16, d2d32}, check_pinned_set_on_return),
    .says = "On pinned host memory, cuMemsetD8 and the other memsets without a stream have "
            "finished when they return.",
    .sources = {reference("cuMemsetD8"), reference("cuMemsetD16"), reference("cuMemsetD32"),
                reference("cuMemsetD2D8"), reference("cuMemsetD2D16"), reference("cuMemsetD2D32")},
    .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});

CLAIM("driver.memset.address-alignment",
      .says = "cuMemsetD16, cuMemsetD32 and their 2D and Async forms refuse an address that is not "
              "aligned for their values.",
      .sources = {reference("cuMemsetD16"), reference("cuMemsetD16Async"), reference("cuMemsetD32"),
                  reference("cuMemsetD32Async"), reference("cuMemsetD2D16"),
                  reference("cuMemsetD2D16Async"), reference("cuMemsetD2D32"),
                  reference("cuMemsetD2D32Async")},
      .remark = "The reference demands the alignment, and only implies a refusal. The Async forms "
                "are tried in a capture.")
{
    const auto misalign = [](Rows& rows, std::size_t bytes) { rows.start += bytes; };
    check_misaligned_refused(d16, d16_async, misalign);
    check_misaligned_refused(d32, d32_async, misalign);
    check_misaligned_refused(d2d16, d2d16_async, misalign);
    check_misaligned_refused(d2d32, d2d32_async, misalign);
}

CLAIM("driver.memset.pitch-alignment",
      .says = "cuMemsetD2D16, cuMemsetD2D32 and their Async forms refuse a pitch that is not "
              "aligned for their values.",
      .sources = {reference("cuMemsetD2D16"), reference("cuMemsetD2D16Async"),
                  reference("cuMemsetD2D32"), reference("cuMemsetD2D32Async")},
      .remark = "The reference demands the alignment, and only implies a refusal. The Async forms "
                "are tried in a capture.")
{
    const auto misalign = [](Rows& rows, std::size_t bytes) { rows.pitch += bytes; };
    check_misaligned_refused(d2d16, d2d16_async, misalign);
    check_misaligned_refused(d2d32, d2d32_async, misalign);
}
