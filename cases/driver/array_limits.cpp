#include "array_shapes.hpp"

namespace {

using TryShape = CUresult (*)(const CUDA_ARRAY3D_DESCRIPTOR&);

/// Stands for the side under test. The other sides are small, so that little memory is needed.
constexpr std::size_t longest = SIZE_MAX;

/// A side can be as long as the largest of `limits`, and not `step` longer.
void check_side(TryShape make, const NamedDescriptor& side,
                std::initializer_list<CUdevice_attribute> limits, std::size_t step = 1)
{
    variant(side.name, [&] {
        std::size_t limit = 0;
        for (const CUdevice_attribute which : limits) {
            limit = std::max(limit, static_cast<std::size_t>(driver_attribute(which)));
        }
        const auto with_length = [&](std::size_t length) {
            std::array sides{side.shape.Width, side.shape.Height, side.shape.Depth};
            std::ranges::replace(sides, longest, length);
            return make(bytes_shaped(sides[0], sides[1], sides[2], side.shape.Flags));
        };
        CHECK(with_length(limit) == CUDA_SUCCESS);
        check_any_error(with_length(limit + step));
    });
}

void check_3d_limits(TryShape make)
{
    check_side(make, {"3D width", bytes_shaped(longest, 1, 1)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE});
    check_side(make, {"3D height", bytes_shaped(1, longest, 1)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE});
    check_side(make, {"3D depth", bytes_shaped(1, 1, longest)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE});
}

void check_array_limits()
{
    check_side(try_array_shaped, {"1D width", bytes_shaped(longest, 0, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH});
    check_side(try_array_shaped, {"2D width", bytes_shaped(longest, 1, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH});
    check_side(try_array_shaped, {"2D height", bytes_shaped(1, longest, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT});
    check_3d_limits(try_array_shaped);
}

void check_mipmap_limits()
{
    check_side(try_mipmap_shaped, {"1D width", bytes_shaped(longest, 0, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH});
    check_side(try_mipmap_shaped, {"2D width", bytes_shaped(longest, 1, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH});
    check_side(try_mipmap_shaped, {"2D height", bytes_shaped(1, longest, 0)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT});
    check_3d_limits(try_mipmap_shaped);
}

void check_layered_limits(TryShape make)
{
    constexpr unsigned layered = CUDA_ARRAY3D_LAYERED;
    check_side(make, {"1D width", bytes_shaped(longest, 0, 1, layered)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH});
    check_side(make, {"1D layers", bytes_shaped(1, 0, longest, layered)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS});
    check_side(make, {"2D width", bytes_shaped(longest, 1, 1, layered)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH});
    check_side(make, {"2D height", bytes_shaped(1, longest, 1, layered)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT});
    check_side(make, {"2D layers", bytes_shaped(1, 1, longest, layered)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS});
    check_side(make, {"cubemap faces", bytes_shaped(1, 1, longest, layered | CUDA_ARRAY3D_CUBEMAP)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS}, 6);
}

void check_surface_limits()
{
    constexpr unsigned surface = CUDA_ARRAY3D_SURFACE_LDST;
    check_side(try_array_shaped, {"1D width", bytes_shaped(longest, 0, 0, surface)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH});
    check_side(try_array_shaped, {"2D width", bytes_shaped(longest, 1, 0, surface)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH});
    check_side(try_array_shaped, {"2D height", bytes_shaped(1, longest, 0, surface)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT});
    check_side(try_array_shaped, {"3D depth", bytes_shaped(1, 1, longest, surface)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH});
    check_side(try_array_shaped,
               {"2D layers", bytes_shaped(1, 1, longest, surface | CUDA_ARRAY3D_LAYERED)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS});
}

void check_gather_limits()
{
    constexpr unsigned gather = CUDA_ARRAY3D_TEXTURE_GATHER;
    check_side(try_array_shaped, {"width", bytes_shaped(longest, 1, 0, gather)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH});
    check_side(try_array_shaped, {"height", bytes_shaped(1, longest, 0, gather)},
               {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT});
}

void check_each_refused(TryShape make, std::initializer_list<NamedDescriptor> shapes)
{
    for (const NamedDescriptor& each : shapes) {
        variant(each.name, [&] { check_any_error(make(each.shape)); });
    }
}

void check_extents_name_a_shape(TryShape make)
{
    check_each_refused(make, {{"all zero", bytes_shaped(0)},
                              {"no width", bytes_shaped(0, 8)},
                              {"depth without height", bytes_shaped(8, 0, 8)},
                              {"no layers", bytes_shaped(8, 8, 0, CUDA_ARRAY3D_LAYERED)}});
}

void check_cubemap_faces(TryShape make)
{
    constexpr unsigned cubemap = CUDA_ARRAY3D_CUBEMAP;
    check_each_refused(
        make, {{"not square", bytes_shaped(16, 8, 6, cubemap)},
               {"5 faces", bytes_shaped(8, 8, 5, cubemap)},
               {"12 faces", bytes_shaped(8, 8, 12, cubemap)},
               {"8 layered faces", bytes_shaped(8, 8, 8, cubemap | CUDA_ARRAY3D_LAYERED)}});
}

} // namespace

TABLE(.sources = {reference("cuArray3DCreate")});
ROW("driver.array.size-limits", check_array_limits(),
    .says = "cuArray3DCreate lets each side of a 1D, 2D or 3D array reach the device's texture "
            "limit, and refuses one more.",
    .remark = "A 3D array may meet either of two sets of limits.");
ROW("driver.array.layered-limits", check_layered_limits(try_array_shaped),
    .says = "cuArray3DCreate lets the sides and the layers of a layered array reach the device's "
            "limits for layered textures, and refuses more.");
ROW("driver.array.surface-limits", check_surface_limits(),
    .says = "With CUDA_ARRAY3D_SURFACE_LDST, cuArray3DCreate lets each side reach the device's "
            "surface limit, and refuses one more.");
ROW("driver.array.gather-limits", check_gather_limits(),
    .says = "With CUDA_ARRAY3D_TEXTURE_GATHER, cuArray3DCreate lets each side reach the device's "
            "gather limit, and refuses one more.");
ROW("driver.array.extents-name-a-shape", check_extents_name_a_shape(try_array_shaped),
    .says = "cuArray3DCreate refuses extents that fit none of the shapes of an array.");
ROW("driver.array.cubemap-faces", check_cubemap_faces(try_array_shaped),
    .says = "cuArray3DCreate refuses a cubemap without six square faces, or a multiple of six if "
            "it is layered.");

TABLE(.sources = {reference("cuMipmappedArrayCreate")});
ROW("driver.mipmap.size-limits", check_mipmap_limits(),
    .says = "cuMipmappedArrayCreate lets each side of a 1D, 2D or 3D array reach the device's "
            "limit for it, and refuses one more.",
    .remark = "A 3D array may meet either of two sets of limits.");
ROW("driver.mipmap.layered-limits", check_layered_limits(try_mipmap_shaped),
    .says = "cuMipmappedArrayCreate lets the sides and the layers of a layered array reach the "
            "device's limits for layered textures, and refuses more.");
ROW("driver.mipmap.extents-name-a-shape", check_extents_name_a_shape(try_mipmap_shaped),
    .says = "cuMipmappedArrayCreate refuses extents that fit none of the shapes of an array.");
ROW("driver.mipmap.cubemap-faces", check_cubemap_faces(try_mipmap_shaped),
    .says = "cuMipmappedArrayCreate refuses a cubemap without six square faces, or a multiple of "
            "six if it is layered.");
