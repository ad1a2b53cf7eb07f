#include "kit/kit.hpp"

#include <set>

namespace {

constexpr int texel_bytes = sizeof(int);

/// Each thread takes one place: a byte offset and a row.
template <cudaSurfaceBoundaryMode mode>
__global__ void read_places(cudaSurfaceObject_t surface, const int2* places, int* values)
{
    values[threadIdx.x] =
        surf2Dread<int>(surface, places[threadIdx.x].x, places[threadIdx.x].y, mode);
}

template <cudaSurfaceBoundaryMode mode>
__global__ void write_place(cudaSurfaceObject_t surface, int byte, int row, int value)
{
    surf2Dwrite(value, surface, byte, row, mode);
}

__global__ void write_slice(cudaSurfaceObject_t surface, unsigned flags, int slice, int value)
{
    if ((flags & cudaArrayCubemap) != 0) {
        surfCubemapwrite(value, surface, 0, 0, slice, cudaBoundaryModeZero);
    } else if ((flags & cudaArrayLayered) != 0) {
        surf2DLayeredwrite(value, surface, 0, 0, slice, cudaBoundaryModeZero);
    } else {
        surf3Dwrite(value, surface, 0, 0, slice, cudaBoundaryModeZero);
    }
}

cudaResourceDesc surface_resource(cudaArray_t array)
{
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

/// An array of six ints that count from 1, and a surface over it. By default, two rows of three.
class SixTexels {
public:
    explicit SixTexels(const cudaExtent& extent = {3, 2, 0}, unsigned flags = 0)
        : extent_{extent.width, extent.height, std::max<std::size_t>(extent.depth, 1)}
    {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
        MUST(cudaMalloc3DArray(array_.put(), &format, extent, flags | cudaArraySurfaceLoadStore));
        std::vector<int> texels = ramp(6);
        cudaMemcpy3DParms copy{};
        copy.srcPtr = pitched(texels);
        copy.dstArray = array_;
        run(copy);
        const cudaResourceDesc resource = surface_resource(array_);
        MUST(cudaCreateSurfaceObject(surface_.put(), &resource));
    }

    [[nodiscard]] cudaArray_t array() const { return array_; }
    [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_; }

    [[nodiscard]] std::vector<int> contents() const
    {
        std::vector<int> texels(6);
        cudaMemcpy3DParms copy{};
        copy.srcArray = array_;
        copy.dstPtr = pitched(texels);
        run(copy);
        return texels;
    }

private:
    [[nodiscard]] cudaPitchedPtr pitched(std::vector<int>& texels) const
    {
        return {texels.data(), extent_.width * sizeof(int), extent_.width, extent_.height};
    }

    void run(cudaMemcpy3DParms copy) const
    {
        copy.extent = extent_;
        copy.kind = cudaMemcpyDefault;
        MUST(cudaMemcpy3D(&copy));
    }

    cudaExtent extent_;
    OwnedCudaArray array_;
    OwnedSurface surface_;
};

template <cudaSurfaceBoundaryMode mode>
std::vector<int> values_at(const SixTexels& image, const std::vector<int2>& places)
{
    const DeviceArray<int2> on_device{places};
    const DeviceArray<int> values(places.size());
    read_places<mode>
        <<<1, static_cast<unsigned>(places.size())>>>(image.surface(), on_device, values);
    return values.read();
}

void check_no_surface_over(const cudaResourceDesc& resource)
{
    OwnedSurface surface;
    check_any_error(cudaCreateSurfaceObject(surface.put(), &resource));
}

} // namespace

CLAIM("surface.reads-by-byte",
      .says = "A surface reads its array, with x counted in bytes and y in rows.",
      .sources = {reference("cudaCreateSurfaceObject"), guide("Surface Object API")})
{
    CHECK(values_at<cudaBoundaryModeZero>(SixTexels{},
                                          {{0, 0}, {texel_bytes, 0}, {2 * texel_bytes, 1}}) ==
          std::vector{1, 2, 6});
}

CLAIM("surface.writes-reach-the-array",
      .says = "What a kernel writes to a surface is in its array afterwards.",
      .sources = {reference("cudaCreateSurfaceObject"), guide("Surface Memory")}, .quick = true)
{
    const SixTexels image;
    write_place<cudaBoundaryModeZero><<<1, 1>>>(image.surface(), texel_bytes, 1, 50);
    CHECK(image.contents() == std::vector{1, 2, 3, 4, 50, 6});
}

CLAIM("surface.zero-boundary",
      .says = "With cudaBoundaryModeZero, a read outside a surface gives zero and a write outside "
              "it is dropped.",
      .sources = {reference_type("cudaSurfaceBoundaryMode"), reference("cudaCreateSurfaceObject"),
                  guide("Surface Functions")})
{
    const SixTexels image;
    CHECK(values_at<cudaBoundaryModeZero>(
              image, {{-texel_bytes, 0}, {2 * texel_bytes, 0}, {3 * texel_bytes, 0}, {0, 2}}) ==
          std::vector{0, 3, 0, 0});
    write_place<cudaBoundaryModeZero><<<1, 1>>>(image.surface(), 3 * texel_bytes, 0, 50);
    CHECK(image.contents() == ramp(6));
}

CLAIM("surface.clamp-boundary",
      .says = "With cudaBoundaryModeClamp, a read or a write outside a surface goes to the nearest "
              "texel of its edge.",
      .sources = {reference_type("cudaSurfaceBoundaryMode"), reference("cudaCreateSurfaceObject"),
                  guide("Surface Functions")})
{
    const SixTexels image;
    variant("reads", [&] {
        CHECK(values_at<cudaBoundaryModeClamp>(
                  image, {{-texel_bytes, 0}, {9 * texel_bytes, 0}, {texel_bytes, 9}}) ==
              std::vector{1, 3, 5});
    });
    variant("a write", [&] {
        write_place<cudaBoundaryModeClamp><<<1, 1>>>(image.surface(), 9 * texel_bytes, 0, 50);
        CHECK(image.contents() == std::vector{1, 2, 50, 4, 5, 6});
    });
}

CLAIM("surface.slices-layers-and-faces",
      .says = "A surface over a 3D, layered or cubemap array reaches each slice, layer or face by "
              "its index.",
      .sources = {reference("cudaCreateSurfaceObject"), guide("Cubemap Surfaces")})
{
    const auto check = [](unsigned flags) {
        const SixTexels stack{{1, 1, 6}, flags};
        write_slice<<<1, 1>>>(stack.surface(), flags, 3, 40);
        CHECK(stack.contents() == std::vector{1, 2, 3, 40, 5, 6});
    };
    variant("3D", [&] { check(cudaArrayDefault); });
    variant("layered", [&] { check(cudaArrayLayered); });
    variant("cubemap", [&] { check(cudaArrayCubemap); });
}

CLAIM("surface.resource-reads-back",
      .says = "cudaGetSurfaceObjectResourceDesc gives the array over which the surface was made.",
      .sources = {reference("cudaGetSurfaceObjectResourceDesc")})
{
    const SixTexels image;
    cudaResourceDesc seen{};
    seen.resType = cudaResourceTypeLinear;
    MUST(cudaGetSurfaceObjectResourceDesc(&seen, image.surface()));
    CHECK(seen.resType == cudaResourceTypeArray);
    CHECK(seen.res.array.array == image.array());
}

CLAIM("surface.needs-an-array",
      .says = "A surface cannot be made over linear memory, or over a whole mipmapped array.",
      .sources = {reference("cudaCreateSurfaceObject")})
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    variant("linear memory", [&] {
        const DeviceArray<int> memory(4);
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {memory.data(), format, memory.bytes()};
        check_no_surface_over(resource);
    });
    variant("a mipmapped array", [&] {
        OwnedMipmappedArray mipmap;
        MUST(cudaMallocMipmappedArray(mipmap.put(), &format, {4, 4, 0}, 2,
                                      cudaArraySurfaceLoadStore));
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeMipmappedArray;
        resource.res.mipmap.mipmap = mipmap;
        check_no_surface_over(resource);
    });
}

CLAIM("surface.needs-the-flag",
      .says = "A surface can be made only over an array that was allocated with "
              "cudaArraySurfaceLoadStore.",
      .sources = {reference_type("cudaArraySurfaceLoadStore"),
                  reference("cudaCreateSurfaceObject")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference demands the flag, and only implies a refusal. "
                                "cudaCreateSurfaceObject succeeds without it.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    OwnedCudaArray array;
    MUST(cudaMallocArray(array.put(), &format, 4, 4));
    check_no_surface_over(surface_resource(array));
}

CLAIM("surface.destroy-frees-the-handle",
      .says = "cudaDestroySurfaceObject gives the object back, so making and destroying surfaces "
              "in turn does not use up handles.",
      .sources = {reference("cudaDestroySurfaceObject"),
                  observed("programs that make a surface for every frame")},
      .remark = "The reference does not say that handles are used again. Here 100 rounds must see "
                "fewer than 50.")
{
    const SixTexels image;
    const cudaResourceDesc resource = surface_resource(image.array());
    std::set<cudaSurfaceObject_t> handles;
    for (int round = 0; round < 100; ++round) {
        OwnedSurface surface;
        MUST(cudaCreateSurfaceObject(surface.put(), &resource));
        handles.insert(surface);
        MUST(cudaDestroySurfaceObject(surface.release()));
        synchronize(); // a handle comes free only once the GPU has caught up
    }
    CHECK(handles.size() < 50U);
}
