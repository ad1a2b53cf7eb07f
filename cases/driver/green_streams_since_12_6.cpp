#include "green.hpp"

// What came with CUDA 12.5: streams made for a green context, and flags for splitting.
namespace {

int priority_after_asking(CUgreenCtx green, int priority)
{
    OwnedDriverStream stream;
    MUST(cuGreenCtxStreamCreate(stream.put(), green, CU_STREAM_NON_BLOCKING, priority));
    int granted = 99;
    MUST(cuStreamGetPriority(stream, &granted));
    return granted;
}

unsigned size_of_first_group(unsigned least, unsigned flags)
{
    const SmSplit split = split_sms(sms_of_gpu(), least, 1, flags);
    return split.groups.empty() ? 0 : sm_count_in(split.groups.front());
}

} // namespace

CLAIM("driver.green.stream-create",
      .says = "cuGreenCtxStreamCreate makes a non-blocking stream in the green context that it is "
              "given, whichever context is current.",
      .sources = {reference("cuGreenCtxStreamCreate"), reference("cuStreamGetGreenCtx")},
      .needs = {toolkit >= "12.6"})
{
    const GreenPartition green;
    const GreenPartition other;
    const auto check_under = [&](const char* name, CUcontext current) {
        variant(name, [&] {
            OwnedDriverStream stream;
            {
                const Finally restore = same_context_afterwards();
                MUST(cuCtxSetCurrent(current));
                CHECK_SUCCEEDS(
                    cuGreenCtxStreamCreate(stream.put(), green, CU_STREAM_NON_BLOCKING, 0));
            }
            CHECK(OUTPUT_OF(CUgreenCtx, cuStreamGetGreenCtx(stream, &out)) == green.get());
            CHECK(OUTPUT_OF(unsigned, cuStreamGetFlags(stream, &out)) == CU_STREAM_NON_BLOCKING);
        });
    };
    check_under("the primary context", current_context());
    check_under("a created context", spare_context());
    check_under("another green context", other.context());
    check_under("none", nullptr);
}

CLAIM("driver.green.stream-needs-its-flag",
      .says = "cuGreenCtxStreamCreate refuses flags that lack CU_STREAM_NON_BLOCKING.",
      .sources = {reference("cuGreenCtxStreamCreate")}, .needs = {toolkit >= "12.6"})
{
    const GreenPartition green;
    CUstream stream = nullptr; // not owned, since a refusal writes a handle too
    const CUresult result = cuGreenCtxStreamCreate(&stream, green, CU_STREAM_DEFAULT, 0);
    check_any_error(result);
    if (result == CUDA_SUCCESS) {
        cuStreamDestroy(stream);
    }
}

CLAIM("driver.green.stream-priority",
      .says =
          "cuGreenCtxStreamCreate gives a stream the priority that was asked for, or the nearest "
          "one in the context's range.",
      .sources = {reference("cuGreenCtxStreamCreate")},
      .needs = {toolkit >= "12.6", attribute(cudaDevAttrStreamPrioritiesSupported) == 1})
{
    const GreenPartition green;
    int least = 0;
    int greatest = 0;
    MUST(cuCtxGetStreamPriorityRange(&least, &greatest));
    variant("the greatest", [&] { CHECK(priority_after_asking(green, greatest) == greatest); });
    variant("the least", [&] { CHECK(priority_after_asking(green, least) == least); });
    variant("too great", [&] { CHECK(priority_after_asking(green, greatest - 9) == greatest); });
    variant("too little", [&] { CHECK(priority_after_asking(green, least + 9) == least); });
}

CLAIM("driver.green.split-ignoring-clusters",
      .says = "Told to ignore co-scheduling, cuDevSmResourceSplitByCount makes smaller groups than "
              "it otherwise can.",
      .sources = {reference("cuDevSmResourceSplitByCount")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6", compute_capability >= "9.0",
                attribute(cudaDevAttrIntegrated) == 0},
      .remark = "On other GPUs the usual groups may be the smallest already.")
{
    const unsigned finest = size_of_first_group(1, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING);
    CHECK(finest >= 1);
    CHECK(finest < size_of_first_group(1, 0));
    observe("the smallest group", finest);
}

CLAIM("driver.green.split-for-large-clusters",
      .says =
          "From compute capability 9.0, cuDevSmResourceSplitByCount can be told to favour large "
          "clusters, and still gives a group the SMs that were asked for.",
      .sources = {reference("cuDevSmResourceSplitByCount")},
      .needs = {toolkit >= "12.6", driver_cuda >= "12.6", compute_capability >= "9.0",
                attribute(cudaDevAttrMultiProcessorCount) >= 32},
      .remark = "The larger clusters are only attempted, so they are not checked.")
{
    CHECK(size_of_first_group(16, CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE) >= 16);
}
