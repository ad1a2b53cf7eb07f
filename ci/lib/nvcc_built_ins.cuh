// What nvcc knows and clang does not, so that ci/tidy can read every case.
#pragma clang system_header

#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#undef __cluster_dims__
#define __cluster_dims__(...)

__device__ float __tanhf(float);

#define DECLARE_WIDE_ATOMICS(scope)                                                                \
    template <class Word>                                                                          \
    __device__ Word atomicExch##scope(Word* word, Word)                                            \
    {                                                                                              \
        return *word;                                                                              \
    }                                                                                              \
    template <class Word>                                                                          \
    __device__ Word atomicCAS##scope(Word* word, Word, Word)                                       \
    {                                                                                              \
        return *word;                                                                              \
    }
DECLARE_WIDE_ATOMICS()
DECLARE_WIDE_ATOMICS(_block)
DECLARE_WIDE_ATOMICS(_system)
#undef DECLARE_WIDE_ATOMICS

enum { __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE };

#define DECLARE_ATOMIC(operation)                                                                  \
    template <class Word>                                                                          \
    __device__ Word __nv_atomic_fetch_##operation(Word*, Word, int, int);
DECLARE_ATOMIC(add)
DECLARE_ATOMIC(sub)
DECLARE_ATOMIC(min)
DECLARE_ATOMIC(max)
DECLARE_ATOMIC(and)
DECLARE_ATOMIC(or)
DECLARE_ATOMIC(xor)
#undef DECLARE_ATOMIC
