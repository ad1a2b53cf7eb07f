#include "virtual_memory.hpp"

namespace {

constexpr std::size_t block = 16 * MiB;

using Look = std::function<void()>;

std::size_t free_bytes()
{
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cuMemGetInfo(&free, &total));
    return free;
}

/// The steps allocate one block, and `look` whether it is "held" or "free". Other processes also
/// move the free memory, so there are a few tries.
void check_block_is(const Lines& expected, const std::function<void(const Look&)>& steps)
{
    Lines seen;
    for (int attempt = 0; attempt < 4 && seen != expected; ++attempt) {
        seen.clear();
        const std::size_t before = free_bytes();
        steps([&] { seen.emplace_back(free_bytes() + (block / 2) < before ? "held" : "free"); });
    }
    CHECK(seen == expected);
}

void release(PhysicalMemory& memory)
{
    MUST(cuMemRelease(memory.release()));
}

/// Empty if the call gives nothing.
PhysicalMemory retained_at(CUdeviceptr address)
{
    PhysicalMemory memory;
    CHECK_SUCCEEDS(cuMemRetainAllocationHandle(memory.put(), ints_at_address(address)));
    return memory;
}

} // namespace

CLAIM("driver.virtual.release-frees",
      .says = "cuMemRelease gives back to the device the memory that cuMemCreate took, if it is "
              "not mapped.",
      .sources = {reference("cuMemRelease"), reference("cuMemCreate")},
      .remark = "A block of 16 MiB counts as held while the free memory is lower by half of that.")
{
    check_block_is({"held", "free"}, [](const Look& look) {
        PhysicalMemory memory = make_physical(block);
        look();
        release(memory);
        look();
    });
}

CLAIM("driver.virtual.release-while-mapped",
      .says = "After cuMemRelease, mapped memory stays usable, and is freed when cuMemUnmap "
              "removes its last mapping.",
      .sources = {reference("cuMemRelease"), reference("cuMemUnmap")})
{
    check_block_is({"held", "held", "free"}, [](const Look& look) {
        PhysicalMemory memory = make_physical(block);
        const MappedRange first{memory, block};
        const MappedRange second{memory, block};
        put_int_at_address(first, 7);
        release(memory);
        look();
        MUST(cuMemUnmap(first, block));
        look();
        REQUIRE(has_physical_backing(second));
        CHECK(int_at_address(second) == 7);
        MUST(cuMemUnmap(second, block));
        look();
    });
}

CLAIM("driver.virtual.release-after-unmap",
      .says = "Memory that is no longer mapped stays allocated until cuMemRelease.",
      .sources = {reference("cuMemRelease")})
{
    check_block_is({"held", "free"}, [](const Look& look) {
        PhysicalMemory memory = make_physical(block);
        put_int_at_address(MappedRange{memory, block}, 7);
        look();
        release(memory);
        look();
    });
}

CLAIM("driver.virtual.release-each-retain",
      .says = "Each cuMemRetainAllocationHandle keeps the memory until a cuMemRelease of its own.",
      .sources = {reference("cuMemRetainAllocationHandle"), reference("cuMemRelease")})
{
    check_block_is({"held", "held", "free"}, [](const Look& look) {
        PhysicalMemory memory = make_physical(block);
        const MappedRange range{memory, block};
        std::array retained{retained_at(range), retained_at(range)};
        MUST(cuMemUnmap(range, block));
        release(memory);
        look();
        for (PhysicalMemory& each : retained) {
            if (each.get() != 0) {
                release(each);
            }
            look();
        }
    });
}

CLAIM("driver.virtual.release-each-import",
      .says = "Exported memory is freed only once cuMemRelease has released the original and each "
              "import, and the descriptor is closed.",
      .sources = {reference("cuMemRelease")})
{
    const auto check_kept_by = [](bool is_descriptor_last) {
        check_block_is({"held", "held", "free"}, [&](const Look& look) {
            PhysicalMemory memory = make_physical(block, exportable_properties());
            ExportedDescriptor descriptor;
            MUST(cuMemExportToShareableHandle(descriptor.put(), memory, by_posix_descriptor, 0));
            PhysicalMemory imported;
            MUST(cuMemImportFromShareableHandle(
                imported.put(), descriptor_as_handle(descriptor.number()), by_posix_descriptor));
            release(memory);
            look();
            if (is_descriptor_last) {
                release(imported);
                look();
                descriptor.close_now();
            } else {
                descriptor.close_now();
                look();
                release(imported);
            }
            look();
        });
    };
    variant("the descriptor last", [&] { check_kept_by(true); });
    variant("the import last", [&] { check_kept_by(false); });
}

CLAIM("driver.virtual.retain-gives-the-handle",
      .says = "For any address in a mapping, cuMemRetainAllocationHandle gives the very handle "
              "that was mapped there.",
      .sources = {reference("cuMemRetainAllocationHandle")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory first = make_physical(granule);
    const PhysicalMemory second = make_physical(granule);
    ReservedRange range{2 * granule};
    range.map_for_gpu(0, granule, first);
    MUST(range.map(granule, granule, second));
    const auto check_gives = [&](std::size_t position, const PhysicalMemory& mapped) {
        const bool is_the_same = retained_at(range + position).get() == mapped.get();
        CHECK(is_the_same);
    };
    variant("the first byte", [&] { check_gives(0, first); });
    variant("the last byte", [&] { check_gives(granule - 1, first); });
    variant("the next mapping, which has no access", [&] { check_gives(granule, second); });
}

CLAIM("driver.virtual.retain-after-release",
      .says = "cuMemRetainAllocationHandle recovers the handle of mapped memory after its release, "
              "and the memory can then be mapped elsewhere.",
      .sources = {reference("cuMemRetainAllocationHandle")})
{
    const std::size_t granule = granule_bytes();
    PhysicalMemory memory = make_physical(granule);
    const CUmemGenericAllocationHandle original = memory;
    const MappedRange range{memory, granule};
    put_int_at_address(range, 7);
    release(memory);
    const PhysicalMemory recovered = retained_at(range);
    const bool is_the_same = recovered.get() == original;
    CHECK(is_the_same);
    if (is_the_same) {
        MUST(cuMemUnmap(range, granule));
        CHECK(int_at_address(MappedRange{recovered, granule}) == 7);
    }
}

CLAIM("driver.virtual.retain-needs-a-mapping",
      .says = "cuMemRetainAllocationHandle fails for an address at which cuMemMap has mapped "
              "nothing.",
      .sources = {reference("cuMemRetainAllocationHandle")})
{
    const std::size_t granule = granule_bytes();
    const auto check_refused = [](CUdeviceptr address) {
        PhysicalMemory memory;
        check_any_error(cuMemRetainAllocationHandle(memory.put(), ints_at_address(address)));
    };
    variant("only reserved", [&] { check_refused(ReservedRange{granule}); });
    variant("just past a mapping", [&] {
        const PhysicalMemory memory = make_physical(granule);
        ReservedRange range{2 * granule};
        MUST(range.map(0, granule, memory));
        check_refused(range + granule);
    });
    variant("ordinary device memory", [&] { check_refused(driver_address(DeviceArray<int>(1))); });
}
