#include "kit/kit.hpp"

namespace {

int device_of(cudaStream_t stream)
{
    int device = -1;
    MUST(cudaStreamGetDevice(stream, &device));
    return device;
}

} // namespace

CLAIM("streams.device-read-back",
      .says = "cudaStreamGetDevice gives the device of a created stream, and the current device "
              "for a default stream.",
      .sources = {reference("cudaStreamGetDevice")}, .needs = {toolkit >= "12.8"})
{
    variant("a created stream", [] { CHECK(device_of(Stream{}) == 0); });
    variant("stream 0", [] { CHECK(device_of(nullptr) == 0); });
    variant("cudaStreamLegacy", [] { CHECK(device_of(cudaStreamLegacy) == 0); });
    variant("cudaStreamPerThread", [] { CHECK(device_of(cudaStreamPerThread) == 0); });
}

CLAIM("streams.device-fixed-at-creation",
      .says = "A stream belongs to the device that was current when it was created, whichever is "
              "current later.",
      .sources = {reference("cudaStreamGetDevice")}, .needs = {toolkit >= "12.8", gpu_count >= 2})
{
    open_second_gpu();
    const Stream on_first;
    const OnSecondGpu current;
    const Stream on_second;
    CHECK(device_of(on_first) == 0);
    MUST(cudaSetDevice(0));
    CHECK(device_of(on_second) == 1);
}
