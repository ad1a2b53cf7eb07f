#include "launching.hpp"

namespace {

using Numbers = std::vector<unsigned>;

__global__ void report_configuration(unsigned* seen)
{
    unsigned shared_bytes = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared_bytes));
    const unsigned all[]{gridDim.x,  gridDim.y,  gridDim.z,   blockDim.x,
                         blockDim.y, blockDim.z, shared_bytes};
    memcpy(seen, all, sizeof all);
}

__global__ void count_threads(int* count)
{
    atomicAdd(count, 1);
}

int threads_run_in(dim3 block)
{
    const DeviceValue<int> count;
    count_threads<<<1, block>>>(count);
    static_cast<void>(cudaGetLastError()); // which error it is, is another claim
    return count.read();
}

__global__ void square(int* values)
{
    values[threadIdx.x] *= values[threadIdx.x];
}

struct Bulk {
    int values[500];
};

__global__ void sum_mixed(char small, double wide, short half, Bulk bulk, double* sum)
{
    *sum = small + wide + half + bulk.values[0] + bulk.values[499];
}

template <int number>
__global__ void store_number(int* out)
{
    *out = number;
}

template <class Launch>
void check_configuration_arrives(Launch launch)
{
    const DeviceArray<unsigned> seen(7);
    const KernelCall call{report_configuration, 1, 1, seen};
    CHECK(launch(call, LaunchShape{{2, 3, 1}, {5, 6, 7}, 1024}) == cudaSuccess);
    CHECK(seen.read() == Numbers{2, 3, 1, 5, 6, 7, 1024});
}

std::string name_of_kernel(void (*kernel)(int*))
{
    const char* name = "";
    MUST(cudaFuncGetName(&name, reinterpret_cast<const void*>(kernel)));
    return name;
}

} // namespace

extern "C" __global__ void kernel_with_c_linkage(int* out)
{
    *out = 7;
}

CLAIM("launch.configuration-reaches-kernel",
      .says = "The four launch parameters set the grid, the block, the dynamic shared size and the "
              "stream.",
      .sources = {tutorial::basics("函数类型限定符"), tutorial::notes("核函数(kernel)")},
      .about = {"cudaLaunchKernel"})
{
    variant("grid, block and shared size", [] {
        const DeviceArray<unsigned> seen(7);
        report_configuration<<<dim3(2, 3, 4), dim3(5, 6, 7), 1024>>>(seen);
        CHECK(seen.read() == Numbers{2, 3, 4, 5, 6, 7, 1024});
    });
    variant("stream", [] {
        const PinnedArray<unsigned> in_held(7);
        const PinnedArray<unsigned> in_free(7);
        const Stream held{cudaStreamNonBlocking};
        const Stream free{cudaStreamNonBlocking};
        const Gate gate{held};
        report_configuration<<<1, 1, 0, held>>>(in_held);
        report_configuration<<<1, 1, 0, free>>>(in_free);
        MUST(cudaStreamSynchronize(free));
        CHECK(in_free[0] == 1);
        CHECK(in_held[0] == 0);
        gate.open();
        CHECK(in_held.read()[0] == 1);
    });
}

CLAIM("launch.block-limit-1024",
      .says = "A block holds at most 1024 threads: 1024 launches, 1025 does not.",
      .sources = {tutorial::basics("add 2.0")})
{
    variant("1024", [] { CHECK(threads_run_in(1024) == 1024); });
    variant("1025", [] { CHECK(threads_run_in(CONTROL(1025, 1024)) == 0); });
    variant("32 by 32", [] { CHECK(threads_run_in({32, 32}) == 1024); });
    variant("32 by 32 by 2", [] { CHECK(threads_run_in({32, 32, 2}) == 0); });
}

CLAIM("launch.too-many-threads",
      .says = "A launch with too many threads in a block fails with cudaErrorInvalidConfiguration.",
      .sources = {reference_type("cudaErrorInvalidConfiguration")}, .about = {"cudaGetLastError"},
      .errata = {{.when = {toolkit >= "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "launch-code-changed",
                  .correction = "From toolkit 13.0 the launch fails with cudaErrorInvalidValue, "
                                "though the reference still names the old code. Accept both.",
                  .seen = {{"one more than the limit", "cudaErrorInvalidValue"},
                           {"too many over two dimensions", "cudaErrorInvalidValue"}}}})
{
    const DeviceValue<int> count;
    const auto error_of = [&](dim3 block) {
        count_threads<<<1, block>>>(count);
        return cudaGetLastError();
    };
    const unsigned limit = device_attribute(cudaDevAttrMaxThreadsPerBlock);
    REQUIRE(error_of(limit) == cudaSuccess);
    variant("one more than the limit",
            [&] { CHECK(error_of(limit + 1) == cudaErrorInvalidConfiguration); });
    variant("too many over two dimensions",
            [&] { CHECK(error_of({limit, 2}) == cudaErrorInvalidConfiguration); });
}

CLAIM(
    "launch.basic-workflow",
    .says = "Allocate, copy in, launch, synchronize, copy out and free gives the computed result.",
    .sources = {tutorial::basics("主机-设备架构(Host-Device Architecture)"),
                tutorial::notes("核函数(kernel)")},
    .about = {"cudaMalloc", "cudaMemcpy", "cudaDeviceSynchronize", "cudaFree"}, .quick = true)
{
    std::vector<int> values{1, 2, 3, 4};
    constexpr std::size_t bytes = 4 * sizeof(int);
    OwnedDeviceMemory device;
    MUST(cudaMalloc(device.put(), bytes));
    MUST(cudaMemcpy(device, values.data(), bytes, cudaMemcpyHostToDevice));
    square<<<1, 4>>>(static_cast<int*>(device.get()));
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpy(values.data(), device, bytes, cudaMemcpyDeviceToHost));
    CHECK_SUCCEEDS(cudaFree(device.release()));
    CHECK(values == std::vector{1, 4, 9, 16});
}

CLAIM("launch.extended-configuration",
      .says = "The configuration of cudaLaunchKernelExC sets the grid, the block and the dynamic "
              "shared size.",
      .sources = {reference("cudaLaunchKernelExC"), reference_type("cudaLaunchConfig_t")})
{
    check_configuration_arrives([](const KernelCall& call, const LaunchShape& shape) {
        return launch_extended(call, shape);
    });
}

CLAIM("launch.cooperative-configuration",
      .says = "A cooperative launch sets the grid, the block and the dynamic shared size.",
      .sources = {reference("cudaLaunchCooperativeKernel")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    check_configuration_arrives(launch_cooperatively);
}

CLAIM("launch.one-pointer-per-parameter",
      .says = "cudaLaunchKernel takes one pointer for each of a kernel's parameters, whatever "
              "their sizes.",
      .sources = {reference("cudaLaunchKernel")})
{
    const DeviceValue<double> sum;
    Bulk bulk{{4000}};
    bulk.values[499] = 50000;
    CHECK(launch_plainly({sum_mixed, 1, 1, 1, 20.5, 300, bulk, sum}) == cudaSuccess);
    CHECK(sum.read() == 54321.5);
}

CLAIM("launch.template-instance",
      .says = "cudaLaunchKernel launches the instance of a kernel template that it is given.",
      .sources = {reference("cudaLaunchKernel")})
{
    const DeviceArray<int> stored(2);
    CHECK(launch_plainly({store_number<3>, 1, 1, stored.data()}) == cudaSuccess);
    CHECK(launch_plainly({store_number<4>, 1, 1, stored.data() + 1}) == cudaSuccess);
    CHECK(stored.read() == std::vector{3, 4});
}

CLAIM(
    "launch.variadic-template",
    .says =
        "cudaLaunchKernelEx does what cudaLaunchKernelExC does, with the arguments given by value.",
    .sources = {reference("cudaLaunchKernelExC")})
{
    const DeviceValue<double> sum;
    const cudaLaunchConfig_t config = launch_config({}, {});
    CHECK_SUCCEEDS(cudaLaunchKernelEx(&config, sum_mixed, 1, 20, 300, Bulk{{4000}}, sum.data()));
    CHECK(sum.read() == 4321.0);
}

CLAIM(
    "launch.parameter-layout",
    .says = "cudaFuncGetParamInfo gives the size of each parameter, and its offset on the device.",
    .sources = {reference("cudaFuncGetParamInfo")}, .needs = {driver_cuda >= "12.4"},
    .remark = "Parameters are expected in order, each aligned as its type is.")
{
    using Sizes = std::vector<std::size_t>;
    Sizes offsets(5);
    Sizes sizes(5);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        MUST(cudaFuncGetParamInfo(reinterpret_cast<const void*>(sum_mixed), index, &offsets[index],
                                  &sizes[index]));
    }
    CHECK(sizes == Sizes{1, 8, 2, 2000, 8});
    CHECK(offsets == Sizes{0, 8, 16, 20, 2024});
}

CLAIM(
    "launch.kernel-name",
    .says = "cudaFuncGetName gives a kernel's name, which may be mangled unless it has C linkage.",
    .sources = {reference("cudaFuncGetName")}, .needs = {driver_cuda >= "12.3"})
{
    variant("C linkage",
            [] { CHECK(name_of_kernel(kernel_with_c_linkage) == "kernel_with_c_linkage"); });
    variant("C++ linkage", [] {
        const std::string name = name_of_kernel(square);
        observe("mangled", name.starts_with("_Z"));
        CHECK(find_in(name, "square") == "square");
    });
}
