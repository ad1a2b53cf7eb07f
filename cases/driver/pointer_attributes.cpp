#include "memory_samples.hpp"

namespace {

bool is_on_host(const MemorySample& sample)
{
    return sample.kind() == SampleKind::pinned || sample.kind() == SampleKind::registered;
}

/// The answer must be the same for the first byte and the last.
void check_throughout(const MemorySample& sample, CUpointer_attribute which, std::uint64_t expected)
{
    CHECK(pointer_attribute(sample.start(), which) == expected);
    CHECK(pointer_attribute(sample.last(), which) == expected);
}

void check_memory_type()
{
    with_each_sample([](const MemorySample& sample) {
        const auto type = static_cast<CUmemorytype>(
            pointer_attribute(sample.last(), CU_POINTER_ATTRIBUTE_MEMORY_TYPE));
        if (sample.kind() == SampleKind::managed) {
            observe("type", type);
        } else {
            CHECK(type == (is_on_host(sample) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE));
        }
    });
}

void check_context()
{
    with_samples_of(sample_kinds_of_a_context, [](const MemorySample& sample) {
        CHECK(pointer_attribute_is(sample.last(), CU_POINTER_ATTRIBUTE_CONTEXT,
                                   driver_address(current_context())));
    });
}

void check_other_context()
{
    auto* const owner = current_context();
    with_samples_of(sample_kinds_of_a_context, [&](const MemorySample& sample) {
        const InContext other{spare_context()};
        CHECK(pointer_attribute_is(sample.start(), CU_POINTER_ATTRIBUTE_CONTEXT,
                                   driver_address(owner)));
    });
}

void check_no_context()
{
    const MemorySample pooled{SampleKind::pooled};
    CHECK(pointer_attribute_is(pooled.start(), CU_POINTER_ATTRIBUTE_CONTEXT, 0));
}

void check_is_managed()
{
    with_each_sample([](const MemorySample& sample) {
        check_throughout(sample, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                         sample.kind() == SampleKind::managed ? 1 : 0);
    });
}

void check_ordinal()
{
    with_each_sample([](const MemorySample& sample) {
        check_throughout(sample, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 0);
    });
}

void check_second_ordinal()
{
    open_second_gpu();
    OwnedDeviceMemory memory;
    {
        const OnSecondGpu current;
        MUST(cudaMalloc(memory.put(), KiB));
    }
    CHECK(pointer_attribute(driver_address(memory), CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) == 1);
}

void check_buffer_ids()
{
    std::vector<std::unique_ptr<MemorySample>> held;
    std::vector<std::uint64_t> ids;
    for (const SampleKind kind : every_sample_kind) {
        variant(text(kind), [&] {
            for (int neighbour = 0; neighbour < 2; ++neighbour) {
                const MemorySample& sample =
                    *held.emplace_back(std::make_unique<MemorySample>(kind));
                const auto id = pointer_attribute(sample.start(), CU_POINTER_ATTRIBUTE_BUFFER_ID);
                CHECK(pointer_attribute_is(sample.last(), CU_POINTER_ATTRIBUTE_BUFFER_ID, id));
                CHECK(std::ranges::count(ids, id) == 0);
                ids.push_back(id);
            }
        });
    }
}

void check_buffer_ids_not_reused()
{
    for (const SampleKind kind : every_sample_kind) {
        variant(text(kind), [&] {
            std::vector<std::uint64_t> ids;
            for (int round = 0; round < 3; ++round) {
                const MemorySample sample{kind};
                const auto id = pointer_attribute(sample.start(), CU_POINTER_ATTRIBUTE_BUFFER_ID);
                CHECK(std::ranges::count(ids, id) == 0);
                ids.push_back(id);
            }
        });
    }
}

void check_legacy_ipc()
{
    with_each_sample([](const MemorySample& sample) {
        const auto is_capable =
            pointer_attribute(sample.start(), CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE);
        cudaIpcMemHandle_t handle{};
        const cudaError_t result =
            cleared(cudaIpcGetMemHandle(&handle, pointer_at(sample.start())));
        CHECK(is_capable == (result == cudaSuccess ? 1 : 0));
        observe("capable", is_capable);
    });
}

void check_handle_types()
{
    with_each_sample([](const MemorySample& sample) {
        check_throughout(sample, CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES,
                         CU_MEM_HANDLE_TYPE_NONE);
    });
    variant("virtual, made for export", [] {
        unsupported_unless(
            driver_attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED) == 1,
            "export to a file descriptor");
        FourGranules range;
        CUmemAllocationProp exportable = FourGranules::properties();
        exportable.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
        CHECK(pointer_attribute(range.map(0, range.create(exportable)),
                                CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES) ==
              CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    });
}

void check_rdma()
{
    constexpr auto capable = CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE;
    with_each_sample([](const MemorySample& sample) {
        if (sample.kind() == SampleKind::device) {
            check_throughout(sample, capable, 1);
        } else {
            const auto answer = pointer_attribute(sample.start(), capable);
            CHECK(answer <= 1);
            observe("capable", answer);
        }
    });
    variant("virtual, made for it", [] {
        unsupported_unless(
            driver_attribute(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED) == 1,
            "GPUDirect RDMA with virtual memory");
        FourGranules range;
        CUmemAllocationProp for_rdma = FourGranules::properties();
        for_rdma.allocFlags.gpuDirectRDMACapable = 1;
        CHECK(pointer_attribute(range.map(0, range.create(for_rdma)), capable) == 1);
    });
}

void check_full_access()
{
    with_each_sample([](const MemorySample& sample) {
        check_throughout(sample, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS,
                         CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
    });
}

void check_limited_access()
{
    const auto access_to = [](CUdeviceptr address) {
        return pointer_attribute(address, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS);
    };
    variant("virtual, with no access", [&] {
        FourGranules range;
        const CUdeviceptr closed = range.map(0, range.create(), CU_MEM_ACCESS_FLAGS_PROT_NONE);
        CHECK(access_to(closed) == CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE);
    });
    variant("virtual, read-only", [&] {
        FourGranules range;
        const CUdeviceptr readable = range.map(0, range.create(), CU_MEM_ACCESS_FLAGS_PROT_READ);
        CHECK(access_to(readable) == CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ);
    });
    variant("registered, read-only", [&] {
        unsupported_unless(device_attribute(cudaDevAttrHostRegisterReadOnlySupported) == 1,
                           "read-only registration");
        PagesToRegister pages;
        MUST(pages.pin(CU_MEMHOSTREGISTER_READ_ONLY | CU_MEMHOSTREGISTER_DEVICEMAP));
        CHECK(access_to(driver_address(pages.ints())) == CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ);
    });
}

void check_pool()
{
    with_each_sample([](const MemorySample& sample) {
        CUmemoryPool pool = nullptr;
        if (sample.kind() == SampleKind::pooled) {
            MUST(cuDeviceGetMemPool(&pool, gpu));
        }
        CHECK(pointer_attribute_is(sample.last(), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                                   driver_address(pool)));
    });
    variant("from a new pool", [] {
        unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1, "memory pools");
        CUmemPoolProps properties{};
        properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = on_gpu;
        OwnedPool pool;
        MUST(cuMemPoolCreate(pool.put(), &properties));
        OwnedDriverMemory memory;
        MUST(cuMemAllocFromPoolAsync(memory.put(), KiB, pool, nullptr));
        synchronize();
        CHECK(pointer_attribute_is(memory, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                                   driver_address(pool.get())));
    });
}

} // namespace

TABLE(.sources = {reference("cuPointerGetAttribute")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.pointer.memory-type", check_memory_type(),
    .says = "cuPointerGetAttribute tells memory on the device from pinned or registered memory on "
            "the host.",
    .remark = "Managed memory may lie on either side, so its type is only observed.");
ROW("driver.pointer.context", check_context(),
    .says = "cuPointerGetAttribute names the context in which memory was allocated or registered.");
ROW("driver.pointer.context-is-the-owner", check_other_context(),
    .says = "cuPointerGetAttribute names the context that owns memory, though another is current.",
    .needs = {attribute(cudaDevAttrComputeMode) == 0});
ROW("driver.pointer.pooled-has-no-context", check_no_context(),
    .says = "cuPointerGetAttribute gives a null context for memory from a pool.",
    .sources = {guide("Pointer Attributes")});
ROW("driver.pointer.is-managed", check_is_managed(),
    .says =
        "cuPointerGetAttribute says that managed memory is managed, and that no other kind is.");
ROW("driver.pointer.device-ordinal", check_ordinal(),
    .says =
        "cuPointerGetAttribute names the device against which memory was allocated or registered.");
ROW("driver.pointer.ordinal-of-another-device", check_second_ordinal(),
    .says = "cuPointerGetAttribute names the device that holds memory, though another is current.",
    .kind = Kind::own_process, .needs = {gpu_count >= 2}, .variables = one_queue(),
    .thorough = true);
ROW("driver.pointer.buffer-id", check_buffer_ids(),
    .says = "cuPointerGetAttribute gives one buffer id throughout an allocation, and no other "
            "allocation has it.");
ROW("driver.pointer.buffer-id-not-reused", check_buffer_ids_not_reused(),
    .says = "cuPointerGetAttribute never gives a new allocation the buffer id of a freed one.");
ROW("driver.pointer.legacy-ipc", check_legacy_ipc(),
    .says = "cuPointerGetAttribute calls memory capable of legacy IPC just if cudaIpcGetMemHandle "
            "takes it.",
    .needs = {attribute(cudaDevAttrIpcEventSupport) == 1});
ROW("driver.pointer.handle-types", check_handle_types(),
    .says = "cuPointerGetAttribute gives the types of handle to which an allocation can be "
            "exported, and none unless it was made for export.",
    .remark = "cuMemExportToShareableHandle takes only what cuMemCreate made, and only the types "
              "that were asked of it.");
ROW("driver.pointer.rdma", check_rdma(),
    .says = "On a GPU with GPUDirect RDMA, cuPointerGetAttribute calls device memory capable of "
            "it, and virtual memory that was made for it.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE")},
    .needs = {attribute(cudaDevAttrGPUDirectRDMASupported) == 1});
ROW("driver.pointer.full-access", check_full_access(),
    .says = "cuPointerGetAttribute reports read and write access to memory that kernels can read "
            "and write.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_ACCESS_FLAGS")});
ROW("driver.pointer.limited-access", check_limited_access(),
    .says = "cuPointerGetAttribute reports read-only access, or none, where the device was given "
            "no more.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_ACCESS_FLAGS")});
ROW("driver.pointer.pool", check_pool(),
    .says = "cuPointerGetAttribute names the pool from which memory came, and gives null for all "
            "other memory.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE")});
