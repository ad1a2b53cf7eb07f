#pragma once

#include "resources.hpp"

namespace {

using Floats = std::vector<float>;
using Point = std::array<float, 3>;

/// The arguments of a fetch. A gather takes its channel from `layer`.
struct Place {
    float x{};
    float y{};
    float z{};
    int layer{};
    float level{};
};

template <class Fetch, class Result>
__global__ void fetch_places(Fetch fetch, cudaTextureObject_t texture, const Place* places,
                             Result* results)
{
    results[blockIdx.x] = fetch(texture, places[blockIdx.x]);
}

template <class Result = float, class Fetch>
std::vector<Result> fetched(Fetch fetch, cudaTextureObject_t texture,
                            const std::vector<Place>& places)
{
    const DeviceArray<Place> on_device{places};
    const DeviceArray<Result> results(places.size());
    fetch_places<<<static_cast<unsigned>(places.size()), 1>>>(fetch, texture, on_device.data(),
                                                              results.data());
    return results.read();
}

inline constexpr int side = 4;

} // namespace
