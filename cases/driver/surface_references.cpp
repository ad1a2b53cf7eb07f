#include "texture_references.hpp"

namespace {

OwnedDriverArray writable_array(float first = 1)
{
    return array_for_reference(ramp<float>(8, first), CU_AD_FORMAT_FLOAT,
                               CUDA_ARRAY3D_SURFACE_LDST);
}

float first_texel_of(CUarray array)
{
    float texel = 0;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set next
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = array;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = &texel;
    copy.dstPitch = sizeof texel;
    copy.WidthInBytes = sizeof texel;
    copy.Height = 1;
    MUST(cuMemcpy2D(&copy));
    return texel;
}

/// In a module whose kernels are never launched.
CUsurfref surface_of(CUmodule module)
{
    return OUTPUT_OF(CUsurfref, cuModuleGetSurfRef(&out, module, "surface"));
}

} // namespace

CLAIM("driver.surface-reference.by-name",
      .says = "cuModuleGetSurfRef gives the surface reference that the module's kernels use under "
              "that name.",
      .sources = {reference("cuModuleGetSurfRef")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray array = writable_array();
    const ModuleWithReferences kernels;
    CUsurfref surface = nullptr;
    CHECK_SUCCEEDS(cuModuleGetSurfRef(&surface, kernels.module(), "surface"));
    CHECK(surface != nullptr);
    if (surface != nullptr) {
        MUST(cuSurfRefSetArray(surface, array, 0));
        CHECK(kernels.exchange(0) == 6);
    }
}

CLAIM(
    "driver.surface-reference.not-found",
    .says =
        "cuModuleGetSurfRef returns CUDA_ERROR_NOT_FOUND unless a surface reference has that name.",
    .sources = {reference("cuModuleGetSurfRef")}, .compiles = build_image_with_references)
{
    const OwnedModule module = driver_module_from(image_with_references());
    CUsurfref found = nullptr;
    variant("an unknown name", [&] {
        CHECK_FAILS(cuModuleGetSurfRef(&found, module, "absent"), CUDA_ERROR_NOT_FOUND);
    });
    variant("a texture reference", [&] {
        CHECK_FAILS(cuModuleGetSurfRef(&found, module, "plane"), CUDA_ERROR_NOT_FOUND);
    });
}

CLAIM("driver.surface-reference.reads-and-writes",
      .says = "A kernel reads and writes the array that cuSurfRefSetArray bound last, and no "
              "earlier one.",
      .sources = {reference("cuSurfRefSetArray")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray first = writable_array();
    const OwnedDriverArray second = writable_array(101);
    const ModuleWithReferences kernels;
    CHECK_SUCCEEDS(cuSurfRefSetArray(kernels.surface(), first, 0));
    CHECK(kernels.exchange(50) == 6);
    CHECK_SUCCEEDS(cuSurfRefSetArray(kernels.surface(), second, 0));
    CHECK(kernels.exchange(60) == 106);
    CHECK(first_texel_of(first) == 50);
    CHECK(first_texel_of(second) == 60);
}

CLAIM("driver.surface-reference.bound-array",
      .says = "cuSurfRefGetArray gives the array that cuSurfRefSetArray bound.",
      .sources = {reference("cuSurfRefGetArray"), reference("cuSurfRefSetArray")},
      .compiles = build_image_with_references)
{
    const OwnedDriverArray array = writable_array();
    const OwnedModule module = driver_module_from(image_with_references());
    CUarray bound = nullptr;
    CHECK_SUCCEEDS(cuSurfRefSetArray(surface_of(module), array, 0));
    CHECK_SUCCEEDS(cuSurfRefGetArray(&bound, surface_of(module)));
    CHECK(bound == array.get());
}

CLAIM(
    "driver.surface-reference.nothing-bound",
    .says =
        "cuSurfRefGetArray returns CUDA_ERROR_INVALID_VALUE for a reference that was never bound.",
    .sources = {reference("cuSurfRefGetArray")}, .compiles = build_image_with_references)
{
    const OwnedModule module = driver_module_from(image_with_references());
    CUarray bound = nullptr;
    CHECK_FAILS(cuSurfRefGetArray(&bound, surface_of(module)), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.surface-reference.array-must-allow-it",
      .says = "cuSurfRefSetArray refuses an array that was made without CUDA_ARRAY3D_SURFACE_LDST.",
      .sources = {reference("cuSurfRefSetArray")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray array = array_for_reference();
    const OwnedModule module = driver_module_from(image_with_references());
    check_any_error(cuSurfRefSetArray(surface_of(module), array, 0));
}

CLAIM("driver.surface-reference.no-flags", .says = "cuSurfRefSetArray refuses any flags but 0.",
      .sources = {reference("cuSurfRefSetArray")}, .compiles = build_image_with_references)
{
    const OwnedDriverArray array = writable_array();
    const OwnedModule module = driver_module_from(image_with_references());
    check_any_error(cuSurfRefSetArray(surface_of(module), array, 1));
}
