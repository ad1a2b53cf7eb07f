#include "kit/gpu/common_driver_calls.hpp"

#include "kit/gpu/image.hpp"

namespace cuconform::kit::detail {
namespace {

CallCycles driver_queries()
{
    return {
        {{CALL(cuCtxGetCurrent(&the.out.context)), CALL(cuCtxSetCurrent(the.context)),
          CALL(cuCtxGetDevice(&the.out.number)), CALL(cuCtxGetId(the.context, &the.out.id))},
         of_cheap_calls},
        {{CALL(cuCtxPushCurrent(the.context)), CALL(cuCtxPopCurrent(&the.out.context))}},
        {{CALL(cuDevicePrimaryCtxRetain(&the.out.context, 0)), CALL(cuDevicePrimaryCtxRelease(0)),
          CALL(cuDevicePrimaryCtxGetState(0, &the.out.flags, &the.out.number))}},
        {{CALL(cuDeviceGet(&the.out.number, 0)), CALL(cuDeviceGetCount(&the.out.number)),
          CALL(cuDeviceGetAttribute(&the.out.number, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0))},
         of_cheap_calls},
        {{CALL(cuPointerGetAttribute(&the.out.flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                     driver_address(the.device))),
          CUCONFORM_CALL("cuPointerGetAttributes",
                         CUpointer_attribute which = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
                         void* answer = &the.out.flags; MUST(cuPointerGetAttributes(
                             1, &which, &answer, driver_address(the.device)))),
          CALL(cuMemGetAddressRange(&the.out.address, &the.out.size, driver_address(the.device)))}},
        {{CALL(cuFuncGetAttribute(&the.out.number, CU_FUNC_ATTRIBUTE_NUM_REGS, the.function)),
          CALL(cuFuncSetAttribute(the.function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                  -1)),
          CALL(
              cuOccupancyMaxActiveBlocksPerMultiprocessor(&the.out.number, the.function, 128, 0))}},
        {{CALL(cuGetProcAddress("cuMemAlloc", &the.out.pointer, 12000, 0, nullptr))}},
        {{CALL(cuMemGetInfo(&the.out.size, &the.out.other_size))}, 2},
    };
}

CallCycles driver_streams()
{
    return {
        {{CALL(cuStreamCreate(&my.stream, CU_STREAM_NON_BLOCKING)),
          CALL(cuStreamDestroy(my.stream))},
         16},
        {{CALL(cuStreamCreateWithPriority(&my.stream, CU_STREAM_NON_BLOCKING, 0)),
          SET_UP(cuStreamDestroy(my.stream))},
         16},
        {{CALL(cuEventCreate(&my.event, CU_EVENT_DISABLE_TIMING)), CALL(cuEventDestroy(my.event))}},
        {{CALL(cuEventRecord(the.event, the.stream)),
          CALL(cuStreamWaitEvent(the.idle, the.event, 0))}},
        {{CALL(cuStreamQuery(the.idle)), CALL(cuEventQuery(the.ended)),
          CALL(cuEventElapsedTime(&the.out.milliseconds, the.began, the.ended))}},
        {{CALL(cuStreamSynchronize(the.idle)), CALL(cuEventSynchronize(the.ended)),
          CALL(cuCtxSynchronize())}},
        {{CALL(cuStreamIsCapturing(the.idle, &the.out.driver_capture)),
          CALL(cuStreamGetCtx(the.idle, &the.out.context))},
         of_cheap_calls},
    };
}

const CUlaunchConfig* driver_launch_in(CUstream stream)
{
    thread_local CUlaunchConfig launch{};
    launch = {1, 1, 1, 1, 1, 1, 0, stream, nullptr, 0};
    return &launch;
}

CallCycles driver_launches()
{
    return {
        {{CALL(cuLaunchKernel(the.function, 1, 1, 1, 1, 1, 1, 0, the.stream, the.kernel.arguments(),
                              nullptr))}},
        {{CALL(cuLaunchKernelEx(driver_launch_in(the.stream), the.function, the.kernel.arguments(),
                                nullptr))}},
        {{CALL(cuLaunchCooperativeKernel(the.function, 1, 1, 1, 1, 1, 1, 0, the.stream,
                                         the.kernel.arguments()))},
         16},
        {{CALL(cuLaunchHostFunc(
             the.stream, [](void*) {}, nullptr))},
         16},
        {{CALL(cuStreamAddCallback(
             the.stream, [](CUstream, CUresult, void*) {}, nullptr, 0))},
         16},
    };
}

const CUDA_MEMCPY2D* driver_copy_in_2d(const Workbench& the)
{
    thread_local CUDA_MEMCPY2D copy{}; // NOLINT(*-enum-default-initialization): set next
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = driver_address(the.device);
    copy.dstDevice = driver_address(the.other);
    copy.srcPitch = copy.dstPitch = 512;
    copy.WidthInBytes = 64;
    copy.Height = 2;
    return &copy;
}

CallCycles driver_copies()
{
    constexpr std::size_t bytes = Workbench::bytes;
    static constexpr auto at = driver_address;
    return {
        {{CALL(cuMemcpyHtoD(at(the.device), the.pinned, bytes)),
          CALL(cuMemcpyDtoH(the.pinned, at(the.device), bytes))},
         16},
        {{CALL(cuMemcpyDtoD(at(the.other), at(the.device), bytes)),
          CALL(cuMemcpy(at(the.other), at(the.device), bytes))},
         32},
        {{CALL(cuMemcpyHtoDAsync(at(the.device), the.pinned, bytes, the.stream)),
          CALL(cuMemcpyDtoHAsync(the.pinned, at(the.device), bytes, the.stream))},
         32},
        {{CALL(cuMemcpyDtoDAsync(at(the.other), at(the.device), bytes, the.stream)),
          CALL(cuMemcpyAsync(at(the.other), at(the.device), bytes, the.stream)),
          CALL(cuMemcpy2DAsync(driver_copy_in_2d(the), the.stream))},
         32},
        {{CALL(cuMemsetD8(at(the.other), 0, bytes)), CALL(cuMemsetD32(at(the.other), 0, bytes))},
         32},
        {{CALL(cuMemsetD8Async(at(the.other), 0, bytes, the.stream)),
          CALL(cuMemsetD32Async(at(the.other), 0, bytes, the.stream))},
         32},
    };
}

CallCycles driver_memory()
{
    return {
        {{CALL_AS("of 1 KiB", cuMemAlloc(&my.address, KiB)),
          CALL_AS("of 1 KiB", cuMemFree(my.address))}},
        {{CALL_AS("of 4 MiB", cuMemAlloc(&my.address, 4 * MiB)),
          CALL_AS("of 4 MiB", cuMemFree(my.address))},
         1},
        {{CALL(cuMemAllocHost(&my.memory, KiB)), CALL(cuMemFreeHost(my.memory))}},
        {{CALL(cuMemHostAlloc(&my.memory, KiB, 0)), SET_UP(cuMemFreeHost(my.memory))}},
        {{CALL(cuMemHostRegister(the.to_register.data(), the.to_register.size(), 0)),
          CALL(cuMemHostUnregister(the.to_register.data()))},
         1},
        {{CALL(cuMemAllocManaged(&my.address, KiB, CU_MEM_ATTACH_GLOBAL)),
          SET_UP(cuMemFree(my.address))},
         16},
    };
}

const CUmemPoolProps* driver_pool_on_device()
{
    thread_local CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    return &properties;
}

CallCycles driver_pools()
{
    return {
        {{CALL(cuMemAllocAsync(&my.address, KiB, the.stream)),
          CALL(cuMemFreeAsync(my.address, the.stream))}},
        {{CALL(cuMemAllocFromPoolAsync(&my.address, KiB, the.pool, the.stream)),
          SET_UP(cuMemFreeAsync(my.address, the.stream))}},
        {{CALL(cuMemPoolCreate(&my.pool, driver_pool_on_device())),
          CALL(cuMemPoolDestroy(my.pool))},
         4},
    };
}

const CUDA_KERNEL_NODE_PARAMS* driver_kernel_node(const Workbench& the)
{
    thread_local CUDA_KERNEL_NODE_PARAMS node{};
    node = {the.function, 1, 1, 1, 1, 1, 1, 0, the.kernel.arguments(), nullptr, nullptr, nullptr};
    return &node;
}

CallCycles driver_graphs()
{
    return {
        {{CALL(cuGraphCreate(&my.graph, 0)),
          CALL(cuGraphAddKernelNode(&my.node, my.graph, nullptr, 0, driver_kernel_node(the))),
          CALL(cuGraphDestroy(my.graph))}},
        {{CALL(cuGraphInstantiateWithFlags(&my.executable, the.graph, 0)),
          CALL(cuGraphExecDestroy(my.executable))},
         16},
        {{CALL(cuGraphLaunch(the.executable, the.stream))}, 32},
        {{SET_UP(cuStreamCreate(&my.stream, CU_STREAM_NON_BLOCKING)),
          CALL(cuStreamBeginCapture(my.stream, CU_STREAM_CAPTURE_MODE_RELAXED)),
          CALL(cuStreamEndCapture(my.stream, &my.graph)), SET_UP(cuGraphDestroy(my.graph)),
          SET_UP(cuStreamDestroy(my.stream))},
         16},
    };
}

const CUDA_RESOURCE_DESC* driver_resource_of(CUarray array)
{
    thread_local CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    return &resource;
}

CallCycles driver_textures()
{
    static constexpr CUDA_ARRAY3D_DESCRIPTOR floats{
        16, 16, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
    static constexpr CUDA_TEXTURE_DESC plain{};
    return {
        {{CALL(cuArray3DCreate(&my.driver_array, &floats)),
          CALL(cuTexObjectCreate(&my.object, driver_resource_of(my.driver_array), &plain, nullptr)),
          CALL(cuTexObjectDestroy(my.object)),
          CALL(cuSurfObjectCreate(&my.object, driver_resource_of(my.driver_array))),
          CALL(cuSurfObjectDestroy(my.object)), CALL(cuArrayDestroy(my.driver_array))},
         8},
    };
}

const char* module_of(Workbench& the)
{
    if (the.module.empty()) {
        the.module = small_module();
    }
    return the.module.c_str();
}

CallCycles driver_modules()
{
    return {
        {{CALL(cuModuleLoadData(&my.module, module_of(the))),
          CALL(cuModuleGetFunction(&the.out.function, my.module, "kernel")),
          CALL(cuModuleUnload(my.module))},
         4},
        {{CALL(cuModuleLoadDataEx(&my.module, module_of(the), 0, nullptr, nullptr)),
          SET_UP(cuModuleUnload(my.module))},
         4},
        {{CALL(cuLibraryLoadData(&my.library, module_of(the), nullptr, nullptr, 0, nullptr, nullptr,
                                 0)),
          CALL(cuLibraryGetKernel(&the.out.kernel, my.library, "kernel")),
          CALL(cuKernelGetFunction(&the.out.function, the.out.kernel)),
          CALL(cuLibraryUnload(my.library))},
         1},
    };
}

const CUmemAllocationProp* physical_on_device()
{
    thread_local CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    return &properties;
}

CallCycles driver_virtual_memory()
{
    static constexpr CUmemAccessDesc writable{{CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                              CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    return {
        {{CALL(cuMemGetAllocationGranularity(&the.out.size, physical_on_device(),
                                             CU_MEM_ALLOC_GRANULARITY_MINIMUM)),
          CALL(cuMemAddressReserve(&my.address, the.out.size, 0, 0, 0)),
          CALL(cuMemCreate(&my.object, the.out.size, physical_on_device(), 0)),
          CALL(cuMemMap(my.address, the.out.size, 0, my.object, 0)),
          CALL(cuMemSetAccess(my.address, the.out.size, &writable, 1)),
          CALL(cuMemUnmap(my.address, the.out.size)), CALL(cuMemRelease(my.object)),
          CALL(cuMemAddressFree(my.address, the.out.size))},
         4},
    };
}

} // namespace

const std::map<CallGroup, CallCycles>& driver_cycles()
{
    static const std::map<CallGroup, CallCycles> cycles{
        {CallGroup::queries, driver_queries()},
        {CallGroup::streams, driver_streams()},
        {CallGroup::launches, driver_launches()},
        {CallGroup::copies, driver_copies()},
        {CallGroup::memory, driver_memory()},
        {CallGroup::pools, driver_pools()},
        {CallGroup::graphs, driver_graphs()},
        {CallGroup::textures, driver_textures()},
        {CallGroup::sharing,
         {{{CALL(cuIpcGetMemHandle(&the.out.driver_shared, driver_address(the.device)))}, 16}}},
        {CallGroup::modules, driver_modules()},
        {CallGroup::virtual_memory, driver_virtual_memory()}};
    return cycles;
}

} // namespace cuconform::kit::detail
