#pragma once

#include "driver.hpp"

// Kernels for the claims about functions, launches and occupancy. They take only numbers and write
// to a variable of their module, so that none can fault, whatever becomes of its parameters.

inline Compilation launch_samples_image()
{
    const std::vector<int> architectures = toolkit_architectures();
    Flags flags{"-fatbin", "-Xptxas=-dlcm=ca"};
    for (const int architecture : architectures) {
        const int source = architecture >= 90 ? 90 : architectures.front();
        flags.push_back(text("-gencode=arch=compute_", source, ",code=sm_", architecture));
    }
    return compile(R"(
struct Report {
    unsigned threads;
    uint3 grid, block, cluster;
    unsigned shared_bytes, architecture, tiny, number;
    float real;
    unsigned long long wide;
};
struct Large { unsigned values[8191]; };

__device__ Report seen;
__constant__ unsigned coefficients[300];

__device__ void note_shape()
{
    atomicAdd(&seen.threads, 1);
    seen.grid = gridDim;
    seen.block = blockDim;
    seen.architecture = __CUDA_ARCH__ / 10;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(seen.shared_bytes));
#if __CUDA_ARCH__ >= 900
    seen.cluster = __clusterDim();
#endif
}

__device__ unsigned long long now()
{
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

__global__ void mangled() {}

extern "C" {
__global__ void plain() { note_shape(); }
__global__ void __launch_bounds__(96) bounded_to_96() { note_shape(); }
__global__ void with_constants() { seen.number = coefficients[threadIdx.x]; }
__global__ void with_parameters(unsigned char tiny, unsigned number, float real,
                                unsigned long long wide)
{
    note_shape();
    seen.tiny = tiny;
    seen.number = number;
    seen.real = real;
    seen.wide = wide;
}
__global__ void with_large_parameter(const __grid_constant__ Large large)
{
    for (int index = threadIdx.x; index < 8191; index += blockDim.x) {
        atomicAdd(&seen.number, large.values[index] == index + 1);
    }
}
__global__ void with_static_shared()
{
    volatile __shared__ unsigned char bytes[4096];
    bytes[threadIdx.x] = 7;
    seen.number = bytes[blockIdx.x % 4096];
    note_shape();
}
__global__ void with_local_array()
{
    volatile unsigned values[64];
    values[threadIdx.x % 64] = 7;
    seen.number = values[blockIdx.x % 64];
}
__global__ void with_many_registers()
{
    volatile unsigned* number = &seen.number;
    unsigned held[128];
#pragma unroll
    for (int index = 0; index < 128; ++index) { held[index] = *number; }
#pragma unroll
    for (int index = 0; index < 128; ++index) { *number = held[127 - index]; }
}
// Counts in `number` the blocks that see every block arrive within 200 ms of the first.
__global__ void meet()
{
    if (threadIdx.x == 0) {
        atomicCAS(&seen.wide, 0, now());
        const unsigned long long deadline = atomicAdd(&seen.wide, 0) + 200000000;
        volatile unsigned* arrived = &seen.threads;
        atomicAdd(&seen.threads, 1);
        while (*arrived < gridDim.x && now() < deadline) {}
        atomicAdd(&seen.number, *arrived == gridDim.x);
    }
    __syncthreads();
}
#if __CUDA_ARCH__ >= 900
__global__ void __cluster_dims__(2, 1, 2) in_fixed_clusters() { note_shape(); }
__global__ void __launch_bounds__(32, 1, 2) in_clusters_up_to_2() { note_shape(); }
__global__ void allow_overlap_then_write()
{
    cudaTriggerProgrammaticLaunchCompletion();
    for (int nap = 0; nap < 200; ++nap) { __nanosleep(1000); }
    seen.tiny = 7;
}
__global__ void wait_then_read()
{
    cudaGridDependencySynchronize();
    seen.number = *static_cast<volatile unsigned*>(&seen.tiny);
}
#endif
})",
                   flags);
}

inline void build_launch_samples()
{
    launch_samples_image();
}

using LaunchExtent = std::array<unsigned, 3>;

/// The kernels' `Report`.
struct LaunchReport {
    unsigned threads{};
    LaunchExtent grid{};
    LaunchExtent block{};
    LaunchExtent cluster{};
    unsigned shared_bytes{};
    unsigned architecture{};
    unsigned tiny{};
    unsigned number{};
    float real{};
    unsigned long long wide{};
};

/// Waits for the current context.
inline LaunchReport launch_report_at(CUdeviceptr address)
{
    const Unbroken set_up;
    MUST(cuCtxSynchronize());
    return OUTPUT_OF(LaunchReport, cuMemcpyDtoH(&out, address, sizeof out));
}

/// The kernels in a fresh module, so that nothing set on one outlives its claim.
class LaunchSamples {
public:
    LaunchSamples()
    {
        const Unbroken set_up;
        MUST(cuModuleLoadData(module_.put(), launch_samples_image().output.data()));
    }

    [[nodiscard]] CUmodule module() const { return module_; }

    CUfunction operator[](const char* name) const
    {
        const Unbroken set_up;
        return OUTPUT_OF(CUfunction, cuModuleGetFunction(&out, module_, name));
    }

    /// What the kernels have written since the last call.
    [[nodiscard]] LaunchReport take_report() const
    {
        const Unbroken set_up;
        const auto seen = OUTPUT_OF(CUdeviceptr, cuModuleGetGlobal(&out, nullptr, module_, "seen"));
        const LaunchReport report = launch_report_at(seen);
        MUST(cuMemsetD8(seen, 0, sizeof report));
        MUST(cuCtxSynchronize());
        return report;
    }

private:
    OwnedModule module_;
    Finally drain_{[] { cuCtxSynchronize(); }};
};

/// The same kernels, as CUkernel handles that belong to no context.
class ContextlessLaunchSamples {
public:
    ContextlessLaunchSamples()
    {
        const Unbroken set_up;
        MUST(cuLibraryLoadData(library_.put(), launch_samples_image().output.data(), nullptr,
                               nullptr, 0, nullptr, nullptr, 0));
    }

    CUfunction operator[](const char* name) const
    {
        const Unbroken set_up;
        return reinterpret_cast<CUfunction>(
            OUTPUT_OF(CUkernel, cuLibraryGetKernel(&out, library_, name)));
    }

    /// How many threads have run in a context.
    [[nodiscard]] unsigned threads_in(CUcontext context) const
    {
        const Unbroken set_up;
        const InContext current{context};
        return launch_report_at(
                   OUTPUT_OF(CUdeviceptr, cuLibraryGetGlobal(&out, nullptr, library_, "seen")))
            .threads;
    }

private:
    OwnedDriverLibrary library_;
};

/// The parameters of `with_parameters`, laid out as it takes them.
struct SampleParameters {
    unsigned char tiny = 7;
    unsigned number = 123'456;
    float real = 2.5F;
    unsigned long long wide = 0x1122'3344'5566'7788;
};

inline std::array<void*, 4> pointers_to_each(SampleParameters& parameters)
{
    return {&parameters.tiny, &parameters.number, &parameters.real, &parameters.wide};
}

inline void check_sample_parameters(const LaunchReport& seen, const SampleParameters& given = {})
{
    CHECK(seen.tiny == unsigned{given.tiny});
    CHECK(seen.number == given.number);
    CHECK(seen.real == given.real);
    CHECK(seen.wide == given.wide);
}

/// One block of one thread in stream 0, with no parameters, unless it says otherwise.
struct DriverLaunch {
    LaunchExtent grid{1, 1, 1};
    LaunchExtent block{1, 1, 1};
    unsigned shared_bytes{};
    CUstream stream{};
    void** parameters{};
    void** extra{};
    mutable std::vector<CUlaunchAttribute> attributes{}; ///< a launch may write to them
};

inline CUlaunchAttribute driver_launch_attribute(CUlaunchAttributeID id,
                                                 const CUlaunchAttributeValue& value)
{
    CUlaunchAttribute made{};
    made.id = id;
    made.value = value;
    return made;
}

inline CUlaunchAttribute driver_clusters_of(unsigned x, unsigned y = 1, unsigned z = 1)
{
    return driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                   {.clusterDim = {x, y, z}});
}

/// Valid while `launch` lives.
inline CUlaunchConfig driver_launch_config(const DriverLaunch& launch)
{
    return {launch.grid[0],           launch.grid[1],
            launch.grid[2],           launch.block[0],
            launch.block[1],          launch.block[2],
            launch.shared_bytes,      launch.stream,
            launch.attributes.data(), static_cast<unsigned>(launch.attributes.size())};
}

using DriverLaunchForm = CUresult (*)(CUfunction, const DriverLaunch&);

inline CUresult by_launch_kernel(CUfunction function, const DriverLaunch& launch)
{
    return cuLaunchKernel(function, launch.grid[0], launch.grid[1], launch.grid[2], launch.block[0],
                          launch.block[1], launch.block[2], launch.shared_bytes, launch.stream,
                          launch.parameters, launch.extra);
}

inline CUresult by_launch_kernel_ex(CUfunction function, const DriverLaunch& launch)
{
    const CUlaunchConfig config = driver_launch_config(launch);
    return cuLaunchKernelEx(&config, function, launch.parameters, launch.extra);
}

inline CUresult by_cooperative_launch(CUfunction function, const DriverLaunch& launch)
{
    return cuLaunchCooperativeKernel(function, launch.grid[0], launch.grid[1], launch.grid[2],
                                     launch.block[0], launch.block[1], launch.block[2],
                                     launch.shared_bytes, launch.stream, launch.parameters);
}

/// Starts from a value that no attribute has.
inline int driver_function_attribute(CUfunction function, CUfunction_attribute which)
{
    int value = -99;
    MUST(cuFuncGetAttribute(&value, which, function));
    return value;
}

/// On one multiprocessor.
inline int driver_occupancy(CUfunction function, int threads, std::size_t shared_bytes = 0)
{
    int blocks = -1;
    MUST(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, shared_bytes));
    return blocks;
}

/// A blocking stream of the spare context.
inline OwnedDriverStream launch_stream_in_spare_context()
{
    const Unbroken set_up;
    const InContext other{spare_context()};
    OwnedDriverStream stream;
    MUST(cuStreamCreate(stream.put(), CU_STREAM_DEFAULT));
    return stream;
}
