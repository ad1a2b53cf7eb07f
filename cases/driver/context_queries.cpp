#include "context_state.hpp"

namespace {

unsigned long long id_of(CUcontext context, unsigned long long unwritten)
{
    MUST(cuCtxGetId(context, &unwritten));
    return unwritten;
}

unsigned api_version_of(CUcontext context, unsigned unwritten)
{
    MUST(cuCtxGetApiVersion(context, &unwritten));
    return unwritten;
}

void in_both_contexts(const std::function<void()>& check)
{
    variant("the primary context", check);
    variant("a created context", [&] {
        const InContext current{spare_context()};
        check();
    });
}

std::vector<int> priority_range_by_runtime()
{
    int least = 0;
    int greatest = 0;
    MUST(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    return {least, greatest};
}

} // namespace

CLAIM("driver.context.device", .says = "cuCtxGetDevice gives the GPU of the current context.",
      .sources = {reference("cuCtxGetDevice")})
{
    const auto check_is_on = [](CUdevice expected) {
        CUdevice device = -1;
        CHECK_SUCCEEDS(cuCtxGetDevice(&device));
        CHECK(device == expected);
    };
    in_both_contexts([&] { check_is_on(gpu); });
    variant("a context on the second GPU", [&] {
        open_second_gpu();
        const OnSecondGpu current;
        check_is_on(1);
    });
}

CLAIM("driver.context.id",
      .says = "cuCtxGetId gives each context a number of its own, and the same one every time.",
      .sources = {reference("cuCtxGetId")})
{
    const bool is_stable = id_of(spare_context(), 1) == id_of(spare_context(), 2);
    const bool is_distinct = id_of(spare_context(), 1) != id_of(current_context(), 1);
    CHECK(is_stable);
    CHECK(is_distinct);
}

CLAIM("driver.context.id-of-null", .says = "cuCtxGetId takes null to mean the current context.",
      .sources = {reference("cuCtxGetId")})
{
    in_both_contexts([] {
        const bool is_that_of_current = id_of(nullptr, 1) == id_of(current_context(), 2);
        CHECK(is_that_of_current);
    });
}

CLAIM("driver.context.id-is-not-reused",
      .says = "cuCtxGetId does not give a new context the number of one that was destroyed.",
      .sources = {reference("cuCtxGetId")}, .kind = Kind::own_process, .variables = one_queue(),
      .thorough = true)
{
    MUST(cuInit(0));
    const auto id_of_brief_context = [] {
        OwnedContext context;
        MUST(cuCtxCreate_v2(context.put(), 0, gpu));
        return id_of(context, 0);
    };
    const unsigned long long first = id_of_brief_context();
    const bool is_new = id_of_brief_context() != first;
    CHECK(is_new);
}

CLAIM("driver.context.api-version",
      .says = "cuCtxGetApiVersion gives the version of a context, or for null of the current one.",
      .sources = {reference("cuCtxGetApiVersion"),
                  reference_section("Interactions with the CUDA Driver API")},
      .remark = "The runtime works in both contexts, and cannot in one of version 3010, so theirs "
                "must be later. It need not be the driver's version.")
{
    in_both_contexts([] {
        const unsigned version = api_version_of(current_context(), 0);
        CHECK(version > 3010);
        CHECK(api_version_of(nullptr, 1) == version);
        observe("the version", version);
    });
}

CLAIM("driver.context.synchronize",
      .says = "cuCtxSynchronize returns only when the work in every stream of the current context "
              "is over.",
      .sources = {reference("cuCtxSynchronize")})
{
    variant("the default stream", [] { check_wait_covers(nullptr, cuCtxSynchronize); });
    variant("a non-blocking stream", [] {
        const Stream stream{cudaStreamNonBlocking};
        check_wait_covers(stream, cuCtxSynchronize);
    });
    variant("the per-thread stream",
            [] { check_wait_covers(CU_STREAM_PER_THREAD, cuCtxSynchronize); });
}

CLAIM("driver.context.priority-range",
      .says = "cuCtxGetStreamPriorityRange gives the least and the greatest priority, of which the "
              "greatest is the lower number, or two zeros on a GPU without priorities.",
      .sources = {reference("cuCtxGetStreamPriorityRange")})
{
    int least = -99;
    int greatest = 99;
    CHECK_SUCCEEDS(cuCtxGetStreamPriorityRange(&least, &greatest));
    const std::vector range{least, greatest};
    CHECK(range == priority_range_by_runtime());
    if (driver_attribute(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED) == 1) {
        CHECK(greatest < least);
    } else {
        CHECK(range == std::vector{0, 0});
    }
    observe("the range", range);
}

CLAIM("driver.context.priority-range-in-part",
      .says = "cuCtxGetStreamPriorityRange takes null for an end of the range that is not wanted.",
      .sources = {reference("cuCtxGetStreamPriorityRange")})
{
    const std::vector<int> range = priority_range_by_runtime();
    variant("the least alone", [&] {
        int least = 99;
        CHECK_SUCCEEDS(cuCtxGetStreamPriorityRange(&least, nullptr));
        CHECK(least == range.front());
    });
    variant("the greatest alone", [&] {
        int greatest = 99;
        CHECK_SUCCEEDS(cuCtxGetStreamPriorityRange(nullptr, &greatest));
        CHECK(greatest == range.back());
    });
}

CLAIM("driver.context.affinity-without-limit",
      .says =
          "For a context that was given no limit, cuCtxGetExecAffinity reports all of the GPU's "
          "SMs, unless it refuses because the GPU supports no such limit.",
      .sources = {reference("cuCtxGetExecAffinity"),
                  reference_type("CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0})
{
    CUexecAffinityParam affinity{};
    const CUresult result = cuCtxGetExecAffinity(&affinity, CU_EXEC_AFFINITY_TYPE_SM_COUNT);
    observe("the answer", result);
    if (result == CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY) {
        CHECK(sm_limit_support() == 0);
        return;
    }
    CHECK(result == CUDA_SUCCESS);
    CHECK(static_cast<int>(affinity.param.smCount.val) ==
          driver_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
}

CLAIM("driver.context.always-maps-host",
      .says = "cuMemHostGetDevicePointer can map pinned memory in any context, even one that was "
              "not given CU_CTX_MAP_HOST.",
      .sources = {reference_type("CU_CTX_MAP_HOST"), reference("cuMemHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1},
      .remark = "The flag's own entry says so. The text of cuCtxCreate still demands the flag.")
{
    in_both_contexts([] {
        OwnedDriverHostMemory memory;
        MUST(cuMemHostAlloc(memory.put(), 4, CU_MEMHOSTALLOC_DEVICEMAP));
        CUdeviceptr mapped = 0;
        CHECK_SUCCEEDS(cuMemHostGetDevicePointer(&mapped, memory, 0));
        const bool is_that_memory =
            mapped ==
            OUTPUT_OF(CUdeviceptr, cuPointerGetAttribute(&out, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                                         driver_address(memory)));
        CHECK(is_that_memory);
    });
}
