#include "ranges.hpp"

namespace {

cudaMemLocationType preferred_type_of(ManagedRange range)
{
    return range_location_type(range, cudaMemRangeAttributePreferredLocationType);
}

cudaError_t prefer(ManagedRange range, cudaMemLocation location)
{
    return advise_range(range, cudaMemAdviseSetPreferredLocation, location);
}

} // namespace

CLAIM("managed.read-mostly-set-and-unset",
      .says = "cudaMemAdviseSetReadMostly turns read duplication on for a range, and "
              "cudaMemAdviseUnsetReadMostly turns it off.",
      .sources = {reference("cudaMemAdvise"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    CHECK(read_mostly_of(memory) == 0);
    MUST(advise_range(memory, cudaMemAdviseSetReadMostly));
    CHECK(read_mostly_of(memory) == 1);
    MUST(advise_range(memory, cudaMemAdviseUnsetReadMostly));
    CHECK(read_mostly_of(memory) == 0);
    observe("0 bytes", advise_range(memory.pages(0, 0), cudaMemAdviseSetReadMostly));
}

CLAIM("managed.read-mostly-write-reaches-all",
      .says = "A write to read-mostly memory does away with the other side's copy, so that side "
              "reads the new value.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1}, .quick = true)
{
    const DeviceValue<int> seen;
    const ManagedPages memory;
    MUST(advise_range(memory, cudaMemAdviseSetReadMostly));
    CHECK(read_mostly_of(memory) == 1);
    const auto read_on_gpu = [&] {
        copying(seen, memory.ints()).queue();
        return seen.read();
    };
    *memory.ints() = 1;
    CHECK(read_on_gpu() == 1);
    *memory.ints() = 2;
    CHECK(read_on_gpu() == 2);
    storing(memory.ints(), 3).queue();
    synchronize();
    CHECK(*memory.ints() == 3);
}

CLAIM("managed.advice-ignores-the-location",
      .says =
          "cudaMemAdvise ignores the location when it sets or unsets read-mostly, or unsets the "
          "preferred location.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "advice-location-checked",
                  .correction = "The id is ignored, but the type is checked: a zeroed "
                                "cudaMemLocation gives cudaErrorInvalidValue. Pass the host as "
                                "the location.",
                  .seen = {{"a zeroed location", "cudaErrorInvalidValue"}}}})
{
    const auto check_ignored = [](cudaMemLocation location) {
        const ManagedPages memory;
        CHECK(advise_range(memory, cudaMemAdviseSetReadMostly, location) == cudaSuccess);
        CHECK(advise_range(memory, cudaMemAdviseUnsetReadMostly, location) == cudaSuccess);
        MUST(prefer(memory, first_gpu_location));
        CHECK(preferred_location_of(memory) == 0);
        CHECK(advise_range(memory, cudaMemAdviseUnsetPreferredLocation, location) == cudaSuccess);
    };
    variant("the host", [&] { check_ignored(cpu_location); });
    variant("a missing GPU", [&] { check_ignored(gpu_past_the_last()); });
    variant("a zeroed location", [&] { check_ignored({}); });
}

CLAIM("managed.prefer-gpu",
      .says = "cudaMemAdvise can make a GPU the preferred location of a range.",
      .sources = {reference("cudaMemAdvise"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefer(memory, first_gpu_location));
    CHECK(preferred_location_of(memory) == 0);
    CHECK(preferred_type_of(memory) == cudaMemLocationTypeDevice);
    CHECK(range_attribute(memory, cudaMemRangeAttributePreferredLocationId) == 0);
}

CLAIM("managed.prefer-host",
      .says = "cudaMemAdvise can make the host the preferred location, and then ignores the id.",
      .sources = {reference("cudaMemAdvise"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefer(memory, first_gpu_location));
    CHECK(prefer(memory, {cudaMemLocationTypeHost, absurd_location_id}) == cudaSuccess);
    CHECK(preferred_location_of(memory) == cudaCpuDeviceId);
    CHECK(preferred_type_of(memory) == cudaMemLocationTypeHost);
}

CLAIM("managed.prefer-numa-node",
      .says = "cudaMemAdvise can make a given NUMA node of the host the preferred location.",
      .sources = {reference("cudaMemAdvise"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "numa-preference-lost",
                  .correction = "cudaMemAdvise can accept a preferred NUMA node that then does not "
                                "read back. The type is cudaMemLocationTypeInvalid and the id "
                                "cudaInvalidDeviceId, though a prefetch to the same node does read "
                                "back. This was seen in a virtual machine, which may play a part.",
                  .seen = {{"default", "cudaMemLocationTypeInvalid, -2"}}}})
{
    const ManagedPages memory;
    const cudaMemLocation node = numa_node_of_gpu();
    CHECK(prefer(memory, node) == cudaSuccess);
    CHECK(preferred_type_of(memory) == cudaMemLocationTypeHostNuma);
    CHECK(range_attribute(memory, cudaMemRangeAttributePreferredLocationId) == node.id);
}

CLAIM("managed.prefer-current-numa-node",
      .says = "cudaMemAdvise can make the calling thread's NUMA node the preferred location, and "
              "then ignores the id.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrHostNumaId) >= 0},
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "numa-preference-lost",
                  .correction = "cudaMemAdvise can accept a preferred NUMA node that then does not "
                                "read back. For the thread's own node the type is "
                                "cudaMemLocationTypeInvalid, as it is when the node is named.",
                  .seen = {{"default", "cudaMemLocationTypeInvalid"}}}})
{
    const ManagedPages memory;
    CHECK(prefer(memory, {cudaMemLocationTypeHostNumaCurrent, absurd_location_id}) == cudaSuccess);
    CHECK(preferred_type_of(memory) == cudaMemLocationTypeHostNuma);
}

CLAIM("managed.preference-unset",
      .says = "cudaMemAdviseUnsetPreferredLocation leaves a range with no preferred location.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(prefer(memory, first_gpu_location));
    CHECK(preferred_location_of(memory) == 0);
    MUST(advise_range(memory, cudaMemAdviseUnsetPreferredLocation));
    CHECK(preferred_location_of(memory) == cudaInvalidDeviceId);
    CHECK(preferred_type_of(memory) == cudaMemLocationTypeInvalid);
}

CLAIM("managed.accessed-by-gpu-or-host",
      .says = "cudaMemAdviseSetAccessedBy records a GPU, or the host whatever the id, as a user of "
              "the range.",
      .sources = {reference("cudaMemAdvise"), reference("cudaMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const auto check_recorded = [](cudaMemLocation location, int id) {
        const ManagedPages memory;
        CHECK(advise_range(memory, cudaMemAdviseSetAccessedBy, location) == cudaSuccess);
        CHECK(accessors_of(memory).front() == id);
    };
    variant("a GPU", [&] { check_recorded(first_gpu_location, 0); });
    variant("the host", [&] {
        check_recorded({cudaMemLocationTypeHost, absurd_location_id}, cudaCpuDeviceId);
    });
}

CLAIM("managed.accessed-by-unset",
      .says = "cudaMemAdviseUnsetAccessedBy removes the user that it names, and leaves the others.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(advise_range(memory, cudaMemAdviseSetAccessedBy, first_gpu_location));
    MUST(advise_range(memory, cudaMemAdviseSetAccessedBy, cpu_location));
    MUST(advise_range(memory, cudaMemAdviseUnsetAccessedBy, first_gpu_location));
    CHECK(accessors_of(memory, 2) == std::vector{cudaCpuDeviceId, cudaInvalidDeviceId});
}

CLAIM("managed.accessed-by-no-numa-node",
      .says = "cudaMemAdviseSetAccessedBy returns cudaErrorInvalidValue for any location but a GPU "
              "or the host as a whole.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    const auto check_refused = [&](cudaMemLocationType type) {
        CHECK(advise_range(memory, cudaMemAdviseSetAccessedBy, {type, 0}) == cudaErrorInvalidValue);
    };
    variant("no type", [&] { check_refused(cudaMemLocationTypeInvalid); });
    variant("a NUMA node", [&] { check_refused(cudaMemLocationTypeHostNuma); });
    variant("the current NUMA node", [&] { check_refused(cudaMemLocationTypeHostNumaCurrent); });
}

CLAIM("managed.advice-rounds-to-pages",
      .says = "cudaMemAdvise widens its range to whole pages of the CPU, and no further.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    MUST(advise_range(memory.two_bytes_across_pages(), cudaMemAdviseSetReadMostly));
    CHECK(read_mostly_of(memory.pages(0)) == 0);
    CHECK(read_mostly_of(memory.pages(1, 2)) == 1);
    CHECK(read_mostly_of(memory.pages(3)) == 0);
}

CLAIM("managed.advice-for-missing-gpu",
      .says = "cudaMemAdvise returns cudaErrorInvalidDevice if advice that needs a GPU names an "
              "ordinal that none has.",
      .sources = {reference("cudaMemAdvise"), reference_type("cudaErrorInvalidDevice")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The text only implies the code, by listing it. cudaMemAdvise "
                                "returns cudaErrorInvalidValue for such an ordinal, where "
                                "cudaMemPrefetchAsync returns cudaErrorInvalidDevice.",
                  .seen = {{"preferred location", "cudaErrorInvalidValue"},
                           {"accessed by", "cudaErrorInvalidValue"}}}})
{
    const ManagedPages memory;
    const auto check_refused = [&](cudaMemoryAdvise advice) {
        CHECK(advise_range(memory, advice, gpu_past_the_last()) == cudaErrorInvalidDevice);
    };
    variant("preferred location", [&] { check_refused(cudaMemAdviseSetPreferredLocation); });
    variant("accessed by", [&] { check_refused(cudaMemAdviseSetAccessedBy); });
}

CLAIM("managed.advice-unknown",
      .says = "cudaMemAdvise returns cudaErrorInvalidValue for advice that it does not define.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .remark = "The text lists the values and the error, and only implies the link.")
{
    CHECK(advise_range(ManagedPages{}, static_cast<cudaMemoryAdvise>(0)) == cudaErrorInvalidValue);
}

CLAIM("managed.advice-for-other-memory",
      .says =
          "cudaMemAdvise refuses to tie device memory to a GPU, or pageable memory that the GPU "
          "cannot reach.",
      .sources = {reference("cudaMemAdvise")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    with_each_unmanaged_range(
        [](ManagedRange range) { check_any_error(prefer(range, first_gpu_location)); });
}
