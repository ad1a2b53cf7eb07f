#include "library_kernel_samples.hpp"

namespace {

/// Each kernel stores the shape of its cluster as three digits.
std::string image_of_cluster_kernels()
{
    Flags flags{"-fatbin"};
    for (const int architecture : toolkit_architectures()) {
        if (architecture >= 90) {
            flags.push_back(text("-gencode=arch=compute_90,code=sm_", architecture));
        }
    }
    return compile(R"(
__device__ int shape() { return 100 * __clusterDim().x + 10 * __clusterDim().y + __clusterDim().z; }
extern "C" __global__ void any_shape(int* out) { *out = shape(); }
extern "C" __global__ void __cluster_dims__(2, 1, 3) fixed_shape(int* out) { *out = shape(); })",
                   flags)
        .output;
}

void build_cluster_kernels()
{
    image_of_cluster_kernels();
}

std::vector<int> cluster_of(const FreshLibraryKernel& kernel)
{
    return {kernel.get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
            kernel.get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
            kernel.get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
}

void require_cluster(const FreshLibraryKernel& kernel, int width, int height, int depth)
{
    CHECK_SUCCEEDS(kernel.set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, width));
    CHECK_SUCCEEDS(kernel.set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, height));
    CHECK_SUCCEEDS(kernel.set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, depth));
}

FreshLibraryKernel of_any_shape()
{
    return FreshLibraryKernel{"any_shape", image_of_cluster_kernels()};
}

} // namespace

TABLE(.sources = {reference("cuKernelSetAttribute"), reference("cuKernelGetAttribute")});
ROW("driver.kernel.non-portable-clusters",
    check_kernel_keeps_attribute(of_any_shape(),
                                 CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, {1, 0}),
    .says = "cuKernelGetAttribute tells whether cuKernelSetAttribute has allowed clusters of a "
            "size that is not portable.",
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels);
ROW("driver.kernel.cluster-policy",
    check_kernel_keeps_attribute(of_any_shape(),
                                 CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                 {CU_CLUSTER_SCHEDULING_POLICY_SPREAD,
                                  CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING}),
    .says =
        "cuKernelGetAttribute gives the cluster scheduling policy that cuKernelSetAttribute set.",
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels);

CLAIM("driver.kernel.compiled-cluster",
      .says = "cuKernelGetAttribute gives the cluster shape that a kernel was compiled with.",
      .sources = {reference("cuKernelGetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels)
{
    const FreshLibraryKernel kernel{"fixed_shape", image_of_cluster_kernels()};
    CHECK(cluster_of(kernel) == std::vector{2, 1, 3});
    observe("a size must be set", kernel.get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET));
    CHECK(of_any_shape().get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET) == 0);
}

CLAIM("driver.kernel.compiled-cluster-is-final",
      .says = "cuKernelSetAttribute returns CUDA_ERROR_NOT_PERMITTED for a cluster dimension that "
              "the kernel was compiled with.",
      .sources = {reference("cuKernelSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "compiled-cluster-code",
                  .correction = "The call is refused, but with CUDA_ERROR_INVALID_VALUE.",
                  .seen = {{"default", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const FreshLibraryKernel kernel{"fixed_shape", image_of_cluster_kernels()};
    CHECK_FAILS(kernel.set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 4), CUDA_ERROR_NOT_PERMITTED);
}

CLAIM("driver.kernel.required-cluster",
      .says = "The cluster shape that cuKernelSetAttribute requires is read back, and shapes a "
              "launch that names none.",
      .sources = {reference("cuKernelSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels)
{
    const FreshLibraryKernel kernel = of_any_shape();
    require_cluster(kernel, 1, 3, 2);
    CHECK(cluster_of(kernel) == std::vector{1, 3, 2});
    require_cluster(kernel, 4, 1, 1);
    CHECK(stored_by_sample(kernel.handle(), {.blocks = 8}) == 411);
}

CLAIM("driver.kernel.cluster-checked-at-launch",
      .says = "cuKernelSetAttribute takes cluster dimensions that are not valid, and it is the "
              "launch that fails.",
      .sources = {reference("cuKernelSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_cluster_kernels)
{
    const auto check_does_not_run = [](int width, int height) {
        const FreshLibraryKernel kernel = of_any_shape();
        require_cluster(kernel, width, height, 1);
        CHECK(stored_by_sample(kernel.handle(), {.blocks = 4}) == 0);
    };
    variant("not a divisor of the grid", [&] { check_does_not_run(3, 1); });
    variant("only one is 0", [&] { check_does_not_run(2, 0); });
}
