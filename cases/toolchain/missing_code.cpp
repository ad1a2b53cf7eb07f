#include "images.hpp"

namespace {

/// Prints the last error after its launch, then what a synchronize returns.
Compilation launcher_with(const std::string& code)
{
    return build_program(R"(#include <cstdio>
__global__ void kernel() {}
int main()
{
    kernel<<<1, 1>>>();
    std::puts(cudaGetErrorName(cudaGetLastError()));
    std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
})",
                         {code});
}

Compilation launcher_for_sm_80()
{
    return launcher_with(gencode(80, "sm", 80));
}

Compilation launcher_with_ptx_for(int architecture)
{
    return launcher_with(gencode(architecture, "compute", architecture));
}

void check_launch_fails(const Compilation& launcher, const std::string& error)
{
    const ChildRun run = run_program(launcher);
    REQUIRE(run.lines.size() == 2);
    CHECK(run.lines.at(0) == error);
    observe("the synchronize after it", run.lines.at(1));
}

} // namespace

CLAIM(
    "toolchain.no-code-for-this-gpu",
    .says = "The launch of a kernel that has no code for this GPU leaves "
            "cudaErrorNoKernelImageForDevice as the last error.",
    .sources = {reference_type("cudaErrorNoKernelImageForDevice"), reference("cudaGetLastError")},
    .kind = Kind::own_process, .variables = one_queue(),
    .remark = "A program that checks only its synchronize may never learn of it.",
    .compiles =
        [] {
            launcher_for_sm_80();
            launcher_with_ptx_for(toolkit_architectures().back());
        },
    .shares_gpu = true)
{
    const int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
    variant("a cubin of another major version", [&] {
        unsupported_unless(major != 8, "a GPU whose major version is not 8");
        check_launch_fails(launcher_for_sm_80(), "cudaErrorNoKernelImageForDevice");
    });
    variant("PTX for a newer GPU", [&] {
        const int newest = toolkit_architectures().back();
        unsupported_unless(newest / 10 > major, "a toolkit that knows a newer GPU than this");
        check_launch_fails(launcher_with_ptx_for(newest), "cudaErrorNoKernelImageForDevice");
    });
}

CLAIM(
    "toolchain.ptx-newer-than-driver",
    .says = "The launch of a kernel whose PTX comes from a toolkit newer than the driver leaves "
            "cudaErrorUnsupportedPtxVersion as the last error.",
    .sources = {reference_type("cudaErrorUnsupportedPtxVersion"), reference("cudaGetLastError")},
    .kind = Kind::own_process,
    .compiles = [] { launcher_with_ptx_for(toolkit_architectures().front()); })
{
    int of_driver = 0;
    MUST(cudaDriverGetVersion(&of_driver));
    unsupported_unless(of_driver < CUDART_VERSION, "a driver that is older than the toolkit");
    check_launch_fails(launcher_with_ptx_for(toolkit_architectures().front()),
                       "cudaErrorUnsupportedPtxVersion");
}
