#include "predictions.hpp"

CLAIM("occupancy.largest-cluster-is-portable",
      .says = "By default the largest cluster reported is a portable one, and it can be launched.",
      .sources = {reference("cudaOccupancyMaxPotentialClusterSize")},
      .needs = {compute_capability == "9.0"},
      .remark = "The portable size on compute capability 9.0 is 8, so the answer must be the "
                "largest size up to 8 that launches.")
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const int size = ClusterQuery{0}.largest_size(call.function());
    const auto launches = [&](int blocks) {
        return ClusterQuery{static_cast<unsigned>(blocks)}.launch(call.function(),
                                                                  call.arguments()) == cudaSuccess;
    };
    CHECK(size >= 1);
    CHECK(size <= 8);
    if (size >= 1) {
        CHECK(launches(size));
        CHECK(launches(size + 1) == false);
    }
}

CLAIM(
    "occupancy.largest-cluster-ignores-configured",
    .says =
        "cudaOccupancyMaxPotentialClusterSize ignores the cluster dimensions in its configuration.",
    .sources = {reference("cudaOccupancyMaxPotentialClusterSize")},
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
    .errata = {
        {.kind = ErratumKind::documentation,
         .cause = "configured-cluster-checked",
         .correction = "They do not change the answer, but they are checked: clusters too large to "
                       "launch make the call fail with cudaErrorInvalidClusterSize.",
         .seen = {{"64 blocks", "cudaErrorInvalidClusterSize"}}}})
{
    const int unconfigured = ClusterQuery{0}.largest_size(light_kernel());
    for (const unsigned configured : {2U, 64U}) {
        variant(text(configured, " blocks"), [&] {
            int size = -1;
            const cudaError_t result = ClusterQuery{configured}.largest_size(light_kernel(), &size);
            CHECK(result == cudaSuccess);
            if (result == cudaSuccess) {
                CHECK(size == unconfigured);
            }
        });
    }
}

CLAIM(
    "occupancy.active-clusters",
    .says =
        "The clusters that can be active at once hold no more blocks than the multiprocessors do.",
    .sources = {reference("cudaOccupancyMaxActiveClusters")},
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
    .remark = "A cluster must lie within one group of multiprocessors, so some room is lost. "
              "Clusters of two are expected to use over half.")
{
    const auto check_bounds = [](unsigned threads, std::size_t bytes) {
        const int room = predicted_blocks(light_kernel(), static_cast<int>(threads), bytes) *
                         device_attribute(cudaDevAttrMultiProcessorCount);
        int clusters = -1;
        CHECK(ClusterQuery{2, threads, bytes}.active_clusters(light_kernel(), &clusters) ==
              cudaSuccess);
        CHECK(2 * clusters <= room);
        CHECK(2 * clusters > room / 2);
    };
    variant("limited by threads", [&] { check_bounds(1024, 0); });
    variant("limited by shared memory", [&] { check_bounds(32, 48 * KiB); });
}

CLAIM("occupancy.active-clusters-need-size",
      .says = "cudaOccupancyMaxActiveClusters fails if neither the kernel nor the configuration "
              "gives a cluster size.",
      .sources = {reference("cudaOccupancyMaxActiveClusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "cluster-size-optional",
                  .correction = "The call succeeds without a cluster size.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    int clusters = -1;
    check_any_error(ClusterQuery{0}.active_clusters(light_kernel(), &clusters));
}

CLAIM("occupancy.active-clusters-too-large",
      .says = "cudaOccupancyMaxActiveClusters fails with cudaErrorInvalidClusterSize for clusters "
              "too large to launch.",
      .sources = {reference("cudaOccupancyMaxActiveClusters"),
                  reference_type("cudaErrorInvalidClusterSize")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    int clusters = -1;
    CHECK(ClusterQuery{64}.active_clusters(light_kernel(), &clusters) ==
          cudaErrorInvalidClusterSize);
}
