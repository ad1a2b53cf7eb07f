#pragma once

#include <cuda.h>

// The driver functions that a case can call: those of cuda.h, and these, which some toolkits leave
// out. The build defines each so that it is bound when first called: see cmake/Generate.cmake.
// NOLINTBEGIN(readability-identifier-naming)

#if CUDA_VERSION >= 13000
extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned int flags, CUdevice device);
#endif

#if CUDA_VERSION < 12090
extern "C" CUresult cuLogsDumpToMemory(unsigned int* from, char* buffer, size_t* size,
                                       unsigned int flags);
#endif

// NOLINTEND(readability-identifier-naming)
