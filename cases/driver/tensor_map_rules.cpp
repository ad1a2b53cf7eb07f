#include "tensor_request.hpp"

namespace {

constexpr unsigned by_16 = CU_TENSOR_MAP_INTERLEAVE_16B;
constexpr unsigned by_32 = CU_TENSOR_MAP_INTERLEAVE_32B;
constexpr unsigned swizzle_32 = CU_TENSOR_MAP_SWIZZLE_32B;

TensorRules tiled_rules()
{
    return TensorRules{{{"tiled", encode_tiled}}};
}

TensorRules im2col_rules()
{
    return TensorRules{{{"im2col", encode_im2col}}};
}

void check_map_alignment()
{
    const DeviceArray<std::uint8_t> memory(64 * KiB);
    std::array<CUtensorMap, 2> room{};
    const auto at = [&](std::size_t offset) {
        return reinterpret_cast<CUtensorMap*>(reinterpret_cast<char*>(room.data()) + offset);
    };
    const auto check_with = [&](TensorEncoder encode) {
        CHECK_SUCCEEDS(encode(at(64), memory, {}));
        check_any_error(encode(at(32), memory, {}));
    };
    variant("tiled", [&] { check_with(encode_tiled); });
    variant("im2col", [&] { check_with(encode_im2col); });
}

void check_enums(const TensorRules& rules)
{
    rules.refuse("type", {.type = 99});
    rules.refuse("interleave", {.interleave = 3});
    rules.refuse("swizzle", {.swizzle = 99});
    rules.refuse("L2 promotion", {.promotion = 4});
    rules.refuse("fill", {.fill = 2});
}

void check_address(const TensorRules& rules)
{
    rules.accept("16", {.offset = 16});
    rules.refuse("8", {.offset = 8});
    rules.accept("32, interleaved", {.offset = 32, .interleave = by_32, .swizzle = swizzle_32});
    rules.refuse("16, interleaved", {.offset = 16, .interleave = by_32, .swizzle = swizzle_32});
}

void check_sizes(const TensorRules& rules)
{
    constexpr cuuint64_t most = 1ULL << 32U;
    rules.accept("1", {.sizes = {8, 16, 1}});
    rules.accept("2^32", {.sizes = {8, 16, most}});
    rules.refuse("0 innermost", {.sizes = {0, 16, 16}});
    rules.refuse("0 outermost", {.sizes = {8, 16, 0}});
    rules.refuse("2^32 + 1", {.sizes = {8, 16, most + 1}});
}

void check_strides(const TensorRules& rules)
{
    constexpr cuuint64_t bound = 1ULL << 40U;
    rules.accept("48", {.strides = {48, 768}});
    rules.refuse("40", {.strides = {40, 640}});
    rules.accept("2^40 - 16", {.strides = {256, bound - 16}});
    rules.refuse("2^40", {.strides = {256, bound}});
    rules.refuse("272, interleaved",
                 {.strides = {272, 4352}, .interleave = by_32, .swizzle = swizzle_32});
}

void check_no_overlap(const TensorRules& rules)
{
    rules.refuse("half a row", {.strides = {16, 256}});
    rules.refuse("0", {.strides = {256, 0}});
}

void check_steps(const TensorRules& rules)
{
    rules.accept("8", {.steps = {1, 8, 1}});
    rules.refuse("0", {.steps = {1, 0, 1}});
    rules.refuse("9", {.steps = {1, 9, 1}});
}

void check_swizzle_span(const TensorRules& rules)
{
    for (const auto& [swizzle, span] :
         {std::pair{CU_TENSOR_MAP_SWIZZLE_32B, 32U}, std::pair{CU_TENSOR_MAP_SWIZZLE_64B, 64U},
          std::pair{CU_TENSOR_MAP_SWIZZLE_128B, 128U}}) {
        TensorRequest request{.sizes = {64, 16, 16}, .box = {span / 4, 4, 4}, .swizzle = swizzle};
        rules.accept(text(span, " in ", span), request);
        request.box[0] += 4;
        rules.refuse(text(span + 16, " in ", span), request);
    }
}

void check_interleaved_swizzle(const TensorRules& rules)
{
    rules.accept("32 with 32", {.interleave = by_32, .swizzle = swizzle_32});
    rules.refuse("32 with none", {.interleave = by_32});
    rules.refuse("32 with 64", {.interleave = by_32, .swizzle = CU_TENSOR_MAP_SWIZZLE_64B});
    rules.accept("16 with none", {.interleave = by_16});
    rules.accept("16 with 128", {.interleave = by_16, .swizzle = CU_TENSOR_MAP_SWIZZLE_128B});
}

void check_nan_needs_reals(const TensorRules& rules)
{
    constexpr unsigned nan = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
    rules.accept("float", {.fill = nan});
    rules.refuse("int", {.type = CU_TENSOR_MAP_DATA_TYPE_INT32, .fill = nan});
    rules.refuse("unsigned short", {.type = CU_TENSOR_MAP_DATA_TYPE_UINT16, .fill = nan});
}

void check_tiled_rank(const TensorRules& rules)
{
    rules.accept("1", {.rank = 1});
    rules.accept("5", {.rank = 5});
    rules.refuse("0", {.rank = 0});
    rules.refuse("6", {.rank = 6});
    rules.refuse("2, interleaved", {.rank = 2, .interleave = by_16});
}

void check_box(const TensorRules& rules)
{
    rules.accept("256", {.sizes = {8, 16, 512}, .box = {8, 1, 256}});
    rules.refuse("257", {.sizes = {8, 16, 512}, .box = {8, 1, 257}});
    rules.refuse("0", {.box = {8, 0, 4}});
    rules.accept("rows of 16 bytes", {.box = {4, 4, 4}});
    rules.refuse("rows of 24 bytes", {.box = {6, 4, 4}});
}

void check_im2col_rank(const TensorRules& rules)
{
    rules.accept("3", {.rank = 3});
    rules.accept("5", {.rank = 5});
    rules.refuse("2", {.rank = 2});
    rules.refuse("6", {.rank = 6});
}

void check_corners(const TensorRules& rules)
{
    for (const auto& [rank, reach] :
         {std::pair{3U, 32768}, std::pair{4U, 128}, std::pair{5U, 16}}) {
        const std::string name = text("rank ", rank);
        rules.accept(name + ", both ends",
                     {.rank = rank, .lower_corner = {-reach}, .upper_corner = {reach - 1}});
        rules.refuse(name + ", too low", {.rank = rank, .lower_corner = {-reach - 1}});
        rules.refuse(name + ", too high", {.rank = rank, .upper_corner = {reach}});
    }
}

void check_box_not_empty(const TensorRules& rules)
{
    rules.accept("one pixel", {.lower_corner = {8}, .upper_corner = {-7}});
    rules.refuse("none", {.lower_corner = {8}, .upper_corner = {-8}});
    rules.refuse("crossed corners", {.lower_corner = {12}, .upper_corner = {-12}});
}

void check_column(const TensorRules& rules)
{
    constexpr unsigned bytes = CU_TENSOR_MAP_DATA_TYPE_UINT8;
    rules.accept("256 channels",
                 {.type = bytes, .sizes = {512, 8, 16}, .strides = {512, 4096}, .box = {256}});
    rules.refuse("272 channels",
                 {.type = bytes, .sizes = {512, 8, 16}, .strides = {512, 4096}, .box = {272}});
    rules.accept("1024 pixels", {.pixels = 1024});
    rules.refuse("1025 pixels", {.pixels = 1025});
}

} // namespace

TABLE(.sources = {reference("cuTensorMapEncodeTiled"), reference("cuTensorMapEncodeIm2col")},
      .needs = {compute_capability >= "9.0"});
ROW("driver.tensor-map.alignment", check_map_alignment(),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col write a map only on a boundary of "
            "64 bytes.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "tensor-rules-unchecked",
                .correction = "The reference demands the alignment, but a map on a boundary of 32 "
                              "bytes is accepted.",
                .seen = {{"tiled", "CUDA_SUCCESS"}, {"im2col", "CUDA_SUCCESS"}}}});
ROW("driver.tensor-map.unknown-choices", check_enums(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col refuse a value that is not in its "
            "enum.");
ROW("driver.tensor-map.address-rules", check_address(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col need a tensor on a boundary of 16 "
            "bytes, or of 32 if it is interleaved by 32.");
ROW("driver.tensor-map.size-rules", check_sizes(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col take dimensions from 1 to 2^32, "
            "and no others.");
ROW("driver.tensor-map.stride-rules", check_strides(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col need strides below 2^40 that are "
            "multiples of 16, or of 32 in a tensor interleaved by 32.");
ROW("driver.tensor-map.strides-cover-dimensions", check_no_overlap(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col refuse a stride that is less than "
            "the dimensions within it take up.",
    .remark = "Implied: the reference lists this among its requirements, as a formula with an "
              "assertion.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "tensor-rules-unchecked",
                .correction = "Strides that make rows overlap are accepted, 0 among them.",
                .seen = {{"half a row, im2col", "CUDA_SUCCESS"},
                         {"half a row, tiled", "CUDA_SUCCESS"},
                         {"0, im2col", "CUDA_SUCCESS"},
                         {"0, tiled", "CUDA_SUCCESS"}}}});
ROW("driver.tensor-map.step-rules", check_steps(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col take element strides from 1 to 8, "
            "and no others.");
ROW("driver.tensor-map.row-within-swizzle", check_swizzle_span(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col refuse a box whose rows are longer "
            "than the span of its swizzle.");
ROW("driver.tensor-map.interleaved-swizzle", check_interleaved_swizzle(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col need the 32-byte swizzle for a "
            "tensor interleaved by 32, and take any for one interleaved by 16.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "tensor-rules-unchecked",
                .correction = "The reference demands that swizzle, but others are accepted.",
                .seen = {{"32 with none, im2col", "CUDA_SUCCESS"},
                         {"32 with none, tiled", "CUDA_SUCCESS"},
                         {"32 with 64, im2col", "CUDA_SUCCESS"},
                         {"32 with 64, tiled", "CUDA_SUCCESS"}}}});
ROW("driver.tensor-map.nan-needs-reals", check_nan_needs_reals(TensorRules{}),
    .says = "cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col refuse to fill with NaN around a "
            "tensor of integers.");

TABLE(.sources = {reference("cuTensorMapEncodeTiled")}, .needs = {compute_capability >= "9.0"});
ROW("driver.tensor-map.tiled-rank-rules", check_tiled_rank(tiled_rules()),
    .says = "cuTensorMapEncodeTiled takes 1 to 5 dimensions, and at least 3 for an interleaved "
            "tensor.");
ROW("driver.tensor-map.box-rules", check_box(tiled_rules()),
    .says = "cuTensorMapEncodeTiled needs a box of 1 to 256 elements each way, whose rows are a "
            "multiple of 16 bytes.");

TABLE(.sources = {reference("cuTensorMapEncodeIm2col")}, .needs = {compute_capability >= "9.0"});
ROW("driver.tensor-map.im2col-rank-rules", check_im2col_rank(im2col_rules()),
    .says = "cuTensorMapEncodeIm2col takes 3 to 5 dimensions, and no other number.");
ROW("driver.tensor-map.corner-rules", check_corners(im2col_rules()),
    .says = "cuTensorMapEncodeIm2col takes corners that fit in 16, 8 or 5 signed bits, for 3, 4 or "
            "5 dimensions.");
ROW("driver.tensor-map.corners-leave-room", check_box_not_empty(im2col_rules()),
    .says = "cuTensorMapEncodeIm2col refuses corners that leave no pixel between them.");
ROW("driver.tensor-map.column-rules", check_column(im2col_rules()),
    .says = "cuTensorMapEncodeIm2col takes up to 256 channels for a pixel and 1024 pixels for a "
            "column, and no more.");

CLAIM("driver.tensor-map.new-address-rules",
      .says = "cuTensorMapReplaceAddress needs an address on a boundary of 16 bytes, or of 32 if "
              "the tensor is interleaved by 32.",
      .sources = {reference("cuTensorMapReplaceAddress")}, .needs = {compute_capability >= "9.0"},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "tensor-rules-unchecked",
                  .correction = "The reference demands the earlier alignment, but 16 bytes are "
                                "accepted for an interleaved tensor too.",
                  .seen = {{"interleaved", "CUDA_SUCCESS"}}}})
{
    const DeviceArray<std::uint8_t> memory(65 * KiB);
    const auto check_boundary = [&](const TensorRequest& request, std::size_t boundary) {
        CUtensorMap map{};
        MUST(encode_tiled(&map, memory, request));
        CHECK_SUCCEEDS(cuTensorMapReplaceAddress(&map, memory.data() + boundary));
        check_any_error(cuTensorMapReplaceAddress(&map, memory.data() + (boundary / 2)));
    };
    variant("not interleaved", [&] { check_boundary({}, 16); });
    variant("interleaved",
            [&] { check_boundary({.interleave = by_32, .swizzle = swizzle_32}, 32); });
}
