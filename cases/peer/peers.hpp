#pragma once

#include "kit/kit.hpp"

/// Tries a pair of GPUs with a missing one on each side.
inline void check_refuses_missing_peers(const std::function<cudaError_t(int, int)>& call)
{
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    variant("the first is -1", [&] { CHECK(cleared(call(-1, 0)) == cudaErrorInvalidDevice); });
    variant("the second is the device count",
            [&] { CHECK(cleared(call(0, count)) == cudaErrorInvalidDevice); });
}

/// Asks the driver, as a second witness.
inline bool can_reach_peer(int device, int peer)
{
    int can = 0;
    MUST(cuInit(0));
    MUST(cuDeviceCanAccessPeer(&can, device, peer));
    return can == 1;
}
