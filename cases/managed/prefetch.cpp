#include "ranges.hpp"

namespace {

cudaMemLocationType last_prefetch_type_of(ManagedRange range)
{
    synchronize();
    return range_location_type(range, cudaMemRangeAttributeLastPrefetchLocationType);
}

} // namespace

CLAIM("managed.prefetch-to-gpu",
      .says = "After cudaMemPrefetchAsync to a GPU, that GPU is the range's last "
              "prefetch location.",
      .sources = {reference("cudaMemPrefetchAsync"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefetch_range(memory, first_gpu_location));
    CHECK(last_prefetch_of(memory) == 0);
    CHECK(last_prefetch_type_of(memory) == cudaMemLocationTypeDevice);
    CHECK(range_attribute(memory, cudaMemRangeAttributeLastPrefetchLocationId) == 0);
    observe("0 bytes", prefetch_range(memory.pages(0, 0), first_gpu_location));
}

CLAIM("managed.prefetch-to-host",
      .says =
          "cudaMemPrefetchAsync to the host ignores the id, and makes the CPU the last prefetch "
          "location.",
      .sources = {reference("cudaMemPrefetchAsync"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefetch_range(memory, first_gpu_location));
    CHECK(prefetch_range(memory, {cudaMemLocationTypeHost, absurd_location_id}) == cudaSuccess);
    CHECK(last_prefetch_of(memory) == cudaCpuDeviceId);
    CHECK(last_prefetch_type_of(memory) == cudaMemLocationTypeHost);
}

CLAIM("managed.prefetch-to-numa-node",
      .says = "cudaMemPrefetchAsync can send a range to a given NUMA node of the host.",
      .sources = {reference("cudaMemPrefetchAsync"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    const cudaMemLocation node = numa_node_of_gpu();
    CHECK(prefetch_range(memory, node) == cudaSuccess);
    CHECK(last_prefetch_type_of(memory) == cudaMemLocationTypeHostNuma);
    CHECK(range_attribute(memory, cudaMemRangeAttributeLastPrefetchLocationId) == node.id);
}

CLAIM("managed.prefetch-to-current-numa-node",
      .says = "cudaMemPrefetchAsync can send a range to the calling thread's NUMA node, and then "
              "ignores the id.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrHostNumaId) >= 0},
      .remark = "The query is said to give both the type that was asked for and one of a list that "
                "lacks it, so either kind of NUMA node counts.")
{
    const ManagedPages memory;
    CHECK(prefetch_range(memory, {cudaMemLocationTypeHostNumaCurrent, absurd_location_id}) ==
          cudaSuccess);
    const auto type = last_prefetch_type_of(memory);
    observe("the type that reads back", type);
    const bool is_numa_node =
        type == cudaMemLocationTypeHostNuma || type == cudaMemLocationTypeHostNumaCurrent;
    CHECK(is_numa_node);
}

CLAIM("managed.prefetch-rounds-to-pages",
      .says = "cudaMemPrefetchAsync widens its range to whole pages of the CPU, and no further.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefetch_range(memory.two_bytes_across_pages(), first_gpu_location));
    CHECK(last_prefetch_of(memory.pages(0)) == cudaInvalidDeviceId);
    CHECK(last_prefetch_of(memory.pages(1, 2)) == 0);
    CHECK(last_prefetch_of(memory.pages(3)) == cudaInvalidDeviceId);
}

CLAIM("managed.prefetch-stays-coherent",
      .says = "Host and device may use a range while it is being prefetched, and no write is lost.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    int* const counts = memory.ints();
    std::fill_n(counts, 2, 0);
    const Stream moving;
    const Stream counting;
    for (int round = 0; round < 8; ++round) {
        MUST(prefetch_range(memory, round % 2 == 0 ? cpu_location : first_gpu_location, moving));
        adding(counts, 1).queue(counting);
        ++counts[1];
    }
    CHECK(last_prefetch_of(memory) == 0);
    CHECK(counts[0] == 8);
    CHECK(counts[1] == 8);
}

CLAIM("managed.prefetch-is-asynchronous",
      .says = "cudaMemPrefetchAsync does not wait for the earlier work of its stream.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const auto check_returns = [](cudaMemLocation location) {
        const ManagedPages memory;
        *memory.ints() = 7;
        const Stream stream;
        const Gate gate{stream};
        CHECK(gate.while_closed([&] { MUST(prefetch_range(memory, location, stream)); }) ==
              Call::returns);
        synchronize();
    };
    variant("to the GPU", [&] { check_returns(first_gpu_location); });
    variant("to the host", [&] { check_returns(cpu_location); });
}

CLAIM("managed.prefetch-overrides-preference",
      .says = "A range can be prefetched away from its preferred location, which stays as it was.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(advise_range(memory, cudaMemAdviseSetPreferredLocation, cpu_location));
    CHECK(prefetch_range(memory, first_gpu_location) == cudaSuccess);
    CHECK(last_prefetch_of(memory) == 0);
    CHECK(preferred_location_of(memory) == cudaCpuDeviceId);
}

CLAIM("managed.prefetch-flags",
      .says = "cudaMemPrefetchAsync returns cudaErrorInvalidValue unless its flags are 0.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    const void* const start = memory.ints();
    CHECK_FAILS(cudaMemPrefetchAsync(start, 4, first_gpu_location, 1, nullptr),
                cudaErrorInvalidValue);
    synchronize();
}

CLAIM("managed.prefetch-to-missing-gpu",
      .says = "cudaMemPrefetchAsync returns cudaErrorInvalidDevice for an ordinal that no GPU has.",
      .sources = {reference("cudaMemPrefetchAsync"), reference_type("cudaErrorInvalidDevice")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    CHECK(prefetch_range(memory, gpu_past_the_last()) == cudaErrorInvalidDevice);
    observe("a location of no type", prefetch_range(memory, {cudaMemLocationTypeInvalid, 0}));
    observe("a missing NUMA node",
            prefetch_range(memory, {cudaMemLocationTypeHostNuma, absurd_location_id}));
    synchronize();
}

CLAIM("managed.prefetch-needs-concurrent-access",
      .says = "cudaMemPrefetchAsync fails on a GPU without concurrent managed access.",
      .sources = {reference("cudaMemPrefetchAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1,
                attribute(cudaDevAttrConcurrentManagedAccess) == 0})
{
    const ManagedPages memory;
    check_any_error(prefetch_range(memory, first_gpu_location));
}

CLAIM(
    "managed.prefetch-other-memory",
    .says = "cudaMemPrefetchAsync returns cudaErrorInvalidValue for device memory, and for "
            "pageable memory that the device cannot reach.",
    .sources = {reference("cudaMemPrefetchAsync")},
    .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
    .remark = "Implied: the reference forbids such memory, and lists this code for a bad argument.")
{
    with_each_unmanaged_range([](ManagedRange range) {
        CHECK(prefetch_range(range, first_gpu_location) == cudaErrorInvalidValue);
    });
}

CLAIM("managed.hints-for-pageable-memory",
      .says = "Where the device can reach pageable memory, it takes advice and can be prefetched.",
      .sources = {reference("cudaMemPrefetchAsync"), reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrPageableMemoryAccess) == 1})
{
    std::vector<char> pageable(MiB, 'x');
    const ManagedRange middle = ManagedRange{pageable}.subspan(MiB / 2, 4096);
    CHECK(advise_range(middle, cudaMemAdviseSetPreferredLocation) == cudaSuccess);
    CHECK(prefetch_range(middle, first_gpu_location) == cudaSuccess);
    CHECK(advise_range(middle, cudaMemAdviseUnsetPreferredLocation) == cudaSuccess);
    synchronize();
    CHECK(mismatches(pageable, std::vector(MiB, 'x')) == 0);
}
