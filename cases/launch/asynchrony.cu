#include "kit/kit.hpp"

namespace {

__global__ void do_nothing() {}

} // namespace

CLAIM("launch.returns-before-kernel-ends",
      .says = "A launch returns to the host while the kernel is still running.",
      .sources = {tutorial::notes("核函数(kernel)")}, .about = {"cudaLaunchKernel"}, .quick = true)
{
    variant("a kernel that waits for the host", [] {
        const Gate gate; // itself a kernel
        gate.wait_until_reached();
        CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
    });
    variant("a kernel queued behind another", [] {
        const Gate gate;
        CHECK(gate.while_closed([] { do_nothing<<<1, 1>>>(); }) == Call::returns);
    });
}

CLAIM("launch.device-synchronize-waits-for-all",
      .says = "cudaDeviceSynchronize blocks until the work of every stream is done.",
      .sources = {tutorial::basics("Hello world，Cuda in C"), reference("cudaDeviceSynchronize")})
{
    const auto waits_for = [](cudaStream_t stream) {
        const PinnedArray<int> written(1);
        const Gate gate{stream};
        store_on_device(written, 7, stream);
        CHECK(gate.while_closed([] { MUST(cudaDeviceSynchronize()); }, little_patience) ==
              Call::blocks);
        CHECK(written[0] == 7);
    };
    variant("the default stream", [&] { waits_for(nullptr); });
    variant("the per-thread stream", [&] { waits_for(cudaStreamPerThread); });
    variant("a created stream", [&] { waits_for(Stream{}); });
    variant("a non-blocking stream", [&] { waits_for(Stream{cudaStreamNonBlocking}); });
}
