#include "green.hpp"

// Groups of unequal sizes, the resources of a stream, and work queues.
namespace {

using Wishes = std::vector<CU_DEV_SM_RESOURCE_GROUP_PARAMS>;

/// A count of 0 asks for as many as can be had.
CU_DEV_SM_RESOURCE_GROUP_PARAMS wish(unsigned count, unsigned coscheduled, unsigned flags = 0)
{
    CU_DEV_SM_RESOURCE_GROUP_PARAMS group{};
    group.smCount = count;
    group.coscheduledSmCount = coscheduled;
    group.flags = flags;
    return group;
}

struct Attempt {
    CUresult result{};
    std::vector<unsigned> sizes{};
    unsigned remainder{};
    Wishes wishes{}; ///< as the call left them
};

Attempt split_gpu(Wishes wishes, unsigned flags = 0)
{
    const CUdevResource all = sms_of_gpu();
    std::vector<CUdevResource> groups(wishes.size());
    CUdevResource remainder{};
    const CUresult result =
        cuDevSmResourceSplit(groups.data(), static_cast<unsigned>(groups.size()), &all, &remainder,
                             flags, wishes.data());
    std::vector<unsigned> sizes(groups.size());
    std::ranges::transform(groups, sizes.begin(), sm_count_in);
    return {result, sizes, sm_count_in(remainder), wishes};
}

unsigned all_sms()
{
    return sms_of_gpu().sm.smCount;
}

void check_unequal_groups()
{
    const Attempt split = split_gpu({wish(10, 2), wish(4, 2)});
    CHECK(split.result == CUDA_SUCCESS);
    CHECK(split.sizes == std::vector{10U, 4U});
    CHECK(split.remainder == all_sms() - 14);
}

void check_discovery()
{
    variant("with the default co-scheduling", [] {
        const Attempt split = split_gpu({wish(0, 0)});
        CHECK(split.sizes.front() > 0);
        CHECK(split.sizes.front() % sms_of_gpu().sm.smCoscheduledAlignment == 0);
        CHECK(split.wishes.front().smCount == split.sizes.front());
        CHECK(split.sizes.front() + split.remainder == all_sms());
    });
    variant("after an earlier group", [] {
        const Attempt split =
            split_gpu({wish(4, 2), wish(0, 2, CU_DEV_SM_RESOURCE_GROUP_BACKFILL)});
        CHECK(split.sizes == std::vector{4U, all_sms() - 4});
        CHECK(split.remainder == 0);
    });
}

void check_rehearsal()
{
    const CUdevResource all = sms_of_gpu();
    Wishes wishes{wish(0, 0)};
    CHECK_SUCCEEDS(cuDevSmResourceSplit(nullptr, 1, &all, nullptr, 0, wishes.data()));
    CHECK(wishes.front().smCount > 0);
    CHECK(wishes.front().smCount == split_gpu({wish(0, 0)}).sizes.front());
}

void check_backfill()
{
    variant("with the flag", [] {
        CHECK(split_gpu({wish(10, 8, CU_DEV_SM_RESOURCE_GROUP_BACKFILL)}).sizes.front() == 10);
    });
    variant("without it", [] { check_any_error(split_gpu({wish(10, 8)}).result); });
}

void check_bad_wishes()
{
    variant("an odd count", [] { check_any_error(split_gpu({wish(5, 2)}).result); });
    variant("more than the input",
            [] { check_any_error(split_gpu({wish(all_sms() + 2, 2)}).result); });
    variant("too many scheduled together",
            [] { check_any_error(split_gpu({wish(0, 64)}).result); });
    variant("a flag", [] { check_any_error(split_gpu({wish(4, 2)}, 1U << 20U).result); });
}

void check_empty_group()
{
    Wishes wishes{wish(0, 2, CU_DEV_SM_RESOURCE_GROUP_BACKFILL), wish(0, 2)};
    variant("with an array for the groups",
            [&] { CHECK(split_gpu(wishes).result == CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION); });
    variant("without one", [&] {
        const CUdevResource all = sms_of_gpu();
        CHECK_SUCCEEDS(cuDevSmResourceSplit(nullptr, 2, &all, nullptr, 0, wishes.data()));
        CHECK(wishes.back().smCount == 0);
    });
}

unsigned sm_count_of_stream(CUstream stream)
{
    CUdevResource sms{};
    CHECK_SUCCEEDS(cuStreamGetDevResource(stream, &sms, CU_DEV_RESOURCE_TYPE_SM));
    return sm_count_in(sms);
}

CUdevResource resource_of_green(CUgreenCtx green, CUdevResourceType type)
{
    CUdevResource resource{};
    CHECK_SUCCEEDS(cuGreenCtxGetDevResource(green, &resource, type));
    CHECK(resource.type == type);
    return resource;
}

CUdevResource balanced_queues(unsigned limit)
{
    CUdevResource queues{};
    queues.type = CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG;
    queues.wqConfig = {gpu, limit, CU_WORKQUEUE_SCOPE_GREEN_CTX_BALANCED};
    return queues;
}

} // namespace

TABLE(.sources = {reference("cuDevSmResourceSplit")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1",
                attribute(cudaDevAttrMultiProcessorCount) >= 16});
ROW("driver.green.structured-split", check_unequal_groups(),
    .says = "cuDevSmResourceSplit gives each group just the number of SMs that it asks for, and "
            "puts the others into the remainder.");
ROW("driver.green.structured-discovery", check_discovery(),
    .says = "For a group that asks for 0 SMs, cuDevSmResourceSplit takes as many as fit after the "
            "earlier groups, and writes that number back.");
ROW("driver.green.structured-rehearsal", check_rehearsal(),
    .says = "Without an array for the groups, cuDevSmResourceSplit still writes back how many SMs "
            "a group would get.");
ROW("driver.green.structured-backfill", check_backfill(),
    .says = "cuDevSmResourceSplit makes a group that is no multiple of its co-scheduled count only "
            "with the flag for backfill.",
    .needs = {compute_capability >= "9.0", attribute(cudaDevAttrIntegrated) == 0});
ROW("driver.green.structured-invalid", check_bad_wishes(),
    .says = "cuDevSmResourceSplit refuses counts outside their documented ranges, and any flag of "
            "its own.");
ROW("driver.green.structured-empty-group", check_empty_group(),
    .says = "cuDevSmResourceSplit returns CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION if no SM is "
            "left for a group, unless it is only asked for the numbers.");

CLAIM("driver.green.sms-of-stream",
      .says = "cuStreamGetDevResource gives the SMs that a stream's work can use.",
      .sources = {reference("cuStreamGetDevResource")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1", attribute(cudaDevAttrMpsEnabled) == 0})
{
    const CUdevResource group = one_sm_group();
    const GreenPartition green{group};
    variant("a green context's stream", [&] {
        CHECK(sm_count_of_stream(StreamInContext{green.context()}) == sm_count_in(group));
    });
    variant("an ordinary stream", [] { CHECK(sm_count_of_stream(Stream{}) == all_sms()); });
}

CLAIM("driver.green.queues-of-stream",
      .says = "cuStreamGetDevResource returns CUDA_ERROR_INVALID_RESOURCE_TYPE when asked for work "
              "queues or their configuration.",
      .sources = {reference("cuStreamGetDevResource")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1"})
{
    const Stream stream;
    const auto check_refused = [&](const char* name, CUdevResourceType type) {
        variant(name, [&] {
            CUdevResource resource{};
            CHECK_FAILS(cuStreamGetDevResource(stream, &resource, type),
                        CUDA_ERROR_INVALID_RESOURCE_TYPE);
        });
    };
    check_refused("the queues", CU_DEV_RESOURCE_TYPE_WORKQUEUE);
    check_refused("their configuration", CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG);
}

CLAIM("driver.green.queue-config-default",
      .says = "cuDeviceGetDevResource and cuCtxGetDevResource give a configuration of work queues "
              "that names the GPU, allows some concurrency, and is shared by all contexts.",
      .sources = {reference("cuDeviceGetDevResource"), reference("cuCtxGetDevResource"),
                  reference_type("CUdevWorkqueueConfigResource")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1"})
{
    constexpr CUdevResourceType type = CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG;
    const auto check_default = [&](const CUdevResource& queues) {
        CHECK(queues.type == type);
        CHECK(queues.wqConfig.device == gpu);
        CHECK(queues.wqConfig.wqConcurrencyLimit > 0);
        CHECK(queues.wqConfig.sharingScope == CU_WORKQUEUE_SCOPE_DEVICE_CTX);
    };
    variant("the GPU's", [&] {
        check_default(OUTPUT_OF(CUdevResource, cuDeviceGetDevResource(gpu, &out, type)));
    });
    variant("the primary context's", [&] {
        check_default(OUTPUT_OF(CUdevResource, cuCtxGetDevResource(current_context(), &out, type)));
    });
}

CLAIM("driver.green.queue-config-reads-back",
      .says =
          "cuGreenCtxGetDevResource gives the configuration of work queues that a green context "
          "was made with.",
      .sources = {reference("cuGreenCtxGetDevResource"),
                  reference_type("CUdevWorkqueueConfigResource")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1"})
{
    const OwnedGreenPartition green = green_context_on({one_sm_group(), balanced_queues(2)});
    const CUdevResource queues = resource_of_green(green, CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG);
    CHECK(queues.wqConfig.wqConcurrencyLimit == 2);
    CHECK(queues.wqConfig.sharingScope == CU_WORKQUEUE_SCOPE_GREEN_CTX_BALANCED);
}

CLAIM("driver.green.queues-are-reusable",
      .says = "The work queues that cuGreenCtxGetDevResource gives for one green context can be "
              "part of another, in which kernels then run.",
      .sources = {reference("cuGreenCtxGetDevResource"),
                  reference_type("CU_DEV_RESOURCE_TYPE_WORKQUEUE")},
      .needs = {toolkit >= "13.1", driver_cuda >= "13.1"})
{
    const DeviceValue<int> stored;
    const SmSplit split = sm_groups(2);
    const OwnedGreenPartition first = green_context_on({split.groups.front(), balanced_queues(2)});
    const CUdevResource queues = resource_of_green(first, CU_DEV_RESOURCE_TYPE_WORKQUEUE);
    if (queues.type != CU_DEV_RESOURCE_TYPE_WORKQUEUE) {
        return;
    }
    const OwnedGreenPartition second = green_context_on({split.groups.back(), queues});
    const StreamInContext stream{OUTPUT_OF(CUcontext, cuCtxFromGreenCtx(&out, second))};
    storing(stored, 7).queue(stream);
    CHECK(stored.read() == 7);
}

CLAIM(
    "driver.green.destroy-detaches-streams",
    .says = "From CUDA 13.1, a stream that cuGreenCtxDestroy left behind can be destroyed, and any "
            "other use of it returns CUDA_ERROR_STREAM_DETACHED.",
    .sources = {reference("cuGreenCtxDestroy")}, .kind = Kind::own_process,
    .needs = {toolkit >= "13.1", driver_cuda >= "13.1"}, .variables = one_queue(), .thorough = true)
{
    MUST(cudaSetDevice(0));
    GreenPartition green;
    auto* const stream = StreamInContext{green.context()}.release();
    MUST(cuGreenCtxDestroy(green.release()));
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result == CUDA_ERROR_STREAM_DETACHED); });
    };
    check_refused("cuStreamQuery", cuStreamQuery(stream));
    check_refused("cuStreamSynchronize", cuStreamSynchronize(stream));
    variant("cuStreamDestroy", [&] { CHECK_SUCCEEDS(cuStreamDestroy(stream)); });
}
