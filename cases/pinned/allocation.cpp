#include "pages.hpp"

namespace {

using Malloced = std::unique_ptr<void, void (*)(void*)>;

std::ptrdiff_t absent_after_eviction(void* start, std::size_t bytes)
{
    constexpr int page_out = 21; // MADV_PAGEOUT, which older C libraries do not name
    std::memset(start, 1, bytes);
    madvise(start, bytes, page_out);
    return absent_pages(start, bytes);
}

} // namespace

CLAIM("pinned.malloc-host-is-pinned",
      .says = "cudaMallocHost and cudaHostAlloc return page-locked memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存"), reference("cudaMallocHost"),
                  reference("cudaHostAlloc")})
{
    variant("cudaMallocHost", [] {
        OwnedPinnedMemory memory;
        MUST(cudaMallocHost(memory.put(), 400));
        CHECK(memory_type_of(memory) == cudaMemoryTypeHost);
    });
    variant("cudaHostAlloc", [] {
        OwnedPinnedMemory memory;
        MUST(cudaHostAlloc(memory.put(), 400, cudaHostAllocDefault));
        CHECK(memory_type_of(memory) == cudaMemoryTypeHost);
    });
}

CLAIM("pinned.malloc-and-new-are-pageable", .says = "malloc and new return pageable memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存")},
      .about = {"cudaPointerGetAttributes"})
{
    const auto check_pageable = [](const void* address) {
        cudaPointerAttributes attributes{};
        MUST(cudaPointerGetAttributes(&attributes, address));
        CHECK(attributes.type == cudaMemoryTypeUnregistered);
    };
    variant("malloc", [&] { check_pageable(Malloced{std::calloc(1, MiB), std::free}.get()); });
    variant("new", [&] { check_pageable(std::make_unique<int>().get()); });
}

CLAIM("pinned.c-allocation-can-be-pinned",
      .says = "Memory from the C allocator can be page-locked too.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存"),
                  reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    const Malloced memory{std::calloc(1, MiB), std::free};
    MUST(cudaHostRegister(memory.get(), MiB, cudaHostRegisterDefault));
    CHECK(memory_type_of(memory.get()) == cudaMemoryTypeHost);
    CHECK_SUCCEEDS(cudaHostUnregister(memory.get()));
}

CLAIM("pinned.never-swapped", .says = "Page-locked memory stays resident.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存")},
      .about = {"cudaMallocHost"})
{
    constexpr std::size_t bytes = 4 * MiB;
    OwnedPinnedMemory pinned;
    MUST(cudaMallocHost(pinned.put(), bytes));
    variant("before it is touched", [&] { CHECK(absent_pages(pinned, bytes) == 0); });
    variant("when the kernel is told to evict it", [&] {
        const Malloced pageable{std::aligned_alloc(bytes_in_pages(1), bytes), std::free};
        unsupported_unless(absent_after_eviction(pageable.get(), bytes) > 0,
                           "swap space: here pageable memory is not evicted either");
        CHECK(absent_after_eviction(pinned, bytes) == 0);
    });
}

CLAIM("pinned.freed-by-free-host", .says = "Pinned memory must be released with cudaFreeHost.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  reference("cudaFreeHost")},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    variant("free", [] {
        const ChildRun run = run_in_child([] {
            void* memory = nullptr;
            MUST(cudaMallocHost(&memory, MiB));
            std::free(memory);
        });
        CHECK(run.ending != "exit 0");
    });
    const auto is_released_by = [](cudaError_t (*release)(void*)) {
        void* memory = nullptr;
        MUST(cudaMallocHost(&memory, MiB));
        observe("result", cleared(release(memory)));
        return memory_type_of(memory) == cudaMemoryTypeUnregistered;
    };
    variant("cudaFreeHost", [&] { CHECK(is_released_by(cudaFreeHost)); });
    variant("cudaFree", [&] { CHECK(is_released_by(cudaFree) == false); });
}
