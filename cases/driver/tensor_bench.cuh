#pragma once

#include "tensor_load.cuh"
#include "tensor_request.hpp"

#include <optional>

// What a load through a tensor map should give, and the comparison with what it gave.
namespace {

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
