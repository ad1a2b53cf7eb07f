#include "kit/kit.hpp"

#include <set>

namespace {

int device_of_new_memory()
{
    const DeviceArray<int> memory(1);
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, memory));
    return attributes.device;
}

/// -1 if the thread has no context.
int device_of_current_context()
{
    int device = -1;
    return cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : -1;
}

__global__ void do_nothing() {}

bool launches(dim3 grid, dim3 block, std::size_t shared_bytes = 0)
{
    do_nothing<<<grid, block, shared_bytes>>>();
    return cudaGetLastError() == cudaSuccess;
}

__global__ void note_multiprocessor(unsigned* multiprocessors)
{
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessors[blockIdx.x]));
    spin_microseconds(200); // so that the next block must go elsewhere
}

} // namespace

CLAIM("device.set-device", .says = "cudaSetDevice chooses the GPU that later calls use.",
      .sources = {tutorial::notes("运行时GPU信息查询"), reference("cudaSetDevice")},
      .kind = Kind::own_process, .variables = one_queue(),
      .remark = "Only a second visible GPU shows a real choice. It gets a context and one small "
                "allocation, even if it is not under test. The thread starts with no context, so "
                "that choosing the first GPU shows too.")
{
    const auto check_chooses = [](int ordinal) {
        MUST(cuInit(0));
        MUST(cuCtxSetCurrent(nullptr));
        CHECK(cleared(cudaSetDevice(ordinal)) == cudaSuccess);
        CHECK(device_of_current_context() == ordinal);
        int current = -1;
        MUST(cudaGetDevice(&current));
        CHECK(current == ordinal);
        CHECK(device_of_new_memory() == ordinal);
    };
    variant("the second GPU", [&] {
        open_second_gpu();
        check_chooses(1);
    });
    variant("the first GPU", [&] { check_chooses(0); });
}

CLAIM("device.properties-are-true",
      .says = "cudaGetDeviceProperties reports the GPU's real name, capability, sizes and limits.",
      .sources = {tutorial::notes("运行时GPU信息查询"), reference("cudaGetDeviceProperties")},
      .remark = "Limits are tried by launching at them and past them. The name and the memory size "
                "can only be compared with the driver's own answers.")
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    variant("name and memory", [&] {
        char name[256]{};
        std::size_t bytes = 0;
        MUST(cuDeviceGetName(&name[0], int{sizeof name}, 0));
        MUST(cuDeviceTotalMem(&bytes, 0));
        CHECK(std::string{gpu.name} == std::string{name});
        CHECK(gpu.totalGlobalMem == bytes);
    });
    variant("capability", [&] {
        cudaFuncAttributes kernel{};
        MUST(cudaFuncGetAttributes(&kernel, do_nothing));
        CHECK(gpu.major == kernel.binaryVersion / 10);
        CHECK(gpu.minor >= kernel.binaryVersion % 10);
    });
    const auto check_limit = [](const char* name, unsigned limit, auto launches_with) {
        variant(name, [&] {
            CHECK(launches_with(limit));
            CHECK(launches_with(limit + 1) == false);
        });
    };
    check_limit("threads per block", gpu.maxThreadsPerBlock,
                [](unsigned n) { return launches(1, n); });
    check_limit("block depth", gpu.maxThreadsDim[2],
                [](unsigned n) { return launches(1, {1, 1, n}); });
    check_limit("grid height", gpu.maxGridSize[1], [](unsigned n) { return launches({1, n}, 1); });
    check_limit("grid depth", gpu.maxGridSize[2],
                [](unsigned n) { return launches({1, 1, n}, 1); });
    check_limit("shared memory", gpu.sharedMemPerBlock,
                [](unsigned n) { return launches(1, 1, n); });
    variant("multiprocessors", [&] {
        const DeviceArray<unsigned> noted(8 * gpu.multiProcessorCount);
        note_multiprocessor<<<noted.size(), gpu.maxThreadsPerBlock>>>(noted);
        const std::vector<unsigned> all = noted.read();
        CHECK(static_cast<int>(std::set(all.begin(), all.end()).size()) == gpu.multiProcessorCount);
    });
}
