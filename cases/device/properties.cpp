#include "contexts.hpp"
#include "fields.hpp"

namespace {

std::vector<PropertyField> size_fields(const cudaDeviceProp& gpu)
{
    return {
        {cudaDevAttrComputeCapabilityMajor, gpu.major},
        {cudaDevAttrComputeCapabilityMinor, gpu.minor},
        {cudaDevAttrMultiProcessorCount, gpu.multiProcessorCount},
        {cudaDevAttrWarpSize, gpu.warpSize},
        {cudaDevAttrMaxThreadsPerBlock, gpu.maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, gpu.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, gpu.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, gpu.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, gpu.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, gpu.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, gpu.maxGridSize[2]},
        {cudaDevAttrMaxThreadsPerMultiProcessor, gpu.maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, gpu.maxBlocksPerMultiProcessor},
        {cudaDevAttrMaxRegistersPerBlock, gpu.regsPerBlock},
        {cudaDevAttrMaxRegistersPerMultiprocessor, gpu.regsPerMultiprocessor},
        {cudaDevAttrMaxSharedMemoryPerBlock, gpu.sharedMemPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu.sharedMemPerMultiprocessor},
        {cudaDevAttrReservedSharedMemoryPerBlock, gpu.reservedSharedMemPerBlock},
        {cudaDevAttrTotalConstantMemory, gpu.totalConstMem},
        {cudaDevAttrMaxPitch, gpu.memPitch},
        {cudaDevAttrGlobalMemoryBusWidth, gpu.memoryBusWidth},
        {cudaDevAttrL2CacheSize, gpu.l2CacheSize},
        {cudaDevAttrMaxPersistingL2CacheSize, gpu.persistingL2CacheMaxSize},
        {cudaDevAttrMaxAccessPolicyWindowSize, gpu.accessPolicyMaxWindowSize},
        {cudaDevAttrAsyncEngineCount, gpu.asyncEngineCount},
        {cudaDevAttrPciDomainId, gpu.pciDomainID},
        {cudaDevAttrPciBusId, gpu.pciBusID},
        {cudaDevAttrPciDeviceId, gpu.pciDeviceID},
        {cudaDevAttrMultiGpuBoardGroupID, gpu.multiGpuBoardGroupID},
    };
}

std::vector<PropertyField> texture_fields(const cudaDeviceProp& gpu)
{
    return {
        {cudaDevAttrTextureAlignment, gpu.textureAlignment},
        {cudaDevAttrTexturePitchAlignment, gpu.texturePitchAlignment},
        {cudaDevAttrMaxTexture1DWidth, gpu.maxTexture1D},
        {cudaDevAttrMaxTexture1DMipmappedWidth, gpu.maxTexture1DMipmap},
        {cudaDevAttrMaxTexture2DWidth, gpu.maxTexture2D[0]},
        {cudaDevAttrMaxTexture2DHeight, gpu.maxTexture2D[1]},
        {cudaDevAttrMaxTexture2DMipmappedWidth, gpu.maxTexture2DMipmap[0]},
        {cudaDevAttrMaxTexture2DMipmappedHeight, gpu.maxTexture2DMipmap[1]},
        {cudaDevAttrMaxTexture2DLinearWidth, gpu.maxTexture2DLinear[0]},
        {cudaDevAttrMaxTexture2DLinearHeight, gpu.maxTexture2DLinear[1]},
        {cudaDevAttrMaxTexture2DLinearPitch, gpu.maxTexture2DLinear[2]},
        {cudaDevAttrMaxTexture2DGatherWidth, gpu.maxTexture2DGather[0]},
        {cudaDevAttrMaxTexture2DGatherHeight, gpu.maxTexture2DGather[1]},
        {cudaDevAttrMaxTexture3DWidth, gpu.maxTexture3D[0]},
        {cudaDevAttrMaxTexture3DHeight, gpu.maxTexture3D[1]},
        {cudaDevAttrMaxTexture3DDepth, gpu.maxTexture3D[2]},
        {cudaDevAttrMaxTexture3DWidthAlt, gpu.maxTexture3DAlt[0]},
        {cudaDevAttrMaxTexture3DHeightAlt, gpu.maxTexture3DAlt[1]},
        {cudaDevAttrMaxTexture3DDepthAlt, gpu.maxTexture3DAlt[2]},
        {cudaDevAttrMaxTextureCubemapWidth, gpu.maxTextureCubemap},
        {cudaDevAttrMaxTexture1DLayeredWidth, gpu.maxTexture1DLayered[0]},
        {cudaDevAttrMaxTexture1DLayeredLayers, gpu.maxTexture1DLayered[1]},
        {cudaDevAttrMaxTexture2DLayeredWidth, gpu.maxTexture2DLayered[0]},
        {cudaDevAttrMaxTexture2DLayeredHeight, gpu.maxTexture2DLayered[1]},
        {cudaDevAttrMaxTexture2DLayeredLayers, gpu.maxTexture2DLayered[2]},
        {cudaDevAttrMaxTextureCubemapLayeredWidth, gpu.maxTextureCubemapLayered[0]},
        {cudaDevAttrMaxTextureCubemapLayeredLayers, gpu.maxTextureCubemapLayered[1]},
        {cudaDevAttrSurfaceAlignment, gpu.surfaceAlignment},
        {cudaDevAttrMaxSurface1DWidth, gpu.maxSurface1D},
        {cudaDevAttrMaxSurface2DWidth, gpu.maxSurface2D[0]},
        {cudaDevAttrMaxSurface2DHeight, gpu.maxSurface2D[1]},
        {cudaDevAttrMaxSurface3DWidth, gpu.maxSurface3D[0]},
        {cudaDevAttrMaxSurface3DHeight, gpu.maxSurface3D[1]},
        {cudaDevAttrMaxSurface3DDepth, gpu.maxSurface3D[2]},
        {cudaDevAttrMaxSurface1DLayeredWidth, gpu.maxSurface1DLayered[0]},
        {cudaDevAttrMaxSurface1DLayeredLayers, gpu.maxSurface1DLayered[1]},
        {cudaDevAttrMaxSurface2DLayeredWidth, gpu.maxSurface2DLayered[0]},
        {cudaDevAttrMaxSurface2DLayeredHeight, gpu.maxSurface2DLayered[1]},
        {cudaDevAttrMaxSurface2DLayeredLayers, gpu.maxSurface2DLayered[2]},
        {cudaDevAttrMaxSurfaceCubemapWidth, gpu.maxSurfaceCubemap},
        {cudaDevAttrMaxSurfaceCubemapLayeredWidth, gpu.maxSurfaceCubemapLayered[0]},
        {cudaDevAttrMaxSurfaceCubemapLayeredLayers, gpu.maxSurfaceCubemapLayered[1]},
    };
}

std::vector<PropertyField> feature_fields(const cudaDeviceProp& gpu)
{
    return {
        {cudaDevAttrIntegrated, gpu.integrated},
        {cudaDevAttrCanMapHostMemory, gpu.canMapHostMemory},
        {cudaDevAttrConcurrentKernels, gpu.concurrentKernels},
        {cudaDevAttrTccDriver, gpu.tccDriver},
        {cudaDevAttrUnifiedAddressing, gpu.unifiedAddressing},
        {cudaDevAttrStreamPrioritiesSupported, gpu.streamPrioritiesSupported},
        {cudaDevAttrGlobalL1CacheSupported, gpu.globalL1CacheSupported},
        {cudaDevAttrLocalL1CacheSupported, gpu.localL1CacheSupported},
        {cudaDevAttrManagedMemory, gpu.managedMemory},
        {cudaDevAttrIsMultiGpuBoard, gpu.isMultiGpuBoard},
        {cudaDevAttrHostNativeAtomicSupported, gpu.hostNativeAtomicSupported},
        {cudaDevAttrPageableMemoryAccess, gpu.pageableMemoryAccess},
        {cudaDevAttrConcurrentManagedAccess, gpu.concurrentManagedAccess},
        {cudaDevAttrComputePreemptionSupported, gpu.computePreemptionSupported},
        {cudaDevAttrCanUseHostPointerForRegisteredMem, gpu.canUseHostPointerForRegisteredMem},
        {cudaDevAttrCooperativeLaunch, gpu.cooperativeLaunch},
        {cudaDevAttrPageableMemoryAccessUsesHostPageTables,
         gpu.pageableMemoryAccessUsesHostPageTables},
        {cudaDevAttrDirectManagedMemAccessFromHost, gpu.directManagedMemAccessFromHost},
        {cudaDevAttrHostRegisterSupported, gpu.hostRegisterSupported},
        {cudaDevAttrSparseCudaArraySupported, gpu.sparseCudaArraySupported},
        {cudaDevAttrHostRegisterReadOnlySupported, gpu.hostRegisterReadOnlySupported},
        {cudaDevAttrTimelineSemaphoreInteropSupported, gpu.timelineSemaphoreInteropSupported},
        {cudaDevAttrMemoryPoolsSupported, gpu.memoryPoolsSupported},
        {cudaDevAttrMemoryPoolSupportedHandleTypes, gpu.memoryPoolSupportedHandleTypes},
        {cudaDevAttrDeferredMappingCudaArraySupported, gpu.deferredMappingCudaArraySupported},
        {cudaDevAttrClusterLaunch, gpu.clusterLaunch},
        {cudaDevAttrEccEnabled, gpu.ECCEnabled},
        {cudaDevAttrIpcEventSupport, gpu.ipcEventSupported},
        {cudaDevAttrGPUDirectRDMASupported, gpu.gpuDirectRDMASupported},
        {cudaDevAttrGPUDirectRDMAFlushWritesOptions, gpu.gpuDirectRDMAFlushWritesOptions},
        {cudaDevAttrGPUDirectRDMAWritesOrdering, gpu.gpuDirectRDMAWritesOrdering},
    };
}

bool is_reserved(std::string_view attribute_name)
{
    return attribute_name.starts_with("cudaDevAttrReserved") &&
           std::isdigit(attribute_name.back()) != 0;
}

} // namespace

CLAIM("device.properties-match-attributes",
      .says =
          "Each field of cudaDeviceProp has the value that cudaDeviceGetAttribute gives for the "
          "same property.",
      .sources = {reference("cudaGetDeviceProperties"), reference("cudaDeviceGetAttribute"),
                  reference_type("cudaDeviceProp")},
      .remark = "The fields that toolkits 12 and 13 have in common. Headers that do not belong to "
                "the runtime would shift them.")
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    variant("sizes and counts", [&] { CHECK(disagreements_among(size_fields(gpu)) == Lines{}); });
    variant("textures and surfaces",
            [&] { CHECK(disagreements_among(texture_fields(gpu)) == Lines{}); });
    variant("features", [&] { CHECK(disagreements_among(feature_fields(gpu)) == Lines{}); });
}

CLAIM("device.properties-uuid",
      .says = "The uuid in cudaDeviceProp is the identifier by which the driver knows the GPU.",
      .sources = {reference("cudaGetDeviceProperties"), reference_type("cudaDeviceProp")})
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    cudaUUID_t by_driver{};
    MUST(cuDeviceGetUuid_v2(&by_driver, 0));
    CHECK(mismatches(gpu.uuid.bytes, by_driver.bytes) == 0);
}

CLAIM("device.properties-bad-ordinal",
      .says = "cudaGetDeviceProperties refuses the ordinal of a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaGetDeviceProperties")})
{
    cudaDeviceProp gpu{};
    check_refuses_bad_ordinals([&](int ordinal) { return cudaGetDeviceProperties(&gpu, ordinal); });
}

CLAIM("device.every-attribute-answers",
      .says = "cudaDeviceGetAttribute answers for every attribute that the header describes.",
      .sources = {reference("cudaDeviceGetAttribute"), reference_type("cudaDeviceAttr")},
      .remark = "The driver numbers its attributes alike, and is asked as a second witness.")
{
    Lines unanswered;
    Lines unlike_the_drivers;
    for (const auto& [which, name] : enumerators(cudaDevAttrWarpSize)) {
        if (which == cudaDevAttrMax || is_reserved(name)) {
            continue;
        }
        int value = -7;
        int by_driver = 0;
        if (cleared(cudaDeviceGetAttribute(&value, which, 0)) != cudaSuccess) {
            unanswered.emplace_back(name);
        } else if (cuDeviceGetAttribute(&by_driver, static_cast<CUdevice_attribute>(which), 0) !=
                       CUDA_SUCCESS ||
                   value != by_driver) {
            unlike_the_drivers.emplace_back(name);
        }
    }
    CHECK(unanswered == Lines{});
    CHECK(unlike_the_drivers == Lines{});
}

CLAIM("device.attribute-bad-ordinal",
      .says = "cudaDeviceGetAttribute refuses the ordinal of a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceGetAttribute")})
{
    int value = 0;
    check_refuses_bad_ordinals(
        [&](int ordinal) { return cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, ordinal); });
}

CLAIM("device.attribute-unknown",
      .says = "cudaDeviceGetAttribute refuses an attribute that does not exist with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceGetAttribute")},
      .remark = "The reference lists the code, and only implies when it is returned.")
{
    for (const int number : {0, 255}) {
        variant(text("attribute ", number), [&] {
            int value = 0;
            CHECK(cleared(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(number), 0)) ==
                  cudaErrorInvalidValue);
        });
    }
}
