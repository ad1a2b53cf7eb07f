#include "kit/gpu/loading.hpp"

#include "kit/check.hpp"
#include "kit/gpu/kernels.hpp"
#include "kit/gpu/libcuda.hpp"
#include "kit/recorder.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace cuconform::kit::detail {
namespace {

void load_kernel(const void* kernel)
{
    cudaFuncAttributes ignored{};
    MUST(cudaFuncGetAttributes(&ignored, kernel));
}

/// Drivers before CUDA 12.4 cannot.
bool can_load_whole_modules()
{
    return std::ranges::all_of(
        std::array{"cuModuleGetFunctionCount", "cuModuleEnumerateFunctions", "cuFuncLoad"},
        [](const char* symbol) { return find_in_libcuda(symbol) != nullptr; });
}

void load_module_of(const void* kernel)
{
    load_kernel(kernel);
    cudaFunction_t known = nullptr;
    MUST(cudaGetFuncBySymbol(&known, kernel));
    CUmodule module = nullptr;
    unsigned count = 0;
    if (!can_load_whole_modules() || cuFuncGetModule(&module, known) != CUDA_SUCCESS ||
        cuModuleGetFunctionCount(&count, module) != CUDA_SUCCESS) {
        return;
    }
    std::vector<CUfunction> functions(count);
    if (cuModuleEnumerateFunctions(functions.data(), count, module) == CUDA_SUCCESS) {
        for (CUfunction function : functions) {
            cuFuncLoad(function); // a failure is for its launch to report
        }
    }
}

} // namespace

void load_kernels_of_running_claim()
{
    const OwnCalls own;
    for (const void* kernel : every_kernel()) {
        load_kernel(kernel);
    }
    void (*kernel)() = Recorder::exists() ? Recorder::current().setting().kernel_of_file : nullptr;
    if (kernel != nullptr) {
        load_module_of(reinterpret_cast<const void*>(kernel));
    }
}

} // namespace cuconform::kit::detail
