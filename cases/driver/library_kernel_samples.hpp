#pragma once

#include "module_samples.hpp"

/// Kernels that differ in what they need. Only `store_7`, `bounded` and `use_shared` are launched.
inline std::string image_of_varied_kernels()
{
    return library_for_all_gpus(R"(
__constant__ int table[64];
extern "C" __global__ void store_7(int* out) { *out = 7; }
extern "C" __global__ void __launch_bounds__(96) bounded(int* out) { *out = 7; }
extern "C" __global__ void use_shared(int* out)
{
    __shared__ volatile int values[512];
    values[threadIdx.x] = 7;
    *out = values[0];
}
extern "C" __global__ void use_constants(int* out) { *out = table[threadIdx.x]; }
extern "C" __global__ void use_local(int* out)
{
    volatile int values[100];
    values[threadIdx.x] = 7;
    *out = values[*out];
}
extern "C" __global__ void take_four(char a, double b, short c, int* out) { *out = a + b + c; }
extern "C" __global__ void take_none() {})",
                                {"-Xptxas=-dlcm=ca"})
        .output;
}

inline void build_varied_kernels()
{
    image_of_varied_kernels();
}

/// One kernel of a library that is loaded afresh, so that nothing set for it outlives the claim.
class FreshLibraryKernel {
public:
    explicit FreshLibraryKernel(const char* name = "store_7",
                                const std::string& image = image_of_varied_kernels())
        : library_{driver_library_from(image)}, kernel_{sample_entry(library_, name)}
    {
        REQUIRE(kernel_ != nullptr);
    }

    [[nodiscard]] CUkernel handle() const { return kernel_; }

    /// In the current context.
    [[nodiscard]] CUfunction function() const
    {
        return OUTPUT_OF(CUfunction, cuKernelGetFunction(&out, kernel_));
    }

    [[nodiscard]] int get(CUfunction_attribute which, CUdevice device = gpu) const
    {
        int value = -99;
        CHECK_SUCCEEDS(cuKernelGetAttribute(&value, which, kernel_, device));
        return value;
    }

    [[nodiscard]] CUresult set(CUfunction_attribute which, int value, CUdevice device = gpu) const
    {
        return cuKernelSetAttribute(which, value, kernel_, device);
    }

    [[nodiscard]] bool runs_with_shared(int bytes) const
    {
        return stored_by_sample(kernel_, {.shared_bytes = static_cast<unsigned>(bytes)}) == 7;
    }

    void prefer(CUfunc_cache preference) const
    {
        CHECK_SUCCEEDS(cuKernelSetCacheConfig(kernel_, preference, gpu));
    }

    /// Shared memory is what limits it.
    [[nodiscard]] int occupancy() const
    {
        return OUTPUT_OF(
            int, cuOccupancyMaxActiveBlocksPerMultiprocessor(&out, function(), 32, 8 * KiB));
    }

private:
    OwnedDriverLibrary library_;
    CUkernel kernel_;
};

inline void check_kernel_keeps_attribute(const FreshLibraryKernel& kernel,
                                         CUfunction_attribute which, const std::vector<int>& values)
{
    for (const int value : values) {
        CHECK_SUCCEEDS(kernel.set(which, value));
        CHECK(kernel.get(which) == value);
        CHECK(attribute_of_sample(kernel.function(), which) == value);
    }
}
