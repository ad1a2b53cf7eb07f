#pragma once

#include "array_shapes.hpp"

using OwnedDriverTexture = Owned<CUtexObject, cuTexObjectDestroy>;
using OwnedDriverSurface = Owned<CUsurfObject, cuSurfObjectDestroy>;

constexpr CUDA_ARRAY3D_DESCRIPTOR floats_shaped(std::size_t width, std::size_t height = 0,
                                                std::size_t depth = 0, unsigned flags = 0)
{
    return {width, height, depth, CU_AD_FORMAT_FLOAT, 1, flags};
}

inline CUDA_RESOURCE_DESC array_resource(CUarray array)
{
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    return resource;
}

inline CUDA_RESOURCE_DESC mipmap_resource(CUmipmappedArray mipmap)
{
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    resource.res.mipmap.hMipmappedArray = mipmap;
    return resource;
}

inline CUDA_RESOURCE_DESC linear_resource(const void* memory, std::size_t bytes,
                                          CUarray_format format = CU_AD_FORMAT_FLOAT)
{
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {driver_address(memory), format, 1, bytes};
    return resource;
}

inline CUDA_RESOURCE_DESC pitched_resource(const void* memory, std::size_t width,
                                           std::size_t height, std::size_t pitch,
                                           CUarray_format format = CU_AD_FORMAT_FLOAT)
{
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_PITCH2D;
    resource.res.pitch2D = {driver_address(memory), format, 1, width, height, pitch};
    return resource;
}

/// The nearest texel, with up to four levels within reach.
inline CUDA_TEXTURE_DESC sampling_with(unsigned flags = 0,
                                       CUaddress_mode mode = CU_TR_ADDRESS_MODE_CLAMP)
{
    CUDA_TEXTURE_DESC sampling{};
    std::ranges::fill(sampling.addressMode, mode);
    sampling.flags = flags;
    sampling.maxAnisotropy = 1;
    sampling.maxMipmapLevelClamp = (flags & CU_TRSF_NORMALIZED_COORDINATES) == 0 ? 0 : 3;
    return sampling;
}

/// `levels` and `layers` are each the first and the last.
inline CUDA_RESOURCE_VIEW_DESC resource_view(CUresourceViewFormat format,
                                             std::array<std::size_t, 3> sides,
                                             std::array<unsigned, 2> levels = {},
                                             std::array<unsigned, 2> layers = {})
{
    return {format, sides[0], sides[1], sides[2], levels[0], levels[1], layers[0], layers[1], {}};
}

inline OwnedDriverTexture texture_object(const CUDA_RESOURCE_DESC& resource,
                                         const CUDA_TEXTURE_DESC& sampling = sampling_with(),
                                         const CUDA_RESOURCE_VIEW_DESC* view = nullptr)
{
    OwnedDriverTexture texture;
    MUST(cuTexObjectCreate(texture.put(), &resource, &sampling, view));
    return texture;
}

inline CUresult try_texture_object(const CUDA_RESOURCE_DESC& resource,
                                   const CUDA_TEXTURE_DESC& sampling = sampling_with(),
                                   const CUDA_RESOURCE_VIEW_DESC* view = nullptr)
{
    OwnedDriverTexture texture;
    return cuTexObjectCreate(texture.put(), &resource, &sampling, view);
}

inline OwnedDriverSurface surface_object(CUarray array)
{
    const CUDA_RESOURCE_DESC resource = array_resource(array);
    OwnedDriverSurface surface;
    MUST(cuSurfObjectCreate(surface.put(), &resource));
    return surface;
}
