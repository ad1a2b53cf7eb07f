#include "worker/gpu/context.hpp"

#include "kit/check.hpp"
#include "kit/gpu/device.hpp"
#include "kit/measure.hpp"

#include <algorithm>
#include <array>

namespace cuconform::worker {

void open_context()
{
    const kit::detail::OwnCalls own;
    MUST(cudaSetDevice(0));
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
    return "";
}

std::chrono::duration<double> time_of_an_empty_kernel()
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
    return std::chrono::duration<double>{cudaGetLastError() == cudaSuccess ? seconds[2] : 0};
}

} // namespace cuconform::worker
