#pragma once

#include "driver.hpp"

/// The arguments of the encoders of tensor maps. As it stands, every encoder's rules allow it.
/// Dimensions go from the innermost out. The enums are numbers, so that they can be wrong.
struct TensorRequest {
    unsigned type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    unsigned rank = 3;
    std::size_t offset{}; ///< of the tensor in its memory
    std::array<cuuint64_t, 6> sizes{8, 16, 16, 16, 16, 16};
    std::array<cuuint64_t, 6> strides{256, 4 * KiB, 64 * KiB, MiB, 16 * MiB};
    std::array<cuuint32_t, 6> box{8, 4, 4, 1, 1, 1}; ///< for im2col, the first is the channels
    std::array<cuuint32_t, 6> steps{1, 1, 1, 1, 1, 1};
    std::array<int, 4> lower_corner{};
    std::array<int, 4> upper_corner{};
    unsigned pixels = 16;
    unsigned interleave = CU_TENSOR_MAP_INTERLEAVE_NONE;
    unsigned swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
    unsigned promotion = CU_TENSOR_MAP_L2_PROMOTION_NONE;
    unsigned fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
};

using TensorEncoder = CUresult (*)(CUtensorMap*, std::uint8_t* memory, const TensorRequest&);

inline CUresult encode_tiled(CUtensorMap* map, std::uint8_t* memory, const TensorRequest& request)
{
    return cuTensorMapEncodeTiled(map, static_cast<CUtensorMapDataType>(request.type), request.rank,
                                  memory + request.offset, request.sizes.data(),
                                  request.strides.data(), request.box.data(), request.steps.data(),
                                  static_cast<CUtensorMapInterleave>(request.interleave),
                                  static_cast<CUtensorMapSwizzle>(request.swizzle),
                                  static_cast<CUtensorMapL2promotion>(request.promotion),
                                  static_cast<CUtensorMapFloatOOBfill>(request.fill));
}

inline CUresult encode_im2col(CUtensorMap* map, std::uint8_t* memory, const TensorRequest& request)
{
    return cuTensorMapEncodeIm2col(
        map, static_cast<CUtensorMapDataType>(request.type), request.rank, memory + request.offset,
        request.sizes.data(), request.strides.data(), request.lower_corner.data(),
        request.upper_corner.data(), request.box[0], request.pixels, request.steps.data(),
        static_cast<CUtensorMapInterleave>(request.interleave),
        static_cast<CUtensorMapSwizzle>(request.swizzle),
        static_cast<CUtensorMapL2promotion>(request.promotion),
        static_cast<CUtensorMapFloatOOBfill>(request.fill));
}

/// Asks encoders for maps that nothing will load through, each as a variant.
class TensorRules {
public:
    using Encoders = std::map<std::string, TensorEncoder>;

    explicit TensorRules(Encoders encoders = {{"tiled", encode_tiled}, {"im2col", encode_im2col}})
        : encoders_{std::move(encoders)}
    {
    }

    void accept(const std::string& name, const TensorRequest& request) const
    {
        for_each(name, request, [](CUresult result) { CHECK(result == CUDA_SUCCESS); });
    }

    void refuse(const std::string& name, const TensorRequest& request) const
    {
        for_each(name, request, [](CUresult result) { check_any_error(result); });
    }

private:
    void for_each(const std::string& name, const TensorRequest& request,
                  void (*judge)(CUresult)) const
    {
        for (const auto& encoder : encoders_) {
            variant(encoders_.size() > 1 ? text(name, ", ", encoder.first) : name, [&] {
                CUtensorMap map{};
                judge(encoder.second(&map, memory_, request));
            });
        }
    }

    Encoders encoders_;
    DeviceArray<std::uint8_t> memory_ = DeviceArray<std::uint8_t>(64 * KiB);
};
