#include "texture_references.hpp"

namespace {

std::size_t limit(CUdevice_attribute which)
{
    return static_cast<std::size_t>(driver_attribute(which));
}

} // namespace

CLAIM("driver.texture-reference.reads-linear-memory",
      .says = "cuTexRefSetAddress binds the start of an allocation with an offset of 0, for which "
              "it needs no output.",
      .sources = {reference("cuTexRefSetAddress")}, .compiles = build_image_with_references)
{
    const DeviceArray<float> first{ramp<float>(8)};
    const DeviceArray<float> second{ramp<float>(8, 101)};
    const ModuleWithReferences kernels;
    variant("with an output", [&] {
        std::size_t offset = 99;
        CHECK_SUCCEEDS(
            cuTexRefSetAddress(&offset, kernels.line(), driver_address(first), first.bytes()));
        CHECK(offset == 0);
        CHECK(kernels.in_line(7) == 8);
    });
    variant("without", [&] {
        CHECK_SUCCEEDS(
            cuTexRefSetAddress(nullptr, kernels.line(), driver_address(second), second.bytes()));
        CHECK(kernels.in_line(7) == 108);
    });
}

CLAIM("driver.texture-reference.offset",
      .says = "For an address that is not aligned, cuTexRefSetAddress gives the bytes by which "
              "fetches must be moved on.",
      .sources = {reference("cuTexRefSetAddress")}, .compiles = build_image_with_references)
{
    const DeviceArray<float> memory{ramp<float>(16)};
    const ModuleWithReferences kernels;
    std::size_t offset = 0;
    CHECK_SUCCEEDS(cuTexRefSetAddress(&offset, kernels.line(), driver_address(memory.data() + 3),
                                      8 * sizeof(float)));
    observe("offset", offset);
    CHECK(kernels.in_line(offset / sizeof(float)) == 4);
    CHECK(kernels.in_line((offset / sizeof(float)) + 7) == 11);
}

CLAIM("driver.texture-reference.linear-limit",
      .says = "cuTexRefSetAddress refuses more texels than the GPU's limit for linear memory.",
      .sources = {reference("cuTexRefSetAddress")},
      .remark = "The text names a deprecated attribute as the limit, which defers to "
                "cuDeviceGetTexture1DLinearMaxWidth. The allocation is far smaller than the range, "
                "which is never read.")
{
    const DeviceArray<float> memory(4);
    const OwnedTextureReference loose = loose_texture_reference();
    MUST(cuTexRefSetFormat(loose, CU_AD_FORMAT_FLOAT, 1));
    const std::size_t texels =
        1 + OUTPUT_OF(std::size_t,
                      cuDeviceGetTexture1DLinearMaxWidth(&out, CU_AD_FORMAT_FLOAT, 1, gpu));
    std::size_t offset = 0;
    check_any_error(
        cuTexRefSetAddress(&offset, loose, driver_address(memory), texels * sizeof(float)));
}

CLAIM("driver.texture-reference.reads-rows",
      .says = "A kernel reads linear memory that cuTexRefSetAddress2D bound as rows that lie a "
              "pitch apart.",
      .sources = {reference("cuTexRefSetAddress2D")}, .compiles = build_image_with_references)
{
    const DeviceArray<float> memory{ramp<float>(256)};
    const ModuleWithReferences kernels;
    CHECK_SUCCEEDS(bind_reference_to_rows(kernels.plane(), memory));
    CHECK(kernels.in_plane(3, 0) == 4);
    CHECK(kernels.in_plane(1, 1) == 130);
}

CLAIM("driver.texture-reference.rows-are-aligned",
      .says = "cuTexRefSetAddress2D returns CUDA_ERROR_INVALID_VALUE for an address or a pitch "
              "that is not aligned as the GPU asks.",
      .sources = {reference("cuTexRefSetAddress2D")})
{
    const DeviceArray<char> memory(4 * KiB);
    const OwnedTextureReference loose = loose_texture_reference();
    variant("the address", [&] {
        const std::size_t half = limit(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) / 2;
        CHECK_FAILS(bind_reference_to_rows(loose, memory.data() + half), CUDA_ERROR_INVALID_VALUE);
    });
    variant("the pitch", [&] {
        const std::size_t half = limit(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) / 2;
        CHECK_FAILS(bind_reference_to_rows(loose, memory, {.pitch = 512 + half}),
                    CUDA_ERROR_INVALID_VALUE);
    });
}

CLAIM("driver.texture-reference.limits-of-rows",
      .says = "cuTexRefSetAddress2D refuses a width, a height or a pitch beyond the GPU's limits.",
      .sources = {reference("cuTexRefSetAddress2D")})
{
    const DeviceArray<char> memory(4 * MiB);
    const OwnedTextureReference loose = loose_texture_reference();
    const std::size_t step = limit(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    const auto check_refused = [&](std::size_t width, std::size_t height, std::size_t pitch) {
        check_any_error(bind_reference_to_rows(loose, memory,
                                               {width, height, pitch, CU_AD_FORMAT_UNSIGNED_INT8}));
    };
    variant("the width", [&] {
        check_refused(limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) + 1, 1, MiB);
    });
    variant("the height", [&] {
        check_refused(4, limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) + 1, step);
    });
    variant("the pitch", [&] {
        check_refused(4, 1, limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH) + step);
    });
}

CLAIM("driver.texture-reference.format-of-rows-is-final",
      .says = "cuTexRefSetFormat fails for a reference that cuTexRefSetAddress2D has bound.",
      .sources = {reference("cuTexRefSetAddress2D"), reference("cuTexRefSetFormat")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "reference-rules-unchecked",
                  .correction = "The reference forbids that order, but the call succeeds.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    const DeviceArray<float> memory(256);
    const OwnedTextureReference loose = loose_texture_reference();
    MUST(bind_reference_to_rows(loose, memory));
    check_any_error(cuTexRefSetFormat(loose, CU_AD_FORMAT_UNSIGNED_INT8, 4));
}

CLAIM("driver.texture-reference.format-of-linear-memory",
      .says = "cuTexRefSetFormat says how a kernel reads linear memory, and cuTexRefGetFormat "
              "gives it back.",
      .sources = {reference("cuTexRefSetFormat"), reference("cuTexRefGetFormat")},
      .compiles = build_image_with_references)
{
    // As halves, these are the pairs (1, 2) and (3, 4).
    const DeviceArray<float> memory{
        ReferenceTexels{std::bit_cast<float>(0x40003C00U), std::bit_cast<float>(0x44004200U)}};
    const ModuleWithReferences kernels;
    CHECK_SUCCEEDS(cuTexRefSetFormat(kernels.line(), CU_AD_FORMAT_HALF, 2));
    MUST(bind_reference_to_line(kernels.line(), memory));
    const ReferenceTexels second = kernels.run("from_line", 1);
    CHECK(ReferenceTexels{second[0], second[1]} == ReferenceTexels{3, 4});

    CUarray_format format = CU_AD_FORMAT_FLOAT;
    int channels = 0;
    CHECK_SUCCEEDS(cuTexRefGetFormat(&format, &channels, kernels.line()));
    CHECK(format == CU_AD_FORMAT_HALF);
    CHECK(channels == 2);
}
