#include "ipc.hpp"

namespace {

/// An allocation that starts with 7, and is large enough to share its pages with no other.
OwnedDeviceMemory seven_on_device()
{
    OwnedDeviceMemory memory;
    MUST(cudaMalloc(memory.put(), 2 * MiB));
    write_shared_int(memory, 7);
    return memory;
}

cudaIpcMemHandle_t handle_of(void* memory)
{
    return OUTPUT_OF(cudaIpcMemHandle_t, cudaIpcGetMemHandle(&out, memory));
}

/// In a child. Null if it fails.
void* open_memory(const cudaIpcMemHandle_t& handle)
{
    void* memory = nullptr;
    tell_parent_result("opening",
                       cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess));
    return memory;
}

} // namespace

CLAIM("ipc.memory-is-shared",
      .says = "A process that opens another's memory handle reads and writes the same memory, "
              "which outlasts its closing the handle.",
      .sources = {reference("cudaIpcGetMemHandle"), reference("cudaIpcOpenMemHandle"),
                  reference("cudaIpcCloseMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu(), admits_second_process()}, .quick = true)
{
    const auto importer = [](cudaIpcMemHandle_t handle) {
        if (void* const memory = open_memory(handle)) {
            tell_parent("read", read_shared_int(memory));
            write_shared_int(memory, 9);
            tell_parent_result("closing", cudaIpcCloseMemHandle(memory));
        }
    };
    const OwnedDeviceMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, handle_of(memory));
    CHECK(told_by(child, "read") == "7");
    CHECK(told_by(child, "closing") == "cudaSuccess");
    CHECK(read_shared_int(memory) == 9);
}

CLAIM("ipc.memory-opens-at-one-address",
      .says =
          "Opening a memory handle that the context already has open gives the same pointer again.",
      .sources = {reference("cudaIpcOpenMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu(), admits_second_process()})
{
    const auto importer = [](cudaIpcMemHandle_t handle) {
        void* const first = open_memory(handle);
        void* const second = open_memory(handle);
        if (first != nullptr && second != nullptr) {
            tell_parent("same pointer", first == second);
            tell_parent("read", read_shared_int(second));
            cudaIpcCloseMemHandle(second);
            cudaIpcCloseMemHandle(first);
        }
    };
    const OwnedDeviceMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, handle_of(memory));
    CHECK(told_by(child, "same pointer") == "true");
    CHECK(told_by(child, "read") == "7");
}

CLAIM("ipc.memory-closes-by-count",
      .says = "Imported memory stays mapped until it has been closed as often as it was opened.",
      .sources = {reference("cudaIpcCloseMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu(), admits_second_process()})
{
    const auto importer = [](cudaIpcMemHandle_t handle) {
        void* const memory = open_memory(handle);
        open_memory(handle);
        MUST(cudaIpcCloseMemHandle(memory));
        tell_parent("after one close", memory_type_of(memory));
        MUST(cudaIpcCloseMemHandle(memory));
        tell_parent("after two", memory_type_of(memory));
    };
    const OwnedDeviceMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, handle_of(memory));
    CHECK(told_by(child, "after one close") == describe(cudaMemoryTypeDevice));
    CHECK(told_by(child, "after two") == describe(cudaMemoryTypeUnregistered));
}

CLAIM("ipc.memory-open-needs-its-flag",
      .says = "cudaIpcOpenMemHandle takes no flags but cudaIpcMemLazyEnablePeerAccess, and that "
              "one must be given.",
      .sources = {reference("cudaIpcOpenMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu(), admits_second_process()},
      .remark = "The reference requires the flag, and only implies that anything else is "
                "cudaErrorInvalidValue.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference only implies that other flags are refused. Leaving "
                                "cudaIpcMemLazyEnablePeerAccess out is cudaErrorInvalidValue, but "
                                "an unknown bit beside it is accepted.",
                  .seen = {{"an unknown flag", "cudaSuccess"}}}})
{
    const auto importer = [](cudaIpcMemHandle_t handle) {
        const auto try_flags = [&](const char* name, unsigned flags) {
            Owned<void*, cudaIpcCloseMemHandle> memory;
            tell_parent_result(name, cudaIpcOpenMemHandle(memory.put(), handle, flags));
        };
        try_flags("no flag", 0);
        try_flags("an unknown flag", cudaIpcMemLazyEnablePeerAccess | 0x80U);
    };
    const OwnedDeviceMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, handle_of(memory));
    for (const char* name : {"no flag", "an unknown flag"}) {
        variant(name, [&] { CHECK(told_by(child, name) == "cudaErrorInvalidValue"); });
    }
}

CLAIM("ipc.memory-handle-again",
      .says = "An allocation can be asked for its handle many times, and comes to no harm.",
      .sources = {reference("cudaIpcGetMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu()})
{
    OwnedDeviceMemory memory = seven_on_device();
    const cudaIpcMemHandle_t first = handle_of(memory);
    for (int round = 0; round < 100; ++round) {
        CHECK(is_ipc_data_filled(handle_of(memory)));
    }
    observe("the handle stays the same",
            mismatches(handle_of(memory).reserved, first.reserved) == 0);
    CHECK(read_shared_int(memory) == 7);
    CHECK_SUCCEEDS(cudaFree(memory.release()));
}

CLAIM("ipc.memory-handle-is-unique",
      .says = "A new allocation gets a new handle, even at the address of one that was freed.",
      .sources = {reference("cudaIpcGetMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu()})
{
    bool is_address_reused = false;
    for (int attempt = 0; attempt < 4 && !is_address_reused; ++attempt) {
        OwnedDeviceMemory freed = seven_on_device();
        const void* const address = freed;
        const cudaIpcMemHandle_t old_handle = handle_of(freed);
        MUST(cudaFree(freed.release()));
        const OwnedDeviceMemory memory = seven_on_device();
        is_address_reused = memory.get() == address;
        if (is_address_reused) {
            CHECK(mismatches(handle_of(memory).reserved, old_handle.reserved) > 0);
        }
    }
    unsupported_unless(is_address_reused, "a cudaMalloc that gives a freed address again");
}

CLAIM(
    "ipc.memory-handle-only-for-malloc",
    .says = "cudaIpcGetMemHandle refuses memory that did not come from cudaMalloc.",
    .sources = {reference("cudaIpcGetMemHandle")}, .needs = {has_ipc_handles(), is_discrete_gpu()},
    .remark = "The reference asks for such memory, and only implies that other kinds are refused.")
{
    const auto check_refused = [](void* memory) {
        cudaIpcMemHandle_t handle{};
        check_any_error(cudaIpcGetMemHandle(&handle, memory));
    };
    variant("pageable", [&] { check_refused(std::vector<int>(1).data()); });
    variant("pinned", [&] { check_refused(PinnedArray<int>(1)); });
    variant("managed", [&] {
        unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
        check_refused(ManagedArray<int>(1));
    });
    variant("stream-ordered", [&] {
        unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1, "memory pools");
        OwnedDeviceMemory memory;
        MUST(cudaMallocAsync(memory.put(), MiB, nullptr));
        synchronize();
        check_refused(memory);
    });
}

CLAIM("ipc.memory-is-not-for-its-exporter",
      .says = "The process that exported memory can neither open its handle nor close its pointer.",
      .sources = {reference("cudaIpcOpenMemHandle"), reference("cudaIpcCloseMemHandle")},
      .needs = {has_ipc_handles(), is_discrete_gpu()},
      .remark = "Implied: the one takes a handle from another process, and the other a pointer "
                "that was opened.")
{
    const OwnedDeviceMemory memory = seven_on_device();
    const cudaIpcMemHandle_t handle = handle_of(memory);
    variant("opening", [&] {
        Owned<void*, cudaIpcCloseMemHandle> opened;
        check_any_error(cudaIpcOpenMemHandle(opened.put(), handle, cudaIpcMemLazyEnablePeerAccess));
    });
    variant("closing", [&] { check_any_error(cudaIpcCloseMemHandle(memory)); });
}
