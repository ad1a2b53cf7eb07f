#include "predictions.hpp"

namespace {

Compilation constrained_image()
{
    Flags flags{"-fatbin"};
    for (const int architecture : toolkit_architectures()) {
        if (architecture >= 90) {
            flags.push_back(text("-gencode=arch=compute_90,code=sm_", architecture));
        }
    }
    return compile(R"(
extern "C" __global__ void unconstrained() {}
extern "C" __global__ void __cluster_dims__(4) exactly_4() {}
extern "C" __global__ void __launch_bounds__(32, 1, 2) at_most_2() {})",
                   flags);
}

void compile_constrained_image()
{
    constrained_image();
}

/// The image, loaded afresh, so that no attribute set by a claim outlives it.
class ConstrainedKernels {
public:
    ConstrainedKernels()
    {
        MUST(cudaLibraryLoadData(library_.put(), constrained_image().output.data(), nullptr,
                                 nullptr, 0, nullptr, nullptr, 0));
    }

    [[nodiscard]] const void* named(const char* name) const
    {
        return OUTPUT_OF(cudaKernel_t, cudaLibraryGetKernel(&out, library_, name));
    }

private:
    Owned<cudaLibrary_t, cudaLibraryUnload> library_;
};

} // namespace

CLAIM("occupancy.largest-cluster-is-required",
      .says = "For a kernel that requires a cluster size, that size is the largest reported.",
      .sources = {reference("cudaOccupancyMaxPotentialClusterSize")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_constrained_image,
      .errata = {
          {.kind = ErratumKind::fault,
           .cause = "cluster-size-ignores-kernel",
           .correction = "cudaOccupancyMaxPotentialClusterSize ignores a kernel's required cluster "
                         "size. For a library's kernel compiled with __cluster_dims__(4) the "
                         "answer is 8, as for a kernel that requires nothing.",
           .seen = {{"default", "8"}}}})
{
    const ConstrainedKernels kernels;
    CHECK(ClusterQuery{0}.largest_size(kernels.named("exactly_4")) == 4);
}

CLAIM("occupancy.largest-cluster-within-launch-bounds",
      .says = "The largest cluster reported respects the kernel's launch bounds.",
      .sources = {reference("cudaOccupancyMaxPotentialClusterSize")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_constrained_image,
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "cluster-size-ignores-kernel",
                  .correction = "cudaOccupancyMaxPotentialClusterSize ignores a kernel's launch "
                                "bounds. For a library's kernel whose bounds allow clusters of 2 "
                                "blocks the answer is 8, as for a kernel without bounds.",
                  .seen = {{"default", "8"}}}})
{
    const ConstrainedKernels kernels;
    CHECK(ClusterQuery{0}.largest_size(kernels.named("at_most_2")) == 2);
}

CLAIM("occupancy.largest-cluster-not-portable",
      .says = "For a kernel that allows sizes that are not portable, the largest cluster reported "
              "is no smaller, and can be launched.",
      .sources = {reference("cudaOccupancyMaxPotentialClusterSize")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_constrained_image)
{
    const ConstrainedKernels kernels;
    const void* const kernel = kernels.named("unconstrained");
    const int portable = ClusterQuery{0}.largest_size(kernel);
    MUST(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    const int largest = ClusterQuery{0}.largest_size(kernel);
    observe("blocks", largest);
    CHECK(largest >= portable);
    CHECK(largest >= 1);
    if (largest >= 1) {
        CHECK(ClusterQuery{static_cast<unsigned>(largest)}.launch(kernel, nullptr) == cudaSuccess);
        synchronize();
    }
}

CLAIM("occupancy.active-clusters-of-required-size",
      .says = "For a kernel that requires a cluster size, cudaOccupancyMaxActiveClusters takes "
              "that size or none, and no other.",
      .sources = {reference("cudaOccupancyMaxActiveClusters")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_constrained_image)
{
    const ConstrainedKernels kernels;
    const void* const kernel = kernels.named("exactly_4");
    int with_none = -1;
    int with_same = -2;
    CHECK(ClusterQuery{0}.active_clusters(kernel, &with_none) == cudaSuccess);
    CHECK(ClusterQuery{4}.active_clusters(kernel, &with_same) == cudaSuccess);
    CHECK(with_none == with_same);

    check_any_error(ClusterQuery{2}.active_clusters(kernel, &with_same));
}
