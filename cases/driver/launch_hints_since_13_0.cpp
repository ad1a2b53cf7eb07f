#include "launch_samples.hpp"

namespace {

CUresult launch_with_hints(const std::vector<CUlaunchAttribute>& hints,
                           LaunchExtent grid = {1, 1, 1})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const CUresult result = by_launch_kernel_ex(
        function_of(call), {.grid = grid, .parameters = call.arguments(), .attributes = hints});
    CHECK(stored.read() == (result == CUDA_SUCCESS ? 7 : 0));
    return result;
}

} // namespace

CLAIM("driver.launch.carveout-hint",
      .says = "cuLaunchKernelEx takes a shared memory carveout from 0 to 100 percent, and no more.",
      .sources = {reference("cuLaunchKernelEx"),
                  reference_type("CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT")},
      .needs = {toolkit >= "13.0"},
      .remark = "The reference gives the range, and only implies that other values are refused.")
{
    const auto launch = [](unsigned percent) {
        return launch_with_hints({driver_launch_attribute(
            CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, {.sharedMemCarveout = percent})});
    };
    variant("0", [&] { CHECK_SUCCEEDS(launch(0)); });
    variant("100", [&] { CHECK_SUCCEEDS(launch(100)); });
    variant("101", [&] { check_any_error(launch(101)); });
}

CLAIM("driver.launch.nvlink-hint",
      .says = "cuLaunchKernelEx takes 0 or 1 as its hint to schedule for NVLink, and nothing else.",
      .sources = {reference("cuLaunchKernelEx"),
                  reference_type("CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING")},
      .needs = {toolkit >= "13.0"},
      .remark = "The reference gives the valid values, and only implies that others are refused.")
{
    const auto launch = [](unsigned value) {
        return launch_with_hints(
            {driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING,
                                     {.nvlinkUtilCentricScheduling = value})});
    };
    variant("0", [&] { CHECK_SUCCEEDS(launch(0)); });
    variant("1", [&] { CHECK_SUCCEEDS(launch(1)); });
    variant("2", [&] { check_any_error(launch(2)); });
}

CLAIM("driver.launch.preferred-cluster",
      .says = "cuLaunchKernelEx takes a preferred cluster only if it is a multiple of the regular "
              "one, and divides the grid.",
      .sources = {reference("cuLaunchKernelEx")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrClusterLaunch) == 1})
{
    const auto launch = [](unsigned blocks) {
        const auto preferred =
            driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION,
                                    {.preferredClusterDim = {blocks, 1, 1}});
        return launch_with_hints({driver_clusters_of(2), preferred}, {12, 1, 1});
    };
    variant("twice the regular cluster", [&] { CHECK_SUCCEEDS(launch(4)); });
    variant("not a multiple", [&] { check_any_error(launch(3)); });
    variant("not a divisor", [&] { check_any_error(launch(8)); });
}
