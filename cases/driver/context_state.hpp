#pragma once

#include "driver.hpp"

// What the claims about contexts and devices read, and put back.

/// The runtime must hold it already.
inline CUcontext runtimes_primary_context()
{
    const Unbroken set_up;
    auto* const context = OUTPUT_OF(CUcontext, cuDevicePrimaryCtxRetain(&out, gpu));
    MUST(cuDevicePrimaryCtxRelease(gpu));
    return context;
}

/// Empties the thread's stack, and gives what it held from the top down.
inline std::vector<CUcontext> pop_every_context()
{
    const Unbroken set_up;
    std::vector<CUcontext> popped;
    CUcontext top = nullptr;
    while (cuCtxGetCurrent(&top) == CUDA_SUCCESS && top != nullptr &&
           cuCtxPopCurrent(&top) == CUDA_SUCCESS) {
        popped.push_back(top);
    }
    return popped;
}

/// Leaves the context that is now current as the only one on the thread's stack.
inline Finally same_context_afterwards()
{
    return Finally{[context = current_context()] {
        pop_every_context();
        cuCtxPushCurrent(context);
    }};
}

/// The flags that are always in force.
inline constexpr unsigned implicit_context_flags = CU_CTX_MAP_HOST | CU_CTX_LMEM_RESIZE_TO_MAX;

/// The current context's, less those that are always in force.
inline unsigned chosen_context_flags()
{
    unsigned flags = ~0U;
    MUST(cuCtxGetFlags(&flags));
    return flags & ~implicit_context_flags;
}

/// For the context that is current now, and must be so again by then.
inline Finally same_context_flags_afterwards()
{
    const Unbroken set_up;
    const unsigned flags = OUTPUT_OF(unsigned, cuCtxGetFlags(&out)) & ~unsigned{CU_CTX_MAP_HOST};
    return Finally{[flags, is_primary = current_context() == runtimes_primary_context()] {
        cuCtxSetFlags(flags);
        if (is_primary) {
            cuDevicePrimaryCtxSetFlags(gpu, flags);
        }
    }};
}

inline std::size_t context_limit(CUlimit limit)
{
    std::size_t value = 123'456'789; // right for no limit
    MUST(cuCtxGetLimit(&value, limit));
    return value;
}

inline Finally same_context_limit_afterwards(CUlimit limit)
{
    const Unbroken set_up;
    return Finally{[limit, value = context_limit(limit)] { cuCtxSetLimit(limit, value); }};
}

/// 1 or 0.
inline int primary_context_activity()
{
    unsigned flags = 0;
    int is_active = -1;
    MUST(cuDevicePrimaryCtxGetState(gpu, &flags, &is_active));
    return is_active;
}

inline int sm_limit_support()
{
    int is_supported = -1;
    MUST(cuDeviceGetExecAffinitySupport(&is_supported, CU_EXEC_AFFINITY_TYPE_SM_COUNT, gpu));
    return is_supported;
}

/// Tells whether an allocation still exists, even if another has taken its address.
class AllocationWitness {
public:
    explicit AllocationWitness(CUdeviceptr address) : address_{address} { MUST(identify(&id_)); }

    [[nodiscard]] bool exists() const
    {
        unsigned long long id = 0;
        return identify(&id) == CUDA_SUCCESS && id == id_;
    }

private:
    CUresult identify(unsigned long long* id) const
    {
        const Unbroken set_up;
        return cuPointerGetAttribute(id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address_);
    }

    CUdeviceptr address_;
    unsigned long long id_ = 0;
};

/// Tries the numbers on both sides of those that name a GPU.
inline void check_refuses_missing_gpus(const std::function<CUresult(CUdevice)>& call)
{
    const int count = [] {
        const Unbroken set_up;
        return OUTPUT_OF(int, cuDeviceGetCount(&out));
    }();
    variant("-3", [&] { CHECK_FAILS(call(-3), CUDA_ERROR_INVALID_DEVICE); }); // -1 is CU_DEVICE_CPU
    variant("the device count", [&] { CHECK_FAILS(call(count), CUDA_ERROR_INVALID_DEVICE); });
}

/// Checks that work in `stream` is over once `wait` has returned.
inline void check_wait_covers(CUstream stream, const std::function<CUresult()>& wait)
{
    const Finally finish{[&] { cuStreamSynchronize(stream); }};
    keep_busy(stream, 2ms);
    CHECK_SUCCEEDS(wait());
    CHECK(cuStreamQuery(stream) == CUDA_SUCCESS);
}
