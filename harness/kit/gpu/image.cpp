#include "kit/gpu/driver.hpp"

#include "kit/check.hpp"
#include "kit/gpu/device.hpp"
#include "kit/gpu/handles.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace cuconform::kit {
namespace {

cudaError_t unload_module(void* module)
{
    try {
        return call_driver("cuModuleUnload", module);
    } catch (const std::runtime_error&) { // a destructor calls this
        return cudaErrorSymbolNotFound;
    }
}

} // namespace

void* driver_symbol(const char* name)
{
    static void* const libcuda = dlopen("libcuda.so.1", RTLD_LAZY);
    void* const symbol = libcuda != nullptr ? dlsym(libcuda, name) : nullptr;
    if (symbol == nullptr) {
        throw std::runtime_error{text("libcuda has no ", name)};
    }
    return symbol;
}

cudaError_t run_image(const Compilation& image, int* argument, unsigned blocks)
{
    const detail::OwnCalls own;
    if (image.answer != Nvcc::accepts) {
        throw std::runtime_error{"the image did not compile"};
    }
    MUST(cudaSetDevice(0));
    Owned<void*, unload_module> module;
    void* kernel = nullptr;
    void* parameter = static_cast<void*>(&argument);
    cudaError_t result = call_driver("cuModuleLoadData", module.put(), image.output.c_str());
    if (result == cudaSuccess) {
        result = call_driver("cuModuleGetFunction", &kernel, module.get(), "kernel");
    }
    if (result == cudaSuccess) {
        result = call_driver("cuLaunchKernel", kernel, blocks, 1U, 1U, 1U, 1U, 1U, 0U,
                             cudaStream_t{}, &parameter, static_cast<void**>(nullptr));
    }
    unsupported_unless(result != cudaErrorUnsupportedPtxVersion,
                       "a driver new enough to compile this toolkit's PTX");
    synchronize();
    return result;
}

} // namespace cuconform::kit
