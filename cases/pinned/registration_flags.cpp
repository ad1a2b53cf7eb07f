#include "pages.hpp"

namespace {

bool every_gpu_has(cudaDeviceAttr which)
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; ++device) {
        int value = 0;
        MUST(cudaDeviceGetAttribute(&value, which, device));
        if (value == 0) {
            return false;
        }
    }
    return true;
}

/// Stores a value, and then takes away the CPU's right to write.
void seal(const HostPages& pages, int value)
{
    *pages.ints() = value;
    REQUIRE(mprotect(pages.start(), HostPages::bytes(), PROT_READ) == 0);
}

} // namespace

CLAIM("pinned.register-mapped",
      .says = "A kernel reads and writes cudaHostRegisterMapped memory through "
              "cudaHostGetDevicePointer, whether or not it is portable too.",
      .sources = {reference("cudaHostRegister"), reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    const auto check_mapped = [](unsigned flags) {
        HostPages pages;
        MUST(pages.pin(flags));
        check_pinned_and_mapped(pages.start());
    };
    variant("alone", [&] { check_mapped(cudaHostRegisterMapped); });
    variant("portable", [&] { check_mapped(cudaHostRegisterMapped | cudaHostRegisterPortable); });
}

CLAIM("pinned.register-default-is-mapped",
      .says = "With unified addressing, cudaHostRegisterDefault maps the memory too.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    HostPages pages;
    MUST(pages.pin(cudaHostRegisterDefault));
    check_pinned_and_mapped(pages.start());
}

CLAIM("pinned.register-portable",
      .says = "Memory registered as portable, or by default with unified addressing, is pinned for "
              "other contexts too.",
      .sources = {reference("cudaHostRegister")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrUnifiedAddressing) == 1,
                attribute(cudaDevAttrComputeMode) == 0},
      .variables = one_queue(), .shares_gpu = true)
{
    HostPages portable;
    HostPages by_default;
    MUST(portable.pin(cudaHostRegisterPortable));
    MUST(by_default.pin(cudaHostRegisterDefault));
    OwnedContext second_context;
    MUST(cuCtxCreate_v2(second_context.put(), 0, 0)); // and makes it current
    variant("portable", [&] { CHECK(memory_type_of(portable.start()) == cudaMemoryTypeHost); });
    variant("no flags", [&] { check_pinned_and_mapped(by_default.start()); });
}

CLAIM("pinned.register-read-only",
      .says = "With cudaHostRegisterReadOnly, memory that the CPU may only read can be registered, "
              "and a kernel reads it.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterReadOnlySupported) == 1})
{
    const DeviceValue<int> seen;
    HostPages pages;
    seal(pages, 7);
    CHECK(pages.pin(cudaHostRegisterReadOnly | cudaHostRegisterMapped) == cudaSuccess);
    void* on_device = nullptr;
    if (cleared(cudaHostGetDevicePointer(&on_device, pages.start(), 0)) == cudaSuccess) {
        copying(seen, static_cast<int*>(on_device)).queue();
    }
    CHECK(seen.read() == 7);
}

CLAIM("pinned.register-read-only-needs-the-flag",
      .says =
          "Unless the device uses the host's page tables, read-only memory cannot be registered "
          "without cudaHostRegisterReadOnly.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0})
{
    HostPages pages;
    seal(pages, 7);
    check_any_error(pages.pin(cudaHostRegisterDefault));
}

CLAIM("pinned.register-read-only-unsupported",
      .says = "cudaHostRegisterReadOnly gives cudaErrorNotSupported on a device whose attribute "
              "denies it.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterReadOnlySupported) == 0})
{
    CHECK(HostPages{}.pin(cudaHostRegisterReadOnly) == cudaErrorNotSupported);
}

CLAIM("pinned.register-unknown-flag",
      .says = "cudaHostRegister returns cudaErrorInvalidValue for a flag that it does not define.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "The text lists the flags and the error, and only implies the link.")
{
    HostPages pages;
    CHECK(pages.pin(1U << 20U) == cudaErrorInvalidValue);
    CHECK(memory_type_of(pages.start()) == cudaMemoryTypeUnregistered);
}

CLAIM("pinned.registered-host-pointer-works",
      .says = "Where cudaDevAttrCanUseHostPointerForRegisteredMem is set, a kernel can use "
              "registered memory through the host's pointer.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanUseHostPointerForRegisteredMem) == 1})
{
    HostPages pages;
    MUST(pages.pin(cudaHostRegisterMapped));
    if (memory_type_of(pages.start()) == cudaMemoryTypeHost) { // or the kernel would fault
        storing(pages.ints(), 7).queue();
        synchronize();
    }
    CHECK(*pages.ints() == 7);
}

CLAIM("pinned.registered-pointers-match",
      .says =
          "The device pointer of registered memory is the host's pointer if, and only if, every "
          "GPU has cudaDevAttrCanUseHostPointerForRegisteredMem.",
      .sources = {reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    HostPages pages;
    MUST(pages.pin(cudaHostRegisterMapped));
    void* on_device = nullptr;
    MUST(cudaHostGetDevicePointer(&on_device, pages.start(), 0));
    const bool is_same = on_device == pages.start();
    CHECK(is_same == every_gpu_has(cudaDevAttrCanUseHostPointerForRegisteredMem));
}
