#pragma once

#include "kit/kit.hpp"

// What the claims about the driver API share.

/// The GPU under test.
inline constexpr CUdevice gpu = 0;
inline constexpr CUmemLocation on_gpu{CU_MEM_LOCATION_TYPE_DEVICE, gpu};

using OwnedDriverEvent = Owned<CUevent, cuEventDestroy>;
using OwnedDriverHostMemory = Owned<void*, cuMemFreeHost>;
using OwnedDriverArray = Owned<CUarray, cuArrayDestroy>;
using OwnedDriverLibrary = Owned<CUlibrary, cuLibraryUnload>;

inline int driver_attribute(CUdevice_attribute which)
{
    const Unbroken set_up;
    return OUTPUT_OF(int, cuDeviceGetAttribute(&out, which, gpu));
}

/// One of the kit's kernels, as the driver launches it in the current context.
inline CUfunction function_of(const KernelCall& call)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUfunction, cudaGetFuncBySymbol(&out, call.function()));
}
