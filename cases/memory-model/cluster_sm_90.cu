#include "runner.cuh"

namespace {

__device__ void sync_cluster()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory");
}

/// `shared` is the location's place in the caller's own block.
__device__ Word* address_at(Home home, Word* global, Word* shared)
{
    if (home == Home::global) {
        return global;
    }
    Word* mapped = nullptr;
    asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(shared), "r"(static_cast<unsigned>(home)));
    return mapped;
}

/// A cluster is a team, and a block's rank is its role.
template <class Test>
__global__ void __cluster_dims__(2, 1, 1) play_in_cluster(Shape shape, Arena* arena, unsigned seed)
{
    __shared__ Word xs[most_runs_of_a_team];
    __shared__ Word ys[most_runs_of_a_team];
    const Seat seat{shape, arena, seed, blockIdx.x / 2, blockIdx.x % 2};
    const unsigned run = seat.run_in_team();
    if (seat.plays()) {
        xs[run] = 0;
        ys[run] = 0;
    }
    sync_cluster();
    seat.play<Test>(address_at(shape.x, seat.global_x(), &xs[run]),
                    address_at(shape.y, seat.global_y(), &ys[run]));
    sync_cluster();
    const auto here = static_cast<Home>(seat.role);
    if (seat.plays() && shape.x == here) {
        *seat.global_x() = xs[run];
    }
    if (seat.plays() && shape.y == here) {
        *seat.global_y() = ys[run];
    }
}

struct InCluster {
    static constexpr Scope scope = Scope::cluster;

    /// An access to a block's own shared memory can overtake one to its partner's.
    static std::vector<Shape> shapes()
    {
        constexpr Home first = Home::shared_of_first;
        constexpr Home second = Home::shared_of_second;
        return {{.name = "global",
                 .warps = 8,
                 .lanes = 32,
                 .jitter = 8192,
                 .spacing = 32,
                 .distance = far_away},
                {.name = "global, few threads",
                 .warps = 4,
                 .lanes = 4,
                 .jitter = 1024,
                 .spacing = 288,
                 .distance = far_away,
                 .noisy_warps = 2},
                {.name = "x in the first block, y in the second",
                 .warps = 8,
                 .lanes = 32,
                 .jitter = 512,
                 .x = first,
                 .y = second},
                {.name = "x in the second block, y in the first",
                 .warps = 8,
                 .lanes = 32,
                 .jitter = 512,
                 .x = second,
                 .y = first},
                {.name = "x global, y in the second block",
                 .warps = 8,
                 .lanes = 8,
                 .jitter = 4096,
                 .y = second}};
    }

    template <class Test>
    static void launch(const Shape& shape, Arena* arena, unsigned seed)
    {
        const dim3 block{32, shape.warps + shape.noisy_warps};
        play_in_cluster<Test><<<2 * teams, block>>>(shape, arena, seed);
    }
};

} // namespace

TABLE(.sources = {ptx_isa("Causality"), ptx_isa("Release and Acquire Patterns")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The control is the twin with a relaxed flag and no fence.");
ROW("memory-model.message-passing.cluster.release-acquire",
    (check_order<InCluster, MessagePassing, Order::release_acquire>()),
    .says = "A thread whose ld.acquire.cluster reads the st.release.cluster of a thread in "
            "another block of its cluster then sees what that thread wrote before.");
ROW("memory-model.message-passing.cluster.fences",
    (check_order<InCluster, MessagePassing, Order::acq_rel_fence>()),
    .says = "With fence.acq_rel.cluster on both sides, a thread that sees the relaxed flag of a "
            "thread in another block of its cluster then sees what that thread wrote before.");
ROW("memory-model.load-buffering.cluster.release-acquire",
    (check_order<InCluster, LoadBuffering, Order::release_acquire>()),
    .says = "A load before st.release.cluster never sees what a thread in another block of its "
            "cluster writes after reading that flag with ld.acquire.cluster.");
ROW("memory-model.load-buffering.cluster.fences",
    (check_order<InCluster, LoadBuffering, Order::acq_rel_fence>()),
    .says = "If threads in two blocks of a cluster each load, run fence.acq_rel.cluster and "
            "store, they do not both see the other's store.");

TABLE(.sources = {ptx_isa("Causality"), ptx_isa("Fence-SC Order")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The control is the twin with no fence.");
ROW("memory-model.store-buffering.cluster.fences",
    (check_order<InCluster, StoreBuffering, Order::sc_fence>()),
    .says = "If threads in two blocks of a cluster each store, run fence.sc.cluster and load, at "
            "least one sees the other's store.");

TABLE(.sources = {ptx_isa("Sequential Consistency Per Location")},
      .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The control is the twin whose last load is ld.global.nc. It shows that a load "
                "which goes back in time is noticed; no twin reorders the stores to one "
                "location.");
ROW("memory-model.coherence.cluster.two-reads", (check_location<InCluster, TwoReads>()),
    .says = "Two relaxed stores to one location at .cluster scope take effect in program order, "
            "and two such loads by a thread in another block of the cluster never see them in "
            "reverse.");
ROW("memory-model.coherence.cluster.reads-around-a-write",
    (check_location<InCluster, ReadsAroundWrite>()),
    .says = "At .cluster scope a relaxed load before a thread's own store to that location sees "
            "an older write, and one after it sees that store or a newer write.");

TABLE(.sources = {ptx_isa("Atomicity")}, .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
      .remark = "The control is the twin with a relaxed load and store in place of the atom.");
ROW("memory-model.atomicity.cluster.two-updates", (check_location<InCluster, TwoUpdates>()),
    .says = "If threads in two blocks of a cluster update one location with atom.cluster, one of "
            "them reads the other's result.");
