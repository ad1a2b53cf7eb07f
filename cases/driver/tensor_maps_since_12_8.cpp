#include "tensor_request.hpp"

namespace {

constexpr unsigned swizzle_128 = CU_TENSOR_MAP_SWIZZLE_128B;

template <CUtensorMapIm2ColWideMode mode>
CUresult encode_wide(CUtensorMap* map, std::uint8_t* memory, const TensorRequest& request)
{
    return cuTensorMapEncodeIm2colWide(
        map, static_cast<CUtensorMapDataType>(request.type), request.rank, memory + request.offset,
        request.sizes.data(), request.strides.data(), request.lower_corner[0],
        request.upper_corner[0], request.box[0], request.pixels, request.steps.data(),
        static_cast<CUtensorMapInterleave>(request.interleave), mode,
        static_cast<CUtensorMapSwizzle>(request.swizzle),
        static_cast<CUtensorMapL2promotion>(request.promotion),
        static_cast<CUtensorMapFloatOOBfill>(request.fill));
}

template <CUtensorMapIm2ColWideMode mode = CU_TENSOR_MAP_IM2COL_WIDE_MODE_W>
TensorRules wide_rules()
{
    return TensorRules{{{"wide", encode_wide<mode>}}};
}

} // namespace

CLAIM("driver.tensor-map.wide-needs-10",
      .says = "cuTensorMapEncodeIm2colWide is refused on a device below compute capability 10.0.",
      .sources = {reference("cuTensorMapEncodeIm2colWide")},
      .needs = {toolkit >= "12.8", compute_capability < "10.0"},
      .remark = "Implied: the reference calls it unsupported there, and names no error.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The call succeeds below compute capability 10.0, so it cannot "
                                "tell whether the GPU has the mode.",
                  .seen = {{"a valid request", "CUDA_SUCCESS"}}}})
{
    wide_rules().refuse("a valid request", {.swizzle = swizzle_128});
}

CLAIM("driver.tensor-map.wide-rules",
      .says = "cuTensorMapEncodeIm2colWide has the limits of an im2col map, takes corners of 16 "
              "bits at any rank, and needs a swizzle of 64 or 128 bytes.",
      .sources = {reference("cuTensorMapEncodeIm2colWide")},
      .needs = {toolkit >= "12.8", compute_capability >= "10.0"})
{
    const TensorRules rules = wide_rules();
    rules.accept("a swizzle of 64", {.swizzle = CU_TENSOR_MAP_SWIZZLE_64B});
    rules.accept("a swizzle of 128", {.swizzle = swizzle_128});
    rules.refuse("a swizzle of 32", {.swizzle = CU_TENSOR_MAP_SWIZZLE_32B});
    rules.refuse("no swizzle", {});
    rules.refuse("rows past the swizzle",
                 {.sizes = {64, 16, 16}, .box = {36}, .swizzle = swizzle_128});
    rules.accept(
        "the farthest corners",
        {.rank = 5, .lower_corner = {-32768}, .upper_corner = {32767}, .swizzle = swizzle_128});
    rules.refuse("a corner too low", {.lower_corner = {-32769}, .swizzle = swizzle_128});
    rules.refuse("a corner too high", {.upper_corner = {32768}, .swizzle = swizzle_128});
    rules.refuse("crossed corners",
                 {.lower_corner = {12}, .upper_corner = {-12}, .swizzle = swizzle_128});
    rules.refuse("rank 2", {.rank = 2, .swizzle = swizzle_128});
    rules.refuse("rank 6", {.rank = 6, .swizzle = swizzle_128});
    rules.refuse("an odd address", {.offset = 8, .swizzle = swizzle_128});
    rules.refuse("an empty dimension", {.sizes = {8, 16, 0}, .swizzle = swizzle_128});
    rules.refuse("an odd stride", {.strides = {40, 640}, .swizzle = swizzle_128});
    rules.refuse("an element stride of 9", {.steps = {1, 9, 1}, .swizzle = swizzle_128});
}

CLAIM("driver.tensor-map.wide-pixels",
      .says = "cuTensorMapEncodeIm2colWide takes up to 1024 pixels for a column, and ignores their "
              "number in the mode of 128.",
      .sources = {reference("cuTensorMapEncodeIm2colWide")},
      .needs = {toolkit >= "12.8", compute_capability >= "10.0"})
{
    wide_rules().accept("1024", {.pixels = 1024, .swizzle = swizzle_128});
    wide_rules().refuse("1025", {.pixels = 1025, .swizzle = swizzle_128});
    wide_rules<CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128>().accept(
        "1025, ignored", {.pixels = 1025, .swizzle = swizzle_128});
}

CLAIM("driver.tensor-map.packed-rules",
      .says =
          "For values of 4 or 6 bits in groups of 16 bytes, cuTensorMapEncodeTiled and "
          "cuTensorMapEncodeIm2col need rows in units of 128, boundaries of 32 bytes, and no NaN.",
      .sources = {reference("cuTensorMapEncodeTiled"), reference("cuTensorMapEncodeIm2col")},
      .needs = {toolkit >= "12.8", compute_capability >= "10.0"})
{
    const TensorRules rules;
    const auto check_type = [&](unsigned type) {
        const auto changed = [&](void (*change)(TensorRequest&)) {
            TensorRequest request{.type = type, .sizes = {256, 16, 16}, .box = {128, 4, 4}};
            change(request);
            return request;
        };
        rules.accept("valid", changed([](TensorRequest&) {}));
        rules.refuse("the address", changed([](TensorRequest& r) { r.offset = 16; }));
        rules.refuse("the row", changed([](TensorRequest& r) { r.sizes[0] = 192; }));
        rules.refuse("the stride", changed([](TensorRequest& r) { r.strides[0] = 240; }));
        rules.refuse("the box", changed([](TensorRequest& r) { r.box[0] = 64; }));
        rules.refuse("the swizzle",
                     changed([](TensorRequest& r) { r.swizzle = CU_TENSOR_MAP_SWIZZLE_64B; }));
        rules.refuse("the fill", changed([](TensorRequest& r) {
                         r.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
                     }));
    };
    variant("4 bits", [&] { check_type(CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B); });
    variant("6 bits", [&] { check_type(CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B); });
}
