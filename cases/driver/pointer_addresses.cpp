#include "memory_samples.hpp"

namespace {

constexpr auto device_pointer = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
constexpr auto host_pointer = CU_POINTER_ATTRIBUTE_HOST_POINTER;

constexpr std::array reachable_by_host{SampleKind::pinned, SampleKind::registered,
                                       SampleKind::managed};
constexpr std::array hidden_from_host{SampleKind::device, SampleKind::pooled, SampleKind::mapped};
constexpr std::array not_reserved{SampleKind::device, SampleKind::pinned, SampleKind::registered,
                                  SampleKind::managed, SampleKind::pooled};

OwnedDriverHostMemory write_combined()
{
    OwnedDriverHostMemory memory;
    MUST(cuMemHostAlloc(memory.put(), KiB,
                        CU_MEMHOSTALLOC_WRITECOMBINED | CU_MEMHOSTALLOC_DEVICEMAP));
    return memory;
}

/// The two kinds of memory that are said to have an address for each side.
void with_two_addresses(
    const std::function<void(CUdeviceptr on_host, CUdeviceptr on_device)>& check)
{
    variant("registered", [&] {
        const MemorySample sample{SampleKind::registered};
        check(sample.start(), sample.start_on_device());
    });
    variant("write-combined", [&] {
        const OwnedDriverHostMemory memory = write_combined();
        check(driver_address(memory),
              OUTPUT_OF(CUdeviceptr, cuMemHostGetDevicePointer(&out, memory, 0)));
    });
}

void check_device_pointer()
{
    with_each_sample([](const MemorySample& sample) {
        const CUdeviceptr start = sample.start_on_device();
        CHECK(pointer_attribute_is(sample.start(), device_pointer, start));
        CHECK(pointer_attribute_is(sample.last(), device_pointer, start + sample.bytes() - 1));
    });
}

void check_no_device_pointer()
{
    variant("pageable", [] {
        unsupported_unless(device_attribute(cudaDevAttrPageableMemoryAccess) == 0,
                           "a GPU that cannot reach pageable memory");
        const PagesToRegister pages;
        CHECK_FAILS(result_of_pointer_query(driver_address(pages.ints()), device_pointer),
                    CUDA_ERROR_INVALID_VALUE);
    });
    variant("reserved", [] {
        const FourGranules range;
        CHECK_FAILS(result_of_pointer_query(range.at(0), device_pointer), CUDA_ERROR_INVALID_VALUE);
    });
    variant("mapped with no access", [] {
        FourGranules range;
        const CUdeviceptr closed = range.map(0, range.create(), CU_MEM_ACCESS_FLAGS_PROT_NONE);
        CHECK_FAILS(result_of_pointer_query(closed, device_pointer), CUDA_ERROR_INVALID_VALUE);
    });
}

void check_device_pointer_needs_a_context()
{
    const MemorySample memory{SampleKind::device};
    const auto without_a_context = [&](CUpointer_attribute which) {
        return in_another_thread([&] { return result_of_pointer_query(memory.start(), which); });
    };
    CHECK_FAILS(without_a_context(device_pointer), CUDA_ERROR_INVALID_CONTEXT);
    observe("asking for the context", without_a_context(CU_POINTER_ATTRIBUTE_CONTEXT));
    observe("asking for the type", without_a_context(CU_POINTER_ATTRIBUTE_MEMORY_TYPE));
}

void check_host_pointer()
{
    with_samples_of(reachable_by_host, [](const MemorySample& sample) {
        CHECK(pointer_attribute_is(sample.start(), host_pointer, sample.start()));
        CHECK(pointer_attribute_is(sample.last(), host_pointer, sample.last()));
    });
    const PagesToRegister pages;
    observe("pageable memory", result_of_pointer_query(driver_address(pages.ints()), host_pointer));
}

void check_no_host_pointer()
{
    with_samples_of(hidden_from_host, [](const MemorySample& sample) {
        CHECK_FAILS(result_of_pointer_query(sample.start(), host_pointer),
                    CUDA_ERROR_INVALID_VALUE);
    });
}

void check_either_address()
{
    with_two_addresses([](CUdeviceptr on_host, CUdeviceptr on_device) {
        for (const CUdeviceptr given : {on_host, on_device}) {
            CHECK(pointer_attribute_is(given + 100, host_pointer, on_host + 100));
            CHECK(pointer_attribute_is(given + 100, device_pointer, on_device + 100));
        }
    });
}

void check_addresses_differ()
{
    with_two_addresses([](CUdeviceptr on_host, CUdeviceptr /*on_device*/) {
        const bool are_the_same = pointer_attribute_is(on_host, device_pointer, on_host);
        CHECK(are_the_same == false);
    });
}

void check_same_in_every_context()
{
    with_two_addresses([](CUdeviceptr on_host, CUdeviceptr on_device) {
        const InContext other{spare_context()};
        CHECK(pointer_attribute_is(on_host, device_pointer, on_device));
    });
}

void check_range()
{
    with_samples_of(not_reserved, [](const MemorySample& sample) {
        const CUdeviceptr start = sample.start_on_device();
        for (const CUdeviceptr inside : {start, start + sample.bytes() - 1}) {
            CHECK(pointer_attribute_is(inside, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, start));
            CHECK(pointer_attribute(inside, CU_POINTER_ATTRIBUTE_RANGE_SIZE) == sample.bytes());
        }
    });
}

void check_range_is_the_reservation()
{
    FourGranules range;
    const CUdeviceptr inside = range.map(1, range.create()) + 100;
    CHECK(pointer_attribute_is(inside, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, range.at(0)));
    CHECK(pointer_attribute(inside, CU_POINTER_ATTRIBUTE_RANGE_SIZE) == range.bytes());
    observe("where nothing is mapped",
            result_of_pointer_query(range.at(3), CU_POINTER_ATTRIBUTE_RANGE_SIZE));
}

void check_mapped()
{
    with_each_sample([](const MemorySample& sample) {
        CHECK(pointer_attribute(sample.start(), CU_POINTER_ATTRIBUTE_MAPPED) == 1);
        CHECK(pointer_attribute(sample.last(), CU_POINTER_ATTRIBUTE_MAPPED) == 1);
    });
}

void check_not_mapped()
{
    const auto check_says_no = [](CUdeviceptr address) {
        CHECK(pointer_attribute(address, CU_POINTER_ATTRIBUTE_MAPPED) == 0);
    };
    variant("beside a mapping", [&] {
        FourGranules range;
        range.map(0, range.create());
        check_says_no(range.at(1));
    });
    variant("unmapped again", [&] {
        FourGranules range;
        range.map(0, range.create());
        range.unmap_all();
        check_says_no(range.at(0));
    });
}

void check_mapping_holds_the_pointer()
{
    with_samples_of(not_reserved, [](const MemorySample& sample) {
        const CUdeviceptr inside = sample.start_on_device() + 100;
        const auto base = pointer_attribute(inside, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR);
        const auto size = pointer_attribute(inside, CU_POINTER_ATTRIBUTE_MAPPING_SIZE);
        const bool holds_the_pointer = base <= inside && inside - base < size;
        CHECK(holds_the_pointer);
    });
}

void check_mapping_of_virtual_memory()
{
    FourGranules range;
    for (const CUdeviceptr base : {range.map(1, range.create()), range.map(2, range.create())}) {
        const CUdeviceptr last = base + range.granule() - 1;
        CHECK(pointer_attribute_is(last, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR, base));
        CHECK(pointer_attribute(last, CU_POINTER_ATTRIBUTE_MAPPING_SIZE) == range.granule());
    }
}

void check_block_id()
{
    constexpr auto block_id = CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID;
    FourGranules range;
    const FourGranules::Physical physical = range.create();
    const auto id = pointer_attribute(range.map(0, physical), block_id);
    variant("further into the mapping",
            [&] { CHECK(pointer_attribute_is(range.at(1) - 1, block_id, id)); });
    variant("a second mapping",
            [&] { CHECK(pointer_attribute_is(range.map(1, physical), block_id, id)); });
    variant("other physical memory", [&] {
        CHECK(pointer_attribute_is(range.map(2, range.create()), block_id, id) == false);
    });
}

} // namespace

TABLE(.sources = {reference("cuPointerGetAttribute")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.pointer.device-pointer", check_device_pointer(),
    .says = "cuPointerGetAttribute gives the address at which kernels find a byte, which is the "
            "pointer itself unless the memory is registered.");
ROW("driver.pointer.no-device-pointer", check_no_device_pointer(),
    .says = "cuPointerGetAttribute returns CUDA_ERROR_INVALID_VALUE for the device pointer of "
            "memory that kernels cannot reach.");
ROW("driver.pointer.device-pointer-needs-a-context", check_device_pointer_needs_a_context(),
    .says = "cuPointerGetAttribute returns CUDA_ERROR_INVALID_CONTEXT for a device pointer if no "
            "context is current.");
ROW("driver.pointer.host-pointer", check_host_pointer(),
    .says = "cuPointerGetAttribute gives the pointer itself as the host pointer of pinned, "
            "registered and managed memory.");
ROW("driver.pointer.no-host-pointer", check_no_host_pointer(),
    .says = "cuPointerGetAttribute returns CUDA_ERROR_INVALID_VALUE for the host pointer of memory "
            "that only the device can reach.",
    .needs = {attribute(cudaDevAttrIntegrated) == 0});
ROW("driver.pointer.both-addresses-from-either", check_either_address(),
    .says = "From either address of registered or write-combined memory, cuPointerGetAttribute "
            "finds both.");
ROW("driver.pointer.two-addresses-differ", check_addresses_differ(),
    .says = "For registered and write-combined memory, cuPointerGetAttribute gives a device "
            "pointer that is not the host's.",
    .remark =
        "The text of cuMemHostRegister says otherwise of a GPU that can use the host's pointer.",
    .errata = {{.when = {attribute(cudaDevAttrCanUseHostPointerForRegisteredMem) == 1},
                .kind = ErratumKind::documentation,
                .correction = "On a GPU that can use the host's pointer for registered memory, "
                              "both kinds have one address.",
                .seen = {{"registered", "true"}, {"write-combined", "true"}}}});
ROW("driver.pointer.same-address-in-every-context", check_same_in_every_context(),
    .says = "cuPointerGetAttribute gives the same device pointer for registered or write-combined "
            "memory in every context.",
    .needs = {attribute(cudaDevAttrComputeMode) == 0});
ROW("driver.pointer.range", check_range(),
    .says =
        "cuPointerGetAttribute gives the start and size of the allocation that holds an address.");
ROW("driver.pointer.range-is-the-reservation", check_range_is_the_reservation(),
    .says = "For virtual memory, the start and size that cuPointerGetAttribute gives are those of "
            "the whole reservation.");
ROW("driver.pointer.mapped", check_mapped(),
    .says = "cuPointerGetAttribute says that an address with memory behind it is mapped.");
ROW("driver.pointer.not-mapped", check_not_mapped(),
    .says = "cuPointerGetAttribute says that a reserved address with no memory behind it is not "
            "mapped.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_MAPPED")},
    .errata = {{.kind = ErratumKind::documentation,
                .correction = "The call fails with CUDA_ERROR_INVALID_VALUE for such an address, "
                              "and leaves the answer unwritten.",
                .seen = {{"beside a mapping", "CUDA_ERROR_INVALID_VALUE, 7"},
                         {"unmapped again", "CUDA_ERROR_INVALID_VALUE, 7"}}}});
ROW("driver.pointer.mapping", check_mapping_holds_the_pointer(),
    .says = "The mapping whose base and size cuPointerGetAttribute gives contains the address.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR"),
                reference_type("CU_POINTER_ATTRIBUTE_MAPPING_SIZE")});
ROW("driver.pointer.mapping-of-virtual-memory", check_mapping_of_virtual_memory(),
    .says = "cuPointerGetAttribute gives each of two adjoining mappings in a reservation its own "
            "base and size.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR"),
                reference_type("CU_POINTER_ATTRIBUTE_MAPPING_SIZE")});
ROW("driver.pointer.block-id", check_block_id(),
    .says = "The block id that cuPointerGetAttribute gives stands for one physical allocation, "
            "wherever that is mapped.",
    .sources = {reference_type("CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID")});
