#pragma once

#include "kit/kit.hpp"

#include <cooperative_groups.h>

#include <map>

// One experiment for every collective: a block is divided in several ways, each thread offers a
// value to its group, and the CPU works out what it should get back.

namespace cg = cooperative_groups;

/// What a thread computes from its `group` and its own `value`.
#define IN_GROUP(...) [] __device__(const auto& group, int value) -> int { return __VA_ARGS__; }

/// What that should be, from the group's `values` in order of rank, and the thread's `rank`.
#define GROUP_MODEL(...)                                                                           \
    [](const std::vector<int>& values, [[maybe_unused]] int rank) -> int { return __VA_ARGS__; }

inline constexpr unsigned collective_threads = 512;

template <unsigned size>
struct TilesOf {
    static std::string name() { return text("tiles of ", size); }
    static unsigned group_number(unsigned thread) { return thread / size; }

    __device__ static auto group(const cg::thread_block& block)
    {
        return cg::tiled_partition<size>(block);
    }
};

/// Coalesced groups of 4 to 10 lanes, with uneven gaps between them.
struct ScatteredLanes {
    static std::string name() { return "coalesced groups"; }
    static unsigned group_number(unsigned thread) { return (thread / 32 * 7) + label(thread); }
    __host__ __device__ static unsigned label(unsigned thread) { return thread * thread % 7; }

    __device__ static cg::coalesced_group group(const cg::thread_block& block)
    {
        return cg::labeled_partition(cg::tiled_partition<32>(block), label(threadIdx.x));
    }
};

struct RankedResult {
    unsigned rank;
    int result;
};

/// Leaves a block's worth of results for each division. Its lambda makes it its file's own.
template <class Operate, class... Divisions>
__global__ void operate_in_groups(Operate operate, const int* values, RankedResult* results)
{
    __shared__ cg::block_tile_memory<collective_threads> scratch;
    const cg::thread_block block = cg::this_thread_block(scratch);
    const auto operate_in = [&](const auto& group) {
        results[threadIdx.x].rank = group.thread_rank();
        results[threadIdx.x].result = operate(group, values[threadIdx.x]);
        results += collective_threads;
    };
    (operate_in(Divisions::group(block)), ...);
}

/// A word of shared memory that the group has to itself. The whole block must call this.
template <class Group>
__device__ int& cell_of_group(const Group& group, int initial)
{
    __shared__ int cells[collective_threads];
    __syncthreads();
    cells[threadIdx.x] = initial;
    __syncthreads();
    return cells[group.shfl(threadIdx.x, 0)];
}

/// By quarters of the block: all positive, all negative, one in 37 negative, and mixed.
inline std::vector<int> offered_values()
{
    std::vector<int> values;
    for (unsigned thread = 0; thread < collective_threads; ++thread) {
        const unsigned noise = (thread + 1) * (thread + 7) * 2'654'435'761U;
        const auto magnitude = static_cast<int>(noise >> 12U) + 1;
        const std::array is_negative{false, true, thread % 37 == 0, magnitude % 3 == 0};
        values.push_back(is_negative.at(4 * thread / collective_threads) ? -magnitude : magnitude);
    }
    return values;
}

using GroupModel = int (*)(const std::vector<int>& values, int rank);

inline std::size_t wrong_in_groups(const RankedResult* seen, unsigned (*group_number)(unsigned),
                                   GroupModel model)
{
    std::map<unsigned, std::map<unsigned, unsigned>> groups; // the threads of each, by rank
    for (unsigned thread = 0; thread < collective_threads; ++thread) {
        groups[group_number(thread)][seen[thread].rank] = thread;
    }
    const std::vector<int> offered = offered_values();
    std::size_t right = 0;
    for (const auto& [number, members] : groups) {
        std::vector<int> values;
        for (const auto& [rank, thread] : members) {
            values.push_back(offered[thread]);
        }
        int place = 0;
        for (const auto& [rank, thread] : members) {
            right += seen[thread].result == model(values, place++) ? 1 : 0;
        }
    }
    return collective_threads - right;
}

template <class... Divisions>
void check_in_divisions(auto on_gpu, GroupModel model)
{
    const std::vector<int> offered = offered_values();
    const std::vector<int> reversed(offered.rbegin(), offered.rend());
    const DeviceArray<int> values{CONTROL(offered, reversed)};
    const DeviceArray<RankedResult> results(sizeof...(Divisions) * collective_threads);
    operate_in_groups<decltype(on_gpu), Divisions...>
        <<<1, collective_threads>>>(on_gpu, values.data(), results.data());
    const std::vector<RankedResult> all = results.read();
    const RankedResult* seen = all.data();
    const auto check_next = [&](const std::string& name, unsigned (*group_number)(unsigned)) {
        variant(name, [&] { CHECK(wrong_in_groups(seen, group_number, model) == 0); });
        seen += collective_threads;
    };
    (check_next(Divisions::name(), Divisions::group_number), ...);
}

/// For what tiles of more than a warp do not offer.
void check_within_warps(auto on_gpu, GroupModel model)
{
    check_in_divisions<TilesOf<8>, TilesOf<32>, ScatteredLanes>(on_gpu, model);
}

void check_in_any_group(auto on_gpu, GroupModel model)
{
    check_in_divisions<TilesOf<8>, TilesOf<32>, TilesOf<128>, ScatteredLanes>(on_gpu, model);
}
