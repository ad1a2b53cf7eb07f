#include "kit/gpu/image.hpp"

#include "kit/check.hpp"
#include "kit/gpu/device.hpp"
#include "kit/gpu/handles.hpp"

#include <algorithm>
#include <stdexcept>

namespace cuconform::kit {

cudaError_t run_image(const Compilation& image, int* argument, unsigned blocks, unsigned threads)
{
    const detail::OwnCalls own;
    if (image.answer != Nvcc::accepts) {
        throw std::runtime_error{"the image did not compile"};
    }
    MUST(cudaSetDevice(0));
    OwnedModule module;
    CUfunction kernel = nullptr;
    void* parameter = static_cast<void*>(&argument);
    CUresult result = cuModuleLoadData(module.put(), image.output.c_str());
    if (result == CUDA_SUCCESS) {
        result = cuModuleGetFunction(&kernel, module, "kernel");
    }
    if (result == CUDA_SUCCESS) {
        result =
            cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, nullptr, &parameter, nullptr);
    }
    unsupported_unless(result != CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                       "a driver new enough to compile this toolkit's PTX");
    synchronize();
    return runtime_code(result);
}

int gpu_architecture()
{
    return (10 * device_attribute(cudaDevAttrComputeCapabilityMajor)) +
           device_attribute(cudaDevAttrComputeCapabilityMinor);
}

int built_architecture_of_gpu()
{
    const int architecture = gpu_architecture();
    unsupported_unless(std::ranges::count(built_architectures(), architecture) > 0,
                       text("a build for sm_", architecture));
    return architecture;
}

std::string small_module()
{
    return library_for_all_gpus(R"(extern "C" __global__ void kernel(int* n) { atomicAdd(n, 1); })")
        .output;
}

void build_small_module()
{
    small_module();
}

} // namespace cuconform::kit
