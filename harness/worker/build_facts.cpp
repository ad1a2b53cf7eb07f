#include "worker/build_facts.hpp"

#include "kit/nvcc.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::worker {

model::Environment build_facts()
{
    return {.toolkit = kit::cuda_version_name(CUDART_VERSION),
            .cudart = kit::cuda_version_name(CUDART_VERSION), // main has checked the one loaded
            .nvcc = CUCONFORM_NVCC_VERSION,
            .host_compiler = CUCONFORM_HOST_COMPILER,
            .built_for = CUCONFORM_BUILT_FOR,
            .cuconform_version = CUCONFORM_VERSION};
}

} // namespace cuconform::worker
