#include "kit/kit.hpp"

namespace {

/// Adds up the indices of every `stride`th block, from the last one down.
__global__ void add_indices(unsigned long long* sum, unsigned stride)
{
    const unsigned index = blockIdx.x + blockIdx.y + blockIdx.z;
    if (((gridDim.x * gridDim.y * gridDim.z) - 1 - index) % stride == 0) {
        atomicAdd(sum, index + 1ULL);
    }
}

void check_runs(dim3 grid, unsigned stride)
{
    const DeviceValue<unsigned long long> sum;
    unsigned long long expected = 0;
    for (long long number = grid.x * grid.y * grid.z; number > 0; number -= stride) {
        expected += static_cast<unsigned long long>(number);
    }
    add_indices<<<grid, CONTROL(1, 2)>>>(sum, stride);
    const bool every_block_ran_once = sum.read() == expected;
    CHECK(every_block_ran_once);
}

unsigned limit_of(cudaDeviceAttr axis)
{
    return static_cast<unsigned>(device_attribute(axis));
}

} // namespace

CLAIM("scale.count.blocks",
      .says = "A grid runs each of its blocks once, with y or z at its limit, or millions along x.",
      .sources = {guide("Technical Specifications per Compute Capability")},
      .remark = "No GPU so far runs 2^31 blocks in the time that a kernel may take here. So x goes "
                "as far as 50 ms allow, and every 4,099th block is counted.")
{
    variant("y", [] { check_runs({1, limit_of(cudaDevAttrMaxGridDimY), 1}, 1); });
    variant("z", [] { check_runs({1, 1, limit_of(cudaDevAttrMaxGridDimZ)}, 1); });
    variant("x", [] {
        constexpr unsigned sample = 1U << 20U;
        const DeviceValue<unsigned long long> ignored;
        const auto launch = [&] { add_indices<<<sample, 1>>>(ignored, 4099); };
        launch();
        const double blocks = std::min(sample * 50 / device_milliseconds(launch),
                                       static_cast<double>(limit_of(cudaDevAttrMaxGridDimX)));
        evidence("blocks", describe(static_cast<unsigned>(blocks)));
        check_runs(static_cast<unsigned>(blocks), 4099);
    });
}
