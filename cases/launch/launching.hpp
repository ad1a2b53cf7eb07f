#pragma once

#include "kit/kit.hpp"

#include <span>

/// One block of one thread in the default stream, unless it says otherwise.
struct LaunchShape {
    dim3 grid{};
    dim3 block{};
    std::size_t shared_bytes{};
    cudaStream_t stream{};
};

inline cudaLaunchAttribute launch_attribute(cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue& value)
{
    cudaLaunchAttribute made{};
    made.id = id;
    made.val = value;
    return made;
}

inline cudaLaunchAttribute clusters_of(dim3 blocks)
{
    return launch_attribute(cudaLaunchAttributeClusterDimension,
                            {.clusterDim = {blocks.x, blocks.y, blocks.z}});
}

inline cudaLaunchConfig_t launch_config(const LaunchShape& shape,
                                        std::span<cudaLaunchAttribute> attributes)
{
    return {shape.grid,   shape.block,       shape.shared_bytes,
            shape.stream, attributes.data(), static_cast<unsigned>(attributes.size())};
}

inline cudaError_t launch_plainly(const KernelCall& call, const LaunchShape& shape = {})
{
    return cleared(cudaLaunchKernel(call.function(), shape.grid, shape.block, call.arguments(),
                                    shape.shared_bytes, shape.stream));
}

inline cudaError_t launch_cooperatively(const KernelCall& call, const LaunchShape& shape = {})
{
    return cleared(cudaLaunchCooperativeKernel(call.function(), shape.grid, shape.block,
                                               call.arguments(), shape.shared_bytes, shape.stream));
}

inline cudaError_t launch_extended(const KernelCall& call, const LaunchShape& shape = {},
                                   std::vector<cudaLaunchAttribute> attributes = {})
{
    const cudaLaunchConfig_t config = launch_config(shape, attributes);
    return cleared(cudaLaunchKernelExC(&config, call.function(), call.arguments()));
}

inline cudaFuncAttributes attributes_of_kernel(const KernelCall& call)
{
    return OUTPUT_OF(cudaFuncAttributes, cudaFuncGetAttributes(&out, call.function()));
}

inline cudaError_t set_for_kernel(const KernelCall& call, cudaFuncAttribute which, int value)
{
    return cleared(cudaFuncSetAttribute(call.function(), which, value));
}

/// Launches a kernel with the attribute into a capture, and reads it from the resulting node.
inline cudaLaunchAttributeValue captured_launch_attribute(const cudaLaunchAttribute& given)
{
    const DeviceValue<int> stored;
    const Stream stream;
    const Capture capture{stream};
    CHECK(launch_extended(storing(stored, 7), {.stream = stream}, {given}) == cudaSuccess);
    const OwnedGraph graph = capture.end();
    cudaLaunchAttributeValue value{};
    for (auto* node : nodes_of(graph)) {
        MUST(cudaGraphKernelNodeGetAttribute(node, given.id, &value));
    }
    return value;
}
