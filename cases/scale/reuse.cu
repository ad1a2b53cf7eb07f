#include "kit/kit.hpp"

namespace {

/// Holds a block for a while, and notices if anyone else writes to it.
__global__ void occupy(volatile unsigned* block, unsigned tenant, int* intrusions)
{
    *block = tenant;
    spin_microseconds(20);
    if (*block != tenant) {
        atomicAdd(intrusions, 1);
    }
}

} // namespace

CLAIM("scale.order.allocation",
      .says =
          "Stream-ordered allocation never gives a block to one stream while another still uses "
          "it, in thousands of tries, also from eight threads at once.",
      .sources = {guide("Memory Reuse Policies")},
      .needs = {attribute(cudaDevAttrMemoryPoolsSupported) == 1})
{
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    OwnedPool pool;
    MUST(cudaMemPoolCreate(pool.put(), &properties));
    std::uint64_t everything =
        UINT64_MAX; // so that no block is unmapped, however early it is freed
    MUST(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
    const bool frees_in_order = CONTROL(true, false);
    const auto check_tries = [&](unsigned threads, unsigned tries) {
        const DeviceValue<int> intrusions;
        in_threads(threads, [&](unsigned thread) {
            const std::array streams{Stream{cudaStreamNonBlocking}, Stream{cudaStreamNonBlocking}};
            for (unsigned at = 0; at < tries; ++at) {
                const Stream& own = streams.at(at % 2);
                void* block = nullptr;
                MUST(cudaMallocFromPoolAsync(&block, KiB, pool, own));
                occupy<<<1, 1, 0, own>>>(static_cast<unsigned*>(block), (thread * tries) + at,
                                         intrusions);
                MUST(cudaFreeAsync(block, frees_in_order ? own : streams.at(1 - (at % 2))));
            }
        });
        const bool was_shared = intrusions.read() > 0;
        CHECK(was_shared == false);
    };
    variant("one thread", [&] { check_tries(1, 2048); });
    variant("8 threads", [&] { check_tries(8, 256); });
}
