#include "kit/kit.hpp"

#include <sys/wait.h>
#include <unistd.h>

namespace {

/// What cudaMalloc returns in a child that is forked now.
cudaError_t allocation_after_fork()
{
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    cudaError_t result = cudaErrorUnknown;
    const pid_t child = fork();
    if (child == 0) {
        alarm(10);
        void* memory = nullptr;
        result = cudaMalloc(&memory, 4);
        _exit(write(ends[1], &result, sizeof result) > 0 ? 0 : 1);
    }
    close(ends[1]);
    const bool has_answered = child > 0 && read(ends[0], &result, sizeof result) > 0 &&
                              waitpid(child, nullptr, 0) == child;
    close(ends[0]);
    REQUIRE(has_answered);
    return result;
}

} // namespace

CLAIM("errors.fault-is-sticky",
      .says = "After an illegal address, all further work fails with the same error until the "
              "process is restarted.",
      .sources = {reference_type("cudaErrorIllegalAddress")},
      .about = {"cudaMalloc", "cudaDeviceSynchronize"}, .kind = Kind::fault,
      .variables = one_queue(),
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "After cudaDeviceReset the process still cannot use the GPU, but "
                                "the code changes to cudaErrorDevicesUnavailable.",
                  .seen = {{"an allocation after a reset", "cudaErrorDevicesUnavailable"}}}})
{
    store_on_device(illegal_address(), 1);
    REQUIRE(cleared(runtime_code(cuCtxSynchronize())) == cudaErrorIllegalAddress);
    const auto check_repeats_fault = [](const char* name, cudaError_t result) {
        variant(name, [&] { CHECK(cleared(result) == cudaErrorIllegalAddress); });
    };
    void* memory = nullptr;
    cudaStream_t stream = nullptr;
    const KernelCall call = storing(illegal_address(), 1);
    check_repeats_fault("a synchronize", cudaDeviceSynchronize());
    check_repeats_fault("another synchronize", cudaDeviceSynchronize());
    check_repeats_fault("an allocation", cudaMalloc(&memory, 4));
    check_repeats_fault("a new stream", cudaStreamCreate(&stream));
    check_repeats_fault("a launch", cudaLaunchKernel(call.function(), 1, 1, call.arguments()));

    int count = 0;
    observe("cudaGetLastError, once cleared", cudaGetLastError());
    observe("cudaGetDeviceCount", cleared(cudaGetDeviceCount(&count)));
    observe("cudaDeviceReset", cleared(cudaDeviceReset()));
    check_repeats_fault("an allocation after a reset", cudaMalloc(&memory, 4));
}

CLAIM("errors.forked-child-has-no-gpu",
      .says = "In a child that is forked after CUDA was initialized, cudaMalloc returns "
              "cudaErrorInitializationError.",
      .sources = {observed("Data loaders and servers fork their workers, and recognize this code")},
      .about = {"cudaMalloc"}, .kind = Kind::own_process,
      .remark = "Counting the GPUs is enough: the parent opens no context.")
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    CHECK(allocation_after_fork() == cudaErrorInitializationError);
}
