#include "launch.cuh"

#include <functional>
#include <map>
#include <set>

/// What a thread finds out about its `cluster` and `grid`.
#define CLUSTER_FINDS(...)                                                                         \
    [] __device__(const cg::cluster_group& cluster [[maybe_unused]],                               \
                  const cg::grid_group& grid [[maybe_unused]]) { return Facts{__VA_ARGS__}; }

/// What it should find, from the `shape` of a cluster and the index of its `block` in the grid.
#define CLUSTER_MODEL(...)                                                                         \
    []([[maybe_unused]] dim3 shape, [[maybe_unused]] dim3 block) { return Facts{__VA_ARGS__}; }

namespace {

using Facts = std::array<std::uint64_t, 3>;
using FactsModel = Facts (*)(dim3 shape, dim3 block);

constexpr dim3 grid_shape{6, 4, 6};
constexpr dim3 block_shape{4, 2, 3};
constexpr unsigned grid_blocks = 144;
constexpr unsigned block_threads = 24;

__host__ __device__ unsigned as_digits(dim3 triple)
{
    return (10'000 * triple.x) + (100 * triple.y) + triple.z;
}

/// Applies the operator to each of the three dimensions.
unsigned as_digits(dim3 left, auto combine, dim3 right)
{
    return as_digits(
        dim3(combine(left.x, right.x), combine(left.y, right.y), combine(left.z, right.z)));
}

unsigned volume(dim3 shape)
{
    return shape.x * shape.y * shape.z;
}

dim3 block_of(unsigned thread)
{
    const unsigned block = thread / block_threads;
    return {block % grid_shape.x, block / grid_shape.x % grid_shape.y,
            block / (grid_shape.x * grid_shape.y)};
}

template <class Find>
__global__ void find_facts(Find find, Facts* facts)
{
    const cg::grid_group grid = cg::this_grid();
    const unsigned block = blockIdx.x + (gridDim.x * (blockIdx.y + (gridDim.y * blockIdx.z)));
    facts[(block * block_threads) + cg::thread_block::thread_rank()] =
        find(cg::this_cluster(), grid);
}

template <class Find>
std::vector<Facts> facts_from_gpu(Find find, dim3 cluster)
{
    const DeviceArray<Facts> facts(grid_blocks * block_threads);
    const dim3 pair{2, 1, 1};
    MUST(launch_in_clusters({find_facts<Find>, grid_shape, block_shape, find, facts},
                            CONTROL(cluster, pair)));
    return facts.read();
}

void check_in_shape(auto find, FactsModel model, dim3 shape)
{
    std::vector<Facts> expected(grid_blocks * block_threads);
    for (unsigned thread = 0; thread < expected.size(); ++thread) {
        expected[thread] = model(shape, block_of(thread));
    }
    CHECK(mismatches(facts_from_gpu(find, shape), expected) == 0);
}

void check_facts(auto find, FactsModel model)
{
    variant("1 by 2 by 3", [&] { check_in_shape(find, model, {1, 2, 3}); });
    variant("3 by 1 by 2", [&] { check_in_shape(find, model, {3, 1, 2}); });
}

/// The threads of each cluster should find each rank below the size `repeats` times.
void check_ranks(auto find_rank_and_size, unsigned repeats)
{
    const dim3 shape{1, 2, 3};
    const std::vector<Facts> facts = facts_from_gpu(find_rank_and_size, shape);
    std::map<unsigned, std::multiset<Facts>> clusters;
    for (unsigned thread = 0; thread < facts.size(); ++thread) {
        clusters[as_digits(block_of(thread), std::divides{}, shape)].insert(facts[thread]);
    }
    std::size_t wrong_threads = 0;
    for (const auto& [index, members] : clusters) {
        std::uint64_t place = 0;
        for (const Facts& member : members) {
            wrong_threads += member == Facts{place++ / repeats, members.size() / repeats} ? 0 : 1;
        }
    }
    CHECK(wrong_threads == 0);
}

__device__ void note_shape(unsigned* shapes)
{
    shapes[cg::grid_group::block_rank()] = as_digits(cg::cluster_group::dim_blocks());
}

__global__ void __cluster_dims__(2, 1, 3) in_compiled_shape(unsigned* shapes)
{
    note_shape(shapes);
}

__global__ void __cluster_dims__() in_any_named_shape(unsigned* shapes)
{
    note_shape(shapes);
}

__global__ void __launch_bounds__(32, 1, 2) in_pairs_at_most(unsigned* shapes)
{
    note_shape(shapes);
}

/// Blocks other than `silent` check in with their cluster, and each waits for all of its own.
/// Once one has given up none waits, so that the deadline is not met anew in every wave.
__global__ void check_in_and_wait(unsigned silent, unsigned* checked_in, unsigned* given_up)
{
    if (threadIdx.x != 0) {
        return;
    }
    unsigned* const count = &checked_in[cg::grid_group::cluster_rank()];
    atomicAdd(count, blockIdx.x == silent ? 0 : 1);
    const auto is_over = [&] {
        return atomicAdd(count, 0) == cg::cluster_group::num_blocks() ||
               atomicAdd(given_up, 0) != 0;
    };
    if (!spin_until(is_over, 100'000)) {
        atomicAdd(given_up, 1);
    }
}

} // namespace

TABLE(.sources = {guide("Cluster Group"), guide("Thread Block Clusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1});
ROW("clusters.shape.dimensions",
    check_facts(CLUSTER_FINDS(as_digits(cluster.dim_blocks()), as_digits(cluster.dim_threads())),
                CLUSTER_MODEL(as_digits(shape), as_digits(shape, std::multiplies{}, block_shape))),
    .says = "A cluster_group gives the shape of its cluster in blocks and in threads.",
    .quick = true);
ROW("clusters.shape.block-index",
    check_facts(CLUSTER_FINDS(as_digits(cluster.block_index())),
                CLUSTER_MODEL(as_digits(block, std::modulus{}, shape))),
    .says = "A cluster is a box of neighbouring blocks, in which block_index places the caller's.");
ROW("clusters.shape.block-ranks",
    check_ranks(CLUSTER_FINDS(cluster.block_rank(), cluster.num_blocks()), block_threads),
    .says =
        "A cluster_group counts its blocks, and gives each a rank of its own below that count.");
ROW("clusters.shape.thread-ranks",
    check_ranks(CLUSTER_FINDS(cluster.thread_rank(), cluster.num_threads()), 1),
    .says =
        "A cluster_group counts its threads, and gives each a rank of its own below that count.");
ROW("clusters.shape.place-in-grid",
    check_facts(CLUSTER_FINDS(as_digits(grid.cluster_index()), as_digits(grid.dim_clusters()),
                              grid.num_clusters()),
                CLUSTER_MODEL(as_digits(block, std::divides{}, shape),
                              as_digits(grid_shape, std::divides{}, shape),
                              grid_blocks / volume(shape))),
    .says = "A grid_group gives the index of the calling cluster, and its own shape and size in "
            "clusters.",
    .sources = {guide("Grid Group")});
ROW("clusters.shape.grid-counts-blocks",
    check_facts(CLUSTER_FINDS(as_digits(gridDim), cluster.num_blocks()),
                CLUSTER_MODEL(as_digits(grid_shape), volume(shape))),
    .says = "In a launch with clusters, gridDim still counts blocks.");
ROW("clusters.shape.one-block-by-default",
    check_in_shape(CLUSTER_FINDS(as_digits(cluster.dim_blocks()), cluster.block_rank(),
                                 cluster.num_threads()),
                   CLUSTER_MODEL(as_digits({1, 1, 1}), 0, block_threads), unnamed),
    .says = "In a launch without clusters, a cluster_group is the calling block alone.");

CLAIM("clusters.launch.compiled-shape",
      .says = "A kernel with __cluster_dims__ runs in clusters of that shape when it is launched "
              "with <<<>>>.",
      .sources = {guide("Thread Block Clusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    const DeviceArray<unsigned> shapes(grid_blocks);
    CONTROL(in_compiled_shape, in_pairs_at_most)<<<grid_shape, 1>>>(shapes);
    CHECK(mismatches(shapes.read(), std::vector(grid_blocks, as_digits({2, 1, 3}))) == 0);
}

CLAIM("clusters.launch.compiled-shape-divides-grid",
      .says = "A kernel with __cluster_dims__ is refused a grid that is no multiple of that shape.",
      .sources = {guide("Thread Block Clusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    const DeviceArray<unsigned> shapes(grid_blocks);
    in_compiled_shape<<<dim3(6, 1, CONTROL(4, 3)), 1>>>(shapes);
    check_any_error(cudaGetLastError());
}

CLAIM("clusters.launch.shape-left-open",
      .says = "A kernel whose __cluster_dims__ is empty takes its shape from the launch, which "
              "fails if it names none.",
      .sources = {guide("Execution Configuration")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    const DeviceArray<unsigned> shapes(grid_blocks);
    const KernelCall call{in_any_named_shape, grid_shape, 1, shapes};
    variant("a shape", [&] {
        CHECK(launch_in_clusters(call, CONTROL(3, 2)) == cudaSuccess);
        CHECK(mismatches(shapes.read(), std::vector(grid_blocks, as_digits({3, 1, 1}))) == 0);
    });
    variant("no shape", [&] { check_any_error(launch_in_clusters(call, unnamed)); });
}

CLAIM("clusters.launch.bounds",
      .says = "A launch fails if its clusters have more blocks than the kernel's __launch_bounds__ "
              "allow.",
      .sources = {guide("Launch Bounds")}, .needs = {attribute(cudaDevAttrClusterLaunch) == 1})
{
    const DeviceArray<unsigned> shapes(grid_blocks);
    const KernelCall call{in_pairs_at_most, grid_shape, 1, shapes};
    CHECK(launch_in_clusters(call, 2) == cudaSuccess);
    check_any_error(launch_in_clusters(call, CONTROL(3, 2)));
}

CLAIM("clusters.launch.blocks-run-together",
      .says = "The blocks of a cluster run at the same time, even in a grid that does not fit the "
              "device.",
      .sources = {guide("Thread Block Clusters")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "They meet in global memory, and have 100 ms to do so.")
{
    // A multiprocessor holds at most 32 blocks.
    const unsigned clusters = 8 * device_attribute(cudaDevAttrMultiProcessorCount);
    const unsigned blocks = 5 * clusters;
    const DeviceArray<unsigned> checked_in(clusters);
    const DeviceValue<unsigned> given_up;
    MUST(launch_in_clusters(
        {check_in_and_wait, blocks, 32, CONTROL(blocks, 0U), checked_in, given_up}, 5));
    CHECK(given_up.read() == 0);
}
