#include "kit/kit.hpp"

namespace {

__global__ void add_everything(int count, const int* addend, int* sum)
{
    for (int index = 0; index < count; ++index) {
        atomicAdd(&sum[index], addend[index]);
    }
}

__global__ void add_one_each(int count, const int* addend, int* sum)
{
    const int index = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (index < count) {
        sum[index] += addend[index];
    }
}

/// With one block, this strides by the block.
__global__ void add_striding(int count, const int* addend, int* sum)
{
    for (int index = (blockIdx.x * blockDim.x) + threadIdx.x; index < count;
         index += gridDim.x * blockDim.x) {
        sum[index] += addend[index];
    }
}

using AddKernel = void (*)(int, const int*, int*);

/// Adds 1, 2, 3, … to itself. One element more than `count` must stay as it was.
std::string result_of_adding(AddKernel kernel, int count, int blocks, int threads)
{
    const DeviceArray<int> addend(ramp(count + 1));
    const DeviceArray<int> sum(ramp(count + 1));
    kernel<<<blocks, threads>>>(count, addend, sum);
    if (cudaGetLastError() != cudaSuccess) {
        return "the launch fails";
    }
    std::vector<int> expected = ramp(count, 2, 2);
    expected.push_back(count + 1);
    return mismatches(sum.read(), expected) == 0 ? "the sum" : "a wrong sum";
}

} // namespace

CLAIM("threads.unindexed-kernel-repeats-work",
      .says = "A kernel that ignores its thread index does the whole job in every thread.",
      .sources = {tutorial::basics("add 1.0")},
      .remark = "The additions are atomic here, so that the repeats can be counted.")
{
    const DeviceArray<int> ones(std::vector(5, 1));
    const DeviceArray<int> sum(5);
    const AddKernel kernel = CONTROL(add_everything, add_one_each);
    kernel<<<3, 4>>>(5, ones, sum);
    CHECK(sum.read() == std::vector(5, 12));
}

CLAIM("threads.block-stride-add",
      .says = "One block of k threads striding by blockDim adds vectors of any length.",
      .sources = {tutorial::basics("add 2.0")})
{
    const AddKernel kernel = CONTROL(add_striding, add_one_each);
    for (const int count : {0, 1, 255, 257, 100'003}) {
        variant(text("length ", count),
                [&] { CHECK(result_of_adding(kernel, count, 1, 256) == "the sum"); });
    }
}

CLAIM("threads.ceil-grid-add",
      .says = "(n+k-1)/k blocks with a bounds check add vectors of any length.",
      .sources = {tutorial::basics("add 3.0")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "For an empty vector the formula gives 0 blocks, and a launch of 0 "
                                "blocks is an error that the next error check will find. Skip the "
                                "launch when n is 0.",
                  .seen = {{"length 0", "the launch fails"}}}})
{
    for (const int count : {0, 1, 255, 256, 257, 100'003}) {
        variant(text("length ", count), [&] {
            CHECK(result_of_adding(add_one_each, count, (count + 255) / 256, 256) == "the sum");
        });
    }
}

CLAIM("threads.grid-stride-add", .says = "A grid-stride loop adds vectors whatever the grid size.",
      .sources = {tutorial::basics("cudaMallocManaged()")},
      .remark = "Grids of fewer than 2^31 threads. Beyond that an int index overflows, and the "
                "kernel could not be run safely.",
      .quick = true)
{
    const AddKernel kernel = CONTROL(add_striding, add_one_each);
    for (const int blocks : {1, 7, 391, 5000}) {
        variant(text("a grid of ", blocks),
                [&] { CHECK(result_of_adding(kernel, 100'003, blocks, 256) == "the sum"); });
    }
}
