#include "runner.cuh"

namespace {

/// A block is a team, and a thread's z is its role.
template <class Test>
__global__ void play_in_block(Shape shape, Arena* arena, unsigned seed)
{
    __shared__ Word words[(2 * most_runs_of_a_team) + next_line];
    const Seat seat{shape, arena, seed, blockIdx.x, threadIdx.z};
    Word* const shared_x = &words[2 * seat.run_in_team()];
    Word* const x = shape.x == Home::global ? seat.global_x() : shared_x;
    Word* const y = (shape.y == Home::global ? seat.global_x() : shared_x) + next_line;
    const bool keeps_house = seat.plays() && seat.role == 0;
    if (keeps_house) {
        shared_x[0] = 0;
        shared_x[next_line] = 0;
    }
    __syncthreads();
    if (shape.x == shape.y) {
        seat.play<Test>(x, x + next_line); // the same y, at a distance that ptxas can see
    } else {
        seat.play<Test>(x, y);
    }
    __syncthreads();
    if (keeps_house) {
        *seat.global_x() = *x;
        *seat.global_y() = *y;
    }
}

struct InBlock {
    static constexpr Scope scope = Scope::block;

    static std::vector<Shape> shapes()
    {
        constexpr Home shared = Home::shared_of_first;
        return {
            {.name = "global", .warps = 8, .lanes = 32, .jitter = 4096},
            {.name = "global, few threads",
             .warps = 7,
             .lanes = 1,
             .jitter = 1024,
             .noisy_warps = 1},
            {.name = "shared", .warps = 7, .lanes = 32, .jitter = 256, .x = shared, .y = shared},
            {.name = "x global, y shared", .warps = 7, .lanes = 32, .jitter = 2048, .y = shared},
            {.name = "x shared, y global", .warps = 7, .lanes = 32, .jitter = 2048, .x = shared}};
    }

    template <class Test>
    static void launch(const Shape& shape, Arena* arena, unsigned seed)
    {
        const dim3 block{32, shape.warps + shape.noisy_warps, Test::threads};
        play_in_block<Test><<<teams, block>>>(shape, arena, seed);
    }
};

/// Lets the blocks of a team start together. If one is not resident yet, the others go ahead.
__device__ void meet(Word* arrivals, unsigned blocks)
{
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        const Word all_here = ((increment<Scope::device>(arrivals) / blocks) + 1) * blocks;
        spin_until([&] { return load<Scope::device>(arrivals) >= all_here; }, 20);
    }
    __syncthreads();
}

/// Each role has a block. Eight teams take neighbouring blocks, and the seed deals those out, so
/// that partners sit on different multiprocessors from one launch to the next.
template <class Test>
__global__ void play_across_blocks(Shape shape, Arena* arena, unsigned seed)
{
    const unsigned role = blockIdx.y;
    const unsigned team = (blockIdx.z * gridDim.x) + ((blockIdx.x + (role * seed)) % gridDim.x);
    const Seat seat{shape, arena, seed, team, role};
    meet(&arena->arrivals[team], Test::threads);
    seat.play<Test>(seat.global_x(), seat.global_y());
}

template <Scope scope_of_accesses>
struct AcrossBlocks {
    static constexpr Scope scope = scope_of_accesses;

    static std::vector<Shape> shapes()
    {
        return {{.name = "crowd", .warps = 8, .lanes = 32, .jitter = 2048},
                {.name = "crowd, staggered, far apart",
                 .warps = 8,
                 .lanes = 32,
                 .jitter = 16'384,
                 .spacing = 32,
                 .distance = far_away},
                {.name = "few threads, far apart",
                 .warps = 8,
                 .lanes = 1,
                 .jitter = 256,
                 .spacing = 992,
                 .distance = far_away},
                {.name = "coalesced, far apart",
                 .warps = 8,
                 .lanes = 16,
                 .jitter = 4096,
                 .spacing = 2,
                 .distance = far_away},
                {.name = "beside noise, far apart",
                 .warps = 4,
                 .lanes = 4,
                 .jitter = 2048,
                 .spacing = 288,
                 .distance = far_away,
                 .noisy_warps = 2}};
    }

    template <class Test>
    static void launch(const Shape& shape, Arena* arena, unsigned seed)
    {
        const dim3 grid{8, Test::threads, teams / 8};
        const dim3 block{32, shape.warps + shape.noisy_warps};
        play_across_blocks<Test><<<grid, block>>>(shape, arena, seed);
    }
};

using InDevice = AcrossBlocks<Scope::device>;

/// Both sides are still on one GPU. host.cu puts one of them on the CPU.
using InSystem = AcrossBlocks<Scope::system>;

} // namespace

TABLE(.sources = {ptx_isa("Causality"), ptx_isa("Release and Acquire Patterns")},
      .remark = "The control is the twin with a relaxed flag and no fence.");
ROW("memory-model.message-passing.block.release-acquire",
    (check_order<InBlock, MessagePassing, Order::release_acquire>()),
    .says = "A thread whose ld.acquire.cta reads the st.release.cta of a thread of its block "
            "then sees what that thread wrote before.");
ROW("memory-model.message-passing.block.fences",
    (check_order<InBlock, MessagePassing, Order::acq_rel_fence>()),
    .says = "With fence.acq_rel.cta on both sides, a thread that sees the relaxed flag of a "
            "thread of its block then sees what that thread wrote before.");
ROW("memory-model.message-passing.device.release-acquire",
    (check_order<InDevice, MessagePassing, Order::release_acquire>()),
    .says = "A thread whose ld.acquire.gpu reads the st.release.gpu of a thread in another block "
            "then sees what that thread wrote before.",
    .quick = true);
ROW("memory-model.message-passing.device.fences",
    (check_order<InDevice, MessagePassing, Order::acq_rel_fence>()),
    .says = "With fence.acq_rel.gpu on both sides, a thread that sees the relaxed flag of a "
            "thread in another block then sees what that thread wrote before.");
ROW("memory-model.message-passing.system.release-acquire",
    (check_order<InSystem, MessagePassing, Order::release_acquire>()),
    .says = "A thread whose ld.acquire.sys reads the st.release.sys of a thread in another block "
            "then sees what that thread wrote before.");
ROW("memory-model.message-passing.system.fences",
    (check_order<InSystem, MessagePassing, Order::acq_rel_fence>()),
    .says = "With fence.acq_rel.sys on both sides, a thread that sees the relaxed flag of a "
            "thread in another block then sees what that thread wrote before.");
ROW("memory-model.message-passing.device.release-sequence",
    (check_order<InDevice, ReleaseSequence, Order::release_acquire>()),
    .says = "ld.acquire.gpu synchronizes with st.release.gpu even if a third thread's relaxed "
            "atom has changed the flag in between.",
    .sources = {ptx_isa("Observation Order")});
ROW("memory-model.message-passing.device.cumulativity",
    (check_order<InDevice, Cumulativity, Order::release_acquire>()),
    .says = "st.release.gpu also passes on a third thread's write that the releasing thread has "
            "only read.",
    .sources = {ptx_isa("Causality Order")});
ROW("memory-model.message-passing.device.at-length",
    (check_order<InDevice, MessagePassing, Order::release_acquire>(1000)),
    .says = "Release and acquire at .gpu scope let no stale value through in a hundred million "
            "messages.",
    .thorough = true);
ROW("memory-model.load-buffering.block.release-acquire",
    (check_order<InBlock, LoadBuffering, Order::release_acquire>()),
    .says = "A load before st.release.cta never sees what a thread of its block writes after "
            "reading that flag with ld.acquire.cta.",
    .remark = "On an H200 no store overtook a load within a block, even in the twin, so nothing "
              "there proves this claim.");
ROW("memory-model.load-buffering.device.release-acquire",
    (check_order<InDevice, LoadBuffering, Order::release_acquire>()),
    .says = "A load before st.release.gpu never sees what a thread in another block writes after "
            "reading that flag with ld.acquire.gpu.");
ROW("memory-model.load-buffering.device.fences",
    (check_order<InDevice, LoadBuffering, Order::acq_rel_fence>()),
    .says = "If threads in two blocks each load, run fence.acq_rel.gpu and store, they do not "
            "both see the other's store.");
ROW("memory-model.load-buffering.system.release-acquire",
    (check_order<InSystem, LoadBuffering, Order::release_acquire>()),
    .says = "A load before st.release.sys never sees what a thread in another block writes after "
            "reading that flag with ld.acquire.sys.");
ROW("memory-model.load-buffering.system.fences",
    (check_order<InSystem, LoadBuffering, Order::acq_rel_fence>()),
    .says = "If threads in two blocks each load, run fence.acq_rel.sys and store, they do not "
            "both see the other's store.");

TABLE(.sources = {ptx_isa("Causality"), ptx_isa("Fence-SC Order")},
      .remark = "The control is the twin with no fence.");
ROW("memory-model.store-buffering.block.fences",
    (check_order<InBlock, StoreBuffering, Order::sc_fence>()),
    .says = "If two threads of a block each store, run fence.sc.cta and load, at least one sees "
            "the other's store.");
ROW("memory-model.store-buffering.device.fences",
    (check_order<InDevice, StoreBuffering, Order::sc_fence>()),
    .says = "If threads in two blocks each store, run fence.sc.gpu and load, at least one sees "
            "the other's store.");
ROW("memory-model.store-buffering.system.fences",
    (check_order<InSystem, StoreBuffering, Order::sc_fence>()),
    .says = "If threads in two blocks each store, run fence.sc.sys and load, at least one sees "
            "the other's store.");
ROW("memory-model.store-buffering.device.at-length",
    (check_order<InDevice, StoreBuffering, Order::sc_fence>(1000)),
    .says = "fence.sc.gpu lets no load overtake a store in a hundred million tries.",
    .thorough = true);

TABLE(.sources = {guide("Memory Fence Functions")},
      .remark = "The guide calls these fences sequentially consistent. The control is the twin "
                "with no fence.");
ROW("memory-model.store-buffering.block.threadfence",
    (check_order<InBlock, StoreBuffering, Order::threadfence>()),
    .says = "If two threads of a block each store, call __threadfence_block and load, at least "
            "one sees the other's store.");
ROW("memory-model.store-buffering.device.threadfence",
    (check_order<InDevice, StoreBuffering, Order::threadfence>()),
    .says = "If threads in two blocks each store, call __threadfence and load, at least one sees "
            "the other's store.");
ROW("memory-model.store-buffering.system.threadfence",
    (check_order<InSystem, StoreBuffering, Order::threadfence>()),
    .says = "If threads in two blocks each store, call __threadfence_system and load, at least "
            "one sees the other's store.");

TABLE(.sources = {ptx_isa("Coherence")},
      .remark = "The control is the twin with relaxed flags and no fence.");
ROW("memory-model.coherence.device.write-after-acquire",
    (check_order<InDevice, Overwriting, Order::release_acquire>()),
    .says = "A write after ld.acquire.gpu replaces one that came before the st.release.gpu that "
            "it read.");
ROW("memory-model.coherence.device.crossed-writes",
    (check_order<InDevice, CrossedWrites, Order::sc_fence>()),
    .says = "If two threads write two locations in opposite orders, with fence.sc.gpu in "
            "between, their first writes do not both last.",
    .sources = {ptx_isa("Fence-SC Order")});

TABLE(.sources = {ptx_isa("Sequential Consistency Per Location")},
      .remark = "The control is the twin whose last load is ld.global.nc. It shows that a load "
                "which goes back in time is noticed; no twin reorders the stores to one "
                "location.");
ROW("memory-model.coherence.block.two-reads", (check_location<InBlock, TwoReads>()),
    .says = "Two relaxed stores to one location at .cta scope take effect in program order, and "
            "two such loads by a thread of the block never see them in reverse.");
ROW("memory-model.coherence.block.reads-around-a-write",
    (check_location<InBlock, ReadsAroundWrite>()),
    .says = "At .cta scope a relaxed load before a thread's own store to that location sees an "
            "older write, and one after it sees that store or a newer write.");
ROW("memory-model.coherence.device.two-reads", (check_location<InDevice, TwoReads>()),
    .says = "Two relaxed stores to one location at .gpu scope take effect in program order, and "
            "two such loads by a thread in another block never see them in reverse.");
ROW("memory-model.coherence.device.reads-around-a-write",
    (check_location<InDevice, ReadsAroundWrite>()),
    .says = "At .gpu scope a relaxed load before a thread's own store to that location sees an "
            "older write, and one after it sees that store or a newer write.");
ROW("memory-model.coherence.system.two-reads", (check_location<InSystem, TwoReads>()),
    .says = "Two relaxed stores to one location at .sys scope take effect in program order, and "
            "two such loads by a thread in another block never see them in reverse.");
ROW("memory-model.coherence.system.reads-around-a-write",
    (check_location<InSystem, ReadsAroundWrite>()),
    .says = "At .sys scope a relaxed load before a thread's own store to that location sees an "
            "older write, and one after it sees that store or a newer write.");

TABLE(.sources = {ptx_isa("Atomicity")},
      .remark = "The control is the twin with a relaxed load and store in place of the atom.");
ROW("memory-model.atomicity.block.two-updates", (check_location<InBlock, TwoUpdates>()),
    .says = "If two threads of a block update one location with atom.cta, one of them reads the "
            "other's result.");
ROW("memory-model.atomicity.block.update-and-store", (check_location<InBlock, UpdateAndStore>()),
    .says = "An st.relaxed.cta never lands between the read and the write of another thread's "
            "atom.cta.");
ROW("memory-model.atomicity.device.two-updates", (check_location<InDevice, TwoUpdates>()),
    .says = "If threads in two blocks update one location with atom.gpu, one of them reads the "
            "other's result.");
ROW("memory-model.atomicity.device.update-and-store", (check_location<InDevice, UpdateAndStore>()),
    .says = "An st.relaxed.gpu never lands between the read and the write of another thread's "
            "atom.gpu.");
ROW("memory-model.atomicity.system.two-updates", (check_location<InSystem, TwoUpdates>()),
    .says = "If threads in two blocks update one location with atom.sys, one of them reads the "
            "other's result.");
