#include "virtual_memory.hpp"

namespace {

/// So large that no range has it by chance.
constexpr std::size_t wide_alignment = 1024 * MiB;

bool is_aligned(CUdeviceptr address, std::size_t alignment)
{
    return address != 0 && address % alignment == 0;
}

bool overlaps(const ReservedRange& range, CUdeviceptr start, std::size_t bytes)
{
    return start < range + range.size() && range < start + bytes;
}

} // namespace

CLAIM("driver.virtual.reserve-aligns",
      .says = "cuMemAddressReserve gives a range that starts at a multiple of any power of two "
              "that it is given as the alignment.",
      .sources = {reference("cuMemAddressReserve")})
{
    const std::size_t granule = granule_bytes();
    for (const std::size_t alignment : {4 * KiB, 2 * MiB, 64 * MiB, wide_alignment}) {
        variant(size_name(alignment), [&] {
            std::array<ReservedRange, 2> ranges;
            for (ReservedRange& range : ranges) {
                CHECK_SUCCEEDS(range.reserve(granule, alignment));
                CHECK(is_aligned(range, alignment));
            }
        });
    }
    variant("the default", [&] {
        ReservedRange range;
        CHECK_SUCCEEDS(range.reserve(granule, 0));
        CHECK(is_aligned(range, bytes_in_host_page()));
        observe("is aligned for mapping", is_aligned(range, granule));
    });
}

CLAIM("driver.virtual.reserve-takes-a-hint",
      .says = "The address that cuMemAddressReserve is given is only a hint: where it is taken, "
              "the call gives another range, aligned as asked.",
      .sources = {reference("cuMemAddressReserve")})
{
    const std::size_t granule = granule_bytes();
    ReservedRange first;
    MUST(first.reserve(granule, wide_alignment));
    ReservedRange second;
    CHECK_SUCCEEDS(second.reserve(granule, wide_alignment, first));
    CHECK(!overlaps(first, second, granule));
    CHECK(is_aligned(second, wide_alignment));
}

CLAIM("driver.virtual.reserve-is-exclusive",
      .says = "The aligned range that cuMemAddressReserve gives is kept from later reservations "
              "and allocations.",
      .sources = {reference("cuMemAddressReserve"), guide("Reserving a Virtual Address Range")})
{
    const std::size_t granule = granule_bytes();
    ReservedRange range;
    MUST(range.reserve(wide_alignment, wide_alignment));
    CHECK(is_aligned(range, wide_alignment));
    variant("a reservation", [&] { CHECK(!overlaps(range, ReservedRange{granule}, granule)); });
    variant("device memory", [&] {
        const DeviceArray<char> memory(4 * MiB);
        CHECK(!overlaps(range, driver_address(memory), memory.bytes()));
    });
}

CLAIM("driver.virtual.reserve-exceeds-memory",
      .says = "cuMemAddressReserve gives an aligned range twice as large as the GPU's memory, "
              "whose last granule can be mapped and used.",
      .sources = {reference("cuMemAddressReserve"), guide("Reserving a Virtual Address Range")})
{
    const std::size_t granule = granule_bytes();
    const std::size_t total = OUTPUT_OF(std::size_t, cuDeviceTotalMem(&out, gpu));
    const std::size_t bytes = 2 * ((total / wide_alignment) + 1) * wide_alignment;
    const PhysicalMemory memory = make_physical(granule);
    ReservedRange range;
    CHECK_SUCCEEDS(range.reserve(bytes, wide_alignment));
    CHECK(is_aligned(range, wide_alignment));
    if (range == 0) {
        return;
    }
    range.map_for_gpu(bytes - granule, granule, memory);
    put_int_at_address(range + bytes - sizeof(int), 7);
    CHECK(int_at_address(range + bytes - sizeof(int)) == 7);
}

CLAIM("driver.virtual.reserve-counts-host-pages",
      .says = "cuMemAddressReserve takes a size that is a multiple of the host's page size, and no "
              "other.",
      .sources = {reference("cuMemAddressReserve")},
      .remark = "The reference demands such a multiple, and only implies that any one will do.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "Whole host pages are not enough. Reserve a multiple of what "
                                "cuMemGetAllocationGranularity gives.",
                  .seen = {{"one page", "CUDA_ERROR_INVALID_VALUE"},
                           {"a granule and a page", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const std::size_t granule = granule_bytes();
    variant("one page", [] { CHECK_SUCCEEDS(ReservedRange{}.reserve(bytes_in_host_page())); });
    variant("a granule and a page",
            [&] { CHECK_SUCCEEDS(ReservedRange{}.reserve(granule + bytes_in_host_page())); });
    variant("a granule and a byte", [&] { check_any_error(ReservedRange{}.reserve(granule + 1)); });
}

CLAIM("driver.virtual.reserve-bad-request",
      .says = "cuMemAddressReserve refuses an alignment that is no power of two, a hint within a "
              "page, and any flag.",
      .sources = {reference("cuMemAddressReserve")})
{
    const std::size_t granule = granule_bytes();
    variant("an alignment of three granules",
            [&] { check_any_error(ReservedRange{}.reserve(granule, 3 * granule)); });
    variant("a hint within a page", [&] {
        const CUdeviceptr vacant = ReservedRange{2 * granule};
        check_any_error(ReservedRange{}.reserve(granule, 0, vacant + 1));
    });
    variant("a flag", [&] { check_any_error(ReservedRange{}.reserve(granule, 0, 0, 1)); });
    observe("a size of 0", ReservedRange{}.reserve(0));
}

CLAIM("driver.virtual.reserve-too-much",
      .says = "cuMemAddressReserve fails for a range larger than any address space, and then goes "
              "on working.",
      .sources = {reference("cuMemAddressReserve")})
{
    check_any_error(ReservedRange{}.reserve(std::size_t{1} << 62U));
    CHECK_SUCCEEDS(ReservedRange{}.reserve(granule_bytes()));
}

CLAIM("driver.virtual.address-free-ends-reservation",
      .says = "After cuMemAddressFree a range is no reservation, so nothing can be mapped there.",
      .sources = {reference("cuMemAddressFree")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    ReservedRange range{granule};
    CHECK_SUCCEEDS(cuMemAddressFree(range, granule));
    check_any_error(range.map(0, granule, memory));
}

CLAIM("driver.virtual.address-free-needs-whole-range",
      .says = "cuMemAddressFree refuses any start or size but the reservation's own, and leaves "
              "the reservation usable.",
      .sources = {reference("cuMemAddressFree")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    const auto check_refused = [&](std::size_t position, std::size_t bytes) {
        ReservedRange range{2 * granule};
        check_any_error(cuMemAddressFree(range + position, bytes));
        CHECK_SUCCEEDS(range.map(0, 2 * granule, memory));
    };
    variant("the first half", [&] { check_refused(0, granule); });
    variant("the second half", [&] { check_refused(granule, granule); });
    variant("twice the size", [&] { check_refused(0, 4 * granule); });
}
