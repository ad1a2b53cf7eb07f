#include "virtual_memory.hpp"

namespace {

/// One granule, which starts with the value, and is mapped nowhere.
PhysicalMemory granule_holding(int value)
{
    const Unbroken set_up;
    PhysicalMemory memory = make_physical(granule_bytes());
    put_int_at_address(MappedRange{memory, granule_bytes()}, value);
    return memory;
}

} // namespace

CLAIM("driver.virtual.map-gives-the-memory",
      .says = "Where cuMemMap has mapped an allocation, and access is granted, kernels read and "
              "write that allocation.",
      .sources = {reference("cuMemMap")}, .quick = true)
{
    const std::size_t granule = granule_bytes();
    const DeviceValue<int> read;
    const PhysicalMemory memory = granule_holding(7);
    const MappedRange range{memory, granule};
    adding(ints_at_address(range), 2).queue();
    copying(read, ints_at_address(range)).queue();
    CHECK(read.read() == 9);
}

CLAIM("driver.virtual.map-anywhere-in-range",
      .says = "cuMemMap maps at any granule of a reservation, and leaves the others unmapped.",
      .sources = {reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = granule_holding(7);
    for (const std::size_t chosen : {0U, 1U, 2U}) {
        variant(text("granule ", chosen, " of 3"), [&] {
            ReservedRange range{3 * granule};
            range.map_for_gpu(chosen * granule, granule, memory);
            CHECK(int_at_address(range + (chosen * granule)) == 7);
            for (const std::size_t other : {0U, 1U, 2U}) {
                CHECK(has_physical_backing(range + (other * granule)) == (other == chosen));
            }
        });
    }
}

CLAIM("driver.virtual.map-side-by-side",
      .says = "Allocations that cuMemMap puts side by side form one buffer, across whose seam a "
              "copy or a memset runs.",
      .sources = {reference("cuMemMap"), guide("Mapping Memory")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory first = granule_holding(1);
    const PhysicalMemory second = granule_holding(2);
    ReservedRange range{2 * granule};
    range.map_for_gpu(0, granule, first);
    range.map_for_gpu(granule, granule, second);
    const CUdeviceptr before_seam = range + granule - sizeof(int);
    const auto check_holds = [&](const std::array<int, 2>& expected) {
        std::array<int, 2> read{};
        CHECK_SUCCEEDS(cuMemcpyDtoH(read.data(), before_seam, sizeof read));
        CHECK(read == expected);
        CHECK(int_at_address(MappedRange{second, granule}) == expected[1]);
    };
    variant("a copy", [&] {
        const std::array written{7, 9};
        CHECK_SUCCEEDS(cuMemcpyHtoD(before_seam, written.data(), sizeof written));
        check_holds(written);
    });
    variant("a memset", [&] {
        CHECK_SUCCEEDS(cuMemsetD32(before_seam, 5, 2));
        check_holds({5, 5});
    });
}

CLAIM("driver.virtual.map-grows-in-place",
      .says = "cuMemMap extends a buffer that queued work uses, and the buffer keeps its address "
              "and contents.",
      .sources = {reference("cuMemMap"), guide("Mapping Memory")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory first = granule_holding(1);
    const PhysicalMemory second = granule_holding(5);
    const Stream stream;
    ReservedRange range{2 * granule};
    range.map_for_gpu(0, granule, first);
    keep_busy(stream, 1ms);
    appending(ints_at_address(range), 2).queue(stream);
    range.map_for_gpu(granule, granule, second);
    appending(ints_at_address(range + granule), 6).queue(stream);
    synchronize();
    CHECK(int_at_address(range) == 12);
    CHECK(int_at_address(range + granule) == 56);
}

CLAIM("driver.virtual.map-aliases",
      .says = "When cuMemMap maps one allocation twice, each operation sees through one address "
              "what the one before wrote through the other.",
      .sources = {reference("cuMemMap"), guide("Virtual Aliasing Support")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const Stream stream;
    const auto check_aliases = [&](CUdeviceptr one, CUdeviceptr other) {
        put_int_at_address(other, 1);
        appending(ints_at_address(one), 2).queue(stream);
        appending(ints_at_address(other), 3).queue(stream);
        synchronize();
        CHECK(int_at_address(one) == 123);
    };
    variant("two reservations",
            [&] { check_aliases(MappedRange{memory, granule}, MappedRange{memory, granule}); });
    variant("one reservation, as a ring", [&] {
        ReservedRange range{2 * granule};
        range.map_for_gpu(0, granule, memory);
        range.map_for_gpu(granule, granule, memory);
        check_aliases(range, range + granule);
    });
}

CLAIM("driver.virtual.map-a-part",
      .says = "cuMemMap maps as much of an allocation as it is told to, which may be less than the "
              "whole.",
      .sources = {reference("cuMemMap")},
      .remark = "The reference asks that the offset and size stay within the allocation.",
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction =
               "Only a whole allocation can be mapped. Less fails with CUDA_ERROR_NOT_SUPPORTED.",
           .seen = {{"default", "CUDA_ERROR_NOT_SUPPORTED"}}}})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    put_int_at_address(MappedRange{memory, 2 * granule}, 7);
    ReservedRange range{2 * granule};
    const CUresult result = range.map(0, granule, memory);
    CHECK(result == CUDA_SUCCESS);
    if (result == CUDA_SUCCESS) {
        MUST(set_range_access(range, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
        CHECK(int_at_address(range) == 7);
        CHECK(!has_physical_backing(range + granule));
    }
}

CLAIM("driver.virtual.map-takes-no-offset-or-flags",
      .says = "cuMemMap refuses an offset or flags other than 0.",
      .sources = {reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    variant("an offset",
            [&] { check_any_error(ReservedRange{granule}.map(0, granule, memory, granule)); });
    variant("a flag",
            [&] { check_any_error(ReservedRange{2 * granule}.map(0, 2 * granule, memory, 0, 1)); });
}

CLAIM("driver.virtual.map-counts-granules",
      .says = "cuMemMap refuses an address or a size that is no multiple of the minimum "
              "granularity.",
      .sources = {reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    variant("the address",
            [&] { check_any_error(ReservedRange{2 * granule}.map(granule / 2, granule, memory)); });
    variant("the size",
            [&] { check_any_error(ReservedRange{granule}.map(0, granule / 2, memory)); });
}

CLAIM("driver.virtual.map-stays-in-bounds",
      .says = "cuMemMap refuses a size that goes past the allocation or past the reservation.",
      .sources = {reference("cuMemMap")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference demands a reserved range, but a mapping that runs "
                                "past the end of its reservation can succeed.",
                  .seen = {{"past the reservation", "CUDA_SUCCESS"}}}})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    variant("past the allocation",
            [&] { check_any_error(ReservedRange{3 * granule}.map(0, 3 * granule, memory)); });
    variant("past the reservation", [&] {
        // One refusal may be owed to where the range lies, so ranges at several places are tried.
        std::array<ReservedRange, 8> ranges;
        CUresult result{};
        for (ReservedRange& range : ranges) {
            MUST(range.reserve(2 * granule));
            result = range.map(granule, 2 * granule, memory);
            if (result == CUDA_SUCCESS) {
                break;
            }
        }
        check_any_error(result);
    });
}

CLAIM("driver.virtual.map-needs-a-reservation",
      .says = "cuMemMap refuses an address that cuMemAddressReserve did not give.",
      .sources = {reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const DeviceArray<char> allocated(2 * granule);
    const CUdeviceptr aligned = (driver_address(allocated) + granule - 1) / granule * granule;
    check_any_error(cuMemMap(aligned, granule, 0, memory, 0));
}

CLAIM("driver.virtual.map-needs-a-vacancy",
      .says = "cuMemMap refuses a range that is mapped in whole or in part, and leaves the mapping "
              "that is there.",
      .sources = {reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory resident = granule_holding(7);
    const auto check_refused = [&](std::size_t position, std::size_t bytes) {
        const PhysicalMemory newcomer = make_physical(bytes);
        ReservedRange range{2 * granule};
        range.map_for_gpu(granule, granule, resident);
        const CUresult result = range.map(position, bytes, newcomer);
        check_any_error(result);
        if (result != CUDA_SUCCESS) {
            REQUIRE(range_access(range + granule) == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
            CHECK(int_at_address(range + granule) == 7);
        }
    };
    variant("the same range", [&] { check_refused(granule, granule); });
    variant("an overlap", [&] { check_refused(0, 2 * granule); });
}

CLAIM("driver.virtual.unmap-leaves-a-reservation",
      .says = "After cuMemUnmap a range is reserved and unmapped, and other memory can be mapped "
              "there, with no access at first.",
      .sources = {reference("cuMemUnmap"), reference("cuMemMap")})
{
    const std::size_t granule = granule_bytes();
    const DeviceValue<int> read;
    const PhysicalMemory first = granule_holding(7);
    const PhysicalMemory second = granule_holding(9);
    MappedRange range{first, granule};
    copying(read, ints_at_address(range)).queue(); // so that the GPU has cached the translation
    CHECK(read.read() == 7);
    MUST(cuMemUnmap(range, granule));
    CHECK(!has_physical_backing(range));
    const CUresult again = range.map(0, granule, second);
    CHECK(again == CUDA_SUCCESS);
    if (again != CUDA_SUCCESS) {
        return;
    }
    CHECK(range_access(range) == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    MUST(set_range_access(range, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    copying(read, ints_at_address(range)).queue();
    CHECK(read.read() == 9);
}

CLAIM("driver.virtual.unmap-keeps-contents",
      .says = "Memory whose handle is still held keeps its contents when cuMemUnmap removes its "
              "only mapping.",
      .sources = {reference("cuMemUnmap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const MappedRange range{memory, granule};
    put_int_at_address(range, 7);
    MUST(cuMemUnmap(range, granule));
    CHECK(!has_physical_backing(range));
    const PhysicalMemory rival = granule_holding(9); // would get the memory, had it been freed
    CHECK(int_at_address(MappedRange{memory, granule}) == 7);
}

CLAIM(
    "driver.virtual.unmap-spares-other-mappings",
    .says = "cuMemUnmap removes one mapping, and leaves those beside it, also of the same memory.",
    .sources = {reference("cuMemUnmap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = granule_holding(7);
    ReservedRange range{3 * granule};
    for (const std::size_t index : {0U, 1U, 2U}) {
        range.map_for_gpu(index * granule, granule, memory);
    }
    MUST(cuMemUnmap(range + granule, granule));
    CHECK(!has_physical_backing(range + granule));
    for (const std::size_t index : {0U, 2U}) {
        const CUdeviceptr beside = range + (index * granule);
        const bool is_left = has_physical_backing(beside);
        CHECK(is_left);
        if (is_left) {
            CHECK(int_at_address(beside) == 7);
        }
    }
}

CLAIM("driver.virtual.unmap-several-at-once",
      .says = "One cuMemUnmap removes all the mappings that fill a contiguous range.",
      .sources = {reference("cuMemUnmap")},
      .remark = "The reference speaks of the whole contiguous range that was mapped.")
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory first = make_physical(granule);
    const PhysicalMemory second = make_physical(granule);
    ReservedRange range{2 * granule};
    range.map_for_gpu(0, granule, first);
    range.map_for_gpu(granule, granule, second);
    CHECK_SUCCEEDS(cuMemUnmap(range, 2 * granule));
    CHECK(!has_physical_backing(range));
    CHECK(!has_physical_backing(range + granule));
    observe("unmapping it again", cuMemUnmap(range, 2 * granule));
}

CLAIM("driver.virtual.unmap-needs-whole-mapping",
      .says = "cuMemUnmap refuses a part of a mapping, and leaves all of it mapped.",
      .sources = {reference("cuMemUnmap")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    const auto check_refused = [&](std::size_t position) {
        const MappedRange range{memory, 2 * granule};
        check_any_error(cuMemUnmap(range + position, granule));
        CHECK(has_physical_backing(range));
        CHECK(has_physical_backing(range + granule));
    };
    variant("the first half", [&] { check_refused(0); });
    variant("the second half", [&] { check_refused(granule); });
}
