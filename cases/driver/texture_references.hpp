#pragma once

#include "module_samples.hpp"

#include <bit>

// CUDA C++ lost its texture and surface references in toolkit 12. PTX still has them.

inline std::string ptx_entry_that_fetches(const char* name, const char* statement)
{
    return text(".visible .entry ", name,
                R"((.param .u64 out, .param .f32 px, .param .f32 py, .param .f32 plevel)
{
    .reg .u64 address;
    .reg .f32 x, y, level;
    .reg .b32 index, r, g, b, a;
    ld.param.u64 address, [out];
    ld.param.f32 x, [px];
    ld.param.f32 y, [py];
    ld.param.f32 level, [plevel];
    cvt.rzi.s32.f32 index, x;
    mov.b32 r, 0; mov.b32 g, 0; mov.b32 b, 0; mov.b32 a, 0;
    )",
                statement, R"(
    st.v4.b32 [address], {r, g, b, a};
    ret;
}
)");
}

inline std::string image_with_references()
{
    const std::string ptx = text(
        portable_ptx_header,
        ".global .texref line;\n.global .texref plane;\n.global .surfref surface;\n",
        ptx_entry_that_fetches("from_line", "tex.1d.v4.f32.s32 {r, g, b, a}, [line, {index}];"),
        ptx_entry_that_fetches("from_plane", "tex.2d.v4.f32.f32 {r, g, b, a}, [plane, {x, y}];"),
        ptx_entry_that_fetches("as_integer", "tex.2d.v4.u32.f32 {r, g, b, a}, [plane, {x, y}];"),
        ptx_entry_that_fetches("from_level",
                               "tex.level.2d.v4.f32.f32 {r, g, b, a}, [plane, {x, y}], level;"),
        ptx_entry_that_fetches("exchange", "suld.b.2d.b32.zero {r}, [surface, {4, 1}];\n"
                                           "    sust.b.2d.b32.zero [surface, {0, 0}], {x};"));
    const std::vector<int> architectures = toolkit_architectures();
    Flags flags{"-fatbin"};
    for (const int architecture : architectures) {
        flags.push_back(
            text("-gencode=arch=compute_", architectures.front(), ",code=sm_", architecture));
    }
    return compile(ptx, flags, "snippet.ptx").output;
}

inline void build_image_with_references()
{
    image_with_references();
}

using ReferenceTexels = std::vector<float>;
using OwnedTextureReference = Owned<CUtexref, cuTexRefDestroy>;
using OwnedReferenceMipmap = Owned<CUmipmappedArray, cuMipmappedArrayDestroy>;

template <class Element>
void fill_reference_array(CUarray array, const std::vector<Element>& elements, std::size_t rows)
{
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set next
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = elements.data();
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    copy.WidthInBytes = elements.size() * sizeof(Element) / rows;
    copy.srcPitch = copy.WidthInBytes;
    copy.Height = rows;
    MUST(cuMemcpy2D(&copy));
}

/// An array of 4 by 2 texels, with as many channels as `elements` fill.
template <class Element = float>
OwnedDriverArray array_for_reference(const std::vector<Element>& elements = ramp<float>(8),
                                     CUarray_format format = CU_AD_FORMAT_FLOAT, unsigned flags = 0)
{
    const Unbroken set_up;
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        4, 2, 0, format, static_cast<unsigned>(elements.size() / 8), flags};
    OwnedDriverArray array;
    MUST(cuArray3DCreate(array.put(), &shape));
    fill_reference_array(array, elements, 2);
    return array;
}

/// Its three levels hold 10, 20 and 30.
inline OwnedReferenceMipmap mipmap_for_reference()
{
    const Unbroken set_up;
    const CUDA_ARRAY3D_DESCRIPTOR shape{4, 4, 0, CU_AD_FORMAT_FLOAT, 1, 0};
    OwnedReferenceMipmap mipmap;
    MUST(cuMipmappedArrayCreate(mipmap.put(), &shape, 3));
    for (unsigned level = 0; level < 3; ++level) {
        const std::size_t side = 4U >> level;
        fill_reference_array(OUTPUT_OF(CUarray, cuMipmappedArrayGetLevel(&out, mipmap, level)),
                             ReferenceTexels(side * side, 10 * static_cast<float>(level + 1)),
                             side);
    }
    return mipmap;
}

/// One that is in no module, and so is never read. Declare it after what it will be bound to.
inline OwnedTextureReference loose_texture_reference()
{
    OwnedTextureReference reference;
    MUST(cuTexRefCreate(reference.put()));
    MUST(cuTexRefSetFormat(reference, CU_AD_FORMAT_FLOAT, 1));
    return reference;
}

/// A module whose references start bound to zeros, so that a binding that fails leaves its kernels
/// nothing bad to read. Declare it after whatever else they will be bound to.
class ModuleWithReferences {
public:
    ModuleWithReferences()
    {
        const Unbroken set_up;
        MUST(cuModuleGetTexRef(&line_, module_, "line"));
        MUST(cuModuleGetTexRef(&plane_, module_, "plane"));
        MUST(cuModuleGetSurfRef(&surface_, module_, "surface"));
        MUST(cuTexRefSetFormat(line_, CU_AD_FORMAT_FLOAT, 1));
        std::size_t offset = 0;
        MUST(cuTexRefSetAddress(&offset, line_, driver_address(zeros_), zeros_.bytes()));
        MUST(cuTexRefSetArray(plane_, blank_, CU_TRSA_OVERRIDE_FORMAT));
        MUST(cuTexRefSetFlags(plane_, 0));
        MUST(cuTexRefSetFilterMode(plane_, CU_TR_FILTER_MODE_POINT));
        MUST(cuSurfRefSetArray(surface_, blank_, 0));
    }

    [[nodiscard]] CUmodule module() const { return module_; }
    [[nodiscard]] CUtexref line() const { return line_; }
    [[nodiscard]] CUtexref plane() const { return plane_; }
    [[nodiscard]] CUsurfref surface() const { return surface_; }

    /// The four channels that a kernel fetches.
    [[nodiscard]] ReferenceTexels run(const char* kernel, float x, float y = 0,
                                      float level = 0) const
    {
        const Unbroken set_up;
        CUdeviceptr out = driver_address(fetched_);
        std::array<void*, 4> arguments{&out, &x, &y, &level};
        CHECK_SUCCEEDS(cuLaunchKernel(sample_entry(module_, kernel), 1, 1, 1, 1, 1, 1, 0, nullptr,
                                      arguments.data(), nullptr));
        return fetched_.read();
    }

    [[nodiscard]] float in_line(std::size_t index) const
    {
        return run("from_line", static_cast<float>(index)).front();
    }
    [[nodiscard]] float in_plane(float x, float y) const { return run("from_plane", x, y).front(); }
    [[nodiscard]] float at_level(float level) const
    {
        return run("from_level", 0.5F, 0.5F, level).front();
    }

    [[nodiscard]] unsigned integer_in_plane(float x, float y) const
    {
        return std::bit_cast<unsigned>(run("as_integer", x, y).front());
    }

    /// Reads the surface's texel (1, 1), and stores `value` in its texel (0, 0).
    [[nodiscard]] float exchange(float value) const { return run("exchange", value).front(); }

private:
    DeviceArray<float> zeros_ = DeviceArray<float>(4);
    DeviceArray<float> fetched_ = DeviceArray<float>(4);
    OwnedDriverArray blank_ =
        array_for_reference(ReferenceTexels(8), CU_AD_FORMAT_FLOAT, CUDA_ARRAY3D_SURFACE_LDST);
    OwnedModule module_ = driver_module_from(image_with_references());
    CUtexref line_{};
    CUtexref plane_{};
    CUsurfref surface_{};
};

/// Binds a mipmap so that each of its levels can be read, and none is blended with another.
inline void bind_every_level(CUtexref reference, CUmipmappedArray mipmap)
{
    CHECK_SUCCEEDS(cuTexRefSetMipmappedArray(reference, mipmap, CU_TRSA_OVERRIDE_FORMAT));
    const Unbroken set_up;
    MUST(cuTexRefSetFlags(reference,
                          CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION));
    MUST(cuTexRefSetMipmapFilterMode(reference, CU_TR_FILTER_MODE_POINT));
    MUST(cuTexRefSetMipmapLevelBias(reference, 0));
    MUST(cuTexRefSetMipmapLevelClamp(reference, 0, 2));
}

inline CUresult bind_reference_to_line(CUtexref reference, const DeviceArray<float>& memory)
{
    std::size_t offset = 0;
    return cuTexRefSetAddress(&offset, reference, driver_address(memory), memory.bytes());
}

struct ReferenceRows {
    std::size_t width = 4;
    std::size_t height = 2;
    std::size_t pitch = 512;
    CUarray_format format = CU_AD_FORMAT_FLOAT;
};

inline CUresult bind_reference_to_rows(CUtexref reference, const void* first,
                                       ReferenceRows rows = {})
{
    const CUDA_ARRAY_DESCRIPTOR shape{rows.width, rows.height, rows.format, 1};
    return cuTexRefSetAddress2D(reference, &shape, driver_address(first), rows.pitch);
}
