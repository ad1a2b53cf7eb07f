#include "launching.hpp"

namespace {

constexpr int static_bytes = 4000;

__constant__ int coefficients[300];

__global__ void report_architecture(int* architecture)
{
#ifdef __CUDA_ARCH__
    *architecture = __CUDA_ARCH__ / 10;
#else
    *architecture = 0;
#endif
}

__global__ void use_static_shared(int* out)
{
    volatile __shared__ unsigned char bytes[static_bytes];
    bytes[threadIdx.x] = 7;
    *out = bytes[blockIdx.x];
}

__global__ void use_constants(int* out)
{
    *out = coefficients[threadIdx.x];
}

template <int count>
__global__ void use_local_array(int* out)
{
    volatile int values[count];
    values[threadIdx.x] = 7;
    *out = values[blockIdx.x];
}

constexpr int values_held = 128;

__global__ void use_many_registers(int* out)
{
    volatile int* const data = out;
    int held[values_held];
#pragma unroll
    for (int& value : held) {
        value = *data;
    }
#pragma unroll
    for (int index = 0; index < values_held; ++index) {
        *data = held[values_held - 1 - index];
    }
}

__global__ void __launch_bounds__(96) bounded_to_96(int* out)
{
    *out = 7;
}

cudaFuncAttributes attributes_of_function(void (*kernel)(int*))
{
    return attributes_of_kernel({kernel, 1, 1, nullptr});
}

cudaError_t launch_function(void (*kernel)(int*), const LaunchShape& shape)
{
    const DeviceValue<int> out;
    return launch_plainly({kernel, 1, 1, out}, shape);
}

} // namespace

CLAIM("launch.static-shared-size-reported",
      .says = "sharedSizeBytes is the size of a kernel's __shared__ variables, without the dynamic "
              "memory of any launch.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")})
{
    MUST(launch_function(use_static_shared, {.shared_bytes = KiB}));
    CHECK(attributes_of_function(use_static_shared).sharedSizeBytes == static_bytes);
    CHECK(attributes_of_function(use_constants).sharedSizeBytes == 0);
}

CLAIM("launch.constant-size-reported",
      .says = "constSizeBytes is the size of the __constant__ variables that a kernel needs.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "It counts the __constant__ variables of the whole source file, "
                                "also for a kernel that reads none of them.",
                  .seen = {{"another kernel of its file", "1200"}}}})
{
    variant("a kernel that reads an array", [] {
        CHECK(attributes_of_function(use_constants).constSizeBytes == sizeof coefficients);
    });
    variant("another kernel of its file",
            [] { CHECK(attributes_of_function(use_static_shared).constSizeBytes == 0); });
}

CLAIM("launch.local-size-reported",
      .says = "localSizeBytes is the local memory that each thread of a kernel uses.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")})
{
    CHECK(attributes_of_function(use_local_array<16>).localSizeBytes == 16 * sizeof(int));
    CHECK(attributes_of_function(use_local_array<200>).localSizeBytes == 200 * sizeof(int));
    CHECK(attributes_of_function(use_constants).localSizeBytes == 0);
}

CLAIM("launch.registers-reported",
      .says = "numRegs is the number of registers that each thread of a kernel uses.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
      .remark = "A kernel that holds 128 values at once must report 128 to 255, and one that "
                "stores a number at most 32.")
{
    const int many = attributes_of_function(use_many_registers).numRegs;
    CHECK(many >= values_held);
    CHECK(many <= 255);
    CHECK(attributes_of_function(report_architecture).numRegs <= 32);
}

CLAIM("launch.thread-limit-reported",
      .says = "maxThreadsPerBlock follows a kernel's launch bounds, and a larger block is refused.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")})
{
    CHECK(attributes_of_function(report_architecture).maxThreadsPerBlock ==
          device_attribute(cudaDevAttrMaxThreadsPerBlock));
    CHECK(attributes_of_function(bounded_to_96).maxThreadsPerBlock == 96);
    CHECK(launch_function(bounded_to_96, {.block = 96}) == cudaSuccess);
    check_any_error(launch_function(bounded_to_96, {.block = 97}));
}

CLAIM("launch.out-of-registers",
      .says = "A block with too many threads for its kernel's registers fails with "
              "cudaErrorLaunchOutOfResources.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorLaunchOutOfResources")})
{
    const unsigned most = attributes_of_function(use_many_registers).maxThreadsPerBlock;
    REQUIRE(most < 1024);
    CHECK(launch_function(use_many_registers, {.block = most}) == cudaSuccess);
    CHECK(launch_function(use_many_registers, {.block = most + 1}) ==
          cudaErrorLaunchOutOfResources);
}

CLAIM("launch.virtual-architecture-reported",
      .says = "ptxVersion is the virtual architecture that a kernel was compiled for, as 10 * "
              "major + minor.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")})
{
    const DeviceValue<int> architecture;
    report_architecture<<<1, 1>>>(architecture);
    CHECK(attributes_of_function(report_architecture).ptxVersion == architecture.read());
}

CLAIM(
    "launch.binary-architecture-reported",
    .says = "binaryVersion is the architecture of a kernel's machine code, as 10 * major + minor.",
    .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
    .remark = "Machine code runs on its own major version, from its own minor version up.")
{
    const int version = attributes_of_function(report_architecture).binaryVersion;
    CHECK(version / 10 == device_attribute(cudaDevAttrComputeCapabilityMajor));
    CHECK(version % 10 <= device_attribute(cudaDevAttrComputeCapabilityMinor));
}

CLAIM("launch.dynamic-shared-below-maximum",
      .says = "The dynamic shared size of a launch must be smaller than the kernel's "
              "maxDynamicSharedSizeBytes.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The reference contradicts itself: it calls the value a maximum, "
                                "and then asks for less. A launch may use exactly that much.",
                  .seen = {{"as much", "cudaSuccess"}}}})
{
    const std::size_t maximum = attributes_of_function(use_static_shared).maxDynamicSharedSizeBytes;
    observe("the maximum plus the static size", maximum + static_bytes);
    const auto launch = [](std::size_t bytes) {
        return launch_function(use_static_shared, {.shared_bytes = bytes});
    };
    variant("one byte less", [&] { CHECK(launch(maximum - 1) == cudaSuccess); });
    variant("as much", [&] { check_any_error(launch(maximum)); });
    variant("one byte more", [&] { check_any_error(launch(maximum + 1)); });
}

CLAIM("launch.no-preference-by-default",
      .says = "A kernel starts with no preference for a shared memory carveout, and no cluster "
              "requirement.",
      .sources = {reference("cudaFuncGetAttributes"),
                  reference_type("cudaSharedmemCarveoutDefault")})
{
    const cudaFuncAttributes fresh = attributes_of_function(use_constants);
    CHECK(fresh.preferredShmemCarveout == int{cudaSharedmemCarveoutDefault});
    CHECK(fresh.clusterDimMustBeSet == 0);
    CHECK(fresh.requiredClusterWidth == 0);
    CHECK(fresh.nonPortableClusterSizeAllowed == 0);
    observe("clusterSchedulingPolicyPreference", fresh.clusterSchedulingPolicyPreference);
}

CLAIM("launch.shared-opt-in-limit",
      .says = "cudaFuncSetAttribute fails with cudaErrorInvalidValue if the dynamic and static "
              "shared sizes together pass the device's opt-in limit.",
      .sources = {reference("cudaFuncSetAttribute")})
{
    const KernelCall call{use_static_shared, 1, 1, nullptr};
    const auto allow = [&](int bytes) {
        return set_for_kernel(call, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    };
    const int before = attributes_of_kernel(call).maxDynamicSharedSizeBytes;
    const Finally restore{[&] { allow(before); }};
    const int room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_bytes;
    CHECK(allow(room) == cudaSuccess);
    CHECK(allow(room + 1) == cudaErrorInvalidValue);
    CHECK(attributes_of_kernel(call).maxDynamicSharedSizeBytes == room);
}
