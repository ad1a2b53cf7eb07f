#include "memory_samples.hpp"

#include <limits>

namespace {

constexpr auto odd_widths = std::to_array<std::size_t>({1, 100, 512, 513, 5000});
constexpr std::size_t rows = 3;

struct PitchedRows {
    OwnedDriverMemory memory{};
    std::size_t pitch = 0;
};

PitchedRows allocate_rows(std::size_t width, unsigned element_bytes = 4)
{
    PitchedRows plane;
    MUST(cuMemAllocPitch(plane.memory.put(), &plane.pitch, width, rows, element_bytes));
    return plane;
}

void with_each_width(const std::function<void(std::size_t)>& check)
{
    for (const std::size_t width : odd_widths) {
        variant(text(width, " bytes wide"), [&] { check(width); });
    }
}

void check_address_range(CUdeviceptr inside, CUdeviceptr start, std::size_t least, std::size_t most)
{
    CUdeviceptr base = 0;
    std::size_t size = 0;
    CHECK_SUCCEEDS(cuMemGetAddressRange(&base, &size, inside));
    const bool is_the_base = base == start;
    CHECK(is_the_base);
    CHECK(size >= least);
    CHECK(size <= most);
}

double free_bytes_by_driver()
{
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cuMemGetInfo(&free, &total));
    return static_cast<double>(free);
}

std::uint64_t bytes_in_use(CUmemoryPool pool)
{
    return OUTPUT_OF(cuuint64_t,
                     cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &out));
}

} // namespace

CLAIM("driver.alloc.device-memory",
      .says = "cuMemAlloc gives as many bytes of device memory as asked for, aligned for any type "
              "and shared with no other allocation.",
      .sources = {reference("cuMemAlloc"), guide("Device Memory Accesses")},
      .remark = "The guide gives the figure: 256 bytes.")
{
    std::vector<OwnedDriverMemory> held; // so that each must fit beside the ones before it
    std::map<CUdeviceptr, CUdeviceptr> ends;
    for (const std::size_t bytes : std::to_array<std::size_t>({1, 3, 257, 4099, MiB + 1})) {
        variant(text(bytes, " bytes"), [&] {
            MUST(cuMemAlloc(held.emplace_back().put(), bytes));
            const CUdeviceptr start = held.back();
            CHECK(memory_type_at(start) == cudaMemoryTypeDevice);
            CHECK(memory_type_at(start + bytes - 1) == cudaMemoryTypeDevice);
            CHECK(start % 256 == 0);
            const bool overlaps = std::ranges::any_of(ends, [&](const auto& other) {
                return start < other.second && other.first < start + bytes;
            });
            CHECK(overlaps == false);
            ends[start] = start + bytes;
        });
    }
}

CLAIM("driver.alloc.too-large",
      .says = "cuMemAlloc and cuMemAllocPitch return CUDA_ERROR_OUT_OF_MEMORY for more than they "
              "can provide.",
      .sources = {reference("cuMemAlloc"), reference("cuMemAllocPitch"),
                  reference_type("CUDA_ERROR_OUT_OF_MEMORY")})
{
    const auto check_refused = [](std::size_t bytes) {
        OwnedDriverMemory memory;
        CHECK_FAILS(cuMemAlloc(memory.put(), bytes), CUDA_ERROR_OUT_OF_MEMORY);
    };
    variant("1 PiB", [&] { check_refused(std::size_t{1} << 50U); });
    variant("a size that wraps when it is rounded up",
            [&] { check_refused(std::numeric_limits<std::size_t>::max()); });
    variant("1 PiB in rows", [] {
        PitchedRows plane;
        CHECK_FAILS(
            cuMemAllocPitch(plane.memory.put(), &plane.pitch, MiB, std::size_t{1} << 30U, 4),
            CUDA_ERROR_OUT_OF_MEMORY);
    });
}

CLAIM("driver.alloc.needs-a-context",
      .says = "cuMemAlloc, cuMemAllocPitch and cuMemGetInfo return CUDA_ERROR_INVALID_CONTEXT in a "
              "thread that has no context.",
      .sources = {reference("cuMemAlloc"), reference("cuMemAllocPitch"), reference("cuMemGetInfo"),
                  reference_type("CUDA_ERROR_INVALID_CONTEXT")})
{
    synchronize(); // the driver is ready, and this thread has a context
    OwnedDriverMemory memory;
    PitchedRows plane;
    std::size_t free = 0;
    std::size_t total = 0;
    const auto check_refused = [](const std::function<CUresult()>& call) {
        CHECK_FAILS(in_another_thread(call), CUDA_ERROR_INVALID_CONTEXT);
    };
    variant("cuMemAlloc", [&] { check_refused([&] { return cuMemAlloc(memory.put(), KiB); }); });
    variant("cuMemAllocPitch", [&] {
        check_refused(
            [&] { return cuMemAllocPitch(plane.memory.put(), &plane.pitch, KiB, rows, 4); });
    });
    variant("cuMemGetInfo", [&] { check_refused([&] { return cuMemGetInfo(&free, &total); }); });
}

CLAIM("driver.alloc.pitch-holds-every-row",
      .says = "cuMemAllocPitch gives device memory with room for every row, each one pitch after "
              "the last.",
      .sources = {reference("cuMemAllocPitch")})
{
    with_each_width([](std::size_t width) {
        const PitchedRows plane = allocate_rows(width);
        CHECK(plane.pitch >= width);
        CHECK(memory_type_at(plane.memory) == cudaMemoryTypeDevice);
        CHECK(memory_type_at(plane.memory + ((rows - 1) * plane.pitch) + width - 1) ==
              cudaMemoryTypeDevice);
        observe("pitch", plane.pitch);
    });
    PitchedRows empty;
    observe("width 0", cuMemAllocPitch(empty.memory.put(), &empty.pitch, 0, rows, 4));
}

CLAIM("driver.alloc.pitch-suits-textures",
      .says = "The pitch from cuMemAllocPitch is aligned as a texture needs it, for elements of 4, "
              "8 or 16 bytes.",
      .sources = {reference("cuMemAllocPitch")})
{
    const auto alignment =
        static_cast<std::size_t>(driver_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT));
    for (const unsigned element_bytes : {4U, 8U, 16U}) {
        variant(text("elements of ", element_bytes, " bytes"), [&] {
            for (const std::size_t elements : odd_widths) {
                const PitchedRows plane = allocate_rows(elements * element_bytes, element_bytes);
                CHECK(plane.pitch >= elements * element_bytes);
                CHECK(plane.pitch % alignment == 0);
            }
        });
    }
}

CLAIM("driver.alloc.pitch-suits-copies",
      .says = "cuMemcpy2D takes the pitch from cuMemAllocPitch, also for a copy within the device.",
      .sources = {reference("cuMemAllocPitch")})
{
    with_each_width([](std::size_t width) {
        const PitchedRows from = allocate_rows(width);
        const PitchedRows to = allocate_rows(width + 1000);
        const bool rows_fit = from.pitch >= width && to.pitch >= width + 1000;
        CHECK(rows_fit);
        if (!rows_fit) {
            return;
        }
        std::vector<char> sent(rows * width);
        std::ranges::generate(sent,
                              [next = 0]() mutable { return static_cast<char>(++next % 101); });
        MUST(cudaMemcpy2D(pointer_at(from.memory), from.pitch, sent.data(), width, width, rows,
                          cudaMemcpyDefault));
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both types are set below
        CUDA_MEMCPY2D copy{};
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = from.memory;
        copy.srcPitch = from.pitch;
        copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.dstDevice = to.memory;
        copy.dstPitch = to.pitch;
        copy.WidthInBytes = width;
        copy.Height = rows;
        CHECK_SUCCEEDS(cuMemcpy2D(&copy));
        std::vector<char> seen(sent.size());
        MUST(cudaMemcpy2D(seen.data(), width, pointer_at(to.memory), to.pitch, width, rows,
                          cudaMemcpyDefault));
        CHECK(mismatches(seen, sent) == 0);
    });
}

CLAIM("driver.alloc.pitch-element-sizes",
      .says = "cuMemAllocPitch refuses elements of any size but 4, 8 and 16 bytes.",
      .sources = {reference("cuMemAllocPitch")})
{
    for (const unsigned element_bytes : {1U, 2U, 12U, 32U}) {
        variant(text(element_bytes, " bytes"), [&] {
            PitchedRows plane;
            check_any_error(
                cuMemAllocPitch(plane.memory.put(), &plane.pitch, 96, rows, element_bytes));
        });
    }
}

CLAIM("driver.alloc.free",
      .says = "cuMemFree releases memory from cuMemAlloc, cuMemAllocPitch and cuMemAllocManaged.",
      .sources = {reference("cuMemFree")})
{
    const auto check_released = [](CUdeviceptr memory) {
        REQUIRE(memory_type_at(memory) != cudaMemoryTypeUnregistered);
        CHECK_SUCCEEDS(cuMemFree(memory));
        CHECK(memory_type_at(memory) == cudaMemoryTypeUnregistered);
    };
    variant("linear", [&] { check_released(OUTPUT_OF(CUdeviceptr, cuMemAlloc(&out, KiB))); });
    variant("pitched", [&] { check_released(allocate_rows(100).memory.release()); });
    variant("managed", [&] {
        unsupported_unless(device_attribute(cudaDevAttrManagedMemory) == 1, "managed memory");
        check_released(OUTPUT_OF(CUdeviceptr, cuMemAllocManaged(&out, KiB, CU_MEM_ATTACH_GLOBAL)));
    });
    observe("a null pointer", cuMemFree(0));
}

CLAIM("driver.alloc.free-pooled",
      .says = "After cuMemFree, a pool no longer counts memory from cuMemAllocAsync or "
              "cuMemAllocFromPoolAsync as in use.",
      .sources = {reference("cuMemFree"), reference("cuMemPoolGetAttribute")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "freed-memory-counted",
                  .correction =
                      "cuMemFree leaves stream-ordered memory counted as in use by its pool. "
                      "CU_MEMPOOL_ATTR_USED_MEM_CURRENT has not fallen even after a synchronize.",
                  .seen = {{"the current pool", "0"}, {"a named pool", "0"}}}})
{
    auto* const pool = OUTPUT_OF(CUmemoryPool, cuDeviceGetMemPool(&out, gpu));
    const auto check_returned = [&](CUdeviceptr memory) {
        synchronize();
        const std::uint64_t before = bytes_in_use(pool);
        CHECK_SUCCEEDS(cuMemFree(memory));
        synchronize();
        const std::uint64_t returned = before - bytes_in_use(pool);
        CHECK(returned == MiB);
    };
    variant("the current pool",
            [&] { check_returned(OUTPUT_OF(CUdeviceptr, cuMemAllocAsync(&out, MiB, nullptr))); });
    variant("a named pool", [&] {
        check_returned(OUTPUT_OF(CUdeviceptr, cuMemAllocFromPoolAsync(&out, MiB, pool, nullptr)));
    });
}

CLAIM("driver.alloc.free-pooled-does-not-wait",
      .says = "cuMemFree does not wait for the device if the memory came from a pool.",
      .sources = {reference("cuMemFree")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    const Stream stream;
    OwnedDriverMemory memory;
    MUST(cuMemAllocAsync(memory.put(), KiB, stream));
    synchronize();
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(cuMemFree(memory.release())); }) == Call::returns);
    synchronize();
}

CLAIM("driver.alloc.free-needs-an-allocation",
      .says = "cuMemFree refuses a pointer that no allocator returned.",
      .sources = {reference("cuMemFree")})
{
    variant("the middle of an allocation", [] {
        const MemorySample memory{SampleKind::device};
        check_any_error(cuMemFree(memory.start() + 512));
        CHECK(memory_type_at(memory.start()) == cudaMemoryTypeDevice);
    });
    variant("pageable memory",
            [] { check_any_error(cuMemFree(driver_address(PagesToRegister{}.ints()))); });
}

CLAIM("driver.alloc.range-of-pitched-memory",
      .says = "For an address in any row from cuMemAllocPitch, cuMemGetAddressRange gives the base "
              "and size of all the rows.",
      .sources = {reference("cuMemGetAddressRange")},
      .remark = "The padding of the last row may or may not count.")
{
    const PitchedRows plane = allocate_rows(100);
    for (std::size_t row = 0; row < rows; ++row) {
        check_address_range(plane.memory + (row * plane.pitch) + 99, plane.memory,
                            ((rows - 1) * plane.pitch) + 100, rows * plane.pitch);
    }
}

CLAIM("driver.alloc.range-of-a-mapping",
      .says = "For virtual memory, cuMemGetAddressRange gives the mapped part and not the whole "
              "reservation.",
      .sources = {reference("cuMemGetAddressRange"),
                  reference_type("CU_POINTER_ATTRIBUTE_RANGE_SIZE")},
      .remark = "The text of cuPointerGetAttribute refers to this function for that size.")
{
    const MemorySample mapping{SampleKind::mapped};
    check_address_range(mapping.last(), mapping.start(), mapping.bytes(), mapping.bytes());
}

CLAIM("driver.alloc.range-outputs-are-optional",
      .says = "cuMemGetAddressRange ignores an output that is null, and still fills the other.",
      .sources = {reference("cuMemGetAddressRange")})
{
    const MemorySample memory{SampleKind::device};
    variant("no base", [&] {
        std::size_t size = 0;
        CHECK_SUCCEEDS(cuMemGetAddressRange(nullptr, &size, memory.last()));
        CHECK(size == memory.bytes());
    });
    variant("no size", [&] {
        CUdeviceptr base = 0;
        CHECK_SUCCEEDS(cuMemGetAddressRange(&base, nullptr, memory.last()));
        const bool is_the_base = base == memory.start();
        CHECK(is_the_base);
    });
    variant("neither",
            [&] { CHECK_SUCCEEDS(cuMemGetAddressRange(nullptr, nullptr, memory.last())); });
}

CLAIM("driver.alloc.range-needs-an-allocation",
      .says = "cuMemGetAddressRange fails for an address that no allocation contains.",
      .sources = {reference("cuMemGetAddressRange")})
{
    const auto check_fails = [](CUdeviceptr address) {
        CUdeviceptr base = 0;
        std::size_t size = 0;
        check_any_error(cuMemGetAddressRange(&base, &size, address));
    };
    variant("pageable", [&] { check_fails(driver_address(PagesToRegister{}.ints())); });
    variant("freed", [&] {
        const CUdeviceptr freed = MemorySample{SampleKind::device}.start();
        check_fails(freed);
    });
}

CLAIM("driver.alloc.info-total",
      .says =
          "cuMemGetInfo gives the total that cudaMemGetInfo gives, and no more than that as free.",
      .sources = {reference("cuMemGetInfo")})
{
    std::size_t free = 0;
    const auto by_runtime = OUTPUT_OF(std::size_t, cudaMemGetInfo(&free, &out));
    free = std::numeric_limits<std::size_t>::max();
    std::size_t total = 0;
    CHECK_SUCCEEDS(cuMemGetInfo(&free, &total));
    CHECK(total == by_runtime);
    const bool is_part_of_total = free <= total;
    CHECK(is_part_of_total);
}

CLAIM("driver.alloc.info-follows-allocations",
      .says = "The free memory that cuMemGetInfo reports falls by the size of an allocation.",
      .sources = {reference("cuMemGetInfo")}, .needs = {attribute(cudaDevAttrIntegrated) == 0},
      .remark = "Other processes move it too, so this takes the median of nine rounds of 64 MiB, "
                "and allows a quarter either way.")
{
    constexpr std::size_t bytes = 64 * MiB;
    std::array<double, 9> shares{};
    std::ranges::generate(shares, [] {
        const double before = free_bytes_by_driver();
        OwnedDriverMemory memory;
        MUST(cuMemAlloc(memory.put(), bytes));
        return (before - free_bytes_by_driver()) / bytes;
    });
    std::ranges::sort(shares);
    CHECK(shares[4] > 0.75);
    CHECK(shares[4] < 1.25);
}
