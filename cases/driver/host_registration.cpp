#include "memory_samples.hpp"

namespace {

/// Stores a value, and then takes away the CPU's right to write.
void make_read_only(const PagesToRegister& pages, int value)
{
    *pages.ints() = value;
    REQUIRE(mprotect(pages.ints(), PagesToRegister::bytes(), PROT_READ) == 0);
}

std::ptrdiff_t pages_in_ram(const PagesToRegister& pages)
{
    std::array<unsigned char, 4> states{};
    unsupported_unless(mincore(pages.ints(), PagesToRegister::bytes(), states.data()) == 0,
                       "a kernel that answers mincore");
    return std::ranges::count_if(states, [](unsigned char state) { return (state & 1U) != 0; });
}

bool every_gpu_takes_host_pointers()
{
    const int count = OUTPUT_OF(int, cuDeviceGetCount(&out));
    for (CUdevice device = 0; device < count; ++device) {
        constexpr auto which = CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM;
        if (OUTPUT_OF(int, cuDeviceGetAttribute(&out, which, device)) == 0) {
            return false;
        }
    }
    return true;
}

} // namespace

CLAIM("driver.host-memory.register-only-the-range",
      .says = "cuMemHostRegister pins the range that it is given, with its contents, and not the "
              "pages around it.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    PagesToRegister pages;
    int* const value = static_cast<int*>(pages.page(1));
    *value = 7;
    CHECK_SUCCEEDS(pages.pin(value, host_page_bytes(2), 0));
    CHECK(memory_type_of(pages.at(host_page_bytes(1) - 1)) == cudaMemoryTypeUnregistered);
    CHECK(memory_type_of(pages.page(1)) == cudaMemoryTypeHost);
    CHECK(memory_type_of(pages.at(host_page_bytes(3) - 1)) == cudaMemoryTypeHost);
    CHECK(memory_type_of(pages.page(3)) == cudaMemoryTypeUnregistered);
    CHECK(*value == 7);
    observe("0 bytes", pages.pin(pages.page(0), 0));
}

CLAIM("driver.host-memory.register-mapped",
      .says = "A kernel reads and writes what cuMemHostRegister mapped, through the pointer from "
              "cuMemHostGetDevicePointer.",
      .sources = {reference("cuMemHostRegister"), reference("cuMemHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanMapHostMemory) == 1},
      .remark = "The text asks for no alignment.")
{
    const auto check_mapped = [](unsigned flags, std::size_t offset, std::size_t length) {
        PagesToRegister pages;
        CHECK_SUCCEEDS(pages.pin(pages.at(offset), length, CU_MEMHOSTREGISTER_DEVICEMAP | flags));
        check_kernel_reaches_host_memory(pages.at(offset));
    };
    variant("a page", [&] { check_mapped(0, 0, host_page_bytes()); });
    variant("portable too",
            [&] { check_mapped(CU_MEMHOSTREGISTER_PORTABLE, 0, host_page_bytes()); });
    variant("a part of a page", [&] { check_mapped(0, 100, 41); });
}

CLAIM("driver.host-memory.register-populates",
      .says = "cuMemHostRegister brings pages that were never touched into RAM.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    PagesToRegister pages;
    unsupported_unless(pages_in_ram(pages) < 4, "a kernel that shows untouched pages as absent");
    MUST(pages.pin());
    CHECK(pages_in_ram(pages) == 4);
}

CLAIM("driver.host-memory.copies-know-registered-memory",
      .says = "After cuMemHostRegister, copies treat the memory as pinned, so an asynchronous one "
              "does not wait for its stream.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    PagesToRegister pages;
    MUST(pages.pin(0));
    check_copy_treats_as_pinned(pages.ints());
}

CLAIM("driver.host-memory.register-portable",
      .says = "What cuMemHostRegister pins as portable is pinned for another context too.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrComputeMode) == 0})
{
    PagesToRegister pages;
    MUST(pages.pin(CU_MEMHOSTREGISTER_PORTABLE));
    const InContext other{spare_context()};
    CHECK(pointer_attribute(driver_address(pages.ints()), CU_POINTER_ATTRIBUTE_MEMORY_TYPE) ==
          CU_MEMORYTYPE_HOST);
}

CLAIM("driver.host-memory.register-twice",
      .says = "cuMemHostRegister returns CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED for a range "
              "that is registered already.",
      .sources = {reference("cuMemHostRegister"),
                  reference_type("CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "For a range of which only a part is registered, the text implies it.")
{
    PagesToRegister pages;
    MUST(pages.pin(pages.page(1), host_page_bytes(2)));
    const auto check_refused = [&](std::size_t first, std::size_t count) {
        CHECK_FAILS(pages.pin(pages.page(first), host_page_bytes(count)),
                    CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    };
    variant("the same range", [&] { check_refused(1, 2); });
    variant("a part of it", [&] { check_refused(2, 1); });
    variant("around it", [&] { check_refused(0, 4); });
}

CLAIM("driver.host-memory.register-read-only",
      .says = "With CU_MEMHOSTREGISTER_READ_ONLY, cuMemHostRegister takes memory that the CPU may "
              "only read, and a kernel reads it.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterReadOnlySupported) == 1})
{
    const DeviceValue<int> seen;
    PagesToRegister pages;
    make_read_only(pages, 7);
    CHECK_SUCCEEDS(pages.pin(CU_MEMHOSTREGISTER_READ_ONLY | CU_MEMHOSTREGISTER_DEVICEMAP));
    CUdeviceptr on_device = 0;
    if (cuMemHostGetDevicePointer(&on_device, pages.ints(), 0) == CUDA_SUCCESS) {
        copying(seen, pointer_at(on_device)).queue();
    }
    CHECK(seen.read() == 7);
}

CLAIM("driver.host-memory.read-only-needs-the-flag",
      .says = "Unless the device uses the host's page tables, cuMemHostRegister refuses read-only "
              "memory without CU_MEMHOSTREGISTER_READ_ONLY.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0})
{
    PagesToRegister pages;
    make_read_only(pages, 7);
    check_any_error(pages.pin(0));
}

CLAIM("driver.host-memory.read-only-unsupported",
      .says = "cuMemHostRegister returns CUDA_ERROR_NOT_SUPPORTED for CU_MEMHOSTREGISTER_READ_ONLY "
              "on a device whose attribute denies it.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterReadOnlySupported) == 0})
{
    CHECK_FAILS(PagesToRegister{}.pin(CU_MEMHOSTREGISTER_READ_ONLY), CUDA_ERROR_NOT_SUPPORTED);
}

CLAIM("driver.host-memory.register-unknown-flag",
      .says = "cuMemHostRegister refuses a flag that it does not define, and pins nothing.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "The text lists the flags, and only implies that there are no others.")
{
    PagesToRegister pages;
    check_any_error(pages.pin(1U << 20U));
    CHECK(memory_type_of(pages.ints()) == cudaMemoryTypeUnregistered);
}

CLAIM("driver.host-memory.registered-host-pointer-works",
      .says = "Where the device's attribute allows it, a kernel can use memory from "
              "cuMemHostRegister by the host's pointer.",
      .sources = {reference("cuMemHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanUseHostPointerForRegisteredMem) == 1})
{
    PagesToRegister pages;
    MUST(pages.pin());
    if (memory_type_of(pages.ints()) == cudaMemoryTypeHost) { // or the kernel would fault
        storing(pages.ints(), 7).queue();
        synchronize();
    }
    CHECK(*pages.ints() == 7);
}

CLAIM("driver.host-memory.registered-pointers-match",
      .says = "For registered memory cuMemHostGetDevicePointer gives the host's pointer if, and "
              "only if, every GPU can use that.",
      .sources = {reference("cuMemHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    PagesToRegister pages;
    MUST(pages.pin());
    CUdeviceptr on_device = 0;
    CHECK_SUCCEEDS(cuMemHostGetDevicePointer(&on_device, pages.ints(), 0));
    const bool is_same = on_device == driver_address(pages.ints());
    CHECK(is_same == every_gpu_takes_host_pointers());
}

CLAIM("driver.host-memory.unregister",
      .says = "cuMemHostUnregister makes the range that starts at its pointer pageable again, with "
              "its contents, and leaves the next one pinned.",
      .sources = {reference("cuMemHostUnregister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    PagesToRegister pages;
    MUST(pages.pin(pages.page(0), host_page_bytes(2)));
    MUST(pages.pin(pages.page(2), host_page_bytes(2)));
    *pages.ints() = 7;
    CHECK_SUCCEEDS(cuMemHostUnregister(pages.page(0)));
    CHECK(memory_type_of(pages.page(0)) == cudaMemoryTypeUnregistered);
    CHECK(memory_type_of(pages.page(1)) == cudaMemoryTypeUnregistered);
    CHECK(memory_type_of(pages.page(2)) == cudaMemoryTypeHost);
    CHECK(*pages.ints() == 7);
}

CLAIM("driver.host-memory.unregister-needs-the-start",
      .says = "cuMemHostUnregister refuses any address in a registered range but its start.",
      .sources = {reference("cuMemHostUnregister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    const auto check_refused = [](std::size_t offset) {
        PagesToRegister pages;
        MUST(pages.pin());
        check_any_error(cuMemHostUnregister(pages.at(offset)));
        CHECK(memory_type_of(pages.ints()) == cudaMemoryTypeHost);
    };
    variant("the second byte", [&] { check_refused(1); });
    variant("the second page", [&] { check_refused(host_page_bytes()); });
}

CLAIM("driver.host-memory.unregister-unregistered",
      .says =
          "cuMemHostUnregister returns CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED for pageable memory.",
      .sources = {reference("cuMemHostUnregister"),
                  reference_type("CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    variant("never registered", [] {
        CHECK_FAILS(cuMemHostUnregister(PagesToRegister{}.ints()),
                    CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    });
    variant("unregistered already", [] {
        PagesToRegister pages;
        MUST(pages.pin());
        MUST(cuMemHostUnregister(pages.ints()));
        CHECK_FAILS(cuMemHostUnregister(pages.ints()), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    });
}
