// Keeps device 0 and every CPU core busy until its standard input closes.
#include <sched.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t words = std::size_t{64} << 20U;
constexpr int passes = 8; // a few milliseconds on a large GPU, and under 100 on a small one

__global__ void churn(unsigned* memory)
{
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t at = (blockIdx.x * blockDim.x) + threadIdx.x; at < words;
             at += std::size_t{gridDim.x} * blockDim.x) {
            memory[at] = (memory[at] * 3) + pass;
        }
    }
}

/// Several kernels are queued at a time, so that the GPU has work while this thread has no core.
cudaError_t churn_once(unsigned* memory)
{
    for (int queued = 0; queued < 32; ++queued) {
        churn<<<4096, 256>>>(memory);
    }
    return cudaDeviceSynchronize();
}

} // namespace

int main()
{
    unsigned* memory = nullptr;
    cudaError_t error = cudaMalloc(&memory, words * sizeof *memory);
    std::atomic<bool> is_over = error != cudaSuccess;
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    std::vector<std::jthread> threads;
    threads.reserve(CPU_COUNT(&cores));
    for (int core = 0; core < CPU_COUNT(&cores); ++core) {
        threads.emplace_back([&] {
            while (!is_over) {
            }
        });
    }
    std::thread{[&] {
        std::getchar();
        is_over = true;
    }}.detach();
    if (!is_over) {
        std::puts("busy");
        std::fflush(stdout);
    }
    while (!is_over && error == cudaSuccess) {
        error = churn_once(memory);
    }
    is_over = true;
    if (error != cudaSuccess) {
        std::fprintf(stderr, "load: %s\n", cudaGetErrorString(error));
    }
    std::_Exit(error == cudaSuccess ? 0 : 1);
}
