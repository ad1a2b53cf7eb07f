#pragma once

#include "kit/compile.hpp"

#include <driver_types.h>

namespace cuconform::kit {

/// Loads compiled PTX, a cubin or a fat binary, runs its `extern "C" kernel(int*)`, and waits.
/// Returns the error of loading or launching it.
cudaError_t run_image(const Compilation& image, int* argument, unsigned blocks = 1,
                      unsigned threads = 1);

/// 90 for sm_90.
int gpu_architecture();

/// The same, but the variant is unsupported unless this build is for that architecture.
int built_architecture_of_gpu();

/// A fat binary whose `kernel` adds 1. A claim that needs it says `.compiles = build_small_module`.
std::string small_module();
void build_small_module();

} // namespace cuconform::kit
