#include "shapes.hpp"

namespace {

/// A planar array needs a flag that only the driver's interface has.
OwnedCudaArray nv12_array()
{
    constexpr unsigned for_video = 0x100; // CUDA_ARRAY3D_VIDEO_ENCODE_DECODE, which 12.4 lacks
    const CUDA_ARRAY3D_DESCRIPTOR description{16, 8, 0, CU_AD_FORMAT_NV12, 3, for_video};
    MUST(cudaSetDevice(0));
    OwnedCudaArray array;
    unsupported_unless(cuArray3DCreate(reinterpret_cast<CUarray*>(array.put()), &description) ==
                           CUDA_SUCCESS,
                       "a driver that makes NV12 arrays");
    return array;
}

OwnedCudaArray array_in_format(const cudaChannelFormatDesc& format)
{
    OwnedCudaArray array;
    MUST(cudaMallocArray(array.put(), &format, 16, 8));
    return array;
}

void check_format_reads_back(const cudaChannelFormatDesc& format)
{
    variant(channels_in_words(format), [&] {
        cudaChannelFormatDesc seen{};
        MUST(cudaGetChannelDesc(&seen, array_in_format(format)));
        CHECK(channels_in_words(seen) == channels_in_words(format));
    });
}

} // namespace

CLAIM("arrays.create-channel-desc",
      .says = "cudaCreateChannelDesc returns the four bit counts and the kind that it was given.",
      .sources = {reference("cudaCreateChannelDesc")})
{
    CHECK(channels_in_words(cudaCreateChannelDesc(8, 16, 32, 0, cudaChannelFormatKindSigned)) ==
          "[8, 16, 32, 0] cudaChannelFormatKindSigned");
    CHECK(channels_in_words(cudaCreateChannelDesc(32, 0, 0, 16, cudaChannelFormatKindFloat)) ==
          "[32, 0, 0, 16] cudaChannelFormatKindFloat");
}

CLAIM("arrays.channel-desc-of-a-type",
      .says = "The template cudaCreateChannelDesc describes scalars and vectors of two or four, "
              "and gives other types the kind None.",
      .sources = {reference("cudaCreateChannelDesc")})
{
    CHECK(channels_in_words(cudaCreateChannelDesc<float>()) ==
          "[32, 0, 0, 0] cudaChannelFormatKindFloat");
    CHECK(channels_in_words(cudaCreateChannelDesc<short2>()) ==
          "[16, 16, 0, 0] cudaChannelFormatKindSigned");
    CHECK(channels_in_words(cudaCreateChannelDesc<uchar4>()) ==
          "[8, 8, 8, 8] cudaChannelFormatKindUnsigned");
    CHECK(cudaCreateChannelDesc<float3>().f == cudaChannelFormatKindNone);
    CHECK(cudaCreateChannelDesc<double>().f == cudaChannelFormatKindNone);
}

CLAIM("arrays.channel-desc-of-long",
      .says = "The template cudaCreateChannelDesc describes long and unsigned long, as it does the "
              "other integers.",
      .sources = {reference("cudaCreateChannelDesc")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction = "Where long has 64 bits, as on Linux, the header leaves these "
                         "specializations out, and the template gives cudaChannelFormatKindNone.",
           .seen = {{"long", "cudaChannelFormatKindNone"},
                    {"unsigned long", "cudaChannelFormatKindNone"}}}})
{
    variant("long", [] { CHECK(cudaCreateChannelDesc<long>().f == cudaChannelFormatKindSigned); });
    variant("unsigned long", [] {
        CHECK(cudaCreateChannelDesc<unsigned long>().f == cudaChannelFormatKindUnsigned);
    });
}

CLAIM("arrays.plain-formats",
      .says = "An array can have one, two or four channels of integers or floats, and "
              "cudaGetChannelDesc gives its format back.",
      .sources = {reference("cudaGetChannelDesc"), reference("cudaMallocArray"),
                  guide("CUDA Arrays")})
{
    for (const auto kind : {cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned}) {
        check_format_reads_back({8, 8, 8, 8, kind});
        check_format_reads_back({16, 16, 0, 0, kind});
        check_format_reads_back({32, 0, 0, 0, kind});
    }
    check_format_reads_back({16, 0, 0, 0, cudaChannelFormatKindFloat});
    check_format_reads_back({32, 32, 32, 32, cudaChannelFormatKindFloat});
}

CLAIM("arrays.special-formats",
      .says = "An array can have a normalized or block-compressed format, and "
              "cudaGetChannelDesc gives it back.",
      .sources = {reference("cudaGetChannelDesc"), reference_type("cudaChannelFormatKind")})
{
    check_format_reads_back({8, 8, 8, 8, cudaChannelFormatKindUnsignedNormalized8X4});
    check_format_reads_back({16, 0, 0, 0, cudaChannelFormatKindSignedNormalized16X1});
    check_format_reads_back({8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1});
    check_format_reads_back({8, 8, 0, 0, cudaChannelFormatKindSignedBlockCompressed5});
    check_format_reads_back({16, 16, 16, 0, cudaChannelFormatKindUnsignedBlockCompressed6H});
    const cudaChannelFormatDesc nv12 = cudaCreateChannelDescNV12();
    OwnedCudaArray planar;
    observe("cudaMallocArray of NV12", cleared(cudaMallocArray(planar.put(), &nv12, 16, 8)));
}

CLAIM("arrays.invalid-formats",
      .says = "A format that no array can have returns cudaErrorInvalidChannelDescriptor.",
      .sources = {reference_type("cudaErrorInvalidChannelDescriptor"), reference("cudaMallocArray"),
                  guide("CUDA Arrays")},
      .remark = "The code's own description says so; cudaMallocArray does not list it.")
{
    const auto check = [](const char* name, const cudaChannelFormatDesc& format) {
        variant(name, [&] {
            OwnedCudaArray array;
            CHECK(cleared(cudaMallocArray(array.put(), &format, 16, 8)) ==
                  cudaErrorInvalidChannelDescriptor);
        });
    };
    check("no channel", {0, 0, 0, 0, cudaChannelFormatKindUnsigned});
    check("three channels", {8, 8, 8, 0, cudaChannelFormatKindUnsigned});
    check("12 bits", {12, 0, 0, 0, cudaChannelFormatKindUnsigned});
    check("8-bit floats", {8, 0, 0, 0, cudaChannelFormatKindFloat});
    check("64-bit floats", {64, 0, 0, 0, cudaChannelFormatKindFloat});
}

CLAIM("arrays.nv12-planes",
      .says = "Plane 0 of an NV12 array has its size and one 8-bit channel; plane 1 is half as "
              "wide and high, with two.",
      .sources = {reference("cudaArrayGetPlane")})
{
    const OwnedCudaArray image = nv12_array();
    const auto check = [&](unsigned index, const cudaChannelFormatDesc& format,
                           const cudaExtent& extent) {
        cudaArray_t plane = nullptr;
        MUST(cudaArrayGetPlane(&plane, image, index));
        CHECK(plane != nullptr);
        if (plane != nullptr) {
            check_texels_are(plane, format, extent);
        }
    };
    variant("luma", [&] { check(0, one_byte_texels, {16, 8, 0}); });
    variant("chroma", [&] { check(1, {8, 8, 0, 0, cudaChannelFormatKindUnsigned}, {8, 4, 0}); });
}

CLAIM("arrays.no-such-plane",
      .says = "cudaArrayGetPlane returns cudaErrorInvalidValue for a plane past the last, and for "
              "an array that has no planes.",
      .sources = {reference("cudaArrayGetPlane")})
{
    const auto check = [](cudaArray_t array, unsigned index) {
        cudaArray_t plane = nullptr;
        CHECK(cleared(cudaArrayGetPlane(&plane, array, index)) == cudaErrorInvalidValue);
    };
    variant("plane 2 of NV12", [&] { check(nv12_array(), 2); });
    variant("plane 3 of NV12", [&] { check(nv12_array(), 3); });
    variant("a plain array", [&] { check(array_in_format(one_byte_texels), 0); });
}
