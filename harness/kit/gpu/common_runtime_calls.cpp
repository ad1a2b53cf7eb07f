#include "kit/gpu/common_runtime_calls.hpp"

#include "kit/gpu/versions.hpp"

namespace cuconform::kit::detail {
namespace {

CallCycles runtime_queries()
{
    return {
        {{CALL(cudaGetLastError()), CALL(cudaPeekAtLastError())}, of_cheap_calls},
        {{CALL(cudaGetDevice(&the.out.number)), CALL(cudaSetDevice(0)),
          CALL(cudaGetDeviceCount(&the.out.number))},
         of_cheap_calls},
        {{CALL(cudaDriverGetVersion(&the.out.number)),
          CALL(cudaRuntimeGetVersion(&the.out.number))},
         of_cheap_calls},
        {{CALL(cudaDeviceGetAttribute(&the.out.number, cudaDevAttrMultiProcessorCount, 0)),
          CALL(cudaDeviceGetLimit(&the.out.size, cudaLimitStackSize)),
          CALL(cudaDeviceGetStreamPriorityRange(&the.out.number, &the.out.other_number))},
         of_cheap_calls},
        {{CALL(cudaPointerGetAttributes(&the.out.memory, the.device)),
          CALL(cudaHostGetDevicePointer(&the.out.pointer, the.pinned.data(), 0))}},
        {{CALL(cudaFuncGetAttributes(&the.out.attributes, the.kernel.function())),
          CALL(cudaFuncSetAttribute(the.kernel.function(),
                                    cudaFuncAttributePreferredSharedMemoryCarveout, -1)),
          CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&the.out.number, the.kernel.function(),
                                                             128, 0))}},
        {{CALL(cudaMemGetInfo(&the.out.size, &the.out.other_size))}, 2},
        {{CALL(cudaGetDeviceProperties(&the.out.properties, 0))}, 1},
    };
}

CallCycles runtime_streams()
{
    return {
        {{CALL(cudaStreamCreate(&my.stream)), CALL(cudaStreamDestroy(my.stream))}, 16},
        {{CALL(cudaStreamCreateWithFlags(&my.stream, cudaStreamNonBlocking)),
          SET_UP(cudaStreamDestroy(my.stream))},
         16},
        {{CALL(cudaStreamCreateWithPriority(&my.stream, cudaStreamNonBlocking, 0)),
          SET_UP(cudaStreamDestroy(my.stream))},
         16},
        {{CALL(cudaEventCreate(&my.event)), CALL(cudaEventDestroy(my.event))}},
        {{CALL(cudaEventCreateWithFlags(&my.event, cudaEventDisableTiming)),
          SET_UP(cudaEventDestroy(my.event))}},
        {{CALL(cudaEventRecord(the.event, the.stream)),
          CALL(cudaEventRecordWithFlags(the.event, the.stream, 0)),
          CALL(cudaStreamWaitEvent(the.idle, the.event, 0))}},
        {{CALL(cudaStreamQuery(the.idle)), CALL(cudaEventQuery(the.ended)),
          CALL(cudaEventElapsedTime(&the.out.milliseconds, the.began, the.ended))}},
        {{CALL(cudaStreamSynchronize(the.idle)), CALL(cudaEventSynchronize(the.ended)),
          CALL(cudaDeviceSynchronize())}},
        {{CALL(cudaStreamGetFlags(the.idle, &the.out.flags)),
          CALL(cudaStreamGetPriority(the.idle, &the.out.number)),
          CALL(cudaStreamGetId(the.idle, &the.out.id)),
          CALL(cudaStreamIsCapturing(the.idle, &the.out.capture)),
          CALL(cudaStreamGetCaptureInfo(the.idle, &the.out.capture, nullptr, nullptr, nullptr,
                                        nullptr, nullptr))},
         of_cheap_calls},
    };
}

const cudaLaunchConfig_t* one_thread_in(cudaStream_t stream)
{
    thread_local cudaLaunchConfig_t launch{};
    launch = {1, 1, 0, stream, nullptr, 0};
    return &launch;
}

CallCycles runtime_launches()
{
    return {
        {{CALL(
            cudaLaunchKernel(the.kernel.function(), 1, 1, the.kernel.arguments(), 0, the.stream))}},
        {{CALL(cudaLaunchKernelExC(one_thread_in(the.stream), the.kernel.function(),
                                   the.kernel.arguments()))}},
        {{CALL(cudaLaunchCooperativeKernel(the.kernel.function(), 1, 1, the.kernel.arguments(), 0,
                                           the.stream))},
         16},
        {{CALL(cudaLaunchHostFunc(
             the.stream, [](void*) {}, nullptr))},
         16},
        {{CALL(cudaStreamAddCallback(
             the.stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0))},
         16},
        {{CUCONFORM_CALL("cudaStreamSynchronize after a launch", the.kernel.queue(the.stream);
                         MUST(cudaStreamSynchronize(the.stream)))},
         16},
    };
}

const cudaMemcpy3DParms* runtime_copy_in_3d(const Workbench& the)
{
    thread_local cudaMemcpy3DParms copy{};
    copy.srcPtr = {the.device.data(), 128, 64, 2};
    copy.dstPtr = {the.other.data(), 128, 64, 2};
    copy.extent = {64, 2, 2};
    copy.kind = cudaMemcpyDeviceToDevice;
    return &copy;
}

CallCycles runtime_copies()
{
    constexpr std::size_t bytes = Workbench::bytes;
    constexpr cudaMemcpyKind any = cudaMemcpyDefault;
    return {
        {{CALL_AS("from pinned", cudaMemcpy(the.device, the.pinned, bytes, any)),
          CALL_AS("to pinned", cudaMemcpy(the.pinned, the.device, bytes, any))},
         16},
        {{CALL_AS("from pageable", cudaMemcpy(the.device, the.pageable.data(), bytes, any)),
          CALL_AS("to pageable", cudaMemcpy(the.pageable.data(), the.device, bytes, any))},
         16},
        {{CALL_AS("on the device", cudaMemcpy(the.other, the.device, bytes, any))}, 32},
        {{CALL_AS("from pinned", cudaMemcpyAsync(the.device, the.pinned, bytes, any, the.stream)),
          CALL_AS("to pinned", cudaMemcpyAsync(the.pinned, the.device, bytes, any, the.stream)),
          CALL_AS("on the device", cudaMemcpyAsync(the.other, the.device, bytes, any, the.stream))},
         32},
        {{CALL_AS("from pageable",
                  cudaMemcpyAsync(the.device, the.pageable.data(), bytes, any, the.stream))},
         16},
        {{CALL(cudaMemcpyPeerAsync(the.other, 0, the.device, 0, bytes, the.stream))}, 32},
        {{CALL(cudaMemcpy2D(the.other, 128, the.device, 128, 64, 4, any)),
          CALL(cudaMemcpy3D(runtime_copy_in_3d(the)))},
         32},
        {{CALL(cudaMemcpy2DAsync(the.other, 128, the.device, 128, 64, 4, any, the.stream)),
          CALL(cudaMemcpy3DAsync(runtime_copy_in_3d(the), the.stream))},
         32},
        {{CALL(cudaMemset(the.other, 0, bytes)), CALL(cudaMemset2D(the.other, 128, 0, 64, 4))}, 32},
        {{CALL(cudaMemsetAsync(the.other, 0, bytes, the.stream)),
          CALL(cudaMemset2DAsync(the.other, 128, 0, 64, 4, the.stream))},
         32},
    };
}

/// Small blocks come from memory that the driver holds already, and the others from the kernel.
CallCycles runtime_memory()
{
    return {
        {{CALL_AS("of 1 KiB", cudaMalloc(&my.memory, KiB)),
          CALL_AS("of 1 KiB", cudaFree(my.memory))}},
        {{CALL_AS("of 4 MiB", cudaMalloc(&my.memory, 4 * MiB)),
          CALL_AS("of 4 MiB", cudaFree(my.memory))},
         1},
        {{CALL(cudaMallocPitch(&my.memory, &the.out.size, 100, 2)), SET_UP(cudaFree(my.memory))}},
        {{CALL(cudaMallocHost(&my.memory, KiB)), CALL(cudaFreeHost(my.memory))}},
        {{CALL(cudaHostAlloc(&my.memory, KiB, cudaHostAllocDefault)),
          SET_UP(cudaFreeHost(my.memory))}},
        {{CALL(cudaHostRegister(the.to_register.data(), the.to_register.size(), 0)),
          CALL(cudaHostUnregister(the.to_register.data()))},
         1},
        {{CALL(cudaMallocManaged(&my.memory, KiB, cudaMemAttachGlobal)),
          SET_UP(cudaFree(my.memory))},
         16},
    };
}

const cudaMemPoolProps* pool_on_device()
{
    thread_local cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    return &properties;
}

CallCycles runtime_pools()
{
    return {
        {{CALL(cudaMallocAsync(&my.memory, KiB, the.stream)),
          CALL(cudaFreeAsync(my.memory, the.stream))}},
        {{CALL(cudaMallocFromPoolAsync(&my.memory, KiB, the.pool, the.stream)),
          SET_UP(cudaFreeAsync(my.memory, the.stream))}},
        {{CALL(cudaMemPoolCreate(&my.pool, pool_on_device())), CALL(cudaMemPoolDestroy(my.pool))},
         4},
        {{CALL(cudaDeviceGetDefaultMemPool(&the.out.pool, 0)),
          CALL(cudaMemPoolGetAttribute(the.pool, cudaMemPoolAttrUsedMemCurrent, &the.out.id)),
          CALL(cudaMemPoolTrimTo(the.pool, 1024 * MiB))}},
    };
}

CallCycles runtime_graphs()
{
    return {
        {{CALL(cudaGraphCreate(&my.graph, 0)),
          CALL(cudaGraphAddKernelNode(&my.node, my.graph, nullptr, 0, &the.node_params)),
          CALL(cudaGraphClone(&my.clone, my.graph)), CALL(cudaGraphDestroy(my.graph)),
          SET_UP(cudaGraphDestroy(my.clone))}},
        {{CALL(cudaGraphInstantiate(&my.executable, the.graph, 0ULL)),
          CALL(cudaGraphExecDestroy(my.executable))},
         16},
        {{CALL(cudaGraphInstantiateWithFlags(&my.executable, the.graph, 0)),
          SET_UP(cudaGraphExecDestroy(my.executable))},
         16},
        {{CALL(cudaGraphLaunch(the.executable, the.stream))}, 32},
        {{CALL(cudaGraphExecUpdate(the.executable, the.graph, &the.out.update)),
          CALL(cudaGraphExecKernelNodeSetParams(the.executable, the.node, &the.node_params))}},
        {{SET_UP(cudaStreamCreateWithFlags(&my.stream, cudaStreamNonBlocking)),
          CALL(cudaStreamBeginCapture(my.stream, cudaStreamCaptureModeRelaxed)),
          CALL_AS("in a capture", cudaLaunchKernel(the.kernel.function(), 1, 1,
                                                   the.kernel.arguments(), 0, my.stream)),
          CALL(cudaStreamEndCapture(my.stream, &my.graph)), SET_UP(cudaGraphDestroy(my.graph)),
          SET_UP(cudaStreamDestroy(my.stream))},
         16},
        {{CALL(cudaThreadExchangeStreamCaptureMode(&the.out.mode))}, of_cheap_calls},
        {{CALL(cudaUserObjectCreate(
              &my.user_object, &my, [](void*) {}, 1, cudaUserObjectNoDestructorSync)),
          CALL(cudaUserObjectRelease(my.user_object, 1))},
         16},
    };
}

const cudaResourceDesc* resource_of(cudaArray_t array)
{
    thread_local cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return &resource;
}

CallCycles runtime_textures()
{
    static constexpr cudaChannelFormatDesc floats{32, 0, 0, 0, cudaChannelFormatKindFloat};
    static constexpr cudaTextureDesc plain{};
    return {
        {{CALL(cudaMallocArray(&my.array, &floats, 16, 16, cudaArraySurfaceLoadStore)),
          CALL(cudaCreateTextureObject(&my.object, resource_of(my.array), &plain, nullptr)),
          CALL(cudaDestroyTextureObject(my.object)),
          CALL(cudaCreateSurfaceObject(&my.object, resource_of(my.array))),
          CALL(cudaDestroySurfaceObject(my.object)), CALL(cudaFreeArray(my.array))},
         8},
        {{CALL(cudaMalloc3DArray(&my.array, &floats, {4, 4, 4}, 0)),
          SET_UP(cudaFreeArray(my.array))},
         8},
        {{CALL(cudaMallocMipmappedArray(&my.mipmap, &floats, {16, 16, 0}, 2, 0)),
          CALL(cudaFreeMipmappedArray(my.mipmap))},
         8},
    };
}

} // namespace

const std::map<CallGroup, CallCycles>& runtime_cycles()
{
    static const std::map<CallGroup, CallCycles> cycles{
        {CallGroup::queries, runtime_queries()},
        {CallGroup::streams, runtime_streams()},
        {CallGroup::launches, runtime_launches()},
        {CallGroup::copies, runtime_copies()},
        {CallGroup::memory, runtime_memory()},
        {CallGroup::pools, runtime_pools()},
        {CallGroup::graphs, runtime_graphs()},
        {CallGroup::textures, runtime_textures()},
        {CallGroup::sharing, {{{CALL(cudaIpcGetMemHandle(&the.out.shared, the.device))}, 16}}}};
    return cycles;
}

} // namespace cuconform::kit::detail
