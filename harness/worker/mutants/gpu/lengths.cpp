// Where each copy and memset keeps its length.
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

namespace cuconform::mutants {
namespace {

constexpr const char* runtime_3d = "const struct cudaMemcpy3DParms*";
constexpr const char* runtime_peer_3d = "const struct cudaMemcpy3DPeerParms*";
constexpr const char* node_memset = "const struct cudaMemsetParams*";
constexpr const char* driver_2d = "const CUDA_MEMCPY2D*";
constexpr const char* driver_3d = "const CUDA_MEMCPY3D*";
constexpr const char* extent_type = "struct cudaExtent";

std::optional<std::size_t> length_argument(const Signature& function)
{
    for (const char* name : {"count", "width", "numOps", "ByteCount", "N", "Width"}) {
        if (const auto position = function.find("size_t", name)) {
            return position;
        }
    }
    return std::nullopt;
}

} // namespace

bool has_length(const Signature& function)
{
    return length_argument(function) ||
           std::ranges::any_of(std::array{runtime_3d, runtime_peer_3d, node_memset, driver_2d,
                                          driver_3d, extent_type},
                               [&](const char* type) { return function.find(type).has_value(); });
}

void change_length(const Call& call, std::size_t (*change)(std::size_t))
{
    const Signature& function = call.signature();
    const auto in_extent = [&](auto& copy) { copy.extent.width = change(copy.extent.width); };
    const auto in_bytes = [&](auto& copy) { copy.WidthInBytes = change(copy.WidthInBytes); };
    if (function.find(runtime_3d)) {
        call.proceed_with_changed<cudaMemcpy3DParms>(runtime_3d, in_extent);
    } else if (function.find(runtime_peer_3d)) {
        call.proceed_with_changed<cudaMemcpy3DPeerParms>(runtime_peer_3d, in_extent);
    } else if (function.find(driver_2d)) {
        call.proceed_with_changed<CUDA_MEMCPY2D>(driver_2d, in_bytes);
    } else if (function.find(driver_3d)) {
        call.proceed_with_changed<CUDA_MEMCPY3D>(driver_3d, in_bytes);
    } else if (function.find(node_memset)) {
        call.proceed_with_changed<cudaMemsetParams>(
            node_memset, [&](auto& set) { set.width = change(set.width); });
    } else {
        const auto position = length_argument(function);
        std::size_t& length = position ? call.argument<std::size_t>(*position)
                                       : call.argument<cudaExtent>(extent_type).width;
        length = change(length);
        call.proceed();
    }
}

void stop_short(const Call& call)
{
    change_length(call, [](std::size_t length) { return length / 2; });
}

} // namespace cuconform::mutants
