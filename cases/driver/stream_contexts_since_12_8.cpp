#include "green.hpp"
#include "stream_set_up.hpp"

namespace {

OwnedDriverStream stream_of_green(CUgreenCtx green)
{
    const Unbroken set_up;
    OwnedDriverStream stream;
    MUST(cuGreenCtxStreamCreate(stream.put(), green, CU_STREAM_NON_BLOCKING, 0));
    return stream;
}

void check_contexts_of(CUstream stream, CUcontext regular, CUgreenCtx green)
{
    CUcontext seen = nullptr;
    auto* seen_green = reinterpret_cast<CUgreenCtx>(&seen); // not null, and no context
    CHECK_SUCCEEDS(cuStreamGetCtx_v2(stream, &seen, &seen_green));
    CHECK(seen == regular);
    CHECK(seen_green == green);
}

CUresult asking_for_contexts(CUstream stream)
{
    CUcontext regular = nullptr;
    CUgreenCtx green = nullptr;
    return cuStreamGetCtx_v2(stream, &regular, &green);
}

} // namespace

CLAIM("driver.stream.device",
      .says = "cuStreamGetDevice gives the device that a stream belongs to.",
      .sources = {reference("cuStreamGetDevice")}, .needs = {toolkit >= "12.8"})
{
    const auto device_of = [](CUstream stream) {
        CUdevice device = -1;
        MUST(cuStreamGetDevice(stream, &device));
        return device;
    };
    variant("a created stream", [&] { CHECK(device_of(Stream{}) == gpu); });
    variant("a stream of another context",
            [&] { CHECK(device_of(stream_of_spare_context()) == gpu); });
    variant("stream 0", [&] { CHECK(device_of(nullptr) == gpu); });
    variant("a stream of another GPU", [&] {
        open_second_gpu();
        const Stream stream = [] {
            const OnSecondGpu current;
            return Stream{};
        }();
        CHECK(device_of(stream) == 1);
    });
}

CLAIM("driver.stream.regular-has-no-green-context",
      .says =
          "For a stream of a regular context, cuStreamGetCtx_v2 gives that context and no green "
          "one.",
      .sources = {reference("cuStreamGetCtx")}, .needs = {toolkit >= "12.8"})
{
    const Stream stream;
    variant("a created stream", [&] { check_contexts_of(stream, current_context(), nullptr); });
    variant("a stream of another context",
            [] { check_contexts_of(stream_of_spare_context(), spare_context(), nullptr); });
    variant("stream 0", [] { check_contexts_of(nullptr, current_context(), nullptr); });
    variant("stream 0 with no context", [] {
        CHECK(in_another_thread([] { return asking_for_contexts(nullptr); }) ==
              CUDA_ERROR_INVALID_CONTEXT);
    });
}

CLAIM("driver.stream.green-has-both-contexts",
      .says = "For a stream of a green context, cuStreamGetCtx_v2 gives that context and the "
              "device's primary one.",
      .sources = {reference("cuStreamGetCtx")}, .needs = {toolkit >= "12.8", driver_cuda >= "12.5"})
{
    const GreenPartition green;
    auto* const primary = current_context();
    variant("a created stream", [&] { check_contexts_of(stream_of_green(green), primary, green); });
    const InContext current{green.context()};
    variant("stream 0", [&] { check_contexts_of(nullptr, primary, green); });
    variant("CU_STREAM_LEGACY", [&] { check_contexts_of(CU_STREAM_LEGACY, primary, green); });
}

CLAIM("driver.stream.green-has-no-per-thread-stream",
      .says = "While a green context is current, cuStreamGetCtx_v2 returns "
              "CUDA_ERROR_INVALID_HANDLE for CU_STREAM_PER_THREAD.",
      .sources = {reference("cuStreamGetCtx")}, .needs = {toolkit >= "12.8", driver_cuda >= "12.5"})
{
    const GreenPartition green;
    const InContext current{green.context()};
    CHECK(asking_for_contexts(CU_STREAM_PER_THREAD) == CUDA_ERROR_INVALID_HANDLE);
}

CLAIM("driver.stream.green-as-one-context",
      .says = "For a stream of a green context, cuStreamGetCtx gives what cuCtxFromGreenCtx gives.",
      .sources = {reference("cuStreamGetCtx")}, .needs = {toolkit >= "12.8", driver_cuda >= "13.0"})
{
    const GreenPartition green;
    CUcontext context = nullptr;
    CHECK_SUCCEEDS(cuStreamGetCtx(stream_of_green(green), &context));
    CHECK(context == green.context());
}
