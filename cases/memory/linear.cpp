#include "kit/kit.hpp"

#include <limits>

namespace {

constexpr auto odd_sizes = std::to_array<std::size_t>({1, 3, 255, 257, 4099, MiB + 1});

std::uintptr_t number_of(const void* address)
{
    return reinterpret_cast<std::uintptr_t>(address);
}

/// By how much of an allocation's size the free memory falls when it is made.
double share_missing_after_allocating(std::size_t bytes)
{
    std::size_t before = 0;
    std::size_t after = 0;
    std::size_t total = 0;
    OwnedDeviceMemory memory;
    MUST(cudaMemGetInfo(&before, &total));
    MUST(cudaMalloc(memory.put(), bytes));
    MUST(cudaMemGetInfo(&after, &total));
    return (static_cast<double>(before) - static_cast<double>(after)) / static_cast<double>(bytes);
}

} // namespace

CLAIM("memory.malloc-is-aligned",
      .says = "cudaMalloc returns device memory that is aligned for any type, whatever the size.",
      .sources = {reference("cudaMalloc"), guide("Device Memory Accesses")},
      .remark = "The guide gives the figure: 256 bytes.")
{
    std::vector<OwnedDeviceMemory> held; // so that each must fit beside the ones before it
    for (const std::size_t bytes : odd_sizes) {
        variant(text(bytes, " bytes"), [&] {
            MUST(cudaMalloc(held.emplace_back().put(), bytes));
            CHECK(memory_type_of(held.back()) == cudaMemoryTypeDevice);
            CHECK(number_of(held.back()) % 256 == 0);
        });
    }
}

CLAIM("memory.malloc-gives-separate-ranges",
      .says = "Each cudaMalloc gives as many bytes of device memory as asked for, which no other "
              "allocation shares.",
      .sources = {reference("cudaMalloc")})
{
    std::array<OwnedDeviceMemory, odd_sizes.size()> held;
    std::map<char*, std::size_t> by_address;
    for (std::size_t index = 0; index < held.size(); ++index) {
        MUST(cudaMalloc(held.at(index).put(), odd_sizes.at(index)));
        by_address[static_cast<char*>(held.at(index).get())] = odd_sizes.at(index);
    }
    CHECK(by_address.size() == held.size());
    std::uintptr_t end_of_previous = 0;
    for (const auto& [start, bytes] : by_address) {
        const bool overlaps = number_of(start) < end_of_previous;
        CHECK(overlaps == false);
        CHECK(memory_type_of(start + bytes - 1) == cudaMemoryTypeDevice);
        end_of_previous = number_of(start + bytes);
    }

    OwnedDeviceMemory empty;
    observe("result for 0 bytes", cleared(cudaMalloc(empty.put(), 0)));
    observe("pointer for 0 bytes", empty.get());
}

CLAIM("memory.malloc-too-large",
      .says = "cudaMalloc returns cudaErrorMemoryAllocation for a size that it cannot provide.",
      .sources = {reference("cudaMalloc")})
{
    const auto check_refused = [](std::size_t bytes) {
        OwnedDeviceMemory memory;
        CHECK_FAILS(cudaMalloc(memory.put(), bytes), cudaErrorMemoryAllocation);
        OwnedDeviceMemory small;
        CHECK_SUCCEEDS(cudaMalloc(small.put(), 1));
    };
    variant("1 PiB", [&] { check_refused(std::size_t{1} << 50U); });
    variant("a size that wraps when it is rounded up",
            [&] { check_refused(std::numeric_limits<std::size_t>::max()); });
}

CLAIM("memory.free-null", .says = "cudaFree of a null pointer succeeds and frees nothing.",
      .sources = {reference("cudaFree")})
{
    OwnedDeviceMemory memory;
    MUST(cudaMalloc(memory.put(), 256));
    const void* const address = memory;
    CHECK_SUCCEEDS(cudaFree(nullptr));
    CHECK(memory_type_of(address) == cudaMemoryTypeDevice);
    MUST(cudaFree(memory.release()));
    CHECK(memory_type_of(address) == cudaMemoryTypeUnregistered);
}

CLAIM("memory.free-twice", .says = "cudaFree returns an error for a pointer that it has freed.",
      .sources = {reference("cudaFree")})
{
    void* memory = nullptr;
    MUST(cudaMalloc(&memory, 256));
    MUST(cudaFree(memory));
    check_any_error(cudaFree(memory));
}

CLAIM("memory.free-needs-an-allocation",
      .says = "cudaFree returns cudaErrorInvalidValue for a pointer that no allocator returned.",
      .sources = {reference("cudaFree")},
      .remark = "The description names cudaErrorValue, which does not exist. The list of results "
                "has cudaErrorInvalidValue.")
{
    variant("the middle of an allocation", [] {
        const DeviceArray<char> memory(1024);
        CHECK_FAILS(cudaFree(memory + 512), cudaErrorInvalidValue);
        CHECK(memory_type_of(memory) == cudaMemoryTypeDevice);
    });
    variant("pageable memory", [] {
        std::vector<char> memory(1024);
        CHECK_FAILS(cudaFree(memory.data()), cudaErrorInvalidValue);
    });
}

CLAIM("memory.free-other-allocators",
      .says = "cudaFree also releases memory from cudaMallocPitch and cudaMallocManaged.",
      .sources = {reference("cudaFree")})
{
    const auto check_released = [](void* memory) {
        REQUIRE(memory_type_of(memory) != cudaMemoryTypeUnregistered);
        CHECK_SUCCEEDS(cudaFree(memory));
        CHECK(memory_type_of(memory) == cudaMemoryTypeUnregistered);
    };
    variant("pitched", [&] {
        void* memory = nullptr;
        std::size_t pitch = 0;
        MUST(cudaMallocPitch(&memory, &pitch, 100, 3));
        check_released(memory);
    });
    variant("managed", [&] {
        unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
        void* memory = nullptr;
        MUST(cudaMallocManaged(&memory, 100, cudaMemAttachGlobal));
        check_released(memory);
    });
}

CLAIM("memory.info-total",
      .says = "cudaMemGetInfo gives the device's memory as the total, and no more as free.",
      .sources = {reference("cudaMemGetInfo")},
      .remark = "The total is what the context can use, which is read as totalGlobalMem.")
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    std::size_t free = std::numeric_limits<std::size_t>::max();
    std::size_t total = 0;
    MUST(cudaMemGetInfo(&free, &total));
    CHECK(total == gpu.totalGlobalMem);
    const bool is_part_of_total = free <= total;
    CHECK(is_part_of_total);
}

CLAIM("memory.info-free-follows-allocations",
      .says = "The free memory that cudaMemGetInfo reports falls by the size of an allocation.",
      .sources = {reference("cudaMemGetInfo")}, .needs = {attribute(cudaDevAttrIntegrated) == 0},
      .remark = "Other processes move it too, so this takes the median of five rounds of 256 MiB, "
                "and allows a quarter either way.")
{
    std::array<double, 5> shares{};
    std::ranges::generate(shares, [] { return share_missing_after_allocating(256 * MiB); });
    std::ranges::sort(shares);
    CHECK(shares[2] > 0.75);
    CHECK(shares[2] < 1.25);
}
