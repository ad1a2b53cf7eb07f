#include "context_state.hpp"

namespace {

/// It is current, and the claim's to destroy.
CUcontext new_context()
{
    const Unbroken set_up;
    MUST(cuInit(0));
    return OUTPUT_OF(CUcontext, cuCtxCreate_v2(&out, 0, gpu));
}

/// A handle for the least memory that cuMemCreate gives.
CUmemGenericAllocationHandle physical_memory()
{
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = on_gpu;
    const std::size_t bytes =
        OUTPUT_OF(std::size_t, cuMemGetAllocationGranularity(&out, &properties,
                                                             CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    return OUTPUT_OF(CUmemGenericAllocationHandle, cuMemCreate(&out, bytes, &properties, 0));
}

} // namespace

CLAIM("driver.context.destroy-frees-its-memory",
      .says = "cuCtxDestroy frees what was allocated in the context, except memory from a pool or "
              "from cuMemCreate, which belongs to no context.",
      .sources = {reference("cuCtxDestroy")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrManagedMemory) == 1,
                attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .variables = one_queue(), .thorough = true)
{
    MUST(cudaSetDevice(0));
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) ==
                           1,
                       "virtual memory management");
    auto* const context = new_context();
    std::size_t pitch = 0;
    const AllocationWitness plain{OUTPUT_OF(CUdeviceptr, cuMemAlloc(&out, KiB))};
    const AllocationWitness pitched{
        OUTPUT_OF(CUdeviceptr, cuMemAllocPitch(&out, &pitch, 64, 4, 4))};
    const AllocationWitness pinned{driver_address(OUTPUT_OF(void*, cuMemAllocHost(&out, KiB)))};
    const AllocationWitness managed{
        OUTPUT_OF(CUdeviceptr, cuMemAllocManaged(&out, KiB, CU_MEM_ATTACH_GLOBAL))};
    const CUdeviceptr from_pool = OUTPUT_OF(CUdeviceptr, cuMemAllocAsync(&out, KiB, nullptr));
    MUST(cuCtxSynchronize());
    const AllocationWitness pooled{from_pool};
    const CUmemGenericAllocationHandle physical = physical_memory();

    MUST(cuCtxDestroy(context));
    variant("cuMemAlloc", [&] { CHECK(plain.exists() == false); });
    variant("cuMemAllocPitch", [&] { CHECK(pitched.exists() == false); });
    variant("cuMemAllocHost", [&] { CHECK(pinned.exists() == false); });
    variant("cuMemAllocManaged", [&] { CHECK(managed.exists() == false); });
    variant("cuMemAllocAsync", [&] {
        CHECK(pooled.exists());
        CHECK_SUCCEEDS(cuMemFree(from_pool));
    });
    variant("cuMemCreate", [&] { CHECK_SUCCEEDS(cuMemRelease(physical)); });
}

CLAIM("driver.context.destroy-from-another-thread",
      .says = "After cuCtxDestroy in one thread, the context stays current to any other, where its "
              "use returns CUDA_ERROR_CONTEXT_IS_DESTROYED.",
      .sources = {reference("cuCtxDestroy")}, .kind = Kind::own_process, .variables = one_queue(),
      .thorough = true)
{
    auto* const context = new_context();
    const Finally unbind{[] { cuCtxSetCurrent(nullptr); }};
    CHECK_SUCCEEDS(in_another_thread([&] { return cuCtxDestroy(context); }));
    variant("it is current", [&] { CHECK(current_context() == context); });
    variant("a synchronize",
            [] { CHECK_FAILS(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED); });
    variant("a new stream", [] {
        CUstream stream = nullptr; // not owned, since a refusal writes a handle too
        CHECK_FAILS(cuStreamCreate(&stream, 0), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    });
    variant("its id", [] {
        unsigned long long id = 0;
        CHECK_FAILS(cuCtxGetId(nullptr, &id), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    });
}

CLAIM("driver.context.attach-counts-uses",
      .says = "cuCtxAttach hands back the current context and adds a use to the one that it was "
              "created with, and cuCtxDetach destroys it on taking away the last.",
      .sources = {reference("cuCtxAttach"), reference("cuCtxDetach")}, .kind = Kind::own_process,
      .variables = one_queue(), .thorough = true)
{
    auto* const context = new_context();
    const auto is_usable = [] { return cuCtxSynchronize() == CUDA_SUCCESS; };
    CUcontext attached = nullptr;
    CHECK_SUCCEEDS(cuCtxAttach(&attached, 0));
    CHECK(attached == context);
    if (attached != context) {
        return;
    }
    CHECK_SUCCEEDS(cuCtxDetach(attached));
    const bool survives = is_usable();
    variant("with one use left", [&] { CHECK(survives); });
    if (survives) {
        variant("with none left", [&] {
            CHECK_SUCCEEDS(cuCtxDetach(context));
            CHECK(is_usable() == false);
            observe("the thread still has a context", current_context() != nullptr);
        });
    }
}

CLAIM("driver.context.attach-takes-no-flags", .says = "cuCtxAttach refuses flags other than 0.",
      .sources = {reference("cuCtxAttach")})
{
    const Finally restore = same_context_afterwards();
    MUST(cuCtxSetCurrent(spare_context()));
    Owned<CUcontext, cuCtxDetach> attached;
    check_any_error(cuCtxAttach(attached.put(), 1));
}
