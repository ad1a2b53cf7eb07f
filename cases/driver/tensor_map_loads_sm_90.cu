#include "tensor_request.hpp"

#include <optional>

// NOLINTBEGIN(bugprone-branch-clone): it takes all asm statements for the same
namespace {

constexpr unsigned capacity = 4 * KiB; // of a box
constexpr std::uint8_t untouched = 0xEE;

/// Where a load begins. The innermost coordinate must lie on a boundary of 16 bytes.
struct Origin {
    int at[5]{};
    std::uint16_t shift{}; ///< of an im2col load, in each dimension of an image
};

struct Loaded {
    std::uint8_t bytes[capacity];
    bool has_arrived;
};

// %0 is the destination, %1 the map, %2 the barrier, %3 to %7 the origin and %8 the shift.
#define LOAD(dimensions, mode, coordinates, shifts)                                                \
    asm volatile("cp.async.bulk.tensor." dimensions ".shared::cluster.global." mode                \
                 ".mbarrier::complete_tx::bytes [%0], [%1, {" coordinates "}], [%2]" shifts        \
                 ";" ::"r"(to),                                                                    \
                 "l"(map), "r"(barrier), "r"(from.at[0]), "r"(from.at[1]), "r"(from.at[2]),        \
                 "r"(from.at[3]), "r"(from.at[4]), "h"(from.shift)                                 \
                 : "memory")

__device__ void begin_load(unsigned to, const CUtensorMap* map, unsigned barrier,
                           const Origin& from, unsigned rank, bool is_im2col)
{
    switch (is_im2col ? 10 + rank : rank) {
    case 1:
        LOAD("1d", "tile", "%3", "");
        break;
    case 2:
        LOAD("2d", "tile", "%3, %4", "");
        break;
    case 3:
        LOAD("3d", "tile", "%3, %4, %5", "");
        break;
    case 4:
        LOAD("4d", "tile", "%3, %4, %5, %6", "");
        break;
    case 5:
        LOAD("5d", "tile", "%3, %4, %5, %6, %7", "");
        break;
    case 13:
        LOAD("3d", "im2col", "%3, %4, %5", ", {%8}");
        break;
    case 14:
        LOAD("4d", "im2col", "%3, %4, %5, %6", ", {%8, %8}");
        break;
    case 15:
        LOAD("5d", "im2col", "%3, %4, %5, %6, %7", ", {%8, %8, %8}");
        break;
    default:
        break;
    }
}

__device__ bool has_completed(unsigned barrier)
{
    unsigned is_done = 0;
    asm volatile("{ .reg .pred done; mbarrier.test_wait.parity.shared::cta.b64 done, [%1], 0; "
                 "selp.u32 %0, 1, 0, done; }"
                 : "=r"(is_done)
                 : "r"(barrier)
                 : "memory");
    return is_done != 0;
}

__global__ void load_box(const __grid_constant__ CUtensorMap map, Origin from, unsigned rank,
                         bool is_im2col, unsigned bytes, Loaded* loaded)
{
    constexpr unsigned swizzle_period = 1024;
    __shared__ std::uint64_t arrivals;
    __shared__ std::uint8_t room[swizzle_period + (4 * capacity)]; // also for a box that is wrong
    const auto start = static_cast<unsigned>(__cvta_generic_to_shared(room));
    const unsigned to = (start + swizzle_period - 1) / swizzle_period * swizzle_period;
    const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&arrivals));
    volatile std::uint8_t* const box = room + (to - start);
    for (unsigned index = threadIdx.x; index < capacity; index += blockDim.x) {
        box[index] = untouched;
    }
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                     "r"(bytes)
                     : "memory");
        begin_load(to, &map, barrier, from, rank, is_im2col);
        loaded->has_arrived =
            spin_until([&] { return has_completed(barrier); }, 50'000) || has_completed(barrier);
    }
    __syncthreads();
    for (unsigned index = threadIdx.x; index < capacity; index += blockDim.x) {
        loaded->bytes[index] = box[index];
    }
}

struct ElementType {
    const char* name;
    unsigned type;
    unsigned bytes;
    std::uint64_t infinity{}; ///< 0 for an integer
};

constexpr std::array<ElementType, 13> element_types{{
    {"UINT8", CU_TENSOR_MAP_DATA_TYPE_UINT8, 1},
    {"UINT16", CU_TENSOR_MAP_DATA_TYPE_UINT16, 2},
    {"UINT32", CU_TENSOR_MAP_DATA_TYPE_UINT32, 4},
    {"INT32", CU_TENSOR_MAP_DATA_TYPE_INT32, 4},
    {"UINT64", CU_TENSOR_MAP_DATA_TYPE_UINT64, 8},
    {"INT64", CU_TENSOR_MAP_DATA_TYPE_INT64, 8},
    {"FLOAT16", CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 0x7C00},
    {"FLOAT32", CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, 0x7F80'0000},
    {"FLOAT64", CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8, 0x7FF0'0000'0000'0000},
    {"BFLOAT16", CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, 0x7F80},
    {"FLOAT32_FTZ", CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, 4, 0x7F80'0000},
    {"TFLOAT32", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4, 0x7F80'0000},
    {"TFLOAT32_FTZ", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ, 4, 0x7F80'0000},
}};

const ElementType& element_of(const TensorRequest& request)
{
    return *std::ranges::find(element_types, request.type, &ElementType::type);
}

using Point = std::array<int, 5>;

/// The elements of a tiled box, in the order in which they arrive.
std::vector<Point> tiled_points(const TensorRequest& request, const Origin& from)
{
    std::vector<Point> points{std::to_array(from.at)};
    for (unsigned axis = 0; axis < request.rank; ++axis) {
        const std::vector<Point> slice = points;
        for (unsigned far = request.steps[axis]; far < request.box[axis];
             far += request.steps[axis]) {
            for (Point point : slice) {
                point[axis] += static_cast<int>(far);
                points.push_back(point);
            }
        }
    }
    return points;
}

/// The same for a column, whose pixels run between the corners, row by row and image by image.
std::vector<Point> im2col_points(const TensorRequest& request, const Origin& from)
{
    const unsigned images = request.rank - 1;
    std::vector<Point> points;
    Point pixel = std::to_array(from.at);
    for (unsigned count = 0; count < request.pixels; ++count) {
        Point point = pixel;
        for (unsigned axis = 1; axis < images; ++axis) {
            point[axis] += from.shift;
        }
        for (unsigned channel = 0; channel < request.box[0]; ++channel, ++point[0]) {
            points.push_back(point);
        }
        for (unsigned axis = 1; axis <= images; ++axis) {
            pixel[axis] += static_cast<int>(request.steps[axis]);
            const unsigned corner = images - 1 - axis; // they are listed as D, H, W
            if (axis == images || pixel[axis] < static_cast<int>(request.sizes[axis]) +
                                                    request.upper_corner[corner]) {
                break;
            }
            pixel[axis] = request.lower_corner[corner];
        }
    }
    return points;
}

/// In the tensor's memory; nothing if the point is out of bounds.
std::optional<std::size_t> offset_of(const TensorRequest& request, const Point& point)
{
    std::size_t offset = request.offset;
    for (unsigned axis = 0; axis < request.rank; ++axis) {
        const auto index = static_cast<std::size_t>(point[axis]);
        if (index >= request.sizes[axis]) {
            return std::nullopt;
        }
        offset += index * (axis == 0 ? element_of(request).bytes : request.strides[axis - 1]);
    }
    return offset;
}

/// A swizzle permutes the 16-byte chunks of each 128 bytes by their line, over 2, 4 or 8 lines.
std::size_t swizzled(std::size_t offset, unsigned swizzle)
{
    return offset ^ ((offset / 128) % (1U << swizzle) * 16);
}

std::uint64_t bits_at(const void* memory, std::size_t offset, unsigned bytes)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::uint8_t*>(memory) + offset, bytes);
    return bits;
}

bool is_filler(std::uint64_t bits, const TensorRequest& request)
{
    const ElementType& element = element_of(request);
    const std::uint64_t sign = 1ULL << ((8 * element.bytes) - 1);
    return request.fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE ? bits == 0
                                                             : (bits & ~sign) > element.infinity;
}

/// Memory for tensors of up to 160 KiB. It holds normal numbers that no element type rounds.
/// Some drivers let a load through a small tensor's map touch the 128 KiB after it, so that is
/// ours.
class TensorBench {
public:
    TensorBench()
    {
        std::uint32_t state = 1;
        for (std::uint32_t& word : words_) {
            state = (state * 1'664'525) + 1'013'904'223;
            word = (state & 0xBFFF'A000) | 0x2000'2000;
        }
        MUST(cudaMemcpy(memory(), words_.data(), content, cudaMemcpyHostToDevice));
        synchronize();
    }

    [[nodiscard]] std::uint8_t* memory() const { return memory_.data() + margin; }

    void check_tiled(const TensorRequest& request, const Origin& from = {}) const
    {
        check_encoded(encode_tiled, request, from);
    }

    void check_im2col(const TensorRequest& request, const Origin& from = {}) const
    {
        check_encoded(encode_im2col, request, from);
    }

    /// The map must be one that `encode` made for the request.
    void check_load(const CUtensorMap& map, TensorEncoder encode, const TensorRequest& request,
                    const Origin& from) const
    {
        const auto [has_arrived, wrong_elements, stays_in_its_box] =
            load(map, encode, request, from);
        CHECK(has_arrived);
        CHECK(wrong_elements == 0);
        CHECK(stays_in_its_box);
    }

    struct Findings {
        bool has_arrived;
        int wrong_elements;
        bool stays_in_its_box;
    };

    /// Loads through the map, and compares with what the request describes.
    [[nodiscard]] Findings load(const CUtensorMap& map, TensorEncoder encode,
                                const TensorRequest& request, const Origin& from) const
    {
        const bool is_im2col = encode == encode_im2col;
        const std::vector<Point> points = (is_im2col ? im2col_points : tiled_points)(request, from);
        const unsigned each = element_of(request).bytes;
        const auto bytes = static_cast<unsigned>(points.size()) * each;
        REQUIRE(bytes <= capacity);
        load_box<<<1, 128>>>(map, from, request.rank, is_im2col, bytes, loaded_);
        const Loaded loaded = loaded_.read();
        int wrong_elements = 0;
        for (std::size_t index = 0; index < points.size(); ++index) {
            const std::uint64_t seen =
                bits_at(loaded.bytes, swizzled(index * each, request.swizzle), each);
            const std::optional<std::size_t> source = offset_of(request, points[index]);
            const bool is_right =
                source ? seen == bits_at(words_.data(), *source, each) : is_filler(seen, request);
            wrong_elements += is_right ? 0 : 1;
        }
        const bool stays_in_its_box =
            std::count(loaded.bytes + bytes, std::end(loaded.bytes), untouched) == capacity - bytes;
        return {loaded.has_arrived, wrong_elements, stays_in_its_box};
    }

private:
    static constexpr std::size_t content = 160 * KiB;
    static constexpr std::size_t margin = 256 * KiB;

    void check_encoded(TensorEncoder encode, const TensorRequest& request, const Origin& from) const
    {
        constexpr CUtensorMap blank{};
        CUtensorMap map = blank;
        const CUresult result = encode(&map, memory(), request);
        const bool is_written = !std::ranges::equal(map.opaque, blank.opaque);
        CHECK(result == CUDA_SUCCESS);
        CHECK(is_written);
        if (result == CUDA_SUCCESS && is_written) {
            check_load(map, encode, request, from);
        }
    }

    std::vector<std::uint32_t> words_ = std::vector<std::uint32_t>(content / sizeof(std::uint32_t));
    DeviceArray<std::uint8_t> memory_ = DeviceArray<std::uint8_t>(margin + content + margin);
    DeviceValue<Loaded> loaded_;
};

/// A dense matrix of floats, loaded in boxes of 8 by 4.
TensorRequest matrix(cuuint64_t columns, cuuint64_t rows)
{
    return {.rank = 2, .sizes = {columns, rows}, .strides = {columns * sizeof(float)}};
}

/// Three images of 5 by 4 pixels, with 16 channels of which a load takes 8.
TensorRequest images(int lower, int upper)
{
    return {.rank = 4,
            .sizes = {16, 5, 4, 3},
            .strides = {64, 320, 1280},
            .lower_corner = {lower, lower},
            .upper_corner = {upper, upper}};
}

} // namespace
// NOLINTEND(bugprone-branch-clone)

CLAIM("driver.tensor-map.loads-each-rank",
      .says = "A load through a map from cuTensorMapEncodeTiled gives the box at its coordinates, "
              "in a tensor of 1 to 5 dimensions.",
      .sources = {reference("cuTensorMapEncodeTiled"), ptx_isa("Tiled Mode")})
{
    const TensorBench bench;
    for (unsigned rank = 1; rank <= 5; ++rank) {
        variant(text(rank), [&] {
            bench.check_tiled({.rank = rank,
                               .sizes = {16, 6, 5, 4, 3},
                               .strides = {64, 384, 1920, 7680},
                               .box = {8, 4, 2, 2, 2}},
                              {{4, 1, 2, 1, 1}});
        });
    }
}

CLAIM("driver.tensor-map.loads-small-tensors",
      .says = "A map from cuTensorMapEncodeTiled loads rightly however small its tensor is, dense "
              "or not.",
      .sources = {reference("cuTensorMapEncodeTiled"),
                  observed("CUTLASS and Triton patch the maps of tensors under 128 KiB, which some "
                           "drivers encode wrongly")})
{
    const TensorBench bench;
    variant("one element", [&] { bench.check_tiled({.rank = 1, .sizes = {1}}); });
    variant("less than a box", [&] { bench.check_tiled(matrix(4, 2)); });
    variant("one box", [&] { bench.check_tiled(matrix(8, 4)); });
    for (const int rows : {127, 128, 129}) {
        variant(text(rows, " KiB"),
                [&] { bench.check_tiled(matrix(256, rows), {{248, rows - 2}}); });
    }
    variant("with gaps",
            [&] { bench.check_tiled({.rank = 2, .sizes = {5, 3}, .strides = {4 * KiB}}); });
    variant("with a long stride over one row", [&] {
        bench.check_tiled({.sizes = {8, 4, 1}, .strides = {32, 128 * KiB}, .box = {8, 4, 1}});
    });
}

CLAIM(
    "driver.tensor-map.loads-each-type",
    .says =
        "cuTensorMapEncodeTiled counts sizes, boxes and coordinates in elements of its data type.",
    .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    for (const ElementType& element : element_types) {
        variant(element.name, [&] {
            bench.check_tiled({.type = element.type,
                               .rank = 2,
                               .sizes = {64, 8},
                               .strides = {512},
                               .box = {32, 4}},
                              {{16, 3}});
        });
    }
}

CLAIM("driver.tensor-map.loads-with-padding",
      .says = "A map from cuTensorMapEncodeTiled follows its tensor's address and strides, and "
              "never loads the padding between rows.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    TensorBench{}.check_tiled({.offset = 48, .sizes = {10, 5, 6}, .strides = {80, 560}},
                              {{4, 2, 1}});
}

CLAIM("driver.tensor-map.loads-in-steps",
      .says = "With an element stride of N, a map from cuTensorMapEncodeTiled loads every Nth "
              "element of its box, rounding their number up.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    variant("a divisor",
            [&] { bench.check_tiled({.box = {8, 8, 4}, .steps = {1, 2, 1}}, {{0, 1, 2}}); });
    variant("no divisor",
            [&] { bench.check_tiled({.box = {8, 7, 10}, .steps = {1, 3, 8}}, {{0, 1, 2}}); });
}

CLAIM("driver.tensor-map.fills-with-zeros",
      .says = "By default a map from cuTensorMapEncodeTiled gives 0 for the elements of a box that "
              "lie outside its tensor.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    TensorRequest request = matrix(16, 8);
    request.offset = KiB;
    variant("before the start", [&] { bench.check_tiled(request, {{-4, -1}}); });
    variant("past the end", [&] { bench.check_tiled(request, {{12, 6}}); });
    variant("wholly outside", [&] { bench.check_tiled(request, {{32, 16}}); });
}

CLAIM("driver.tensor-map.fills-with-nan",
      .says = "If asked to, a map from cuTensorMapEncodeTiled gives NaN for the elements of a box "
              "that lie outside its tensor.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    for (const ElementType& element : element_types) {
        if (element.infinity != 0) {
            variant(element.name, [&] {
                bench.check_tiled({.type = element.type,
                                   .rank = 2,
                                   .sizes = {20, 8},
                                   .box = {16, 4},
                                   .fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA},
                                  {{8, 6}});
            });
        }
    }
}

CLAIM("driver.tensor-map.swizzles",
      .says = "With a swizzle, a map from cuTensorMapEncodeTiled permutes the 16-byte chunks of a "
              "box within a span of 32, 64 or 128 bytes.",
      .sources = {reference("cuTensorMapEncodeTiled"), ptx_isa("Swizzling Modes")})
{
    const TensorBench bench;
    const auto check_span = [&](unsigned swizzle, unsigned bytes) {
        bench.check_tiled(
            {.rank = 2, .sizes = {64, 64}, .box = {bytes / 4, 32}, .swizzle = swizzle}, {{4, 3}});
    };
    variant("32", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_32B, 32); });
    variant("64", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_64B, 64); });
    variant("128", [&] { check_span(CU_TENSOR_MAP_SWIZZLE_128B, 128); });
}

CLAIM("driver.tensor-map.promotion-keeps-data",
      .says =
          "A map from cuTensorMapEncodeTiled loads the same box whatever size it fetches into L2.",
      .sources = {reference("cuTensorMapEncodeTiled")})
{
    const TensorBench bench;
    variant("64", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_64B}); });
    variant("128", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_128B}); });
    variant("256", [&] { bench.check_tiled({.promotion = CU_TENSOR_MAP_L2_PROMOTION_L2_256B}); });
}

CLAIM("driver.tensor-map.loads-columns",
      .says = "A load through a map from cuTensorMapEncodeIm2col gives some channels of successive "
              "pixels, running on from row to row and from image to image.",
      .sources = {reference("cuTensorMapEncodeIm2col"), ptx_isa("im2col mode")})
{
    const TensorBench bench;
    variant("lines",
            [&] { bench.check_im2col({.sizes = {16, 5, 6}, .strides = {64, 320}}, {{4, 2, 1}}); });
    variant("planes", [&] { bench.check_im2col(images(0, 0), {{4, 2, 2, 0}}); });
    variant("volumes", [&] {
        bench.check_im2col({.rank = 5, .sizes = {16, 3, 2, 2, 3}, .strides = {64, 192, 384, 768}},
                           {{4, 1, 1, 0, 0}});
    });
}

CLAIM("driver.tensor-map.columns-between-corners",
      .says = "The corners and element strides of a map from cuTensorMapEncodeIm2col choose a "
              "column's pixels, and those outside the image are 0.",
      .sources = {reference("cuTensorMapEncodeIm2col"), ptx_isa("im2col mode")})
{
    const TensorBench bench;
    variant("the first tap of a padded filter",
            [&] { bench.check_im2col(images(-1, -1), {{0, -1, -1, 0}, 0}); });
    variant("its last tap", [&] { bench.check_im2col(images(-1, -1), {{0, -1, -1, 0}, 2}); });
    variant("a filter without padding",
            [&] { bench.check_im2col(images(0, -2), {{0, 0, 0, 0}, 1}); });
    variant("every other pixel", [&] {
        TensorRequest request = images(0, 0);
        request.steps = {1, 2, 2, 1};
        bench.check_im2col(request);
    });
}

CLAIM(
    "driver.tensor-map.corner-order",
    .says =
        "cuTensorMapEncodeIm2col takes the offsets of a corner in the order depth, height, width.",
    .sources = {reference("cuTensorMapEncodeIm2col")},
    .remark = "The load begins between the corners, whichever way they are read.",
    .errata = {{.kind = ErratumKind::documentation,
                .correction = "The width comes first, then the height, as for the sizes. A map "
                              "that follows the text loads other pixels, with no error.",
                .seen = {{"default", "80"}}}})
{
    TensorRequest request = images(0, 0);
    request.upper_corner = {-1, -2};
    const TensorBench bench;
    bench.check_im2col(request);

    CUtensorMap map{};
    MUST(encode_im2col(&map, bench.memory(), request));
    request.upper_corner = {-2, -1};
    observe("wrong elements if the order is reversed",
            bench.load(map, encode_im2col, request, {}).wrong_elements);
}

CLAIM("driver.tensor-map.new-address",
      .says = "After cuTensorMapReplaceAddress a map loads from the new address, and is otherwise "
              "as it was.",
      .sources = {reference("cuTensorMapReplaceAddress")})
{
    const TensorBench bench;
    const auto check_moved = [&](TensorEncoder encode, TensorRequest request) {
        CUtensorMap map{};
        MUST(encode(&map, bench.memory(), request));
        request.offset = (64 * KiB) + 16;
        const CUresult result = cuTensorMapReplaceAddress(&map, bench.memory() + request.offset);
        CHECK(result == CUDA_SUCCESS);
        if (result == CUDA_SUCCESS) {
            bench.check_load(map, encode, request, {{4, 1}});
        }
    };
    variant("tiled", [&] { check_moved(encode_tiled, matrix(16, 4)); });
    variant("im2col", [&] { check_moved(encode_im2col, images(0, 0)); });
}
