#include "kit/kit.hpp"

#include <cooperative_groups.h>

#include <map>
#include <set>

namespace cg = cooperative_groups;

/// What a thread finds out, from its `block` or otherwise.
#define THREAD_FINDS(...)                                                                          \
    [] __device__(const cg::thread_block& block [[maybe_unused]]) { return Facts{__VA_ARGS__}; }

/// What it should find, from the numbers of its `block` in the grid and of the `thread` in that.
#define THREAD_MODEL(...)                                                                          \
    []([[maybe_unused]] unsigned block, [[maybe_unused]] unsigned thread) {                        \
        return Facts{__VA_ARGS__};                                                                 \
    }

namespace {

using Facts = std::array<std::uint64_t, 4>;
using FactsModel = Facts (*)(unsigned block, unsigned thread);

constexpr dim3 grid_shape{3, 1, 2};
constexpr dim3 block_shape{16, 8, 2};
constexpr unsigned blocks = 6;
constexpr unsigned threads = 256;

__host__ __device__ unsigned as_digits(dim3 triple)
{
    return (10'000 * triple.x) + (100 * triple.y) + triple.z;
}

dim3 index_within(dim3 shape, unsigned number)
{
    return {number % shape.x, number / shape.x % shape.y, number / (shape.x * shape.y)};
}

__device__ unsigned thread_number()
{
    return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

template <class Find>
__global__ void find_facts(Find find, Facts* facts)
{
    __shared__ cg::block_tile_memory<threads> scratch;
    const unsigned block = blockIdx.x + (gridDim.x * (blockIdx.y + (gridDim.y * blockIdx.z)));
    facts[(block * threads) + thread_number()] = find(cg::this_thread_block(scratch));
}

std::vector<Facts> facts_from_gpu(auto find)
{
    const DeviceArray<Facts> facts(blocks * threads);
    const dim3 narrower{8, 8, 2};
    find_facts<<<grid_shape, CONTROL(block_shape, narrower)>>>(find, facts.data());
    return facts.read();
}

void check_facts(auto find, FactsModel model)
{
    std::vector<Facts> expected(blocks * threads);
    for (unsigned index = 0; index < expected.size(); ++index) {
        expected[index] = model(index / threads, index % threads);
    }
    CHECK(mismatches(facts_from_gpu(find), expected) == 0);
}

template <class Group>
__device__ Facts rank_and_size(const Group& group)
{
    return {group.thread_rank(), group.num_threads()};
}

template <class Group>
__device__ Facts place_in_parent(const Group& group)
{
    return {group.thread_rank(), group.num_threads(), group.meta_group_rank(),
            group.meta_group_size()};
}

/// Threads for which `group_of` is the same should share out the ranks of a group, in any order.
void check_members(auto find_rank_and_size, FactsModel group_of)
{
    const std::vector<Facts> facts = facts_from_gpu(find_rank_and_size);
    std::map<Facts, std::multiset<Facts>> groups;
    for (unsigned index = 0; index < facts.size(); ++index) {
        groups[group_of(index / threads, index % threads)].insert(facts[index]);
    }
    std::size_t wrong_threads = 0;
    for (const auto& [group, members] : groups) {
        std::uint64_t rank = 0;
        for (const Facts& member : members) {
            wrong_threads += member == Facts{rank++, members.size()} ? 0 : 1;
        }
    }
    CHECK(wrong_threads == 0);
}

__device__ Facts in_tile_of(const cg::thread_block& block, unsigned size)
{
    const cg::thread_group tile = cg::tiled_partition(block, size);
    return {tile.thread_rank(), tile.size()}; // toolkit 12.4 declares num_threads, and lacks it
}

/// The labels differ in their upper halves alone.
__device__ cg::coalesced_group one_of_five(const cg::thread_block& block)
{
    const std::uint64_t label = thread_number() % 5;
    return cg::labeled_partition(cg::tiled_partition<32>(block), label << 32U);
}

/// In a branch for every third thread: how many members did not take it, which thread has the
/// caller's rank, and the group's place in its parent.
__device__ Facts coalesce_in_branch()
{
    if (thread_number() % 3 != 0) {
        return {};
    }
    const cg::coalesced_group active = cg::coalesced_threads();
    unsigned strangers = 0;
    for (unsigned rank = 0; rank < active.num_threads(); ++rank) {
        strangers += active.shfl(thread_number(), rank) % 3 == 0 ? 0 : 1;
    }
    return {strangers, active.shfl(thread_number(), active.thread_rank()), active.meta_group_rank(),
            active.meta_group_size()};
}

enum class Meeting : std::uint8_t { block_sync, block_split, grid_sync, grid_split };

template <class Group>
__device__ void meet_in(Group group, bool is_split)
{
    if (is_split) {
        group.barrier_wait(group.barrier_arrive());
    } else {
        group.sync();
    }
}

__device__ void meet(Meeting meeting)
{
    if (meeting == Meeting::block_sync || meeting == Meeting::block_split) {
        meet_in(cg::this_thread_block(), meeting == Meeting::block_split);
    } else {
        meet_in(cg::this_grid(), meeting == Meeting::grid_split);
    }
}

constexpr unsigned ring_cells = 256;
constexpr unsigned ring_rounds = ring_cells / 32;

/// Each round moves every cell `step` places down, with another warp late to read and to write.
__global__ void turn_ring(Meeting meeting, unsigned step, int* ring)
{
    const unsigned own = (blockIdx.x * blockDim.x) + threadIdx.x;
    for (unsigned round = 0; round < ring_rounds; ++round) {
        const unsigned delay = own / 32 == round ? 3 : 0;
        spin_microseconds(delay);
        const int taken = ring[(own + step) % ring_cells];
        meet(meeting);
        spin_microseconds(delay);
        ring[own] = taken;
        meet(meeting);
    }
}

void check_meeting(Meeting meeting)
{
    std::vector<int> expected = ramp(ring_cells);
    const DeviceArray<int> ring{expected};
    const KernelCall call{turn_ring, 1, ring_cells, meeting, CONTROL(45U, 46U), ring};
    if (meeting == Meeting::block_sync || meeting == Meeting::block_split) {
        call.queue();
    } else {
        MUST(cudaLaunchCooperativeKernel(call.function(), ring_cells / 64, 64, call.arguments()));
    }
    std::ranges::rotate(expected, expected.begin() + (45 * ring_rounds % ring_cells));
    CHECK(mismatches(ring.read(), expected) == 0);
}

__global__ void ask_grid(int* is_valid)
{
    *is_valid = cg::this_grid().is_valid() ? 1 : 0;
}

int grid_is_valid(bool is_cooperative)
{
    const DeviceValue<int> is_valid;
    const KernelCall call{ask_grid, 1, 1, is_valid};
    if (is_cooperative) {
        MUST(cudaLaunchCooperativeKernel(call.function(), 1, 1, call.arguments()));
    } else {
        call.queue();
    }
    return is_valid.read();
}

} // namespace

TABLE(.sources = {guide("Thread Block Group")});
ROW("groups.block.ranks", check_members(THREAD_FINDS(rank_and_size(block)), THREAD_MODEL(block)),
    .says = "A thread_block counts the threads of its block, and gives each a rank of its own "
            "below that count.",
    .quick = true);
ROW("groups.block.indices",
    check_facts(THREAD_FINDS(as_digits(block.group_index()), as_digits(block.thread_index()),
                             as_digits(block.dim_threads())),
                THREAD_MODEL(as_digits(index_within(grid_shape, block)),
                             as_digits(index_within(block_shape, thread)), as_digits(block_shape))),
    .says = "A thread_block gives its index in the grid, the thread's index in it, and its shape.");
ROW("groups.block.sync", check_meeting(Meeting::block_sync),
    .says = "What a thread stores before the sync of its thread_block, the others read after it.");
ROW("groups.block.split-barrier", check_meeting(Meeting::block_split),
    .says = "barrier_wait holds a thread until its whole block has called barrier_arrive.",
    .sources = {guide("barrier_arrive and barrier_wait")});

TABLE(.sources = {guide("Grid Group")});
ROW("groups.grid.ranks",
    check_members(THREAD_FINDS(rank_and_size(cg::this_grid())), THREAD_MODEL()),
    .says = "Even in an ordinary launch, a grid_group counts all its threads and gives each a rank "
            "of its own.");
ROW("groups.grid.blocks",
    check_facts(THREAD_FINDS(as_digits(cg::grid_group::block_index()),
                             as_digits(cg::grid_group::dim_blocks()), cg::grid_group::num_blocks()),
                THREAD_MODEL(as_digits(index_within(grid_shape, block)), as_digits(grid_shape),
                             blocks)),
    .says =
        "A grid_group gives the index of the calling block, and its own shape and size in blocks.");
ROW("groups.grid.sync", check_meeting(Meeting::grid_sync),
    .says = "What a thread stores before each sync of a grid_group, other blocks read after it.",
    .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1});
ROW("groups.grid.split-barrier", check_meeting(Meeting::grid_split),
    .says = "barrier_wait holds a thread until its whole grid has called barrier_arrive.",
    .sources = {guide("barrier_arrive and barrier_wait")},
    .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1});

CLAIM("groups.grid.is-valid",
      .says = "A grid_group is valid in a cooperative launch, and not in an ordinary one, where it "
              "cannot synchronize.",
      .sources = {guide("Grid Group")}, .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1},
      .remark = "The guide says that is_valid tells whether the grid can synchronize, and that "
                "this takes a cooperative launch.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "is_valid can be true in an ordinary launch too, so it does not "
                                "show that a launch is cooperative. It tests only whether the "
                                "driver gave the kernel a workspace for the barrier.",
                  .seen = {{"ordinary, after a cooperative launch", "1"}}}})
{
    variant("cooperative", [] { CHECK(grid_is_valid(CONTROL(true, false)) == 1); });
    variant("ordinary, after a cooperative launch", [] { CHECK(grid_is_valid(false) == 0); });
}

TABLE(.sources = {guide("tiled_partition"), guide("Thread Block Tile")});
ROW("groups.partition.tiles",
    check_facts(THREAD_FINDS(place_in_parent(cg::tiled_partition<8>(block))),
                THREAD_MODEL(thread % 8, 8, thread / 8, threads / 8)),
    .says = "tiled_partition cuts a block into runs of consecutive threads, each of which knows "
            "its number and how many there are.");
ROW("groups.partition.wide-tiles",
    check_facts(THREAD_FINDS(place_in_parent(cg::tiled_partition<64>(block))),
                THREAD_MODEL(thread % 64, 64, thread / 64, threads / 64)),
    .says = "With a block_tile_memory, tiled_partition makes tiles of more than a warp.");
ROW("groups.partition.tiles-of-a-tile",
    check_facts(
        THREAD_FINDS(place_in_parent(cg::tiled_partition<4>(cg::tiled_partition<16>(block)))),
        THREAD_MODEL(thread % 4, 4, thread % 16 / 4, 4)),
    .says = "The tiles of a tile are numbered and counted within that tile.");
ROW("groups.partition.size-at-run-time",
    check_facts(THREAD_FINDS(in_tile_of(block, 1U << cg::grid_group::block_rank())),
                THREAD_MODEL(thread % (1U << block), 1U << block)),
    .says = "tiled_partition takes any power of two up to 32 as an argument at run time.");

TABLE(.sources = {guide("Coalesced Groups")});
ROW("groups.partition.labeled",
    check_members(THREAD_FINDS(rank_and_size(one_of_five(block))),
                  THREAD_MODEL(block, thread / 32, thread % 5)),
    .says = "labeled_partition groups the threads of a tile that have the same label, even one of "
            "64 bits.",
    .sources = {guide("labeled_partition")});
ROW("groups.partition.binary",
    check_members(THREAD_FINDS(rank_and_size(cg::binary_partition(one_of_five(block),
                                                                  thread_number() % 3 == 0))),
                  THREAD_MODEL(block, thread / 32, thread % 5, thread % 3 == 0 ? 1U : 0U)),
    .says = "binary_partition splits a coalesced group by a predicate.",
    .sources = {guide("binary_partition")});
ROW("groups.partition.coalesced",
    check_facts(THREAD_FINDS(coalesce_in_branch()),
                THREAD_MODEL(thread % 3 == 0 ? Facts{0, thread, 0, 1} : Facts{})),
    .says = "In a branch, coalesced_threads gives a group without siblings that holds the caller, "
            "and only threads that took the branch.");
