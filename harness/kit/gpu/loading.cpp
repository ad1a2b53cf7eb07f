#include "kit/gpu/loading.hpp"

#include "kit/check.hpp"
#include "kit/gpu/kernels.hpp"
#include "kit/recorder.hpp"

#include <dlfcn.h>

#include <vector>

namespace cuconform::kit::detail {
namespace {

void load_kernel(const void* kernel)
{
    cudaFuncAttributes ignored{};
    MUST(cudaFuncGetAttributes(&ignored, kernel));
}

/// False too if the driver lacks the function, as those before CUDA 12.4 do.
template <class... Arguments>
bool driver_does(const char* name, Arguments... arguments)
{
    static void* const libcuda = dlopen("libcuda.so.1", RTLD_LAZY);
    void* const function = libcuda != nullptr ? dlsym(libcuda, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

void load_module_of(const void* kernel)
{
    load_kernel(kernel);
    cudaFunction_t known = nullptr;
    MUST(cudaGetFuncBySymbol(&known, kernel));
    void* module = nullptr;
    unsigned count = 0;
    if (!driver_does("cuFuncGetModule", &module, known) ||
        !driver_does("cuModuleGetFunctionCount", &count, module)) {
        return;
    }
    std::vector<cudaFunction_t> functions(count);
    if (driver_does("cuModuleEnumerateFunctions", functions.data(), count, module)) {
        for (cudaFunction_t function : functions) {
            driver_does("cuFuncLoad", function); // a failure is for its launch to report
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
