#include "launch.cuh"

/// What a thread does between two syncs of its cluster, with its block's `cells` and the rank of
/// an `other` block. Gives an answer.
#define VISIT(...) [] __device__(int* cells, unsigned other) -> int { return __VA_ARGS__; }

/// Its answer and what its own cell then holds, given what the cells of the same number held in
/// its `own` block, in the `other` one, and in the `visitor` for which this is the other.
#define VISIT_MODEL(...)                                                                           \
    []([[maybe_unused]] int own, [[maybe_unused]] int other, [[maybe_unused]] int visitor) {       \
        return Outcome{__VA_ARGS__};                                                               \
    }

namespace {

using Outcome = std::array<int, 2>;

constexpr unsigned cluster_size = 5;
constexpr unsigned cell_count = 64;
constexpr unsigned visitors = 2 * cluster_size * cell_count;

/// Each cell starts with its place in `outcomes`, which is in order of cluster and rank.
template <class Visit>
__global__ void visit_block(Visit visit, unsigned distance, Outcome* outcomes)
{
    __shared__ int cells[cell_count];
    const unsigned rank = cg::cluster_group::block_rank();
    const unsigned place =
        (((cg::grid_group::cluster_rank() * cluster_size) + rank) * cell_count) + threadIdx.x;
    spin_microseconds(rank == 1 ? 3 : 0);
    cells[threadIdx.x] = place;
    cg::cluster_group::sync();
    spin_microseconds(rank == 2 ? 3 : 0);
    const int answer = visit(cells, (rank + distance) % cluster_size);
    cg::cluster_group::sync(); // which also keeps every block alive for its visitors
    outcomes[place] = {answer, cells[threadIdx.x]};
}

template <class Visit>
void check_visit(Visit visit, Outcome (*model)(int own, int other, int visitor))
{
    const DeviceArray<Outcome> outcomes(visitors);
    const KernelCall call{
        visit_block<Visit>, visitors / cell_count, cell_count, visit, CONTROL(1U, 2U), outcomes};
    MUST(launch_in_clusters(call, cluster_size));
    constexpr int span = cluster_size * cell_count;
    std::vector<Outcome> expected(visitors);
    for (int own = 0; own < std::ssize(expected); ++own) {
        const auto ahead = [&](int places) {
            return (own - (own % span)) + ((own + places) % span);
        };
        expected[own] = model(own, ahead(cell_count), ahead(span - cell_count));
    }
    CHECK(mismatches(outcomes.read(), expected) == 0);
}

__device__ int* cell_in(int* cells, unsigned rank)
{
    return cg::cluster_group::map_shared_rank(&cells[threadIdx.x], rank);
}

/// How many ranks ahead the owner of a mapped address is, plus 10 if a plain address is another's.
__device__ int distance_to_owner(int* cells, unsigned other)
{
    const unsigned rank = cg::cluster_group::block_rank();
    const unsigned owner = cg::cluster_group::query_shared_rank(cell_in(cells, other));
    return ((owner + cluster_size - rank) % cluster_size) +
           (cg::cluster_group::query_shared_rank(cells) == rank ? 0 : 10);
}

/// All blocks, the owner too, add 1 to every cell a hundred times.
__device__ int add_everywhere(int* cells, unsigned other)
{
    const int before = *cell_in(cells, other);
    cg::cluster_group::sync();
    for (unsigned turn = 0; turn < 100 * cluster_size; ++turn) {
        atomicAdd(cell_in(cells, turn % cluster_size), 1);
    }
    return before;
}

/// Leaves the thread's value, negated, in the other block, and answers 0.
__device__ int write_negated(int* cells, unsigned other)
{
    const int own = cells[threadIdx.x];
    cg::cluster_group::sync();
    spin_microseconds(other == 0 ? 3 : 0);
    *cell_in(cells, other) = -own;
    return 0;
}

/// Negates the thread's cell, and reads the other's after a split barrier.
__device__ int negate_then_read(int* cells, unsigned other)
{
    cells[threadIdx.x] = -cells[threadIdx.x];
    cg::cluster_group::barrier_wait(cg::cluster_group::barrier_arrive());
    return *cell_in(cells, other);
}

} // namespace

TABLE(.sources = {guide("Distributed Shared Memory"), guide("Cluster Group")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1});
ROW("clusters.shared.read", check_visit(VISIT(*cell_in(cells, other)), VISIT_MODEL(other, own)),
    .says = "After the sync of a cluster, a block reads through map_shared_rank what another has "
            "stored in its shared memory.");
ROW("clusters.shared.write",
    check_visit(VISIT(write_negated(cells, other)), VISIT_MODEL(0, -visitor)),
    .says = "What a block stores through map_shared_rank, the owner reads in its own shared memory "
            "after the sync of their cluster.");
ROW("clusters.shared.atomics-return",
    check_visit(VISIT(atomicExch(cell_in(cells, other), -1)), VISIT_MODEL(other, -1)),
    .says = "An atomic function on another block's shared memory returns what that held.");
ROW("clusters.shared.atomics-contend",
    check_visit(VISIT(add_everywhere(cells, other)), VISIT_MODEL(other, own + 500)),
    .says = "No addition is lost when all blocks of a cluster use atomicAdd on the shared memory "
            "of one.");
ROW("clusters.shared.owner",
    check_visit(VISIT(distance_to_owner(cells, other)), VISIT_MODEL(1, own)),
    .says = "query_shared_rank gives the rank of the block that owns an address, be it mapped or "
            "the caller's own.");
ROW("clusters.shared.split-barrier",
    check_visit(VISIT(negate_then_read(cells, other)), VISIT_MODEL(-other, -own)),
    .says = "What a block stores before the barrier_arrive of its cluster, the others read after "
            "barrier_wait.",
    .sources = {guide("barrier_arrive and barrier_wait")});
