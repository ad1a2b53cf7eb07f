#include "managed_spans.hpp"

namespace {

CUresult prefer_at(DriverSpan span, CUmemLocation location)
{
    return advise_span(span, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, location);
}

CUmemLocationType preferred_type(DriverSpan span)
{
    return span_location_type(span, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE);
}

void check_read_mostly()
{
    const DriverManagedPages memory;
    CHECK(span_read_mostly(memory) == 0);
    CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_SET_READ_MOSTLY));
    CHECK(span_read_mostly(memory) == 1);
    CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_UNSET_READ_MOSTLY));
    CHECK(span_read_mostly(memory) == 0);
}

void check_writes_reach_all_copies()
{
    const DeviceValue<int> seen;
    const DriverManagedPages memory;
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_READ_MOSTLY));
    CHECK(span_read_mostly(memory) == 1);
    for (const int value : {1, 2}) {
        *memory.ints() = value;
        copying(seen, memory.ints()).queue();
        CHECK(seen.read() == value);
    }
    storing(memory.ints(), 3).queue();
    synchronize();
    CHECK(*memory.ints() == 3);
}

void check_location_ignored()
{
    const auto check_ignored = [](CUmemLocation location) {
        const DriverManagedPages memory;
        CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_SET_READ_MOSTLY, location));
        CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_UNSET_READ_MOSTLY, location));
        MUST(prefer_at(memory, on_gpu));
        CHECK(span_preference(memory) == gpu);
        CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, location));
    };
    variant("the host", [&] { check_ignored(on_host_whatever_the_id); });
    variant("a missing GPU", [&] { check_ignored(on_gpu_past_the_last()); });
    variant("a zeroed location", [&] { check_ignored({}); });
}

void check_preference()
{
    const DriverManagedPages memory;
    variant("a GPU", [&] {
        CHECK_SUCCEEDS(prefer_at(memory, on_gpu));
        CHECK(span_preference(memory) == gpu);
        CHECK(preferred_type(memory) == CU_MEM_LOCATION_TYPE_DEVICE);
        CHECK(span_attribute(memory, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID) == gpu);
    });
    variant("the host", [&] {
        CHECK_SUCCEEDS(prefer_at(memory, on_host_whatever_the_id));
        CHECK(span_preference(memory) == CU_DEVICE_CPU);
        CHECK(preferred_type(memory) == CU_MEM_LOCATION_TYPE_HOST);
    });
    variant("none again", [&] {
        CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION));
        CHECK(span_preference(memory) == CU_DEVICE_INVALID);
        CHECK(preferred_type(memory) == CU_MEM_LOCATION_TYPE_INVALID);
    });
}

void check_numa_preference()
{
    const CUmemLocation node = on_numa_node_of_gpu();
    variant("a given node", [&] {
        const DriverManagedPages memory;
        CHECK_SUCCEEDS(prefer_at(memory, node));
        CHECK(preferred_type(memory) == CU_MEM_LOCATION_TYPE_HOST_NUMA);
        if (preferred_type(memory) == CU_MEM_LOCATION_TYPE_HOST_NUMA) { // else it means nothing
            CHECK(span_attribute(memory, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID) == node.id);
        }
    });
    variant("the thread's node", [] {
        const DriverManagedPages memory;
        CHECK_SUCCEEDS(prefer_at(memory, {CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, id_of_nothing}));
        CHECK(preferred_type(memory) == CU_MEM_LOCATION_TYPE_HOST_NUMA);
    });
}

void check_accessed_by()
{
    const DriverManagedPages memory;
    CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_gpu));
    CHECK(span_accessors(memory, 2) == std::vector{gpu, CU_DEVICE_INVALID});
    CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_host_whatever_the_id));
    std::vector<int> both = span_accessors(memory, 2);
    std::ranges::sort(both);
    CHECK(both == std::vector{CU_DEVICE_CPU, gpu});
    CHECK_SUCCEEDS(advise_span(memory, CU_MEM_ADVISE_UNSET_ACCESSED_BY, on_gpu));
    CHECK(span_accessors(memory, 2) == std::vector{CU_DEVICE_CPU, CU_DEVICE_INVALID});
}

void check_accessor_types()
{
    const DriverManagedPages memory;
    const auto check_refused = [&](CUmemLocationType type) {
        check_any_error(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, {type, 0}));
    };
    variant("no type", [&] { check_refused(CU_MEM_LOCATION_TYPE_INVALID); });
    variant("a NUMA node", [&] { check_refused(CU_MEM_LOCATION_TYPE_HOST_NUMA); });
    variant("the thread's NUMA node",
            [&] { check_refused(CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT); });
}

void check_advice_rounds()
{
    const DriverManagedPages memory;
    MUST(advise_span(memory.two_bytes_across_pages(), CU_MEM_ADVISE_SET_READ_MOSTLY));
    CHECK(span_read_mostly(memory.pages(0)) == 0);
    CHECK(span_read_mostly(memory.pages(1, 2)) == 1);
    CHECK(span_read_mostly(memory.pages(3)) == 0);
}

void check_bad_advice()
{
    const DriverManagedPages memory;
    variant("no advice",
            [&] { check_any_error(advise_span(memory, static_cast<CUmem_advise>(0))); });
    variant("preferring a missing GPU",
            [&] { check_any_error(prefer_at(memory, on_gpu_past_the_last())); });
    variant("access by a missing GPU", [&] {
        check_any_error(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_gpu_past_the_last()));
    });
}

void check_advice_for_other_memory()
{
    with_each_unmanaged_span([](DriverSpan span) { check_any_error(prefer_at(span, on_gpu)); });
}

void check_advice_for_pageable_memory()
{
    const PagesToRegister pages;
    const DriverSpan span{driver_address(pages.ints()), PagesToRegister::bytes()};
    *pages.ints() = 7;
    CHECK_SUCCEEDS(prefer_at(span, on_gpu));
    CHECK_SUCCEEDS(advise_span(span, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION));
    CHECK(*pages.ints() == 7);
    const CUdeviceptr unmapped = driver_address(PagesToRegister{}.ints());
    check_any_error(prefer_at({unmapped, span.bytes}, on_gpu));
}

} // namespace

TABLE(.sources = {reference("cuMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.read-mostly", check_read_mostly(),
    .says = "cuMemAdvise turns read duplication on for a range, and off again.");
ROW("driver.managed.read-mostly-write-reaches-all", check_writes_reach_all_copies(),
    .says = "Where cuMemAdvise has turned read duplication on, each side still reads what the "
            "other last wrote.");
ROW("driver.managed.advice-ignores-the-location", check_location_ignored(),
    .says = "cuMemAdvise ignores the location when it sets or unsets read-mostly, or unsets the "
            "preferred location.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "advice-location-checked",
                .correction =
                    "The id is ignored, but the type is checked, so a zeroed location is refused.",
                .seen = {{"a zeroed location", "CUDA_ERROR_INVALID_VALUE"}}}});
ROW("driver.managed.preference", check_preference(),
    .says = "cuMemAdvise makes a GPU the preferred location of a range, or the host whatever the "
            "id, or none again.",
    .sources = {reference("cuMemRangeGetAttribute")});
ROW("driver.managed.prefer-numa-node", check_numa_preference(),
    .says = "cuMemAdvise makes a given NUMA node the preferred location of a range, or the calling "
            "thread's whatever the id.",
    .errata = {{.kind = ErratumKind::fault,
                .cause = "numa-preference-lost",
                .correction = "cuMemAdvise can accept a preferred NUMA node that then does not "
                              "read back. The type is CU_MEM_LOCATION_TYPE_INVALID. This was seen "
                              "in a virtual machine, which may play a part.",
                .seen = {{"a given node", "CU_MEM_LOCATION_TYPE_INVALID"},
                         {"the thread's node", "CU_MEM_LOCATION_TYPE_INVALID"}}}});
ROW("driver.managed.accessed-by", check_accessed_by(),
    .says = "cuMemAdvise adds a GPU or the host to the users of a range, and removes just the one "
            "that it names.");
ROW("driver.managed.accessed-by-no-numa-node", check_accessor_types(),
    .says = "cuMemAdvise refuses any user of a range but a GPU or the host as a whole.");
ROW("driver.managed.advice-rounds-to-pages", check_advice_rounds(),
    .says = "cuMemAdvise widens its range to whole pages of the CPU, and no further.");
ROW("driver.managed.advice-refused", check_bad_advice(),
    .says = "cuMemAdvise refuses advice that it does not define, and advice about a GPU that does "
            "not exist.");
ROW("driver.managed.advice-for-other-memory", check_advice_for_other_memory(),
    .says = "cuMemAdvise refuses to tie device memory to a GPU, or pageable memory that the GPU "
            "cannot reach.");
ROW("driver.managed.advice-for-pageable-memory", check_advice_for_pageable_memory(),
    .says = "Where the device can reach pageable memory, cuMemAdvise takes it, but not once it is "
            "unmapped.",
    .needs = {attribute(cudaDevAttrPageableMemoryAccess) == 1});
