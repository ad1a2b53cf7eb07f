#include "kit/kit.hpp"

namespace {

/// The memory must be managed, and a kernel in the stream must see and change what the host wrote.
void check_shared_with(cudaStream_t stream, void* memory)
{
    CHECK(memory_type_of(memory) == cudaMemoryTypeManaged);
    int* const value = static_cast<int*>(memory);
    *value = 4;
    appending(value, 2).queue(stream);
    synchronize();
    CHECK(*value == 42);
}

} // namespace

CLAIM("managed.malloc-is-aligned",
      .says = "cudaMallocManaged returns managed memory that is aligned for any type.",
      .sources = {reference("cudaMallocManaged"), guide("Device Memory Accesses")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .remark = "The guide gives the figure: 256 bytes.")
{
    std::vector<OwnedDeviceMemory> held; // so that each must fit beside the ones before it
    for (const unsigned bytes : {1U, 3U, 257U, 4099U}) {
        variant(text(bytes, " bytes"), [&] {
            MUST(cudaMallocManaged(held.emplace_back().put(), bytes, cudaMemAttachGlobal));
            CHECK(memory_type_of(held.back()) == cudaMemoryTypeManaged);
            CHECK(reinterpret_cast<std::uintptr_t>(held.back().get()) % 256 == 0);
        });
    }
}

CLAIM("managed.malloc-zero-bytes",
      .says = "cudaMallocManaged returns cudaErrorInvalidValue for a size of 0.",
      .sources = {reference("cudaMallocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "It succeeds and gives a null pointer, as cudaMalloc does.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    OwnedDeviceMemory memory;
    CHECK_FAILS(cudaMallocManaged(memory.put(), 0, cudaMemAttachGlobal), cudaErrorInvalidValue);
    observe("pointer", memory.get());
}

CLAIM("managed.malloc-flags",
      .says = "cudaMallocManaged returns cudaErrorInvalidValue unless its flags are "
              "cudaMemAttachGlobal or cudaMemAttachHost.",
      .sources = {reference("cudaMallocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const auto check_refused = [](unsigned flags) {
        OwnedDeviceMemory memory;
        CHECK_FAILS(cudaMallocManaged(memory.put(), 4, flags), cudaErrorInvalidValue);
    };
    variant("none", [&] { check_refused(0); });
    variant("both", [&] { check_refused(cudaMemAttachGlobal | cudaMemAttachHost); });
    variant("cudaMemAttachSingle", [&] { check_refused(cudaMemAttachSingle); });
}

CLAIM("managed.malloc-attached-to-host",
      .says =
          "Memory allocated with cudaMemAttachHost is open to kernels once it is attached, or at "
          "once on a device with concurrent managed access.",
      .sources = {reference("cudaMallocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const Stream stream;
    OwnedDeviceMemory memory;
    MUST(cudaMallocManaged(memory.put(), sizeof(int), cudaMemAttachHost));
    if (device_attribute(cudaDevAttrConcurrentManagedAccess) == 1) {
        variant("at once", [&] { check_shared_with(stream, memory); });
    }
    variant("attached", [&] {
        CHECK_SUCCEEDS(cudaStreamAttachMemAsync(stream, memory.get(), 0, cudaMemAttachGlobal));
        synchronize();
        check_shared_with(stream, memory);
    });
}

CLAIM("managed.valid-on-every-gpu",
      .says = "A pointer from cudaMallocManaged is valid on another GPU that has managed memory.",
      .sources = {reference("cudaMallocManaged")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2, attribute(cudaDevAttrManagedMemory) == 1})
{
    open_second_gpu();
    int is_supported = 0;
    MUST(cudaDeviceGetAttribute(&is_supported, cudaDevAttrManagedMemory, 1));
    unsupported_unless(is_supported == 1, "managed memory on the second GPU");
    OwnedDeviceMemory memory;
    MUST(cudaMallocManaged(memory.put(), sizeof(int), cudaMemAttachGlobal));
    MUST(cudaSetDevice(1));
    check_shared_with(nullptr, memory);
}
