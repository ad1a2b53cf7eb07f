#include "stream_ordered.hpp"

#include <poll.h>
#include <sys/eventfd.h>

namespace {

constexpr unsigned shareable = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING;

/// An allocation that starts with 7, and is large enough to share its pages with no other.
OwnedDriverMemory seven_on_device()
{
    OwnedDriverMemory memory;
    MUST(cuMemAlloc(memory.put(), 2 * MiB));
    put_int_at_address(memory, 7);
    return memory;
}

CUipcMemHandle memory_handle(CUdeviceptr memory)
{
    return OUTPUT_OF(CUipcMemHandle, cuIpcGetMemHandle(&out, memory));
}

CUipcEventHandle event_handle(CUevent event)
{
    return OUTPUT_OF(CUipcEventHandle, cuIpcGetEventHandle(&out, event));
}

template <class Handle>
bool is_filled(const Handle& handle)
{
    return mismatches(handle.reserved, Handle{}.reserved) > 0;
}

/// In a child. 0 if it fails.
CUdeviceptr open_memory(const CUipcMemHandle& handle)
{
    CUdeviceptr memory = 0;
    const CUresult result = cuIpcOpenMemHandle(&memory, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    return result == CUDA_SUCCESS ? memory : 0;
}

/// In a child. Null if it fails.
OwnedDriverEvent open_event(const CUipcEventHandle& handle)
{
    MUST(cudaSetDevice(0));
    OwnedDriverEvent event;
    static_cast<void>(cuIpcOpenEventHandle(event.put(), handle));
    return event;
}

/// Holds a stream until someone writes to the eventfd, or for ten seconds. A Gate could expire
/// while a process starts.
void await_signal(void* signal)
{
    pollfd watched{*static_cast<int*>(signal), POLLIN, 0};
    poll(&watched, 1, 10'000);
}

} // namespace

CLAIM("driver.ipc.memory-is-shared",
      .says = "A process that gives cuIpcOpenMemHandle another's handle from cuIpcGetMemHandle "
              "reads and writes the same memory, which outlasts its closing the handle.",
      .sources = {reference("cuIpcGetMemHandle"), reference("cuIpcOpenMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault})
{
    const auto importer = [](CUipcMemHandle handle) {
        MUST(cudaSetDevice(0));
        if (const CUdeviceptr memory = open_memory(handle); memory != 0) {
            print_for_parent(int_at_address(memory));
            put_int_at_address(memory, 9);
            print_for_parent(cuIpcCloseMemHandle(memory));
        }
    };
    const OwnedDriverMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, memory_handle(memory));
    CHECK(child.lines == Lines{"7", "CUDA_SUCCESS"});
    CHECK(int_at_address(memory) == 9);
}

CLAIM("driver.ipc.memory-opens-are-counted",
      .says = "A handle that is opened again gives the same address, which stays mapped until "
              "cuIpcCloseMemHandle has closed it as often.",
      .sources = {reference("cuIpcCloseMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .thorough = true)
{
    const auto importer = [](CUipcMemHandle handle) {
        MUST(cudaSetDevice(0));
        const CUdeviceptr memory = open_memory(handle);
        print_for_parent(open_memory(handle) == memory);
        for (int closes = 0; closes < 2; ++closes) {
            MUST(cuIpcCloseMemHandle(memory));
            print_for_parent(memory_type_of(ints_at_address(memory)));
        }
    };
    const OwnedDriverMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, memory_handle(memory));
    CHECK(child.lines ==
          Lines{"true", describe(cudaMemoryTypeDevice), describe(cudaMemoryTypeUnregistered)});
}

CLAIM("driver.ipc.memory-open-needs-its-flag",
      .says = "cuIpcOpenMemHandle refuses to open a handle without "
              "CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS.",
      .sources = {reference("cuIpcOpenMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .thorough = true)
{
    const auto importer = [](CUipcMemHandle handle) {
        MUST(cudaSetDevice(0));
        Owned<CUdeviceptr, cuIpcCloseMemHandle> memory;
        print_for_parent(cuIpcOpenMemHandle(memory.put(), handle, 0));
    };
    const OwnedDriverMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, memory_handle(memory));
    REQUIRE(child.lines.size() == 1);
    observe("error", child.lines.front());
    CHECK(child.lines.front() != "CUDA_SUCCESS");
}

CLAIM("driver.ipc.memory-opens-in-one-context",
      .says = "While one context of a process has a handle open, cuIpcOpenMemHandle refuses it to "
              "another context on the same device.",
      .sources = {reference("cuIpcOpenMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .remark = "The reference allows one such context, and only implies that a second is refused.",
      .thorough = true)
{
    const auto importer = [](CUipcMemHandle handle) {
        MUST(cudaSetDevice(0));
        Owned<CUdeviceptr, cuIpcCloseMemHandle> first;
        MUST(cuIpcOpenMemHandle(first.put(), handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
        const InContext current{spare_context()};
        Owned<CUdeviceptr, cuIpcCloseMemHandle> second;
        print_for_parent(
            cuIpcOpenMemHandle(second.put(), handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
        second.release(); // the end of the process closes it, whichever context it belongs to
    };
    const OwnedDriverMemory memory = seven_on_device();
    const ChildRun child = run_in_child(one_queue(), importer, memory_handle(memory));
    REQUIRE(child.lines.size() == 1);
    observe("error", child.lines.front());
    CHECK(child.lines.front() != "CUDA_SUCCESS");
}

CLAIM("driver.ipc.memory-handle-again",
      .says = "cuIpcGetMemHandle can be asked for one allocation's handle many times, and does it "
              "no harm.",
      .sources = {reference("cuIpcGetMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0})
{
    const OwnedDriverMemory memory = seven_on_device();
    for (int round = 0; round < 10; ++round) {
        CHECK(is_filled(memory_handle(memory)));
    }
    CHECK(int_at_address(memory) == 7);
}

CLAIM("driver.ipc.memory-handle-is-unique",
      .says = "cuIpcGetMemHandle gives a new allocation a new handle, even at the address of one "
              "that was freed.",
      .sources = {reference("cuIpcGetMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0})
{
    bool is_address_reused = false;
    for (int attempt = 0; attempt < 4 && !is_address_reused; ++attempt) {
        OwnedDriverMemory freed = seven_on_device();
        const CUdeviceptr address = freed;
        const CUipcMemHandle old_handle = memory_handle(freed);
        MUST(cuMemFree(freed.release()));
        const OwnedDriverMemory memory = seven_on_device();
        is_address_reused = memory.get() == address;
        if (is_address_reused) {
            CHECK(mismatches(memory_handle(memory).reserved, old_handle.reserved) > 0);
        }
    }
    unsupported_unless(is_address_reused, "a cuMemAlloc that gives a freed address again");
}

CLAIM(
    "driver.ipc.memory-handle-only-for-alloc",
    .says = "cuIpcGetMemHandle refuses memory that did not come from cuMemAlloc.",
    .sources = {reference("cuIpcGetMemHandle")},
    .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0},
    .remark = "The reference asks for such memory, and only implies that other kinds are refused.")
{
    const auto check_refused = [](CUdeviceptr memory) {
        CUipcMemHandle handle{};
        check_any_error(cuIpcGetMemHandle(&handle, memory));
    };
    variant("pinned", [&] { check_refused(driver_address(PinnedArray<int>(1))); });
    variant("mapped by cuMemMap", [&] {
        const PhysicalMemory memory = make_physical(granule_bytes());
        check_refused(MappedRange{memory, granule_bytes()});
    });
    variant("stream-ordered", [&] {
        unsupported_unless(device_attribute(cudaDevAttrMemoryPoolsSupported) == 1, "memory pools");
        const DriverPoolBlock block = driver_pool_block(default_pool_by_runtime(), MiB);
        synchronize();
        check_refused(block);
    });
}

CLAIM("driver.ipc.memory-is-not-for-its-exporter",
      .says = "In the process that exported memory, cuIpcOpenMemHandle refuses its handle and "
              "cuIpcCloseMemHandle its address.",
      .sources = {reference("cuIpcOpenMemHandle"), reference("cuIpcCloseMemHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0},
      .remark = "Implied: the one takes a handle from another process, and the other an address "
                "that was opened.")
{
    const OwnedDriverMemory memory = seven_on_device();
    const CUipcMemHandle handle = memory_handle(memory);
    variant("opening", [&] {
        Owned<CUdeviceptr, cuIpcCloseMemHandle> opened;
        check_any_error(
            cuIpcOpenMemHandle(opened.put(), handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    });
    variant("closing", [&] { check_any_error(cuIpcCloseMemHandle(memory)); });
}

CLAIM("driver.ipc.event-handle-needs-flags",
      .says = "cuIpcGetEventHandle gives a handle only for an event made with "
              "CU_EVENT_INTERPROCESS and CU_EVENT_DISABLE_TIMING.",
      .sources = {reference("cuIpcGetEventHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1})
{
    const auto check_refused = [](unsigned flags) {
        CUipcEventHandle handle{};
        check_any_error(cuIpcGetEventHandle(&handle, Event{flags}));
    };
    variant("both flags", [] { CHECK(is_filled(event_handle(Event{shareable}))); });
    variant("no flags", [&] { check_refused(CU_EVENT_DEFAULT); });
    variant("only without timing", [&] { check_refused(CU_EVENT_DISABLE_TIMING); });
}

CLAIM("driver.ipc.event-follows-exporter",
      .says = "An event that cuIpcOpenEventHandle opens from another process's cuIpcGetEventHandle "
              "follows that process's record, in queries and in waits.",
      .sources = {reference("cuIpcGetEventHandle"), reference("cuIpcOpenEventHandle")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault})
{
    const auto importer = [](CUipcEventHandle handle, int signal) {
        const OwnedDriverEvent event = open_event(handle);
        if (event.get() == nullptr) {
            return;
        }
        const Stream stream;
        MUST(cuStreamWaitEvent(stream, event, 0));
        print_for_parent(cuEventQuery(event));
        print_for_parent(cuStreamQuery(stream));
        eventfd_write(signal, 1);
        MUST(cuEventSynchronize(event));
        print_for_parent(cuEventQuery(event));
        print_for_parent(cuStreamSynchronize(stream));
    };
    const Event event{shareable};
    const CUipcEventHandle handle = event_handle(event);
    const Stream stream{cudaStreamNonBlocking};
    int signal = eventfd(0, 0);
    REQUIRE(signal >= 0);
    const Finally finish{[&] {
        eventfd_write(signal, 1);
        cuStreamSynchronize(stream);
        close(signal);
    }};
    MUST(cuLaunchHostFunc(stream, await_signal, &signal));
    MUST(cuEventRecord(event, stream));
    const ChildRun child = run_in_child(one_queue(), importer, handle, signal);
    CHECK(child.lines ==
          Lines{"CUDA_ERROR_NOT_READY", "CUDA_ERROR_NOT_READY", "CUDA_SUCCESS", "CUDA_SUCCESS"});
}

CLAIM("driver.ipc.event-is-untimed",
      .says = "An event from cuIpcOpenEventHandle can be recorded and destroyed, and acts as one "
              "made with CU_EVENT_DISABLE_TIMING.",
      .sources = {reference("cuIpcOpenEventHandle"), reference("cuEventElapsedTime")},
      .needs = {attribute(cudaDevAttrIpcEventSupport) == 1,
                attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault},
      .thorough = true)
{
    const auto importer = [](CUipcEventHandle handle) {
        OwnedDriverEvent event = open_event(handle);
        if (event.get() == nullptr) {
            return;
        }
        const Event start;
        MUST(cuEventRecord(start, nullptr));
        print_for_parent(cuEventRecord(event, nullptr));
        synchronize();
        float milliseconds = 0;
        print_for_parent(cuEventElapsedTime(&milliseconds, start, event));
        print_for_parent(cuEventDestroy(event.release()));
    };
    const Event event{shareable};
    const ChildRun child = run_in_child(one_queue(), importer, event_handle(event));
    CHECK(child.lines == Lines{"CUDA_SUCCESS", "CUDA_ERROR_INVALID_HANDLE", "CUDA_SUCCESS"});
}
