#include "worker/gpu/context.hpp"

#include "kit/check.hpp"
#include "kit/gpu/binding.hpp"
#include "kit/gpu/contexts.hpp"
#include "kit/gpu/device.hpp"
#include "kit/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cuconform::worker {
namespace {

CUcontext shared_context = nullptr;

/// Whether the thread's stack holds the shared context, and nothing else.
bool is_alone_on_stack()
{
    CUcontext top = nullptr;
    if (kit::current_context() != shared_context || cuCtxPopCurrent(&top) != CUDA_SUCCESS) {
        return false;
    }
    const bool is_alone = kit::current_context() == nullptr;
    return cuCtxPushCurrent(top) == CUDA_SUCCESS && is_alone;
}

std::string leftover_in_driver()
{
    const kit::detail::DriverBalance left = kit::detail::take_driver_balance();
    if (left.contexts > 0) {
        return "it left a context alive";
    }
    if (left.address_ranges > 0) {
        return "it left a range of addresses reserved or mapped";
    }
    return shared_context == nullptr || is_alone_on_stack()
               ? ""
               : "it left the thread's stack of contexts changed";
}

} // namespace

void open_context()
{
    const kit::detail::OwnCalls own;
    MUST(cudaSetDevice(0));
    shared_context = kit::current_context();
}

std::string leftover_error()
{
    const kit::detail::OwnCalls own;
    if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) {
        return kit::text("it left work that failed with ", error);
    }
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        return kit::text("it left ", error, " as the last error");
    }
    return leftover_in_driver();
}

std::string other_work_on_gpu()
{
    const kit::detail::OwnCalls own;
    std::array<double, 5> seconds{};
    for (double& each : seconds) {
        each = kit::seconds_taken([] {
            kit::keep_busy(nullptr, {});
            static_cast<void>(cudaDeviceSynchronize());
        });
    }
    std::ranges::sort(seconds);
    // About 10 µs on an idle GPU, and a rival's turn is 1 ms or more.
    const double milliseconds = cudaGetLastError() == cudaSuccess ? seconds[2] * 1e3 : 0;
    return milliseconds > 0.5
               ? fmt::format("the GPU is busy, and an empty kernel took {:.1f} ms", milliseconds)
               : "";
}

} // namespace cuconform::worker
