#include "contexts.hpp"

namespace {

/// Runs `work` with a new context current that is not the primary one.
void in_driver_context(unsigned flags, const std::function<void()>& work)
{
    OwnedContext context;
    MUST(cuInit(0));
    MUST(cuCtxCreate_v2(context.put(), flags, 0));
    work();
}

OwnedCudaArray array_from_driver(std::size_t width, std::size_t height)
{
    const CUDA_ARRAY3D_DESCRIPTOR description{
        width, height, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
    OwnedCudaArray array;
    MUST(cuArray3DCreate(reinterpret_cast<CUarray*>(array.put()), &description));
    return array;
}

} // namespace

CLAIM(
    "device.works-in-driver-context",
    .says = "While a context made by the driver API is current, the runtime works in that context.",
    .sources = {reference_section("Interactions with the CUDA Driver API"),
                reference("cudaGetDeviceFlags")},
    .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    in_driver_context(CU_CTX_SCHED_YIELD, [] {
        auto* const context = current_context();
        variant("memory and kernels", [&] {
            const DeviceValue<int> stored;
            CUcontext owner = nullptr;
            MUST(cuPointerGetAttribute(static_cast<void*>(&owner), CU_POINTER_ATTRIBUTE_CONTEXT,
                                       driver_address(stored)));
            CHECK(owner == context);
            storing(stored, 7).queue();
            CHECK(stored.read() == 7);
        });
        variant("streams", [&] {
            const Stream stream;
            CUcontext owner = nullptr;
            MUST(cuStreamGetCtx(stream, &owner));
            CHECK(owner == context);
        });
        variant("flags", [] {
            unsigned flags = 0;
            MUST(cudaGetDeviceFlags(&flags));
            CHECK((flags & cudaDeviceScheduleMask) == cudaDeviceScheduleYield);
        });
    });
}

CLAIM("device.pointer-of-driver-context",
      .says = "cudaPointerGetAttributes returns cudaErrorIncompatibleDriverContext for memory that "
              "was allocated in a context other than the primary one.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaPointerGetAttributes"}, .kind = Kind::own_process, .variables = one_queue(),
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The call succeeds, and reports the allocation as device memory.",
                  .seen = {{"default", "cudaSuccess"}}}},
      .shares_gpu = true)
{
    in_driver_context(0, [] {
        const DeviceValue<int> memory;
        cudaPointerAttributes attributes{};
        CHECK(cleared(cudaPointerGetAttributes(&attributes, memory)) ==
              cudaErrorIncompatibleDriverContext);
        observe("the type that it reports", attributes.type);
    });
}

CLAIM("device.mapping-needs-map-host",
      .says = "In a context that the driver API made without the flag for mapping host memory, "
              "cudaHostGetDevicePointer fails.",
      .sources = {reference_type("cudaDeviceMapHost")}, .about = {"cudaHostGetDevicePointer"},
      .kind = Kind::own_process, .variables = one_queue(),
      .remark = "The flag is described under cudaSetDeviceFlags.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "cudaHostGetDevicePointer succeeds in such a context, although "
                                "cudaGetDeviceFlags confirms that the flag is not set.",
                  .seen = {{"default", "cudaSuccess"}}}},
      .shares_gpu = true)
{
    in_driver_context(0, [] {
        unsigned flags = 0;
        MUST(cudaGetDeviceFlags(&flags));
        observe("cudaGetDeviceFlags reports the flag", (flags & cudaDeviceMapHost) != 0);
        const PinnedArray<int> memory(1, cudaHostAllocMapped);
        void* on_device = nullptr;
        check_any_error(cudaHostGetDevicePointer(&on_device, memory, 0));
    });
}

CLAIM("device.driver-stream", .says = "A CUstream can be used as a cudaStream_t.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaMemsetAsync"})
{
    const DeviceValue<unsigned> memory;
    OwnedStream stream;
    MUST(cuStreamCreate(stream.put(), CU_STREAM_NON_BLOCKING));
    MUST(cuMemsetD32Async(driver_address(memory), 0x11111111U, 1, stream));
    MUST(cudaMemsetAsync(memory, 0x22, 2, stream));
    MUST(cuStreamSynchronize(stream));
    CHECK(memory.read() == 0x11112222U);
}

CLAIM("device.driver-event", .says = "A CUevent can be used as a cudaEvent_t.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaEventRecord"})
{
    OwnedEvent event;
    MUST(cuEventCreate(event.put(), 0));
    const Gate gate;
    MUST(cudaEventRecord(event));
    CHECK(runtime_code(cuEventQuery(event)) == cudaErrorNotReady);
    gate.open();
    synchronize();
    CHECK(runtime_code(cuEventQuery(event)) == cudaSuccess);
}

CLAIM("device.driver-array", .says = "A CUarray can be used as a cudaArray_t, after a cast.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaArrayGetInfo"})
{
    const OwnedCudaArray array = array_from_driver(16, 4);
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    MUST(cudaArrayGetInfo(&format, &extent, &flags, array));
    CHECK(format.f == cudaChannelFormatKindFloat);
    CHECK(extent.width == 16);
    CHECK(extent.height == 4);
    CHECK(flags == cudaArraySurfaceLoadStore);
}

CLAIM("device.driver-texture-and-surface",
      .says = "The driver API's texture and surface objects can be used as the runtime's.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaGetTextureObjectResourceDesc", "cudaGetSurfaceObjectResourceDesc"})
{
    const OwnedCudaArray array = array_from_driver(16, 4);
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = reinterpret_cast<CUarray>(array.get());
    variant("a texture", [&] {
        const CUDA_TEXTURE_DESC sampling{};
        OwnedTexture texture;
        MUST(cuTexObjectCreate(texture.put(), &resource, &sampling, nullptr));
        cudaResourceDesc described{};
        MUST(cudaGetTextureObjectResourceDesc(&described, texture));
        CHECK(described.res.array.array == array.get());
    });
    variant("a surface", [&] {
        OwnedSurface surface;
        MUST(cuSurfObjectCreate(surface.put(), &resource));
        cudaResourceDesc described{};
        MUST(cudaGetSurfaceObjectResourceDesc(&described, surface));
        CHECK(described.res.array.array == array.get());
    });
}
