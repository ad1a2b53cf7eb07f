#pragma once

#include "kit/kit.hpp"

#include <cuda/barrier>
#include <cuda_awbarrier_primitives.h>

#include <new>

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

/// Thread 0 constructs it in shared memory. The whole block must call this, once for each type.
template <class Object, class... Arguments>
__device__ Object& shared_by_block(Arguments... arguments)
{
    alignas(Object) __shared__ unsigned char storage[sizeof(Object)];
    if (threadIdx.x == 0) {
        new (storage) Object(arguments...);
    }
    __syncthreads();
    return *reinterpret_cast<Object*>(storage);
}

/// A BlockBarrier or an __mbarrier_t, on the same terms.
template <class Barrier = BlockBarrier>
__device__ Barrier& barrier_for(unsigned arrivals)
{
    if constexpr (std::is_same_v<Barrier, __mbarrier_t>) {
        __shared__ __mbarrier_t barrier;
        if (threadIdx.x == 0) {
            __mbarrier_init(&barrier, arrivals);
        }
        __syncthreads();
        return barrier;
    } else {
        return shared_by_block<Barrier>(arrivals);
    }
}
