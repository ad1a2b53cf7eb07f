#pragma once

#include "kit/kit.hpp"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

/// A cluster of no blocks stands for a launch that names none.
inline constexpr dim3 unnamed{0, 0, 0};

inline cudaError_t launch_in_clusters(const KernelCall& call, dim3 cluster)
{
    cudaLaunchAttribute shape{};
    shape.id = cudaLaunchAttributeClusterDimension;
    shape.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaKernelNodeParams kernel = call.node_params();
    const cudaLaunchConfig_t config{kernel.gridDim, kernel.blockDim, 0,
                                    nullptr,        &shape,          cluster.x == 0 ? 0U : 1U};
    return cleared(cudaLaunchKernelExC(&config, call.function(), call.arguments()));
}
