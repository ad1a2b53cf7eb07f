#pragma once

#include "driver.hpp"

using OwnedDriverMipmap = Owned<CUmipmappedArray, cuMipmappedArrayDestroy>;

/// CUDA_ARRAY3D_VIDEO_ENCODE_DECODE, which toolkit 12.4 lacks.
inline constexpr unsigned array_for_video = 0x100;

/// An array whose elements are one unsigned byte each.
constexpr CUDA_ARRAY3D_DESCRIPTOR bytes_shaped(std::size_t width, std::size_t height = 0,
                                               std::size_t depth = 0, unsigned flags = 0)
{
    return {width, height, depth, CU_AD_FORMAT_UNSIGNED_INT8, 1, flags};
}

struct NamedDescriptor {
    const char* name;
    CUDA_ARRAY3D_DESCRIPTOR shape;
};

inline constexpr std::array<NamedDescriptor, 7> every_driver_array_shape{{
    {"1D", bytes_shaped(16)},
    {"2D", bytes_shaped(16, 8)},
    {"3D", bytes_shaped(16, 8, 4)},
    {"1D layered", bytes_shaped(16, 0, 3, CUDA_ARRAY3D_LAYERED)},
    {"2D layered", bytes_shaped(16, 8, 3, CUDA_ARRAY3D_LAYERED)},
    {"cubemap", bytes_shaped(16, 16, 6, CUDA_ARRAY3D_CUBEMAP)},
    {"layered cubemap", bytes_shaped(16, 16, 12, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED)},
}};

inline OwnedDriverArray array_shaped(const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    const Unbroken set_up;
    OwnedDriverArray array;
    MUST(cuArray3DCreate(array.put(), &shape));
    return array;
}

inline OwnedDriverMipmap mipmap_shaped(const CUDA_ARRAY3D_DESCRIPTOR& shape, unsigned levels)
{
    const Unbroken set_up;
    OwnedDriverMipmap mipmap;
    MUST(cuMipmappedArrayCreate(mipmap.put(), &shape, levels));
    return mipmap;
}

inline CUarray level_of_mipmap(CUmipmappedArray mipmap, unsigned index)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUarray, cuMipmappedArrayGetLevel(&out, mipmap, index));
}

inline CUresult try_array_shaped(const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    OwnedDriverArray array;
    return cuArray3DCreate(array.put(), &shape);
}

inline CUresult try_mipmap_shaped(const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    OwnedDriverMipmap mipmap;
    return cuMipmappedArrayCreate(mipmap.put(), &shape, 2);
}

/// All but the flags, in a form that can be compared and shown.
inline std::string elements_in_words(const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    return text(std::array{shape.Width, shape.Height, shape.Depth}, " of ", shape.NumChannels, " ",
                shape.Format);
}

inline CUDA_ARRAY3D_DESCRIPTOR descriptor_of_array(CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR seen{99, 99, 99, CU_AD_FORMAT_SIGNED_INT32, 99, ~0U};
    MUST(cuArray3DGetDescriptor(&seen, array));
    return seen;
}

inline void check_array_has_shape(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& shape)
{
    CHECK(array != nullptr);
    if (array != nullptr) {
        const CUDA_ARRAY3D_DESCRIPTOR seen = descriptor_of_array(array);
        CHECK(elements_in_words(seen) == elements_in_words(shape));
        CHECK(seen.Flags == shape.Flags);
    }
}

inline CUDA_MEMCPY3D blank_3d_copy()
{
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the caller names the ends
    return {};
}

/// Copies between all of an array and packed host memory. `copy` names the two ends.
inline void copy_all_elements(CUDA_MEMCPY3D copy, CUarray array, std::size_t element_bytes)
{
    const Unbroken set_up;
    const CUDA_ARRAY3D_DESCRIPTOR shape = descriptor_of_array(array);
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = shape.Width * element_bytes;
    copy.srcHeight = copy.dstHeight = copy.Height = std::max<std::size_t>(shape.Height, 1);
    copy.Depth = std::max<std::size_t>(shape.Depth, 1);
    MUST(cuCtxSynchronize());
    MUST(cuMemcpy3D(&copy));
    MUST(cuCtxSynchronize());
}

inline std::size_t count_array_elements(CUarray array)
{
    const Unbroken set_up;
    const CUDA_ARRAY3D_DESCRIPTOR shape = descriptor_of_array(array);
    return shape.Width * std::max<std::size_t>(shape.Height, 1) *
           std::max<std::size_t>(shape.Depth, 1);
}

template <class Element>
void write_array_elements(CUarray array, const std::vector<Element>& elements)
{
    REQUIRE(elements.size() == count_array_elements(array));
    CUDA_MEMCPY3D copy = blank_3d_copy();
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = elements.data();
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    copy_all_elements(copy, array, sizeof(Element));
}

template <class Element>
std::vector<Element> read_array_elements(CUarray array)
{
    std::vector<Element> elements(count_array_elements(array));
    CUDA_MEMCPY3D copy = blank_3d_copy();
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = array;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = elements.data();
    copy_all_elements(copy, array, sizeof(Element));
    return elements;
}
