#include "managed_spans.hpp"

namespace {

CUmemLocationType last_prefetch_type(DriverSpan span)
{
    synchronize();
    return span_location_type(span, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE);
}

int last_prefetch_id(DriverSpan span)
{
    return span_attribute(span, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID);
}

void check_destinations()
{
    const DriverManagedPages memory;
    variant("a GPU", [&] {
        CHECK_SUCCEEDS(prefetch_span(memory, on_gpu));
        CHECK(span_last_prefetch(memory) == gpu);
        CHECK(last_prefetch_type(memory) == CU_MEM_LOCATION_TYPE_DEVICE);
        CHECK(last_prefetch_id(memory) == gpu);
    });
    variant("the host", [&] {
        CHECK_SUCCEEDS(prefetch_span(memory, on_host_whatever_the_id));
        CHECK(span_last_prefetch(memory) == CU_DEVICE_CPU);
        CHECK(last_prefetch_type(memory) == CU_MEM_LOCATION_TYPE_HOST);
    });
}

void check_numa_destinations()
{
    const CUmemLocation node = on_numa_node_of_gpu();
    variant("a given node", [&] {
        const DriverManagedPages memory;
        CHECK_SUCCEEDS(prefetch_span(memory, node));
        CHECK(last_prefetch_type(memory) == CU_MEM_LOCATION_TYPE_HOST_NUMA);
        CHECK(last_prefetch_id(memory) == node.id);
    });
    variant("the thread's node", [] {
        const DriverManagedPages memory;
        CHECK_SUCCEEDS(
            prefetch_span(memory, {CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, id_of_nothing}));
        const CUmemLocationType type = last_prefetch_type(memory);
        observe("the type that reads back", type);
        const bool is_numa_node = type == CU_MEM_LOCATION_TYPE_HOST_NUMA ||
                                  type == CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT;
        CHECK(is_numa_node);
    });
}

void check_prefetch_rounds()
{
    const DriverManagedPages memory;
    MUST(prefetch_span(memory.two_bytes_across_pages(), on_gpu));
    CHECK(span_last_prefetch(memory.pages(0)) == CU_DEVICE_INVALID);
    CHECK(span_last_prefetch(memory.pages(1, 2)) == gpu);
    CHECK(span_last_prefetch(memory.pages(3)) == CU_DEVICE_INVALID);
}

void check_coherence()
{
    const DriverManagedPages memory;
    int* const counts = memory.ints();
    std::fill_n(counts, 2, 0);
    const Stream moving;
    const Stream counting;
    for (int round = 0; round < 8; ++round) {
        MUST(prefetch_span(memory, round % 2 == 0 ? on_host_whatever_the_id : on_gpu, moving));
        adding(counts, 1).queue(counting);
        ++counts[1];
    }
    CHECK(span_last_prefetch(memory) == gpu);
    CHECK(counts[0] == 8);
    CHECK(counts[1] == 8);
}

void check_prefetch_returns()
{
    const auto check_returns = [](CUmemLocation location) {
        const DriverManagedPages memory;
        *memory.ints() = 7;
        const Stream stream;
        const Gate gate{stream};
        CHECK(gate.while_closed([&] { MUST(prefetch_span(memory, location, stream)); }) ==
              Call::returns);
        synchronize();
    };
    variant("to the GPU", [&] { check_returns(on_gpu); });
    variant("to the host", [&] { check_returns(on_host_whatever_the_id); });
}

void check_overrides_preference()
{
    const DriverManagedPages memory;
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, on_host_whatever_the_id));
    CHECK_SUCCEEDS(prefetch_span(memory, on_gpu));
    CHECK(span_last_prefetch(memory) == gpu);
    CHECK(span_preference(memory) == CU_DEVICE_CPU);
}

void check_bad_prefetch()
{
    const DriverManagedPages memory;
    variant("a flag", [&] {
        check_any_error(cuMemPrefetchAsync(memory.pages(0).start, 4, on_gpu, 1, nullptr));
    });
    variant("a missing GPU",
            [&] { check_any_error(prefetch_span(memory, on_gpu_past_the_last())); });
    variant("a missing NUMA node", [&] {
        check_any_error(prefetch_span(memory, {CU_MEM_LOCATION_TYPE_HOST_NUMA, id_of_nothing}));
    });
    synchronize();
}

void check_prefetch_of_other_memory()
{
    with_each_unmanaged_span([](DriverSpan span) { check_any_error(prefetch_span(span, on_gpu)); });
}

} // namespace

TABLE(.sources = {reference("cuMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.prefetch", check_destinations(),
    .says = "cuMemPrefetchAsync sends a range to a GPU, or to the host whatever the id, and that "
            "reads back as its last prefetch location.",
    .sources = {reference("cuMemRangeGetAttribute")});
ROW("driver.managed.prefetch-to-numa-node", check_numa_destinations(),
    .says = "cuMemPrefetchAsync sends a range to a given NUMA node, or to the calling thread's "
            "whatever the id.",
    .remark = "The query is said to give both the type that was asked for and one of a list that "
              "lacks the thread's node, so either kind of NUMA node counts.");
ROW("driver.managed.prefetch-rounds-to-pages", check_prefetch_rounds(),
    .says = "cuMemPrefetchAsync widens its range to whole pages of the CPU, and no further.");
ROW("driver.managed.prefetch-stays-coherent", check_coherence(),
    .says =
        "Host and device may use a range while cuMemPrefetchAsync moves it, and no write is lost.");
ROW("driver.managed.prefetch-is-asynchronous", check_prefetch_returns(),
    .says = "cuMemPrefetchAsync does not wait for the earlier work of its stream.");
ROW("driver.managed.prefetch-overrides-preference", check_overrides_preference(),
    .says = "cuMemPrefetchAsync can take a range away from its preferred location, which stays as "
            "it was.");
ROW("driver.managed.prefetch-refused", check_bad_prefetch(),
    .says =
        "cuMemPrefetchAsync refuses flags other than 0, and a destination that does not exist.");
ROW("driver.managed.prefetch-other-memory", check_prefetch_of_other_memory(),
    .says = "cuMemPrefetchAsync refuses device memory, and pageable memory that the device cannot "
            "reach.");

CLAIM("driver.managed.prefetch-needs-concurrent-access",
      .says = "cuMemPrefetchAsync fails on a GPU without concurrent managed access.",
      .sources = {reference("cuMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1,
                attribute(cudaDevAttrConcurrentManagedAccess) == 0})
{
    const DriverManagedPages memory;
    check_any_error(prefetch_span(memory, on_gpu));
}
