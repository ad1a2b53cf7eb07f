#include "array_shapes.hpp"

namespace {

/// The reference does not say how many channels most of these formats take, so any number will do.
void check_video_format(CUarray_format format, unsigned flags)
{
    for (const unsigned channels : {3U, 4U, 2U, 1U}) {
        const CUDA_ARRAY3D_DESCRIPTOR shape{64, 32, 0, format, channels, flags};
        OwnedDriverArray array;
        if (cuArray3DCreate(array.put(), &shape) == CUDA_SUCCESS) {
            observe("channels", channels);
            check_array_has_shape(array, shape);
            return;
        }
    }
    CHECK(try_array_shaped({64, 32, 0, format, 3, flags}) == CUDA_SUCCESS);
}

} // namespace

CLAIM("driver.array.video-formats",
      .says = "With CUDA_ARRAY3D_VIDEO_ENCODE_DECODE, cuArray3DCreate makes a 2D array in each YUV "
              "format that it lists.",
      .sources = {reference("cuArray3DCreate"), reference_type("CUarray_format")},
      .needs = {toolkit >= "12.8", driver_cuda >= "12.8"})
{
    for (const CUarray_format format :
         {CU_AD_FORMAT_NV12, CU_AD_FORMAT_P010, CU_AD_FORMAT_P016, CU_AD_FORMAT_NV16,
          CU_AD_FORMAT_P210, CU_AD_FORMAT_P216, CU_AD_FORMAT_YUY2, CU_AD_FORMAT_Y210,
          CU_AD_FORMAT_Y216, CU_AD_FORMAT_AYUV, CU_AD_FORMAT_Y410, CU_AD_FORMAT_Y416,
          CU_AD_FORMAT_Y444_PLANAR8, CU_AD_FORMAT_Y444_PLANAR10,
          CU_AD_FORMAT_YUV444_8bit_SemiPlanar, CU_AD_FORMAT_YUV444_16bit_SemiPlanar}) {
        variant(text(format),
                [&] { check_video_format(format, CUDA_ARRAY3D_VIDEO_ENCODE_DECODE); });
    }
}

CLAIM("driver.array.nv12-needs-no-flag",
      .says = "cuArray3DCreate makes an NV12 array without any flag.",
      .sources = {reference("cuArray3DCreate"), reference_type("CU_AD_FORMAT_NV12")},
      .needs = {toolkit >= "12.8", driver_cuda >= "12.8"},
      .remark = "The reference lists the format with no condition, also for cuArrayCreate, which "
                "takes no flags.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "Without a flag the format is refused. With "
                                "CUDA_ARRAY3D_VIDEO_ENCODE_DECODE it is taken.",
                  .seen = {{"default", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    check_video_format(CU_AD_FORMAT_NV12, 0);
}

CLAIM("driver.array.packed-10-bit-format",
      .says = "cuArray3DCreate makes an array whose elements pack three channels of 10 bits and "
              "one of 2.",
      .sources = {reference("cuArray3DCreate"), reference_type("CU_AD_FORMAT_UNORM_INT_101010_2")},
      .needs = {toolkit >= "12.8", driver_cuda >= "12.8"})
{
    const CUDA_ARRAY3D_DESCRIPTOR shape{16, 8, 0, CU_AD_FORMAT_UNORM_INT_101010_2, 4, 0};
    OwnedDriverArray array;
    CHECK_SUCCEEDS(cuArray3DCreate(array.put(), &shape));
    check_array_has_shape(array, shape);
}
