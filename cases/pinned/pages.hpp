#pragma once

#include "kit/kit.hpp"

#include <sys/mman.h>
#include <unistd.h>

inline std::size_t bytes_in_pages(std::size_t pages)
{
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// How many whole pages of a range are not in RAM.
inline std::ptrdiff_t absent_pages(void* start, std::size_t bytes)
{
    std::align(bytes_in_pages(1), 0, start, bytes);
    std::vector<unsigned char> pages(bytes / bytes_in_pages(1));
    unsupported_unless(mincore(start, bytes_in_pages(pages.size()), pages.data()) == 0,
                       "a kernel that answers mincore");
    return std::ranges::count_if(pages, [](unsigned char page) { return (page & 1U) == 0; });
}

/// Four fresh pages of pageable memory. What was registered through `pin` is unregistered at the
/// end, if it still is.
class HostPages {
public:
    explicit HostPages(int sharing = MAP_PRIVATE | MAP_ANONYMOUS, int file = -1)
        : start_{mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, sharing, file, 0)}
    {
        unsupported_unless(start_ != MAP_FAILED, "pages that Linux agrees to map");
    }

    [[nodiscard]] static std::size_t bytes() { return bytes_in_pages(4); }
    [[nodiscard]] void* start() const { return start_; }
    [[nodiscard]] int* ints() const { return static_cast<int*>(start_); }
    [[nodiscard]] void* at(std::size_t offset) const { return static_cast<char*>(start_) + offset; }
    [[nodiscard]] void* page(std::size_t index) const { return at(bytes_in_pages(index)); }

    cudaError_t pin(unsigned flags = cudaHostRegisterDefault)
    {
        return pin(start_, bytes(), flags);
    }

    cudaError_t pin(void* from, std::size_t length, unsigned flags = cudaHostRegisterDefault)
    {
        const cudaError_t result = cleared(cudaHostRegister(from, length, flags));
        if (result == cudaSuccess) {
            pinned_.push_back(from);
        }
        return result;
    }

private:
    void* start_;
    std::vector<void*> pinned_;
    Finally release_{[this] {
        for (void* from : pinned_) {
            cleared(cudaHostUnregister(from));
        }
        munmap(start_, bytes());
    }};
};

/// The memory must be pinned, and a kernel must read and write it through its device pointer.
inline void check_pinned_and_mapped(void* memory)
{
    CHECK(memory_type_of(memory) == cudaMemoryTypeHost);
    void* on_device = nullptr;
    CHECK(cleared(cudaHostGetDevicePointer(&on_device, memory, 0)) == cudaSuccess);
    if (on_device != nullptr) {
        *static_cast<int*>(memory) = 4;
        appending(static_cast<int*>(on_device), 2).queue();
        synchronize();
        CHECK(*static_cast<int*>(memory) == 42);
    }
}
