#include "texture_resources.hpp"

namespace {

/// Adds 10 to each of two by two ints.
__global__ void add_to_surface(CUsurfObject surface)
{
    const auto byte = static_cast<int>(threadIdx.x * sizeof(int));
    const auto row = static_cast<int>(threadIdx.y);
    const int value = surf2Dread<int>(surface, byte, row, cudaBoundaryModeZero);
    surf2Dwrite(value + 10, surface, byte, row, cudaBoundaryModeZero);
}

void check_surface_reaches(CUarray array)
{
    write_array_elements(array, ramp(4));
    const OwnedDriverSurface surface = surface_object(array);
    add_to_surface<<<1, dim3(2, 2)>>>(surface);
    synchronize();
    CHECK(read_array_elements<int>(array) == ramp(4, 11));
}

} // namespace

CLAIM("driver.surface.reads-and-writes",
      .says = "Through a surface from cuSurfObjectCreate, a kernel reads and writes the elements "
              "of its array.",
      .sources = {reference("cuSurfObjectCreate")})
{
    constexpr unsigned flags = CUDA_ARRAY3D_SURFACE_LDST;
    variant("an array", [] {
        check_surface_reaches(array_shaped({2, 2, 0, CU_AD_FORMAT_SIGNED_INT32, 1, flags}));
    });
    variant("a level of a mipmapped array", [] {
        check_surface_reaches(
            level_of_mipmap(mipmap_shaped({4, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1, flags}, 2), 1));
    });
}
