#include "worker/gpu/context.hpp"

#include "kit/check.hpp"
#include "kit/gpu/device.hpp"
#include "kit/measure.hpp"

#include <fmt/format.h>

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
