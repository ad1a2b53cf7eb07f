#pragma once

#include "kit/kit.hpp"

using OwnedLibrary = Owned<cudaLibrary_t, cudaLibraryUnload>;

inline Compilation library_of_kernels()
{
    return library_for_all_gpus(R"(
__device__ __noinline__ int not_a_kernel(int value) { return value + 1; }
extern "C" __global__ void store_7(int* out) { *out = 7; }
extern "C" __global__ void store_8(int* out) { *out = not_a_kernel(7 + threadIdx.x); }
__global__ void store_9(int* out) { *out = 9; })",
                                {"-Xptxas=-dlcm=ca"});
}

inline void compile_library_of_kernels()
{
    library_of_kernels();
}

inline cudaError_t load_library_into(OwnedLibrary& library, const std::string& code)
{
    return cleared(
        cudaLibraryLoadData(library.put(), code.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
}

inline OwnedLibrary loaded_library(const Compilation& image)
{
    OwnedLibrary library;
    MUST(load_library_into(library, image.output));
    return library;
}

inline cudaKernel_t library_kernel(cudaLibrary_t library, const char* name = "store_7")
{
    cudaKernel_t kernel = nullptr;
    MUST(cudaLibraryGetKernel(&kernel, library, name));
    return kernel;
}

inline cudaFuncAttributes library_kernel_attributes(const void* kernel)
{
    cudaFuncAttributes attributes{};
    MUST(cudaFuncGetAttributes(&attributes, kernel));
    return attributes;
}

/// Launches one thread of a kernel that takes an `int*`.
inline cudaError_t launch_library_kernel(const void* kernel, int* out, std::size_t shared_bytes = 0)
{
    void* argument = static_cast<void*>(&out);
    return cleared(cudaLaunchKernel(kernel, 1, 1, &argument, shared_bytes, nullptr));
}

/// 0 if it cannot be launched.
inline int stored_by_kernel(cudaKernel_t kernel, std::size_t shared_bytes = 0)
{
    const DeviceValue<int> stored;
    if (kernel != nullptr) {
        evidence("the launch", describe(launch_library_kernel(kernel, stored, shared_bytes)));
    }
    return stored.read();
}

/// 0 if the library has no such kernel.
inline int stored_by_library(cudaLibrary_t library, const char* name = "store_7")
{
    cudaKernel_t kernel = nullptr;
    if (library != nullptr) {
        evidence("the look-up", describe(cleared(cudaLibraryGetKernel(&kernel, library, name))));
    }
    return stored_by_kernel(kernel);
}

/// Loading may be lazy, so code that cannot run may be refused as late as its launch.
inline cudaError_t first_error_of_library(cudaError_t of_loading, cudaLibrary_t library,
                                          const char* name = "store_7")
{
    if (of_loading != cudaSuccess) {
        observe("refused by", "the load");
        return of_loading;
    }
    cudaKernel_t kernel = nullptr;
    const cudaError_t of_look_up = cleared(cudaLibraryGetKernel(&kernel, library, name));
    if (of_look_up != cudaSuccess) {
        observe("refused by", "the look-up");
        return of_look_up;
    }
    const DeviceValue<int> stored;
    const cudaError_t of_launch = launch_library_kernel(kernel, stored);
    observe("refused by", of_launch != cudaSuccess ? "the launch" : "nothing");
    return of_launch;
}

/// A kernel that stores 7. `directives` go between its parameters and its body.
inline std::string handwritten_ptx(const std::string& directives = "")
{
    return R"(.version 7.0
.target sm_70
.address_size 64
.visible .entry store_7(.param .u64 out)
)" + directives +
           R"(
{
    .reg .u64 address;
    ld.param.u64 address, [out];
    st.u32 [address], 7;
    ret;
}
)";
}

/// Some driver packages come without the JIT compiler, and a variable can turn it off.
inline void require_jit_compiler()
{
    static const CUresult answer = [] {
        CUmodule module = nullptr;
        synchronize(); // makes the context current
        const CUresult result = cuModuleLoadData(&module, handwritten_ptx().c_str());
        return result == CUDA_SUCCESS ? cuModuleUnload(module) : result;
    }();
    unsupported_unless(answer != CUDA_ERROR_JIT_COMPILER_NOT_FOUND &&
                           answer != CUDA_ERROR_JIT_COMPILATION_DISABLED,
                       "the driver's JIT compiler");
}
