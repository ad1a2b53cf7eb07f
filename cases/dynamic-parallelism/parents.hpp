#pragma once

#include "kit/kit.hpp"

// The worker is not built with -rdc, so the kernels are linked with the device runtime apart from
// it. Their arguments choose what they do, and one compilation serves every claim and control.

/// A stream of the launching grid. The named ones exist only in the topmost.
enum class Into : std::uint8_t { implicit, per_thread, fire_and_forget, tail, named, other };

enum class Deed : std::uint8_t { launch, note, record, wait };

/// One thing that the parent does. A launch ends with some grid noting `number` in the log.
struct ParentStep {
    Deed deed = Deed::launch;
    Into stream = Into::implicit;
    int number = 0;
    unsigned microseconds = 0;    ///< pass before the number is noted
    int generations = 0;          ///< how many grids hand the job on, before one does it
    Into onward = Into::implicit; ///< where they launch
    unsigned thread = 0;
    cudaError_t result = cudaErrorUnknown;
};

struct GridLog {
    int count;
    int numbers[8];
};

struct ChildShape {
    dim3 grid;
    dim3 block;
    unsigned shared_bytes;
};

/// The device runtime does not link for some minor architectures, such as sm_87 and sm_88.
inline Compilation image_of_parents()
{
    return compile(R"(// The same types as in parents.hpp.
enum class Into : unsigned char { implicit, per_thread, fire_and_forget, tail, named, other };
enum class Deed : unsigned char { launch, note, record, wait };
struct ParentStep {
    Deed deed;
    Into stream;
    int number;
    unsigned microseconds;
    int generations;
    Into onward;
    unsigned thread;
    cudaError_t result;
};
struct GridLog { int count, numbers[8]; };
struct ChildShape { dim3 grid, block; unsigned shared_bytes; };

__device__ cudaStream_t built_in(Into stream)
{
    return stream == Into::tail              ? cudaStreamTailLaunch
           : stream == Into::fire_and_forget ? cudaStreamFireAndForget
           : stream == Into::per_thread      ? cudaStreamPerThread
                                             : nullptr;
}

__device__ unsigned long long nanoseconds()
{
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__device__ void note(const ParentStep& step, GridLog* log)
{
    const unsigned long long began = nanoseconds();
    while (nanoseconds() - began < step.microseconds * 1000ULL) {}
    log->numbers[atomicAdd(&log->count, 1) % 8] = step.number;
}

extern "C" __global__ void descend(ParentStep step, GridLog* log)
{
    if (step.generations-- > 0) {
        descend<<<1, 1, 0, built_in(step.onward)>>>(step, log);
    } else {
        note(step, log);
    }
}

extern "C" __global__ void take_steps(ParentStep* steps, int count, GridLog* log)
{
    __shared__ cudaStream_t named, other;
    __shared__ cudaEvent_t event;
    __shared__ bool is_ready;
    if (threadIdx.x == 0) {
        is_ready = cudaStreamCreateWithFlags(&named, cudaStreamNonBlocking) == cudaSuccess &&
                   cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking) == cudaSuccess &&
                   cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess;
    }
    __syncthreads();
    if (!is_ready) return;
    for (int index = 0; index < count; ++index) {
        const ParentStep step = steps[index];
        __syncthreads();
        if (step.thread == threadIdx.x) {
            const cudaStream_t stream = step.stream == Into::named   ? named
                                        : step.stream == Into::other ? other
                                                                     : built_in(step.stream);
            cudaError_t result = cudaSuccess;
            if (step.deed == Deed::launch) descend<<<1, 1, 0, stream>>>(step, log);
            if (step.deed == Deed::note) note(step, log);
            if (step.deed == Deed::record) result = cudaEventRecord(event, stream);
            if (step.deed == Deed::wait) result = cudaStreamWaitEvent(stream, event, 0);
            const cudaError_t last = cudaGetLastError();
            steps[index].result = result != cudaSuccess ? result : last;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        cudaEventDestroy(event);
        cudaStreamDestroy(other);
        cudaStreamDestroy(named);
    }
}

__global__ void add_mirror_image(const int* from, int* to)
{
    to[threadIdx.x] += from[blockDim.x - 1 - threadIdx.x];
}

// The parent fills `first`, its child passes that to `second`, and a tail launch that to `third`.
extern "C" __global__ void hand_down(int step, int* first, int* second, int* third)
{
    first[threadIdx.x] = step * (threadIdx.x + 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        add_mirror_image<<<1, blockDim.x>>>(first, second);
        add_mirror_image<<<1, blockDim.x, 0, cudaStreamTailLaunch>>>(second, third);
    }
}

__global__ void report_shape(ChildShape* seen, int* threads)
{
    if (atomicAdd(threads, 1) == 0) {
        *seen = {gridDim, blockDim};
        asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(seen->shared_bytes));
    }
}

// One thread launches. Each then peeks at its last error, and gets it twice.
extern "C" __global__ void launch_shaped(ChildShape shape, unsigned launcher, ChildShape* seen,
                                         int* threads, cudaError_t* errors)
{
    if (threadIdx.x == launcher) {
        report_shape<<<shape.grid, shape.block, shape.shared_bytes>>>(seen, threads);
    }
    __syncthreads();
    errors[3 * threadIdx.x] = cudaPeekAtLastError();
    __syncthreads();
    errors[3 * threadIdx.x + 1] = cudaGetLastError();
    errors[3 * threadIdx.x + 2] = cudaGetLastError();
}

// Without `from`, it sets the bytes to `value`.
extern "C" __global__ void write_rows(char* to, const char* from, int value, size_t pitch,
                                      size_t width, size_t rows, cudaError_t* result)
{
    const cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    if (from == nullptr) {
        *result = rows == 1 ? cudaMemsetAsync(to, value, width)
                            : cudaMemset2DAsync(to, pitch, value, width, rows);
    } else {
        *result = rows == 1 ? cudaMemcpyAsync(to, from, width, kind)
                            : cudaMemcpy2DAsync(to, pitch, from, width, width, rows, kind);
    }
}

extern "C" __global__ void ask(cudaDeviceAttr attribute, cudaLimit limit, int* answers)
{
    size_t value = 0;
    answers[0] = -1;
    cudaGetDevice(&answers[0]);
    cudaDeviceGetAttribute(&answers[1], attribute, answers[0]);
    cudaDeviceGetLimit(&value, limit);
    answers[2] = value;
})",
                   {"-rdc=true", "-dlink", "-fatbin", "-arch=all-major", "-lcudadevrt"});
}

inline void compile_parents()
{
    image_of_parents();
}

/// The kernels, loaded into the primary context.
class ParentKernels {
public:
    ParentKernels()
    {
        const Compilation image = image_of_parents();
        REQUIRE(image.answer == Nvcc::accepts);
        MUST(cudaSetDevice(0));
        MUST(cuModuleLoadData(module_.put(), image.output.c_str()));
    }

    /// Queues one block in the default stream. Each argument must have its parameter's very type.
    template <class... Arguments>
    void launch(const char* name, unsigned threads, Arguments... arguments) const
    {
        std::array<void*, sizeof...(arguments)> addresses{static_cast<void*>(&arguments)...};
        MUST(cuLaunchKernel(OUTPUT_OF(CUfunction, cuModuleGetFunction(&out, module_, name)), 1, 1,
                            1, threads, 1, 1, 0, nullptr, addresses.data(), nullptr));
    }

private:
    OwnedModule module_;
};
