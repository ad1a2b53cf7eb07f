#include "launching.hpp"

namespace {

/// The suite's own device code is compiled for GPUs that have no clusters.
Compilation cluster_image()
{
    Flags flags{"-fatbin"};
    for (const int architecture : toolkit_architectures()) {
        if (architecture >= 90) {
            flags.push_back(text("-gencode=arch=compute_90,code=sm_", architecture));
        }
    }
    return compile(R"(
__device__ void write_cluster_shape(int* out)
{
    const dim3 blocks = __clusterDim();
    out[0] = blocks.x;
    out[1] = blocks.y;
    out[2] = blocks.z;
}
extern "C" __global__ void any_shape(int* out) { write_cluster_shape(out); }
extern "C" __global__ void __cluster_dims__(2, 1, 2) fixed_shape(int* out)
{
    write_cluster_shape(out);
}
extern "C" __global__ void allow_overlap_then_write(int* out)
{
    cudaTriggerProgrammaticLaunchCompletion();
    for (int nap = 0; nap < 200; ++nap) { __nanosleep(1000); }
    out[0] = 7;
}
extern "C" __global__ void wait_then_read(int* out)
{
    cudaGridDependencySynchronize();
    out[1] = *static_cast<volatile int*>(out);
})",
                   flags);
}

void compile_cluster_image()
{
    cluster_image();
}

/// The image, loaded afresh, so that no attribute set by a claim outlives it.
class ClusterKernels {
public:
    ClusterKernels()
    {
        MUST(cudaLibraryLoadData(library_.put(), cluster_image().output.data(), nullptr, nullptr, 0,
                                 nullptr, nullptr, 0));
    }

    [[nodiscard]] cudaKernel_t handle(const char* name) const
    {
        return OUTPUT_OF(cudaKernel_t, cudaLibraryGetKernel(&out, library_, name));
    }

    [[nodiscard]] KernelCall call(const char* name) const
    {
        return {reinterpret_cast<void (*)(int*)>(handle(name)), 1, 1, out_};
    }

    [[nodiscard]] std::vector<int> written() const { return out_.read(); }

private:
    Owned<cudaLibrary_t, cudaLibraryUnload> library_;
    DeviceArray<int> out_ = DeviceArray<int>(3);
};

void require_clusters(const KernelCall& call, int width, int height, int depth)
{
    MUST(set_for_kernel(call, cudaFuncAttributeRequiredClusterWidth, width));
    MUST(set_for_kernel(call, cudaFuncAttributeRequiredClusterHeight, height));
    MUST(set_for_kernel(call, cudaFuncAttributeRequiredClusterDepth, depth));
}

std::vector<int> required_clusters(const KernelCall& call)
{
    const cudaFuncAttributes read = attributes_of_kernel(call);
    return {read.requiredClusterWidth, read.requiredClusterHeight, read.requiredClusterDepth};
}

} // namespace

CLAIM("launch.cluster-dimension",
      .says = "cudaLaunchAttributeClusterDimension groups the blocks of a launch into clusters of "
              "that shape.",
      .sources = {reference_type("cudaLaunchAttributeClusterDimension"),
                  reference("cudaLaunchKernelExC")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("any_shape");
    const auto shape_seen = [&](dim3 cluster) {
        CHECK(launch_extended(call, {.grid = {8, 6, 2}}, {clusters_of(cluster)}) == cudaSuccess);
        return kernels.written();
    };
    variant("a row", [&] { CHECK(shape_seen(4) == std::vector{4, 1, 1}); });
    variant("a slab", [&] { CHECK(shape_seen({1, 3, 2}) == std::vector{1, 3, 2}); });
}

CLAIM("launch.compiled-cluster-reported",
      .says = "cudaFuncGetAttributes reports the cluster shape that a kernel was compiled with.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("fixed_shape");
    CHECK(required_clusters(call) == std::vector{2, 1, 2});
    observe("clusterDimMustBeSet", attributes_of_kernel(call).clusterDimMustBeSet);
}

CLAIM("launch.compiled-cluster-is-final",
      .says = "Setting a cluster dimension of a kernel that was compiled with one fails with "
              "cudaErrorNotPermitted.",
      .sources = {reference("cudaFuncSetAttribute"), reference("cudaKernelSetAttributeForDevice")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "compiled-cluster-code",
                  .correction = "The call is refused, but with cudaErrorInvalidValue.",
                  .seen = {{"cudaFuncSetAttribute", "cudaErrorInvalidValue"},
                           {"cudaKernelSetAttributeForDevice", "cudaErrorInvalidValue"}}}})
{
    const ClusterKernels kernels;
    constexpr auto width = cudaFuncAttributeRequiredClusterWidth;
    variant("cudaFuncSetAttribute", [&] {
        CHECK(set_for_kernel(kernels.call("fixed_shape"), width, 4) == cudaErrorNotPermitted);
    });
    variant("cudaKernelSetAttributeForDevice", [&] {
        auto* kernel = kernels.handle("fixed_shape");
        CHECK_FAILS(cudaKernelSetAttributeForDevice(kernel, width, 4, 0), cudaErrorNotPermitted);
    });
}

CLAIM("launch.required-cluster-applies",
      .says = "The cluster dimensions required of a kernel are read back, and shape a launch that "
              "names none.",
      .sources = {reference("cudaFuncSetAttribute")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("any_shape");
    require_clusters(call, 1, 3, 2);
    CHECK(required_clusters(call) == std::vector{1, 3, 2});
    CHECK(launch_plainly(call, {.grid = {2, 6, 2}}) == cudaSuccess);
    CHECK(kernels.written() == std::vector{1, 3, 2});
}

CLAIM("launch.required-cluster-checked-at-launch",
      .says = "Required cluster dimensions that are not valid can be set, and it is the launch "
              "that fails.",
      .sources = {reference("cudaFuncSetAttribute")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image)
{
    const auto check_refused = [](dim3 grid, int width, int height) {
        const ClusterKernels kernels;
        const KernelCall call = kernels.call("any_shape");
        require_clusters(call, width, height, 1);
        check_any_error(launch_plainly(call, {.grid = grid}));
    };
    variant("not a divisor of the grid", [&] { check_refused(4, 3, 1); });
    variant("too large", [&] { check_refused(64, 64, 1); });
    variant("only one is 0", [&] { check_refused(4, 2, 0); });
}

CLAIM("launch.required-cluster-binds-launch",
      .says = "A launch is refused if it names another cluster shape than its kernel requires.",
      .sources = {reference_type("cudaFuncAttributes"), reference("cudaLaunchKernelExC")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "Implied by the word \"required\".", .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("fixed_shape");
    const LaunchShape shape{.grid = {4, 2, 2}};
    CHECK(launch_extended(call, shape, {clusters_of({2, 1, 2})}) == cudaSuccess);
    check_any_error(launch_extended(call, shape, {clusters_of({2, 2, 1})}));
}

CLAIM("launch.cluster-dimension-must-be-set",
      .says = "With cudaFuncAttributeClusterDimMustBeSet, a kernel launches only if it is given a "
              "cluster shape.",
      .sources = {reference_type("cudaFuncAttributeClusterDimMustBeSet"),
                  reference("cudaFuncSetAttribute")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The enum lists it among the attributes that can be set; the function's own list "
                "leaves it out.",
      .compiles = compile_cluster_image,
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction = "The reference contradicts itself on whether this attribute can be set. "
                         "It cannot: cudaFuncSetAttribute fails with cudaErrorInvalidValue.",
           .seen = {{"default", "cudaErrorInvalidValue"}}}})
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("any_shape");
    const cudaError_t set = set_for_kernel(call, cudaFuncAttributeClusterDimMustBeSet, 1);
    CHECK(set == cudaSuccess);
    if (set == cudaSuccess) {
        CHECK(launch_extended(call, {.grid = 2}, {clusters_of(2)}) == cudaSuccess);
        check_any_error(launch_plainly(call, {.grid = 2}));
    }
}

CLAIM(
    "launch.portable-cluster-size",
    .says = "On compute capability 9.0 a cluster holds at most 8 blocks, unless its kernel "
            "allows a size that is not portable.",
    .sources = {reference_type("cudaFuncAttributes"), reference("cudaFuncSetAttribute")},
    .needs = {toolkit >= "12.8", compute_capability == "9.0"},
    .remark =
        "A larger cluster is promised only where cudaOccupancyMaxActiveClusters finds room for it.",
    .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("any_shape");
    const auto launch = [&](unsigned size) {
        return launch_extended(call, {.grid = size}, {clusters_of(size)});
    };
    CHECK(launch(8) == cudaSuccess);
    check_any_error(launch(9));

    MUST(set_for_kernel(call, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    CHECK(attributes_of_kernel(call).nonPortableClusterSizeAllowed == 1);
    const cudaError_t once_allowed = launch(9);
    observe("9 blocks, once allowed", once_allowed);
    variant("once allowed", [&] {
        cudaLaunchAttribute shape = clusters_of(9);
        const cudaLaunchConfig_t configuration{9, 1, 0, nullptr, &shape, 1};
        int clusters = 0;
        cleared(cudaOccupancyMaxActiveClusters(&clusters, call.function(), &configuration));
        unsupported_unless(clusters > 0, "room for a cluster of 9 blocks");
        CHECK(once_allowed == cudaSuccess);
    });
}

CLAIM("launch.cluster-policy-read-back",
      .says = "The cluster scheduling policy set for a kernel is read back.",
      .sources = {reference("cudaFuncSetAttribute"), reference_type("cudaClusterSchedulingPolicy")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrClusterLaunch) == 1},
      .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall call = kernels.call("any_shape");
    for (const int policy :
         {cudaClusterSchedulingPolicySpread, cudaClusterSchedulingPolicyLoadBalancing,
          cudaClusterSchedulingPolicyDefault}) {
        CHECK(set_for_kernel(call, cudaFuncAttributeClusterSchedulingPolicyPreference, policy) ==
              cudaSuccess);
        CHECK(attributes_of_kernel(call).clusterSchedulingPolicyPreference == policy);
    }
}

CLAIM("launch.overlapping-kernel-can-wait",
      .says = "A kernel that may overlap the previous one sees all its writes after "
              "cudaGridDependencySynchronize.",
      .sources = {reference_type("cudaLaunchAttributeProgrammaticStreamSerialization"),
                  reference("cudaLaunchKernelExC")},
      .needs = {toolkit >= "12.8", compute_capability >= "9.0"}, .compiles = compile_cluster_image)
{
    const ClusterKernels kernels;
    const KernelCall writer = kernels.call("allow_overlap_then_write");
    const KernelCall reader = kernels.call("wait_then_read");
    attributes_of_kernel(reader); // loading it later would wait for the writer
    const Stream stream;
    const auto allowed = launch_attribute(cudaLaunchAttributeProgrammaticStreamSerialization,
                                          {.programmaticStreamSerializationAllowed = 1});
    writer.queue(stream);
    CHECK(launch_extended(reader, {.stream = stream}, {allowed}) == cudaSuccess);
    CHECK(kernels.written() == std::vector{7, 7, 0});
}
