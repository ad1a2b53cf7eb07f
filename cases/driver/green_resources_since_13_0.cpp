#include "green.hpp"

namespace {

unsigned long long id_of(CUgreenCtx green, unsigned long long unwritten)
{
    MUST(cuGreenCtxGetId(green, &unwritten));
    return unwritten;
}

CUdevResource sms_as_reported()
{
    sms_of_gpu(); // or the variant is unsupported
    return OUTPUT_OF(CUdevResource, cuDeviceGetDevResource(gpu, &out, CU_DEV_RESOURCE_TYPE_SM));
}

void check_is_aligned(const CUdevResource& sms)
{
    const unsigned alignment = sms.sm.smCoscheduledAlignment;
    CHECK(alignment > 0);
    const bool is_a_multiple = alignment > 0 && sms.sm.smCount % alignment == 0;
    CHECK(is_a_multiple);
    evidence("the resource", text(sms.sm.smCount, " SMs, aligned to ", alignment));
}

void check_split_is_aligned()
{
    const SmSplit split = split_sms(sms_of_gpu(), usual_sm_group, 1);
    variant("a group", [&] { check_is_aligned(split.groups.at(0)); });
    variant("the remainder", [&] { check_is_aligned(split.remainder); });
}

} // namespace

CLAIM("driver.green.split-granularity",
      .says = "cuDevSmResourceSplitByCount rounds a group up to the least size and the alignment "
              "that cuDeviceGetDevResource reports.",
      .sources = {reference("cuDevSmResourceSplitByCount"), reference("cuDeviceGetDevResource")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMultiProcessorCount) >= 16})
{
    const CUdevSmResource rules = sms_as_reported().sm;
    CHECK(rules.minSmPartitionSize > 0);
    CHECK(rules.smCoscheduledAlignment > 0);
    if (rules.smCoscheduledAlignment == 0) {
        return;
    }
    observe("the least size", rules.minSmPartitionSize);
    observe("the alignment", rules.smCoscheduledAlignment);
    for (const unsigned least : {1U, 3U, 9U}) {
        variant(text("at least ", least), [&] {
            const unsigned size = sm_count_in(split_sms(sms_of_gpu(), least, 1).groups.at(0));
            CHECK(size >= rules.minSmPartitionSize);
            CHECK(size % rules.smCoscheduledAlignment == 0);
        });
    }
}

TABLE(.sources = {reference_type("CUdevSmResource")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMultiProcessorCount) >= 16});
ROW("driver.green.count-is-aligned", check_is_aligned(sms_as_reported()),
    .says = "The number of SMs that cuDeviceGetDevResource gives is a multiple of the number that "
            "it says are scheduled together.",
    .sources = {reference("cuDeviceGetDevResource")},
    .errata = {
        {.when = {compute_capability >= "9.0"},
         .kind = ErratumKind::documentation,
         .correction =
             "A whole GPU can have any number of SMs. An H100 reports 132, and an alignment of 8.",
         .seen = {{"default", "false"}}}});
ROW("driver.green.split-is-aligned", check_split_is_aligned(),
    .says = "In each resource from cuDevSmResourceSplitByCount, the number of SMs is a multiple of "
            "the number that it says are scheduled together.",
    .sources = {reference("cuDevSmResourceSplitByCount")},
    .errata = {{.when = {driver_cuda < "13.1"},
                .kind = ErratumKind::fault,
                .correction = "cuDevSmResourceSplitByCount leaves smCoscheduledAlignment at 0 in "
                              "what it gives. libcuda 595 fills it in.",
                .seen = {{"a group", "0, false"}, {"the remainder", "0, false"}}}});

CLAIM(
    "driver.green.descriptor-joins-remainder",
    .says = "cuDevResourceGenerateDesc joins a group with the remainder of its split, and a green "
            "context made from it has the SMs of both.",
    .sources = {reference("cuDevResourceGenerateDesc"), reference("cuGreenCtxGetDevResource")},
    .needs = {toolkit >= "13.0"}, .remark = "From CUDA 13.1 the two must also have one alignment.")
{
    const SmSplit split = sm_groups(2);
    const CUdevResource& group = split.groups.front();
    unsupported_unless(OUTPUT_OF(int, cuDriverGetVersion(&out)) < 13'010 ||
                           group.sm.smCoscheduledAlignment ==
                               split.remainder.sm.smCoscheduledAlignment,
                       "a remainder that is aligned as the groups are");
    const OwnedGreenPartition green = green_context_on({group, split.remainder});
    CHECK(sm_count_of_green(green) == sm_count_in(group) + sm_count_in(split.remainder));
}

CLAIM("driver.green.id",
      .says = "cuGreenCtxGetId gives each green context a lasting number that no other has, or has "
              "had.",
      .sources = {reference("cuGreenCtxGetId")}, .needs = {toolkit >= "13.0"})
{
    const unsigned long long of_destroyed = id_of(GreenPartition{}, 0);
    const GreenPartition green;
    const GreenPartition other;
    const bool is_stable = id_of(green, 1) == id_of(green, 2);
    const bool is_distinct = id_of(green, 0) != id_of(other, 0);
    const bool is_new = id_of(green, 0) != of_destroyed && id_of(other, 0) != of_destroyed;
    CHECK(is_stable);
    CHECK(is_distinct);
    CHECK(is_new);
}

CLAIM("driver.green.id-of-null",
      .says = "cuGreenCtxGetId takes null to mean the green context that is current.",
      .sources = {reference("cuGreenCtxGetId")}, .needs = {toolkit >= "13.0"})
{
    const GreenPartition green;
    unsigned long long id = 0;
    observe("under the primary context", cuGreenCtxGetId(nullptr, &id));
    const InContext current{green.context()};
    const bool is_that_of_current = id_of(nullptr, 1) == id_of(green, 2);
    CHECK(is_that_of_current);
}
