#include "green.hpp"

// cuCtxCreate as toolkit 13 declares it, and the functions that it lets name a context.
namespace {

CUexecAffinityParam limit_of_sms(unsigned count)
{
    return {CU_EXEC_AFFINITY_TYPE_SM_COUNT, {{count}}};
}

CUdevice device_of(CUcontext context)
{
    CUdevice device = -1;
    CHECK_SUCCEEDS(cuCtxGetDevice_v2(&device, context));
    return device;
}

} // namespace

CLAIM("driver.context.create-and-destroy",
      .says = "cuCtxCreate makes a context with the given flags current, on top of the one that "
              "was, and cuCtxDestroy pops it again.",
      .sources = {reference("cuCtxCreate"), reference("cuCtxDestroy")},
      .needs = {toolkit >= "13.0"})
{
    static constexpr unsigned flags = CU_CTX_SCHED_YIELD | CU_CTX_SYNC_MEMOPS;
    auto* const primary = current_context();
    const Finally restore = same_context_afterwards();
    OwnedContext context;
    MUST(cuCtxCreate(context.put(), nullptr, flags, gpu));
    variant("it is new and current", [&] {
        CHECK(context.get() != primary);
        CHECK(current_context() == context.get());
    });
    variant("it has the flags", [] { CHECK(chosen_context_flags() == flags); });
    variant("it lies on the earlier one", [&] {
        auto* const popped = OUTPUT_OF(CUcontext, cuCtxPopCurrent(&out));
        CHECK(current_context() == primary);
        MUST(cuCtxPushCurrent(popped));
    });
    variant("destroying pops it", [&] {
        CHECK_SUCCEEDS(cuCtxDestroy(context.release()));
        CHECK(pop_every_context() == std::vector{primary});
    });
}

CLAIM("driver.context.create-invalid-flags",
      .says = "cuCtxCreate returns CUDA_ERROR_INVALID_VALUE for flags that are no valid "
              "combination.",
      .sources = {reference("cuCtxCreate")}, .needs = {toolkit >= "13.0"})
{
    const auto check_refused = [](const char* name, unsigned flags) {
        variant(name, [&] {
            OwnedContext context;
            CHECK_FAILS(cuCtxCreate(context.put(), nullptr, flags, gpu), CUDA_ERROR_INVALID_VALUE);
        });
    };
    check_refused("two ways of scheduling", CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD);
    check_refused("a bit outside the mask", 1U << 20U);
}

CLAIM("driver.context.create-on-missing-gpu",
      .says = "cuCtxCreate returns CUDA_ERROR_INVALID_DEVICE for a GPU that does not exist.",
      .sources = {reference("cuCtxCreate"), reference_type("CUDA_ERROR_INVALID_DEVICE")},
      .needs = {toolkit >= "13.0"})
{
    check_refuses_missing_gpus([](CUdevice device) {
        OwnedContext context;
        return cuCtxCreate(context.put(), nullptr, 0, device);
    });
}

CLAIM("driver.context.create-with-sm-limit",
      .says = "cuCtxCreate limits a context to the last count of SMs that it is given, rounded up, "
              "or returns CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY where the GPU supports no limit.",
      .sources = {reference("cuCtxCreate"), reference_type("CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrMultiProcessorCount) >= 16},
      .remark = "Limits are supported only under MPS. Rounding is read as adding fewer than 8.",
      .thorough = true)
{
    std::array limits{limit_of_sms(16), limit_of_sms(3)};
    CUctxCreateParams parameters{limits.data(), 2, nullptr};
    OwnedContext context;
    const CUresult result = cuCtxCreate(context.put(), &parameters, 0, gpu);
    if (sm_limit_support() == 0) {
        CHECK(result == CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
        return;
    }
    CHECK(result == CUDA_SUCCESS);
    const CUexecAffinityParam granted =
        OUTPUT_OF(CUexecAffinityParam, cuCtxGetExecAffinity(&out, CU_EXEC_AFFINITY_TYPE_SM_COUNT));
    CHECK(granted.param.smCount.val >= 3);
    CHECK(granted.param.smCount.val < 3 + 8);
}

CLAIM("driver.context.create-in-graphics-unsupported",
      .says = "cuCtxCreate returns CUDA_ERROR_NOT_SUPPORTED for a context inside Direct3D 12 where "
              "the GPU or its driver has no such mode.",
      .sources = {reference("cuCtxCreate")}, .kind = Kind::own_process,
      .needs = {toolkit >= "13.0"}, .variables = one_queue(), .thorough = true)
{
    MUST(cuInit(0));
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED) == 0,
                       "a GPU that cannot run CUDA inside Direct3D 12");
    std::array<std::uint64_t, 64> in_place_of_a_queue{};
    CUctxCigParam graphics{CIG_DATA_TYPE_D3D12_COMMAND_QUEUE, in_place_of_a_queue.data()};
    CUctxCreateParams parameters{nullptr, 0, &graphics};
    OwnedContext context;
    CHECK_FAILS(cuCtxCreate(context.put(), &parameters, 0, gpu), CUDA_ERROR_NOT_SUPPORTED);
}

CLAIM("driver.context.graphics-limits-are-read-only",
      .says = "cuCtxGetLimit tells that an ordinary context is not inside a graphics client, and "
              "cuCtxSetLimit can change neither that nor such a context's shared memory.",
      .sources = {reference_type("CU_LIMIT_CIG_ENABLED"), reference_type("CU_LIMIT_SHMEM_SIZE"),
                  reference("cuCtxGetLimit"), reference("cuCtxSetLimit")},
      .needs = {toolkit >= "13.0"})
{
    variant("reading the mode", [] {
        std::size_t is_enabled = 1;
        CHECK_SUCCEEDS(cuCtxGetLimit(&is_enabled, CU_LIMIT_CIG_ENABLED));
        CHECK(is_enabled == 0);
    });
    variant("setting the mode", [] { check_any_error(cuCtxSetLimit(CU_LIMIT_CIG_ENABLED, 0)); });
    variant("setting the shared memory", [] {
        const int most = driver_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
        check_any_error(cuCtxSetLimit(CU_LIMIT_SHMEM_SIZE, static_cast<std::size_t>(most)));
    });
}

CLAIM("driver.context.device-of-named",
      .says = "cuCtxGetDevice_v2 gives the GPU of the context that it is given, or for null of the "
              "current one.",
      .sources = {reference("cuCtxGetDevice")}, .needs = {toolkit >= "13.0"})
{
    variant("null", [] { CHECK(device_of(nullptr) == gpu); });
    variant("in a thread without a context", [] {
        const Finally restore = same_context_afterwards();
        pop_every_context();
        CHECK(device_of(spare_context()) == gpu);
    });
    variant("while the second GPU is current", [] {
        auto* const primary = current_context();
        open_second_gpu();
        const OnSecondGpu current;
        CHECK(device_of(primary) == gpu);
        CHECK(device_of(nullptr) == 1);
    });
}

CLAIM("driver.context.synchronize-named",
      .says =
          "cuCtxSynchronize_v2 waits for the work of the context that it is given, whichever is "
          "current, or for null of the current one.",
      .sources = {reference("cuCtxSynchronize")}, .needs = {toolkit >= "13.0"})
{
    auto* const primary = current_context();
    const Stream stream{cudaStreamNonBlocking};
    variant("null",
            [&] { check_wait_covers(stream, [] { return cuCtxSynchronize_v2(nullptr); }); });
    variant("while another is current", [&] {
        check_wait_covers(stream, [&, spare = spare_context()] {
            const InContext current{spare};
            return cuCtxSynchronize_v2(primary);
        });
    });
    variant("in a thread without a context", [&] {
        check_wait_covers(stream, [&] {
            return in_another_thread([&] { return cuCtxSynchronize_v2(primary); });
        });
    });
    variant("a green context under it", [&] {
        const GreenPartition green;
        const StreamInContext of_green{green.context()};
        check_wait_covers(of_green, [&] { return cuCtxSynchronize_v2(primary); });
    });
}
