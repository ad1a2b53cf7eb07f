#include "kit/kit.hpp"

namespace {

__global__ void do_nothing() {}

/// Block 0 faults, and any other block is slow. Each marks its progress before and after.
__global__ void fault_midway(volatile int* illegal, volatile int* progress)
{
    progress[blockIdx.x] = 1;
    __threadfence_system();
    if (blockIdx.x == 0) {
        spin_until([&] { return progress[gridDim.x - 1] == 1; }, 100'000);
        *illegal = 1;
    }
    spin_microseconds(300'000);
    progress[blockIdx.x] = 2;
}

} // namespace

CLAIM("errors.last-error-after-launch",
      .says = "cudaGetLastError, called after a launch, returns the most recent error.",
      .sources = {tutorial::notes("CUDA错误检查"), reference("cudaGetLastError")}, .quick = true)
{
    variant("a good launch", [] {
        do_nothing<<<1, 1>>>();
        CHECK(cudaGetLastError() == cudaSuccess);
    });
    variant("a bad launch after another error", [] {
        REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
        do_nothing<<<1, 4096>>>();
        const cudaError_t last = cudaGetLastError();
        CHECK(last != cudaSuccess);
        CHECK(last != cudaErrorInvalidDevice);
    });
    variant("a good launch after another error", [] {
        REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
        do_nothing<<<1, 1>>>();
        CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
    });
}

CLAIM("errors.kernel-fault-is-asynchronous",
      .says = "A fault inside a kernel is not reported by the launch, but by a later synchronize.",
      .sources = {tutorial::notes("CUDA错误检查")}, .about = {"cudaDeviceSynchronize"},
      .kind = Kind::fault)
{
    const Gate gate;
    store_on_device(illegal_address(), 1);
    CHECK(cudaGetLastError() == cudaSuccess);
    gate.open();
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

CLAIM("errors.fault-stops-kernel", .says = "A kernel stops when it faults.",
      .sources = {tutorial::notes("CUDA错误检查")}, .kind = Kind::fault, .variables = one_queue())
{
    const PinnedArray<int> progress(2);
    const DeviceValue<int> legal;
    int* const target = CONTROL(illegal_address(), legal.data());
    fault_midway<<<2, 1>>>(target, progress);
    REQUIRE(cudaDeviceSynchronize() == (target == legal ? cudaSuccess : cudaErrorIllegalAddress));
    variant("the thread that faulted", [&] { CHECK(progress[0] == 1); });
    variant("another block", [&] { CHECK(progress[1] == 1); });
}

CLAIM("errors.last-error-after-fault",
      .says = "cudaGetLastError retrieves an error that occurred while a kernel ran.",
      .sources = {tutorial::notes("CUDA错误检查")}, .about = {"cudaGetLastError"},
      .kind = Kind::fault, .variables = one_queue(),
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "cudaGetLastError does not ask the GPU. It repeats what an earlier "
                                "runtime call returned, so it says cudaSuccess long after a fault "
                                "unless some call, such as a synchronize, has met the error.",
                  .seen = {{"500 ms after the fault", "cudaSuccess"}}}})
{
    store_on_device(illegal_address(), 1);
    sleep_for(500ms); // any call that waited for the fault would also report it
    variant("500 ms after the fault", [] { CHECK(cudaGetLastError() == cudaErrorIllegalAddress); });
    variant("after a synchronize", [] {
        REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
        CHECK(cudaGetLastError() == cudaErrorIllegalAddress);
    });
}
