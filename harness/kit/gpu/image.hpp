#pragma once

#include "kit/compile.hpp"
#include "kit/describe.hpp"

#include <driver_types.h>

// The little of the driver API that claims about the runtime need as a second witness.
namespace cuconform::kit {

void* driver_symbol(const char* name);

/// Calls libcuda by exported name, such as "cuCtxCreate_v2". The arguments must have the
/// function's own types. The driver numbers its errors as the runtime does.
template <class... Arguments>
cudaError_t call_driver(const char* name, Arguments... arguments)
{
    return reinterpret_cast<cudaError_t (*)(Arguments...)>(driver_symbol(name))(arguments...);
}

/// Loads compiled PTX, a cubin or a fat binary, runs its `extern "C" kernel(int*)` in one-thread
/// blocks, and waits. Returns the error of loading or launching it.
cudaError_t run_image(const Compilation& image, int* argument, unsigned blocks = 1);

} // namespace cuconform::kit
