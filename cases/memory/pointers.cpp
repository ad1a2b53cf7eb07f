#include "kit/kit.hpp"

namespace {

/// What the call leaves unwritten shows as a value that it never gives.
cudaPointerAttributes attributes_of(const void* address)
{
    static char unwritten = 0;
    cudaPointerAttributes attributes{};
    attributes.type = cudaMemoryTypeManaged;
    attributes.device = -99;
    attributes.devicePointer = &unwritten;
    attributes.hostPointer = &unwritten;
    CHECK_SUCCEEDS(cudaPointerGetAttributes(&attributes, address));
    return attributes;
}

void with_each_pageable_pointer(const std::function<void(void*)>& check)
{
    static int in_static_storage = 0;
    int on_stack = 0;
    const auto on_heap = std::make_unique<int>();
    variant("stack", [&] { check(&on_stack); });
    variant("heap", [&] { check(on_heap.get()); });
    variant("static", [&] { check(&in_static_storage); });
}

/// 1024 bytes of each kind, allocated against the current device.
void with_each_allocation(const std::function<void(char*, cudaMemoryType)>& check)
{
    variant("device", [&] { check(DeviceArray<char>(1024), cudaMemoryTypeDevice); });
    variant("pinned", [&] { check(PinnedArray<char>(1024), cudaMemoryTypeHost); });
    variant("managed", [&] {
        unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
        check(ManagedArray<char>(1024), cudaMemoryTypeManaged);
    });
}

void check_device_memory(void* address)
{
    const cudaPointerAttributes attributes = attributes_of(address);
    CHECK(attributes.type == cudaMemoryTypeDevice);
    CHECK(attributes.device == 0);
    CHECK(attributes.devicePointer == address);
    CHECK(attributes.hostPointer == nullptr);
}

} // namespace

CLAIM("memory.pointer-of-other-device-allocators",
      .says = "cudaPointerGetAttributes describes pitched and pool memory as device memory that "
              "the host has no pointer to.",
      .sources = {reference("cudaPointerGetAttributes")})
{
    variant("cudaMallocPitch", [] {
        OwnedDeviceMemory memory;
        std::size_t pitch = 0;
        MUST(cudaMallocPitch(memory.put(), &pitch, 100, 3));
        check_device_memory(memory);
    });
    variant("cudaMallocAsync", [] {
        unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1, "memory pools");
        OwnedDeviceMemory memory;
        MUST(cudaMallocAsync(memory.put(), 100, nullptr));
        synchronize();
        check_device_memory(memory);
    });
}

CLAIM("memory.pointer-of-registered-memory",
      .says = "cudaPointerGetAttributes describes registered memory as host memory, with a pointer "
              "for each side.",
      .sources = {reference("cudaPointerGetAttributes")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    std::vector<int> memory(1024);
    OwnedRegistration registration;
    MUST(cudaHostRegister(memory.data(), memory.size() * sizeof(int), cudaHostRegisterMapped));
    *registration.put() = memory.data();
    void* on_device = nullptr;
    MUST(cudaHostGetDevicePointer(&on_device, registration.get(), 0));

    const cudaPointerAttributes attributes = attributes_of(memory.data());
    CHECK(attributes.type == cudaMemoryTypeHost);
    CHECK(attributes.device == 0);
    CHECK(attributes.devicePointer == on_device);
    CHECK(attributes.hostPointer == registration.get());
}

CLAIM("memory.pointer-inside-an-allocation",
      .says = "For a pointer into an allocation, cudaPointerGetAttributes gives pointers to that "
              "same byte, not to the start.",
      .sources = {reference("cudaPointerGetAttributes")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_each_allocation([](char* start, cudaMemoryType type) {
        void* const last = start + 1023;
        const cudaPointerAttributes attributes = attributes_of(last);
        CHECK(attributes.type == type);
        CHECK(attributes.devicePointer == last);
        CHECK(attributes.hostPointer == (type == cudaMemoryTypeDevice ? nullptr : last));
    });
}

CLAIM("memory.pointer-names-its-device",
      .says = "cudaPointerGetAttributes names the device against which memory was allocated.",
      .sources = {reference("cudaPointerGetAttributes"), reference_type("cudaPointerAttributes")})
{
    with_each_allocation(
        [](char* start, cudaMemoryType /*type*/) { CHECK(attributes_of(start).device == 0); });
}

CLAIM("memory.pointer-names-another-device",
      .says = "cudaPointerGetAttributes names the device that was current at the allocation, not "
              "the one that is current now.",
      .sources = {reference("cudaPointerGetAttributes"), reference_type("cudaPointerAttributes")},
      .kind = Kind::own_process, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    with_each_allocation([](char* start, cudaMemoryType /*type*/) {
        const OnSecondGpu current;
        CHECK(attributes_of(start).device == 0);
    });
}

CLAIM("memory.pointer-of-pageable-memory",
      .says = "cudaPointerGetAttributes succeeds on pageable memory, calls it unregistered, and "
              "leaves no error behind.",
      .sources = {reference("cudaPointerGetAttributes")})
{
    with_each_pageable_pointer([](void* address) {
        cudaPointerAttributes attributes{};
        CHECK(cudaPointerGetAttributes(&attributes, address) == cudaSuccess);
        CHECK(cudaGetLastError() == cudaSuccess);
        CHECK(attributes.type == cudaMemoryTypeUnregistered);
        observe("device", attributes.device);
    });
}

CLAIM("memory.pointer-pageable-host-alias",
      .says = "For pageable memory, cudaPointerGetAttributes gives the address itself as the "
              "host's pointer.",
      .sources = {reference("cudaPointerGetAttributes"), reference_type("cudaPointerAttributes")})
{
    with_each_pageable_pointer(
        [](void* address) { CHECK(attributes_of(address).hostPointer == address); });
}

CLAIM("memory.pointer-pageable-device-alias",
      .says = "For pageable memory, cudaPointerGetAttributes gives a device pointer only where the "
              "device can reach such memory.",
      .sources = {reference("cudaPointerGetAttributes"), reference_type("cudaPointerAttributes")})
{
    const bool is_reachable = device_attribute(cudaDevAttrPageableMemoryAccess) == 1;
    with_each_pageable_pointer([&](void* address) {
        CHECK(attributes_of(address).devicePointer == (is_reachable ? address : nullptr));
    });
}

CLAIM("memory.pointer-unknown-is-invalid",
      .says =
          "cudaPointerGetAttributes returns cudaErrorInvalidValue for a pointer that is neither "
          "CUDA's nor the host's.",
      .sources = {reference("cudaPointerGetAttributes")},
      .remark = "The description promises this error for whatever no context knows. A note exempts "
                "host pointers, and a note on hostPointer implies that nothing is checked.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The text contradicts itself, and the notes are right. A null "
                                "or freed pointer gives cudaSuccess and "
                                "cudaMemoryTypeUnregistered, so the call cannot tell it from "
                                "pageable memory.",
                  .seen = {{"null", "cudaSuccess"}, {"freed device memory", "cudaSuccess"}}}})
{
    const auto check_invalid = [](const void* address) {
        cudaPointerAttributes attributes{};
        CHECK_FAILS(cudaPointerGetAttributes(&attributes, address), cudaErrorInvalidValue);
        observe("type", attributes.type);
    };
    variant("null", [&] { check_invalid(nullptr); });
    variant("freed device memory", [&] {
        void* memory = nullptr;
        MUST(cudaMalloc(&memory, 256));
        MUST(cudaFree(memory));
        check_invalid(memory);
    });
}
