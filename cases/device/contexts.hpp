#pragma once

#include "kit/kit.hpp"

/// Asks the driver, which opens no context to answer.
inline bool is_primary_context_active()
{
    unsigned flags = 0;
    int is_active = 0;
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    return is_active != 0;
}

inline int devices_by_driver()
{
    int count = 0;
    MUST(cuDeviceGetCount(&count));
    return count;
}

/// Tries the ordinals on both sides of the valid ones.
inline void check_refuses_bad_ordinals(const std::function<cudaError_t(int)>& call)
{
    variant("-1", [&] { CHECK(cleared(call(-1)) == cudaErrorInvalidDevice); });
    variant("the device count",
            [&] { CHECK(cleared(call(devices_by_driver())) == cudaErrorInvalidDevice); });
}
