#include "kit/kit.hpp"

// A sandbox or a virtual GPU can advertise what it lacks. Each claim here tries a feature whatever
// its attribute says. A refusal that breaks the context shows as the claim's leftover.
namespace {

bool advertises(cudaDeviceAttr feature, int bits = ~0)
{
    int value = 0;
    MUST(cudaDeviceGetAttribute(&value, feature, 0));
    return (value & bits) != 0;
}

bool is_granted(cudaError_t result)
{
    observe("the answer", cleared(result));
    return result == cudaSuccess;
}

bool kernel_can_write(void* memory)
{
    const DeviceValue<int> read_back;
    storing(static_cast<int*>(memory), 7).queue();
    copying(read_back, static_cast<int*>(memory)).queue();
    return read_back.read() == 7;
}

bool kernel_reads_registered(unsigned flags)
{
    std::vector<int> memory(1024, 7);
    if (!is_granted(cudaHostRegister(memory.data(), memory.size() * sizeof(int),
                                     flags | cudaHostRegisterMapped))) {
        return false;
    }
    const Finally unregister{[&] { cudaHostUnregister(memory.data()); }};
    const DeviceValue<int> read;
    void* on_device = nullptr;
    MUST(cudaHostGetDevicePointer(&on_device, memory.data(), 0));
    copying(read, static_cast<int*>(on_device)).queue();
    return read.read() == 7;
}

bool can_allocate_array(unsigned flags)
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    OwnedCudaArray array;
    return is_granted(cudaMallocArray(array.put(), &format, 256, 256, flags));
}

} // namespace

CLAIM("device.advertises-managed-memory",
      .says = "Managed memory works where cudaDevAttrManagedMemory is 1, and is refused elsewhere.",
      .sources = {reference_type("cudaDevAttrManagedMemory"), reference("cudaDeviceGetAttribute")},
      .quick = true)
{
    OwnedDeviceMemory memory;
    const bool works = is_granted(cudaMallocManaged(memory.put(), 4 * KiB)) &&
                       kernel_can_write(memory) && *static_cast<int*>(memory.get()) == 7;
    CHECK(works == advertises(cudaDevAttrManagedMemory));
}

CLAIM("device.advertises-advice",
      .says = "A GPU can be made the preferred location of managed memory where "
              "cudaDevAttrConcurrentManagedAccess is 1, and not elsewhere.",
      .sources = {reference_type("cudaDevAttrConcurrentManagedAccess"),
                  reference("cudaDeviceGetAttribute")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .remark = "The description of cudaMemAdvise ties the advice to this attribute.")
{
    const ManagedArray<int> memory(1024);
    cudaMemLocation this_gpu{};
    this_gpu.type = cudaMemLocationTypeDevice;
    int preferred = cudaInvalidDeviceId;
    if (is_granted(cudaMemAdvise(static_cast<const void*>(memory), memory.bytes(),
                                 cudaMemAdviseSetPreferredLocation, this_gpu))) {
        MUST(cudaMemRangeGetAttribute(&preferred, sizeof preferred,
                                      cudaMemRangeAttributePreferredLocation, memory,
                                      memory.bytes()));
    }
    const bool works = preferred == 0;
    CHECK(works == advertises(cudaDevAttrConcurrentManagedAccess));
}

CLAIM("device.advertises-pools",
      .says = "cudaMallocAsync works where cudaDevAttrMemoryPoolsSupported is 1, and is refused "
              "elsewhere.",
      .sources = {reference_type("cudaDevAttrMemoryPoolsSupported"),
                  reference("cudaDeviceGetAttribute")},
      .quick = true)
{
    OwnedDeviceMemory memory;
    const bool works = is_granted(cudaMallocAsync(memory.put(), 4 * KiB, cudaStream_t{})) &&
                       kernel_can_write(memory);
    CHECK(works == advertises(cudaDevAttrMemoryPoolsSupported));
}

CLAIM("device.advertises-host-register",
      .says = "Host memory can be registered where cudaDevAttrHostRegisterSupported is 1, and not "
              "elsewhere.",
      .sources = {reference_type("cudaDevAttrHostRegisterSupported"),
                  reference("cudaDeviceGetAttribute")})
{
    CHECK(kernel_reads_registered(0) == advertises(cudaDevAttrHostRegisterSupported));
}

CLAIM("device.advertises-read-only-register",
      .says = "Host memory can be registered as read-only where "
              "cudaDevAttrHostRegisterReadOnlySupported is 1, and not elsewhere.",
      .sources = {reference_type("cudaDevAttrHostRegisterReadOnlySupported"),
                  reference("cudaDeviceGetAttribute")},
      .needs = {attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A GPU that uses the host's page tables has no need of the flag.")
{
    CHECK(kernel_reads_registered(cudaHostRegisterReadOnly) ==
          advertises(cudaDevAttrHostRegisterReadOnlySupported));
}

CLAIM("device.advertises-cooperative-launch",
      .says = "A cooperative launch runs where cudaDevAttrCooperativeLaunch is 1, and is refused "
              "elsewhere.",
      .sources = {reference_type("cudaDevAttrCooperativeLaunch"),
                  reference("cudaDeviceGetAttribute")})
{
    const DeviceValue<int> blocks;
    const KernelCall count = adding(blocks, 1);
    const bool works =
        is_granted(cudaLaunchCooperativeKernel(count.function(), 2, 1, count.arguments())) &&
        blocks.read() == 2;
    CHECK(works == advertises(cudaDevAttrCooperativeLaunch));
}

CLAIM("device.advertises-cluster-launch",
      .says = "A launch in clusters runs where cudaDevAttrClusterLaunch is 1, and is refused "
              "elsewhere.",
      .sources = {reference_type("cudaDevAttrClusterLaunch"), reference("cudaDeviceGetAttribute")})
{
    const DeviceValue<int> blocks;
    const KernelCall count = adding(blocks, 1);
    cudaLaunchAttribute pairs{};
    pairs.id = cudaLaunchAttributeClusterDimension;
    pairs.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t configuration{4, 1, 0, nullptr, &pairs, 1};
    const bool works =
        is_granted(cudaLaunchKernelExC(&configuration, count.function(), count.arguments())) &&
        blocks.read() == 4;
    CHECK(works == advertises(cudaDevAttrClusterLaunch));
}

CLAIM("device.advertises-ipc-events",
      .says = "An event can be exported to other processes where cudaDevAttrIpcEventSupport is 1, "
              "and not elsewhere.",
      .sources = {reference_type("cudaDevAttrIpcEventSupport"),
                  reference("cudaDeviceGetAttribute")})
{
    OwnedEvent event;
    cudaIpcEventHandle_t handle{};
    cudaError_t result =
        cudaEventCreateWithFlags(event.put(), cudaEventInterprocess | cudaEventDisableTiming);
    if (result == cudaSuccess) {
        result = cudaIpcGetEventHandle(&handle, event);
    }
    CHECK(is_granted(result) == advertises(cudaDevAttrIpcEventSupport));
}

CLAIM("device.advertises-unbacked-arrays",
      .says = "Sparse arrays, and arrays with deferred mapping, can each be made where their "
              "attribute is 1, and not elsewhere.",
      .sources = {reference_type("cudaDevAttrSparseCudaArraySupported"),
                  reference_type("cudaDevAttrDeferredMappingCudaArraySupported"),
                  reference("cudaDeviceGetAttribute")})
{
    variant("sparse", [] {
        CHECK(can_allocate_array(cudaArraySparse) ==
              advertises(cudaDevAttrSparseCudaArraySupported));
    });
    variant("deferred mapping", [] {
        CHECK(can_allocate_array(cudaArrayDeferredMapping) ==
              advertises(cudaDevAttrDeferredMappingCudaArraySupported));
    });
}

CLAIM("device.advertises-priorities",
      .says =
          "Streams have more than one priority where cudaDevAttrStreamPrioritiesSupported is 1, "
          "and not elsewhere.",
      .sources = {reference_type("cudaDevAttrStreamPrioritiesSupported"),
                  reference("cudaDeviceGetAttribute")})
{
    int least = 0;
    int greatest = 0;
    MUST(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK((least != greatest) == advertises(cudaDevAttrStreamPrioritiesSupported));
}

CLAIM("device.advertises-rdma-flush",
      .says =
          "cudaDeviceFlushGPUDirectRDMAWrites succeeds where the GPU's flush options include the "
          "host's, and returns cudaErrorNotSupported elsewhere.",
      .sources = {reference("cudaDeviceFlushGPUDirectRDMAWrites"),
                  reference("cudaDeviceGetAttribute")},
      .remark = "Nothing here writes remotely, so only the code is judged.")
{
    const bool is_supported = advertises(cudaDevAttrGPUDirectRDMAFlushWritesOptions,
                                         cudaFlushGPUDirectRDMAWritesOptionHost);
    const auto check_scope = [&](const char* name, cudaFlushGPUDirectRDMAWritesScope scope) {
        variant(name, [&] {
            const bool is_needed = scope > device_attribute(cudaDevAttrGPUDirectRDMAWritesOrdering);
            unsupported_unless(is_supported || is_needed,
                               "a GPU on which the call is no mere no-op");
            CHECK(cleared(cudaDeviceFlushGPUDirectRDMAWrites(
                      cudaFlushGPUDirectRDMAWritesTargetCurrentDevice, scope)) ==
                  (is_supported ? cudaSuccess : cudaErrorNotSupported));
        });
    };
    check_scope("to the owner", cudaFlushGPUDirectRDMAWritesToOwner);
    check_scope("to all GPUs", cudaFlushGPUDirectRDMAWritesToAllDevices);
}
