#include "memory_samples.hpp"

namespace {

constexpr unsigned every_flag =
    CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;

/// Smaller allocations share a block, and report CU_MEMHOSTALLOC_PORTABLE as the first in it does.
constexpr std::size_t own_block = 2 * MiB;

using HostAllocator = OwnedDriverHostMemory (*)(std::size_t bytes);

OwnedDriverHostMemory with_flags(unsigned flags, std::size_t bytes = KiB)
{
    OwnedDriverHostMemory memory;
    MUST(cuMemHostAlloc(memory.put(), bytes, flags));
    return memory;
}

OwnedDriverHostMemory by_host_alloc(std::size_t bytes)
{
    return with_flags(0, bytes);
}

OwnedDriverHostMemory by_alloc_host(std::size_t bytes)
{
    OwnedDriverHostMemory memory;
    MUST(cuMemAllocHost(memory.put(), bytes));
    return memory;
}

void with_both_allocators(const std::function<void(HostAllocator)>& check)
{
    variant("cuMemAllocHost", [&] { check(by_alloc_host); });
    variant("cuMemHostAlloc", [&] { check(by_host_alloc); });
}

/// Checks it, so that nothing goes on to touch another kind of memory.
bool is_found_pinned(const void* memory)
{
    const cudaMemoryType type = memory_type_of(memory);
    CHECK(type == cudaMemoryTypeHost);
    return type == cudaMemoryTypeHost;
}

unsigned host_flags_of(void* memory)
{
    unsigned flags = 1U << 20U;
    CHECK_SUCCEEDS(cuMemHostGetFlags(&flags, memory));
    return flags;
}

} // namespace

CLAIM("driver.host-memory.kernels-use-the-same-pointer",
      .says = "cuMemAllocHost and cuMemHostAlloc give pinned memory that a kernel can use, to its "
              "last byte, by the host's pointer.",
      .sources = {reference("cuMemAllocHost"), reference("cuMemHostAlloc")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_both_allocators([](HostAllocator allocate) {
        constexpr std::size_t count = 100'001;
        const OwnedDriverHostMemory memory = allocate(count * sizeof(int));
        int* const last = static_cast<int*>(memory.get()) + count - 1;
        if (is_found_pinned(last)) {
            *last = 4;
            appending(last, 2).queue();
            synchronize();
            CHECK(*last == 42);
        }
    });
    OwnedDriverHostMemory empty;
    observe("0 bytes", cuMemAllocHost(empty.put(), 0));
}

CLAIM("driver.host-memory.copies-know-it",
      .says = "Copies treat memory from cuMemAllocHost and cuMemHostAlloc as pinned, so an "
              "asynchronous one does not wait for its stream.",
      .sources = {reference("cuMemAllocHost"), reference("cuMemHostAlloc")})
{
    with_both_allocators([](HostAllocator allocate) {
        const OwnedDriverHostMemory memory = allocate(sizeof(int));
        if (is_found_pinned(memory)) {
            *static_cast<int*>(memory.get()) = 0;
            check_copy_treats_as_pinned(static_cast<int*>(memory.get()));
        }
    });
}

CLAIM("driver.host-memory.open-to-every-context",
      .says = "With unified addressing another context can use memory from cuMemAllocHost and "
              "cuMemHostAlloc by the same pointer, portable or not.",
      .sources = {reference("cuMemAllocHost"), reference("cuMemHostAlloc")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1,
                attribute(cudaDevAttrComputeMode) == 0})
{
    const auto check_open = [](const OwnedDriverHostMemory& memory) {
        if (!is_found_pinned(memory)) {
            return;
        }
        int* const value = static_cast<int*>(memory.get());
        *value = 0;
        const CUdeviceptr address = driver_address(value);
        const InContext other{spare_context()};
        const bool is_reached =
            pointer_attribute_is(address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
        CHECK(is_reached);
        if (is_reached) {
            CHECK_SUCCEEDS(cuMemsetD32(address, 7, 1));
            MUST(cuStreamSynchronize(nullptr));
            CHECK(*value == 7);
        }
    };
    with_both_allocators([&](HostAllocator allocate) { check_open(allocate(KiB)); });
    variant("portable", [&] { check_open(with_flags(CU_MEMHOSTALLOC_PORTABLE)); });
}

CLAIM("driver.host-memory.needs-a-context",
      .says = "cuMemAllocHost and cuMemHostAlloc return CUDA_ERROR_INVALID_CONTEXT in a thread "
              "that has no context.",
      .sources = {reference("cuMemAllocHost"), reference("cuMemHostAlloc"),
                  reference_type("CUDA_ERROR_INVALID_CONTEXT")})
{
    synchronize(); // the driver is ready, and this thread has a context
    variant("cuMemAllocHost", [] {
        OwnedDriverHostMemory memory;
        const CUresult result =
            in_another_thread([&] { return cuMemAllocHost(memory.put(), KiB); });
        CHECK(result == CUDA_ERROR_INVALID_CONTEXT);
    });
    variant("cuMemHostAlloc", [] {
        OwnedDriverHostMemory memory;
        const CUresult result =
            in_another_thread([&] { return cuMemHostAlloc(memory.put(), KiB, 0); });
        CHECK(result == CUDA_ERROR_INVALID_CONTEXT);
    });
}

CLAIM("driver.host-memory.free",
      .says = "cuMemFreeHost releases memory from cuMemAllocHost and cuMemHostAlloc.",
      .sources = {reference("cuMemFreeHost")})
{
    with_both_allocators([](HostAllocator allocate) {
        void* const memory = allocate(KiB).release();
        CHECK_SUCCEEDS(cuMemFreeHost(memory));
        CHECK(memory_type_of(memory) == cudaMemoryTypeUnregistered);
    });
    observe("a null pointer", cuMemFreeHost(nullptr));
}

CLAIM(
    "driver.host-memory.free-needs-an-allocation",
    .says =
        "cuMemFreeHost refuses a pointer that neither cuMemAllocHost nor cuMemHostAlloc returned.",
    .sources = {reference("cuMemFreeHost")})
{
    variant("pageable", [] { check_any_error(cuMemFreeHost(PagesToRegister{}.ints())); });
    variant("the middle of an allocation", [] {
        void* const memory = by_alloc_host(KiB).release();
        const Finally release{[&] { cuMemFreeHost(memory); }};
        check_any_error(cuMemFreeHost(static_cast<char*>(memory) + 512));
    });
    variant("device", [] {
        const auto memory = OUTPUT_OF(CUdeviceptr, cuMemAlloc(&out, KiB));
        const Finally release{[&] { cuMemFree(memory); }};
        check_any_error(cuMemFreeHost(pointer_at(memory)));
    });
}

CLAIM("driver.host-memory.flags-combine",
      .says = "cuMemHostAlloc takes its flags in any combination, and cuMemHostGetFlags reports "
              "each that was given.",
      .sources = {reference("cuMemHostAlloc"), reference("cuMemHostGetFlags")})
{
    for (unsigned flags = 1; flags <= every_flag; ++flags) {
        variant(text("flags ", flags), [&] {
            OwnedDriverHostMemory memory;
            CHECK_SUCCEEDS(cuMemHostAlloc(memory.put(), own_block, flags));
            CHECK((host_flags_of(memory) & flags) == flags);
        });
    }
}

CLAIM("driver.host-memory.flags-only-those-given",
      .says = "cuMemHostGetFlags reports no flag that was not given to cuMemHostAlloc.",
      .sources = {reference("cuMemHostGetFlags")},
      .errata = {{.when = {attribute(cudaDevAttrUnifiedAddressing) == 1},
                  .kind = ErratumKind::documentation,
                  .cause = "mapped-flag-added",
                  .correction = "With unified addressing it reports CU_MEMHOSTALLOC_DEVICEMAP for "
                                "every allocation, whether or not that flag was given.",
                  .seen = {{"no flags", "2"}}}})
{
    variant("no flags", [] { CHECK(host_flags_of(with_flags(0, own_block)) == 0); });
    variant("mapped", [] {
        CHECK(host_flags_of(with_flags(CU_MEMHOSTALLOC_DEVICEMAP, own_block)) ==
              CU_MEMHOSTALLOC_DEVICEMAP);
    });
}

CLAIM("driver.host-memory.flags-anywhere-inside",
      .says = "cuMemHostGetFlags answers for any address in an allocation by cuMemHostAlloc or "
              "cuMemAllocHost.",
      .sources = {reference("cuMemHostGetFlags")})
{
    const auto flags_of_last_byte = [](const OwnedDriverHostMemory& memory) {
        // Whether these two are reported is the subject of other claims.
        constexpr unsigned others = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
        return host_flags_of(static_cast<char*>(memory.get()) + KiB - 1) & ~others;
    };
    variant("cuMemHostAlloc", [&] {
        CHECK(flags_of_last_byte(with_flags(CU_MEMHOSTALLOC_WRITECOMBINED)) ==
              CU_MEMHOSTALLOC_WRITECOMBINED);
    });
    variant("cuMemAllocHost", [&] { CHECK(flags_of_last_byte(by_alloc_host(KiB)) == 0); });
}

CLAIM("driver.host-memory.flags-of-other-memory",
      .says = "cuMemHostGetFlags fails for memory that came from neither cuMemAllocHost nor "
              "cuMemHostAlloc.",
      .sources = {reference("cuMemHostGetFlags")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "flags-of-registered-memory",
           .correction = "It also succeeds for memory from cuMemHostRegister, so it cannot tell "
                         "which of cuMemFreeHost and cuMemHostUnregister a pointer needs.",
           .seen = {{"registered", "CUDA_SUCCESS"}}}})
{
    const auto check_fails = [](void* memory) {
        unsigned flags = 0;
        check_any_error(cuMemHostGetFlags(&flags, memory));
    };
    variant("pageable", [&] { check_fails(PagesToRegister{}.ints()); });
    with_samples_of(std::array{SampleKind::device, SampleKind::registered},
                    [&](const MemorySample& sample) { check_fails(pointer_at(sample.start())); });
}

CLAIM("driver.host-memory.unknown-flag",
      .says = "cuMemHostAlloc refuses a flag that it does not define.",
      .sources = {reference("cuMemHostAlloc")},
      .remark = "The text lists the flags, and only implies that there are no others.")
{
    OwnedDriverHostMemory memory;
    check_any_error(cuMemHostAlloc(memory.put(), KiB, 1U << 20U));
}

CLAIM("driver.host-memory.device-pointer",
      .says = "A kernel reads and writes mapped memory through the pointer that "
              "cuMemHostGetDevicePointer gives.",
      .sources = {reference("cuMemHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1},
      .remark = "The text speaks of the buffer as a whole, and only implies an address inside it.")
{
    const auto check_at = [](unsigned flags, std::size_t offset) {
        const OwnedDriverHostMemory memory = with_flags(flags);
        check_kernel_reaches_host_memory(static_cast<char*>(memory.get()) + offset);
    };
    variant("mapped", [&] { check_at(CU_MEMHOSTALLOC_DEVICEMAP, 0); });
    variant("write-combined and portable too", [&] { check_at(every_flag, 0); });
    variant("inside the buffer", [&] { check_at(CU_MEMHOSTALLOC_DEVICEMAP, KiB - sizeof(int)); });
}

CLAIM("driver.host-memory.device-pointer-needs-the-flag",
      .says = "cuMemHostGetDevicePointer fails for memory that was allocated without "
              "CU_MEMHOSTALLOC_DEVICEMAP.",
      .sources = {reference("cuMemHostGetDevicePointer")},
      .errata = {{.when = {attribute(cudaDevAttrUnifiedAddressing) == 1},
                  .kind = ErratumKind::documentation,
                  .cause = "mapped-flag-added",
                  .correction = "With unified addressing all pinned memory is mapped, and the call "
                                "succeeds whatever its flags were.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    const OwnedDriverHostMemory memory = with_flags(0);
    CUdeviceptr on_device = 0;
    check_any_error(cuMemHostGetDevicePointer(&on_device, memory, 0));
}

CLAIM(
    "driver.host-memory.device-pointer-refuses",
    .says = "cuMemHostGetDevicePointer refuses flags other than 0, and memory that is not pinned.",
    .sources = {reference("cuMemHostGetDevicePointer")},
    .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    CUdeviceptr on_device = 0;
    variant("a flag", [&] {
        check_any_error(
            cuMemHostGetDevicePointer(&on_device, with_flags(CU_MEMHOSTALLOC_DEVICEMAP), 1));
    });
    variant("pageable memory", [&] {
        unsupported_unless(device_attribute(cudaDevAttrPageableMemoryAccess) == 0,
                           "a GPU that cannot reach pageable memory");
        check_any_error(cuMemHostGetDevicePointer(&on_device, PagesToRegister{}.ints(), 0));
    });
}
