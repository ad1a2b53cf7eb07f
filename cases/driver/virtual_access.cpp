#include "virtual_memory.hpp"

namespace {

constexpr auto no_access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
constexpr auto read_only = CU_MEM_ACCESS_FLAGS_PROT_READ;
constexpr auto read_write = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;

/// Whether the device now has that access, so that it may be used.
bool check_granted(CUdeviceptr address, std::size_t bytes, CUmemAccess_flags flags)
{
    CHECK_SUCCEEDS(set_range_access(address, bytes, flags));
    const CUmemAccess_flags seen = range_access(address);
    CHECK(seen == flags);
    return seen == flags;
}

} // namespace

CLAIM("driver.virtual.access-starts-as-none",
      .says =
          "cuMemGetAccess reports no access to a new mapping, even of memory that is accessible "
          "at another address.",
      .sources = {reference("cuMemGetAccess")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const auto check_new_mapping = [&] {
        ReservedRange range{granule};
        MUST(range.map(0, granule, memory));
        CHECK(range_access(range) == no_access);
    };
    variant("the first mapping", check_new_mapping);
    variant("a second mapping", [&] {
        const MappedRange accessible{memory, granule};
        check_new_mapping();
    });
}

CLAIM("driver.virtual.access-reads-back",
      .says = "At every address of a mapping, cuMemGetAccess gives the access that cuMemSetAccess "
              "last set, be it more or less than before.",
      .sources = {reference("cuMemSetAccess"), reference("cuMemGetAccess")})
{
    const std::size_t bytes = 2 * granule_bytes();
    const PhysicalMemory memory = make_physical(bytes);
    ReservedRange range{bytes};
    MUST(range.map(0, bytes, memory));
    for (const auto flags : {read_only, read_write, read_only, no_access, read_write, no_access}) {
        check_granted(range, bytes, flags);
        CHECK(range_access(range + bytes - 1) == flags);
    }
}

CLAIM("driver.virtual.access-to-read",
      .says = "Kernels and copies can read a range that cuMemSetAccess has made read-only.",
      .sources = {reference("cuMemSetAccess"), reference_type("CU_MEM_ACCESS_FLAGS_PROT_READ")},
      .remark = "No write is tried, since it would fault the GPU.")
{
    const std::size_t granule = granule_bytes();
    const DeviceValue<int> read;
    const PhysicalMemory memory = make_physical(granule);
    const MappedRange writable{memory, granule};
    put_int_at_address(writable, 7);
    ReservedRange range{granule};
    MUST(range.map(0, granule, memory));
    if (check_granted(range, granule, read_only)) {
        copying(read, ints_at_address(range)).queue();
        CHECK(read.read() == 7);
        CHECK(int_at_address(range) == 7);
    }
}

CLAIM("driver.virtual.access-comes-back",
      .says = "Memory keeps its contents while cuMemSetAccess takes all access away and grants it "
              "again.",
      .sources = {reference("cuMemSetAccess")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    ReservedRange range{granule};
    MUST(range.map(0, granule, memory));
    if (!check_granted(range, granule, read_write)) {
        return;
    }
    put_int_at_address(range, 7);
    check_granted(range, granule, no_access);
    if (check_granted(range, granule, read_write)) {
        adding(ints_at_address(range), 2).queue();
        CHECK(int_at_address(range) == 9);
    }
}

CLAIM("driver.virtual.access-covers-its-range",
      .says = "cuMemSetAccess applies to every mapping in its range, and to no other mapping of "
              "the same memory.",
      .sources = {reference("cuMemSetAccess")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory first = make_physical(granule);
    const PhysicalMemory second = make_physical(granule);
    ReservedRange range{3 * granule};
    MUST(range.map(0, granule, first));
    MUST(range.map(granule, granule, second));
    MUST(range.map(2 * granule, granule, first));
    const auto accesses = [&] {
        return std::array{range_access(range), range_access(range + granule),
                          range_access(range + (2 * granule))};
    };
    MUST(set_range_access(range, 2 * granule, read_write));
    CHECK(accesses() == std::array{read_write, read_write, no_access});
    MUST(set_range_access(range + granule, 2 * granule, read_only));
    CHECK(accesses() == std::array{read_write, read_only, read_only});
}

CLAIM("driver.virtual.access-is-for-the-device",
      .says = "The access that cuMemSetAccess grants to a device holds in all its contexts.",
      .sources = {reference("cuMemSetAccess"), guide("Controlling Access Rights")},
      .needs = {attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault})
{
    auto* const other = spare_context();
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    ReservedRange range{granule};
    MUST(range.map(0, granule, memory));
    if (!check_granted(range, granule, read_write)) {
        return;
    }
    put_int_at_address(range, 7);
    const InContext current{other};
    const auto flags = OUTPUT_OF(
        std::uint64_t, cuPointerGetAttribute(&out, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, range));
    const bool is_accessible = flags == CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
    CHECK(is_accessible);
    if (is_accessible) {
        CHECK(int_at_address(range) == 7);
    }
}

CLAIM("driver.virtual.access-needs-whole-mappings",
      .says = "cuMemSetAccess refuses a range that whole mappings do not fill.",
      .sources = {reference("cuMemSetAccess")},
      .remark = "The reference asks for a range that is mapped throughout and contains its "
                "allocations, which is read as all of each.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "A range with a gap between two mappings is accepted, so success "
                                "does not show that all of it is mapped.",
                  .seen = {{"a gap in the middle", "CUDA_SUCCESS"}}}})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(2 * granule);
    const auto check_refused = [&](std::size_t first, std::size_t count) {
        ReservedRange range{5 * granule}; // with a gap in the middle
        MUST(range.map(0, 2 * granule, memory));
        MUST(range.map(3 * granule, 2 * granule, memory));
        check_any_error(set_range_access(range + (first * granule), count * granule, read_write));
        observe("the first mapping then has", range_access(range));
    };
    variant("nothing mapped", [&] { check_refused(2, 1); });
    variant("a gap at the end", [&] { check_refused(0, 3); });
    variant("a gap in the middle", [&] { check_refused(0, 5); });
    variant("half a mapping", [&] { check_refused(0, 1); });
}

CLAIM("driver.virtual.access-needs-a-location",
      .says = "cuMemSetAccess and cuMemGetAccess refuse no location, and a device that does not "
              "exist.",
      .sources = {reference("cuMemSetAccess"), reference("cuMemGetAccess")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const MappedRange range{memory, granule};
    const auto check_refused = [&](CUmemLocation location) {
        variant("set",
                [&] { check_any_error(set_range_access(range, granule, read_write, location)); });
        variant("get", [&] {
            unsigned long long flags = 0;
            check_any_error(cuMemGetAccess(&flags, &location, range));
        });
    };
    variant("no location", [&] { check_refused({CU_MEM_LOCATION_TYPE_INVALID, 0}); });
    variant("no such device", [&] { check_refused({CU_MEM_LOCATION_TYPE_DEVICE, 1000}); });
    unsigned long long flags = 0;
    observe("asking about an unmapped address",
            cuMemGetAccess(&flags, &on_gpu, ReservedRange{granule}));
}

CLAIM("driver.virtual.access-from-numa-node-needs-its-memory",
      .says = "cuMemSetAccess refuses to give a NUMA node of the host access to device memory.",
      .sources = {reference("cuMemSetAccess")})
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const MappedRange range{memory, granule};
    check_any_error(
        set_range_access(range, granule, read_write, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}));
}

CLAIM("driver.virtual.changes-are-synchronous",
      .says = "The effect of cuMemSetAccess and of cuMemUnmap is complete when they return, even "
              "while the device has work pending.",
      .sources = {reference("cuMemSetAccess"), reference("cuMemUnmap")},
      .remark = "The reference calls both synchronous in most uses. That is read as no promise to "
                "wait for other work, and whether they do is observed.",
      .thorough = true)
{
    const std::size_t granule = granule_bytes();
    const PhysicalMemory memory = make_physical(granule);
    const MappedRange range{memory, granule};
    const Stream stream;
    variant("cuMemSetAccess", [&] {
        const Gate gate{stream};
        observe("behind a kernel", gate.while_closed([&] {
            MUST(set_range_access(range, granule, read_only));
            CHECK(range_access(range) == read_only);
        }));
    });
    variant("cuMemUnmap", [&] {
        const Gate gate{stream};
        observe("behind a kernel", gate.while_closed([&] {
            MUST(cuMemUnmap(range, granule));
            CHECK(!has_physical_backing(range));
        }));
    });
}

CLAIM("driver.virtual.access-for-a-peer",
      .says = "cuMemSetAccess opens one range to a peer GPU, with no peer access between contexts, "
              "and gives each location its own flags.",
      .sources = {reference("cuMemSetAccess"), guide("Controlling Access Rights")},
      .needs = {gpu_count >= 2})
{
    unsupported_unless(OUTPUT_OF(int, cuDeviceCanAccessPeer(&out, gpu, 1)) == 1,
                       "peer access to the second GPU");
    open_second_gpu();
    constexpr CUmemLocation on_peer{CU_MEM_LOCATION_TYPE_DEVICE, 1};
    const CUmemAllocationProp properties = physical_properties(on_peer);
    const std::size_t bytes = std::max(granule_bytes(), granule_bytes(properties));
    const PhysicalMemory memory = make_physical(bytes, properties);
    ReservedRange range{bytes};
    MUST(range.map(0, bytes, memory));
    const std::array<CUmemAccessDesc, 2> grants{{{on_peer, read_only}, {on_gpu, read_write}}};
    MUST(cuMemSetAccess(range, bytes, grants.data(), grants.size()));
    CHECK(range_access(range, on_peer) == read_only);
    const CUmemAccess_flags granted = range_access(range);
    CHECK(granted == read_write);
    if (granted == read_write) {
        const DeviceValue<int> read;
        storing(ints_at_address(range), 7).queue();
        copying(read, ints_at_address(range)).queue();
        CHECK(read.read() == 7);
    }
}
