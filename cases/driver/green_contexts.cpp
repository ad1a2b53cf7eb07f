#include "green.hpp"

namespace {

/// Which of the two it is, or neither. `decoy` is what a call that wrote nothing would leave.
std::string green_context_of(CUstream stream, CUgreenCtx expected, CUgreenCtx decoy)
{
    CUgreenCtx seen = decoy;
    CHECK_SUCCEEDS(cuStreamGetGreenCtx(stream, &seen));
    if (seen == nullptr) {
        return "none";
    }
    return seen == expected ? "the green context" : "another";
}

} // namespace

CLAIM("driver.green.create",
      .says = "cuGreenCtxCreate makes a context with the SMs of its descriptor, as "
              "cuGreenCtxGetDevResource tells, and does not make it current.",
      .sources = {reference("cuGreenCtxCreate"), reference("cuGreenCtxGetDevResource")})
{
    auto* const primary = current_context();
    const auto check_on = [&](const CUdevResource& sms) {
        const OwnedGreenPartition green = green_context_on({sms});
        CHECK(sm_count_of_green(green) == sm_count_in(sms));
        CHECK(current_context() == primary);
    };
    variant("a group", [&] { check_on(one_sm_group()); });
    variant("a larger group", [&] { check_on(one_sm_group(2 * usual_sm_group)); });
    variant("a remainder", [&] { check_on(sm_groups(1).remainder); });
}

CLAIM("driver.green.create-needs-its-flag",
      .says = "cuGreenCtxCreate refuses flags that lack CU_GREEN_CTX_DEFAULT_STREAM.",
      .sources = {reference("cuGreenCtxCreate")})
{
    OwnedGreenPartition green;
    check_any_error(
        cuGreenCtxCreate(green.put(), descriptor_of_resources({one_sm_group()}), gpu, 0));
}

CLAIM("driver.green.missing-gpu",
      .says = "cuDeviceGetDevResource and cuGreenCtxCreate return CUDA_ERROR_INVALID_DEVICE for a "
              "GPU that does not exist.",
      .sources = {reference_type("CUDA_ERROR_INVALID_DEVICE"), reference("cuDeviceGetDevResource"),
                  reference("cuGreenCtxCreate")})
{
    auto* const descriptor = descriptor_of_resources({one_sm_group()});
    variant("its resources", [] {
        CUdevResource sms{};
        check_refuses_missing_gpus([&](CUdevice device) {
            return cuDeviceGetDevResource(device, &sms, CU_DEV_RESOURCE_TYPE_SM);
        });
    });
    variant("a green context", [&] {
        check_refuses_missing_gpus([&](CUdevice device) {
            OwnedGreenPartition green;
            return cuGreenCtxCreate(green.put(), descriptor, device, CU_GREEN_CTX_DEFAULT_STREAM);
        });
    });
}

CLAIM("driver.green.holds-the-primary",
      .says = "cuGreenCtxCreate retains the primary context, and cuGreenCtxDestroy releases it.",
      .sources = {reference("cuGreenCtxCreate"), reference("cuGreenCtxDestroy")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    MUST(cuInit(0));
    const SmSplit split = sm_groups(2);
    REQUIRE(primary_context_activity() == 0);
    OwnedGreenPartition first = green_context_on({split.groups.front()});
    variant("one made", [] { CHECK(primary_context_activity() == 1); });
    OwnedGreenPartition second = green_context_on({split.groups.back()});
    variant("one of two destroyed", [&] {
        CHECK_SUCCEEDS(cuGreenCtxDestroy(first.release()));
        CHECK(primary_context_activity() == 1);
    });
    variant("both destroyed", [&] {
        CHECK_SUCCEEDS(cuGreenCtxDestroy(second.release()));
        CHECK(primary_context_activity() == 0);
    });
}

CLAIM("driver.green.convert",
      .says = "cuCtxFromGreenCtx gives a context that can be made current, and that has the green "
              "context's SMs but the primary context's kernels and memory.",
      .sources = {reference("cuCtxFromGreenCtx"), reference("cuCtxGetDevResource")})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    auto* const function = function_of(call);
    const CUdevResource sms = one_sm_group();
    const GreenPartition green{sms};
    CUcontext context = nullptr;
    CHECK_SUCCEEDS(cuCtxFromGreenCtx(&context, green));
    CHECK(context != nullptr);
    if (context == nullptr) {
        return;
    }
    variant("its SMs", [&] { CHECK(sm_count_of_context(context) == sm_count_in(sms)); });
    variant("as the current one", [&] {
        const Finally restore = same_context_afterwards();
        CHECK_SUCCEEDS(cuCtxSetCurrent(context));
        CHECK(current_context() == context);
        CHECK(OUTPUT_OF(CUdevice, cuCtxGetDevice(&out)) == gpu);
    });
    variant("a kernel", [&] {
        {
            const InContext current{context};
            CHECK_SUCCEEDS(
                cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, call.arguments(), nullptr));
            MUST(cuCtxSynchronize());
        }
        CHECK(stored.read() == 7);
    });
}

CLAIM("driver.green.must-be-converted",
      .says = "cuCtxSetCurrent and other functions that take a context return "
              "CUDA_ERROR_INVALID_CONTEXT for a green one that was not converted.",
      .sources = {reference_type("CUDA_ERROR_INVALID_CONTEXT"), reference("cuCtxSetCurrent")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    MUST(cudaSetDevice(0));
    const GreenPartition green;
    auto* const unconverted = reinterpret_cast<CUcontext>(green.get());
    const auto check_refused = [](const char* name, const std::function<CUresult()>& call) {
        variant(name, [&] {
            const Finally restore = same_context_afterwards();
            CHECK_FAILS(call(), CUDA_ERROR_INVALID_CONTEXT);
        });
    };
    unsigned long long id = 0;
    CUdevResource sms{};
    check_refused("cuCtxSetCurrent", [&] { return cuCtxSetCurrent(unconverted); });
    check_refused("cuCtxPushCurrent", [&] { return cuCtxPushCurrent(unconverted); });
    check_refused("cuCtxGetId", [&] { return cuCtxGetId(unconverted, &id); });
    check_refused("cuCtxGetDevResource",
                  [&] { return cuCtxGetDevResource(unconverted, &sms, CU_DEV_RESOURCE_TYPE_SM); });
}

CLAIM("driver.green.of-stream",
      .says =
          "cuStreamGetGreenCtx gives the green context that was current when a stream was made, "
          "or null if none was.",
      .sources = {reference("cuStreamGetGreenCtx")})
{
    const GreenPartition green;
    const GreenPartition decoy;
    variant("the driver's stream", [&] {
        const StreamInContext stream{green.context()};
        CHECK(green_context_of(stream, green, decoy) == "the green context");
    });
    variant("the runtime's stream", [&] {
        const InContext current{green.context()};
        const Stream stream;
        CHECK(green_context_of(stream, green, decoy) == "the green context");
    });
    variant("a stream of the primary context", [&] {
        const Stream stream;
        const InContext current{green.context()};
        CHECK(green_context_of(stream, green, decoy) == "none");
    });
}

CLAIM("driver.green.of-default-stream",
      .says =
          "For the default stream, cuStreamGetGreenCtx gives the green context that is current, "
          "or null under an ordinary one.",
      .sources = {reference("cuStreamGetGreenCtx")})
{
    const GreenPartition green;
    const GreenPartition decoy;
    const auto check_stream = [&](const char* name, CUstream stream) {
        variant(name, [&] {
            CHECK(green_context_of(stream, green, decoy) == "none");
            const InContext current{green.context()};
            CHECK(green_context_of(stream, green, decoy) == "the green context");
        });
    };
    check_stream("null", nullptr);
    check_stream("CU_STREAM_LEGACY", CU_STREAM_LEGACY);
}

CLAIM("driver.green.synchronize",
      .says = "cuCtxSynchronize waits for a green context's work, whether that context or the "
              "primary one is current.",
      .sources = {reference("cuCtxSynchronize")}, .needs = {driver_cuda >= "12.6"})
{
    const GreenPartition green;
    const StreamInContext stream{green.context()};
    variant("the primary context", [&] { check_wait_covers(stream, cuCtxSynchronize); });
    variant("the green context", [&] {
        check_wait_covers(stream, [&] {
            const InContext current{green.context()};
            return cuCtxSynchronize();
        });
    });
}

CLAIM("driver.green.destroy-strands-streams",
      .says = "Under a driver for CUDA 13.0, every use of a stream that cuGreenCtxDestroy left "
              "behind returns CUDA_ERROR_CONTEXT_IS_DESTROYED, even destroying it.",
      .sources = {reference("cuGreenCtxDestroy")}, .kind = Kind::own_process,
      .needs = {driver_cuda >= "13.0", driver_cuda < "13.1"}, .variables = one_queue(),
      .thorough = true)
{
    MUST(cudaSetDevice(0));
    GreenPartition green;
    auto* const stream = StreamInContext{green.context()}.release();
    MUST(cuGreenCtxDestroy(green.release()));
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result == CUDA_ERROR_CONTEXT_IS_DESTROYED); });
    };
    check_refused("cuStreamQuery", cuStreamQuery(stream));
    check_refused("cuStreamSynchronize", cuStreamSynchronize(stream));
    check_refused("cuStreamDestroy", cuStreamDestroy(stream));
}
