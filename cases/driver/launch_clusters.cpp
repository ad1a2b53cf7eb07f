#include "launch_samples.hpp"

namespace {

constexpr std::array required_dimensions{CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                         CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                         CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH};
constexpr auto not_portable = CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED;

void require_clusters(CUfunction function, std::array<int, 3> blocks)
{
    for (std::size_t axis = 0; axis < blocks.size(); ++axis) {
        CHECK_SUCCEEDS(cuFuncSetAttribute(function, required_dimensions[axis], blocks[axis]));
    }
}

std::vector<int> required_clusters(CUfunction function)
{
    return {driver_function_attribute(function, required_dimensions[0]),
            driver_function_attribute(function, required_dimensions[1]),
            driver_function_attribute(function, required_dimensions[2])};
}

/// Sixteen clusters of that many blocks.
DriverLaunch in_clusters_of(unsigned blocks, unsigned threads = 32, unsigned shared_bytes = 0)
{
    return {.grid = {16 * blocks, 1, 1},
            .block = {threads, 1, 1},
            .shared_bytes = shared_bytes,
            .attributes = {driver_clusters_of(blocks)}};
}

DriverLaunch with_no_cluster_named()
{
    return {.grid = {16, 1, 2}, .block = {32, 1, 1}};
}

CUresult ask_active_clusters(int* clusters, CUfunction function, const DriverLaunch& launch)
{
    const CUlaunchConfig config = driver_launch_config(launch);
    return cuOccupancyMaxActiveClusters(clusters, function, &config);
}

int active_clusters(CUfunction function, const DriverLaunch& launch)
{
    int clusters = -1;
    CHECK_SUCCEEDS(ask_active_clusters(&clusters, function, launch));
    return clusters;
}

CUresult ask_largest_cluster(int* blocks, CUfunction function, const DriverLaunch& launch)
{
    const CUlaunchConfig config = driver_launch_config(launch);
    return cuOccupancyMaxPotentialClusterSize(blocks, function, &config);
}

int largest_cluster(CUfunction function)
{
    int blocks = -1;
    CHECK_SUCCEEDS(ask_largest_cluster(&blocks, function, with_no_cluster_named()));
    return blocks;
}

} // namespace

CLAIM("driver.launch.cluster-dimension",
      .says = "cuLaunchKernelEx groups the blocks of a launch into clusters of the shape that it "
              "is given, if that divides the grid.",
      .sources = {reference("cuLaunchKernelEx"), reference_type("CUlaunchAttributeValue")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const auto launch_in = [&](const CUlaunchAttribute& clusters) {
        return by_launch_kernel_ex(samples["plain"], {.grid = {8, 6, 2}, .attributes = {clusters}});
    };
    variant("a divisor", [&] {
        CHECK_SUCCEEDS(launch_in(driver_clusters_of(1, 3, 2)));
        CHECK(samples.take_report().cluster == LaunchExtent{1, 3, 2});
    });
    variant("no divisor", [&] { check_any_error(launch_in(driver_clusters_of(3))); });
}

CLAIM("driver.function.compiled-cluster",
      .says = "cuFuncGetAttribute gives the cluster shape that a function was compiled with, and "
              "zeros if it has none.",
      .sources = {reference("cuFuncGetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    constexpr auto must_be_set = CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET;
    CHECK(required_clusters(samples["in_fixed_clusters"]) == std::vector{2, 1, 2});
    observe("its size must be set",
            driver_function_attribute(samples["in_fixed_clusters"], must_be_set));
    CHECK(required_clusters(samples["plain"]) == std::vector{0, 0, 0});
    CHECK(driver_function_attribute(samples["plain"], must_be_set) == 0);
}

CLAIM("driver.function.compiled-cluster-is-final",
      .says = "cuFuncSetAttribute returns CUDA_ERROR_NOT_PERMITTED for a cluster dimension that "
              "the function was compiled with.",
      .sources = {reference("cuFuncSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples,
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "compiled-cluster-code",
           .correction = "The call is refused, but with CUDA_ERROR_INVALID_VALUE.",
           .seen = {{"CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH", "CUDA_ERROR_INVALID_VALUE"},
                    {"CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT", "CUDA_ERROR_INVALID_VALUE"},
                    {"CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const LaunchSamples samples;
    for (const auto which : required_dimensions) {
        variant(text(which), [&] {
            CHECK_FAILS(cuFuncSetAttribute(samples["in_fixed_clusters"], which, 4),
                        CUDA_ERROR_NOT_PERMITTED);
        });
    }
}

CLAIM("driver.function.required-cluster",
      .says = "The cluster dimensions that cuFuncSetAttribute requires of a function shape a "
              "launch that names none.",
      .sources = {reference("cuFuncSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    require_clusters(samples["plain"], {1, 3, 2});
    CHECK(required_clusters(samples["plain"]) == std::vector{1, 3, 2});
    CHECK_SUCCEEDS(by_launch_kernel(samples["plain"], {.grid = {2, 6, 2}}));
    CHECK(samples.take_report().cluster == LaunchExtent{1, 3, 2});
}

CLAIM("driver.function.required-cluster-checked-at-launch",
      .says = "cuFuncSetAttribute takes cluster dimensions that are not valid, and it is the "
              "launch that fails.",
      .sources = {reference("cuFuncSetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const auto check_refused = [](std::array<int, 3> blocks) {
        const LaunchSamples samples;
        require_clusters(samples["plain"], blocks);
        check_any_error(by_launch_kernel(samples["plain"], {.grid = {64, 1, 1}}));
    };
    variant("not a divisor of the grid", [&] { check_refused({3, 1, 1}); });
    variant("too large", [&] { check_refused({64, 1, 1}); });
    variant("only one is 0", [&] { check_refused({2, 0, 1}); });
}

CLAIM("driver.function.cluster-not-portable",
      .says = "On compute capability 9.0 a cluster holds at most 8 blocks, until "
              "cuFuncSetAttribute allows sizes that are not portable.",
      .sources = {reference("cuFuncSetAttribute"),
                  reference_type("CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED")},
      .needs = {compute_capability == "9.0"},
      .remark = "A larger cluster is promised only where the occupancy query finds room for it.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["plain"];
    CHECK_SUCCEEDS(by_launch_kernel_ex(function, in_clusters_of(8)));
    check_any_error(by_launch_kernel_ex(function, in_clusters_of(9)));
    CHECK_SUCCEEDS(cuFuncSetAttribute(function, not_portable, 1));
    CHECK(driver_function_attribute(function, not_portable) == 1);
    variant("once allowed", [&] {
        int clusters = 0;
        observe("the query", ask_active_clusters(&clusters, function, in_clusters_of(9)));
        unsupported_unless(clusters > 0, "room for a cluster of 9 blocks");
        CHECK_SUCCEEDS(by_launch_kernel_ex(function, in_clusters_of(9)));
        CHECK(samples.take_report().cluster == LaunchExtent{9, 1, 1});
    });
}

CLAIM("driver.function.cluster-policy",
      .says = "cuFuncGetAttribute gives the cluster scheduling policy that cuFuncSetAttribute set.",
      .sources = {reference("cuFuncSetAttribute"), reference("cuFuncGetAttribute")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    constexpr auto which = CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE;
    for (const int policy :
         {CU_CLUSTER_SCHEDULING_POLICY_SPREAD, CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING,
          CU_CLUSTER_SCHEDULING_POLICY_DEFAULT}) {
        CHECK_SUCCEEDS(cuFuncSetAttribute(samples["plain"], which, policy));
        CHECK(driver_function_attribute(samples["plain"], which) == policy);
    }
}

CLAIM("driver.occupancy.largest-cluster",
      .says = "cuOccupancyMaxPotentialClusterSize gives the largest cluster that can be launched, "
              "which is a portable one unless the function allows others.",
      .sources = {reference("cuOccupancyMaxPotentialClusterSize")},
      .needs = {compute_capability == "9.0"},
      .remark = "The portable size on compute capability 9.0 is 8.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["plain"];
    const auto launch_in = [&](int blocks) {
        return by_launch_kernel_ex(function, in_clusters_of(static_cast<unsigned>(blocks)));
    };
    const int portable = largest_cluster(function);
    CHECK(portable >= 1);
    CHECK(portable <= 8);
    if (portable < 1) {
        return;
    }
    CHECK_SUCCEEDS(launch_in(portable));
    CHECK(launch_in(portable + 1) != CUDA_SUCCESS);

    MUST(cuFuncSetAttribute(function, not_portable, 1));
    const int largest = largest_cluster(function);
    observe("blocks, if not portable", largest);
    CHECK(largest >= portable);
    CHECK_SUCCEEDS(launch_in(std::max(largest, portable)));
}

CLAIM(
    "driver.occupancy.largest-cluster-ignores-configured",
    .says =
        "cuOccupancyMaxPotentialClusterSize ignores the cluster dimensions in its configuration.",
    .sources = {reference("cuOccupancyMaxPotentialClusterSize")},
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
    .errata = {
        {.kind = ErratumKind::documentation,
         .cause = "configured-cluster-checked",
         .correction =
             "They do not change the answer, but clusters too large to launch make the call fail.",
         .seen = {{"64 blocks", "CUDA_ERROR_INVALID_CLUSTER_SIZE"}}}})
{
    CUfunction function = function_of(storing(nullptr, 7));
    const int unconfigured = largest_cluster(function);
    for (const unsigned configured : {2U, 64U}) {
        variant(text(configured, " blocks"), [&] {
            int blocks = -2;
            const CUresult result =
                ask_largest_cluster(&blocks, function, in_clusters_of(configured));
            CHECK(result == CUDA_SUCCESS);
            if (result == CUDA_SUCCESS) {
                CHECK(blocks == unconfigured);
            }
        });
    }
}

CLAIM("driver.occupancy.largest-cluster-follows-function",
      .says = "cuOccupancyMaxPotentialClusterSize gives the size that a function requires, and "
              "keeps within its launch bounds.",
      .sources = {reference("cuOccupancyMaxPotentialClusterSize")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples,
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "cluster-size-ignores-kernel",
                  .correction = "cuOccupancyMaxPotentialClusterSize ignores a kernel's required "
                                "cluster size and its launch bounds. It gives 8 for both.",
                  .seen = {{"a required size", "8"}, {"launch bounds", "8"}}}})
{
    const LaunchSamples samples;
    variant("a required size", [&] { CHECK(largest_cluster(samples["in_fixed_clusters"]) == 4); });
    variant("launch bounds", [&] { CHECK(largest_cluster(samples["in_clusters_up_to_2"]) == 2); });
}

CLAIM("driver.occupancy.active-clusters",
      .says = "The clusters that cuOccupancyMaxActiveClusters counts hold no more blocks than the "
              "multiprocessors do.",
      .sources = {reference("cuOccupancyMaxActiveClusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "A cluster must lie within one group of multiprocessors, so some room is lost. "
                "Clusters of two are expected to use over half.")
{
    CUfunction function = function_of(storing(nullptr, 7));
    const auto check_bounds = [&](unsigned threads, unsigned bytes) {
        const int room = driver_occupancy(function, static_cast<int>(threads), bytes) *
                         device_attribute(cudaDevAttrMultiProcessorCount);
        const int blocks = 2 * active_clusters(function, in_clusters_of(2, threads, bytes));
        CHECK(blocks <= room);
        CHECK(blocks > room / 2);
    };
    variant("limited by threads", [&] { check_bounds(1024, 0); });
    variant("limited by shared memory", [&] { check_bounds(32, 48 * KiB); });
}

CLAIM("driver.occupancy.active-clusters-of-required-size",
      .says = "For a function that requires a cluster shape, cuOccupancyMaxActiveClusters takes "
              "that shape or none, and no other.",
      .sources = {reference("cuOccupancyMaxActiveClusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["in_fixed_clusters"];
    DriverLaunch launch = with_no_cluster_named();
    int clusters = active_clusters(function, launch);
    CHECK(clusters > 0);
    launch.attributes = {driver_clusters_of(2, 1, 2)};
    CHECK(active_clusters(function, launch) == clusters);
    launch.attributes = {driver_clusters_of(2)};
    check_any_error(ask_active_clusters(&clusters, function, launch));
}

CLAIM("driver.occupancy.active-clusters-need-size",
      .says = "cuOccupancyMaxActiveClusters fails if neither the function nor the configuration "
              "gives a cluster size.",
      .sources = {reference("cuOccupancyMaxActiveClusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "cluster-size-optional",
                  .correction = "The call succeeds without a cluster size.",
                  .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    int clusters = -1;
    check_any_error(
        ask_active_clusters(&clusters, function_of(storing(nullptr, 7)), with_no_cluster_named()));
}

CLAIM("driver.occupancy.clusters-of-contextless-kernel",
      .says = "Both queries about clusters answer for a CUkernel as they do for the same code as a "
              "CUfunction.",
      .sources = {reference("cuOccupancyMaxActiveClusters"),
                  reference("cuOccupancyMaxPotentialClusterSize")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples functions;
    const ContextlessLaunchSamples kernels;
    const auto check_same = [&](const auto& query) {
        const int for_kernel = query(kernels["plain"]);
        const Unbroken set_up;
        CHECK(for_kernel == query(functions["plain"]));
    };
    variant("the largest cluster", [&] { check_same(largest_cluster); });
    variant("active clusters", [&] {
        check_same(
            [](CUfunction function) { return active_clusters(function, in_clusters_of(2)); });
    });
}
