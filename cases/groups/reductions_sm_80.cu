#include "collective.cuh"

#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

#include <numeric>

// Older GPUs have these functions too, but only code for 8.0 uses the instructions that reduce.

namespace {

using BlockAtomic = cuda::atomic_ref<int, cuda::thread_scope_block>;

/// What an atomic holds before a group updates it: more than any value.
constexpr int initial = 5'000'000;

/// Combines the values of the first `count` ranks, of which there is one at least.
int fold(const std::vector<int>& values, std::size_t count, auto combine)
{
    return std::accumulate(values.begin() + 1, values.begin() + count, values[0], combine);
}

int fold(const std::vector<int>& values, auto combine)
{
    return fold(values, values.size(), combine);
}

int sum_below(const std::vector<int>& values, int rank)
{
    return std::accumulate(values.begin(), values.begin() + rank, 0);
}

/// The greatest value less the least, both found in one reduction.
template <class Group>
__device__ int spread_of(const Group& group, int value)
{
    const int2 bounds = cg::reduce(group, int2{value, value}, [](int2 left, int2 right) {
        return int2{min(left.x, right.x), max(left.y, right.y)};
    });
    return bounds.y - bounds.x;
}

template <class Group>
__device__ int reduce_into_atomic(const Group& group, int value)
{
    int& cell = cell_of_group(group, initial);
    cg::reduce_update_async(group, BlockAtomic{cell}, value, cg::plus<int>{});
    group.sync();
    return cell;
}

template <class Group>
__device__ int reduce_into_memory(const Group& group, int value)
{
    int& cell = cell_of_group(group, initial);
    cg::reduce_store_async(group, &cell, value, cg::plus<int>{});
    group.sync();
    return cell;
}

/// 0 in the first member, which has nothing below it to combine.
template <class Group>
__device__ int greatest_below(const Group& group, int value)
{
    const int greatest = cg::exclusive_scan(group, value, cg::greater<int>{});
    return group.thread_rank() == 0 ? 0 : greatest;
}

template <class Group>
__device__ BlockAtomic atomic_of(const Group& group)
{
    return BlockAtomic{cell_of_group(group, initial)};
}

template <class Group>
__device__ int left_by_scan(const Group& group, int value)
{
    const BlockAtomic total = atomic_of(group);
    cg::exclusive_scan_update(group, total, value);
    group.sync();
    return total.load();
}

} // namespace

TABLE(.sources = {guide("reduce"), guide("Reduce Operators")});
ROW("groups.reduce.plus",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::plus<int>{})),
                       GROUP_MODEL(fold(values, std::plus{}))),
    .says = "reduce with plus gives every member the sum of the group's values.");
ROW("groups.reduce.less",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::less<int>{})),
                       GROUP_MODEL(std::ranges::min(values))),
    .says = "reduce with less gives every member the least of the group's values.");
ROW("groups.reduce.greater",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::greater<int>{})),
                       GROUP_MODEL(std::ranges::max(values))),
    .says = "reduce with greater gives every member the greatest of the group's values.");
ROW("groups.reduce.and",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::bit_and<int>{})),
                       GROUP_MODEL(fold(values, std::bit_and{}))),
    .says = "reduce with bit_and gives every member the bitwise AND of the group's values.");
ROW("groups.reduce.or",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::bit_or<int>{})),
                       GROUP_MODEL(fold(values, std::bit_or{}))),
    .says = "reduce with bit_or gives every member the bitwise OR of the group's values.");
ROW("groups.reduce.xor",
    check_in_any_group(IN_GROUP(cg::reduce(group, value, cg::bit_xor<int>{})),
                       GROUP_MODEL(fold(values, std::bit_xor{}))),
    .says = "reduce with bit_xor gives every member the bitwise XOR of the group's values.");
ROW("groups.reduce.lambda",
    check_in_any_group(IN_GROUP(spread_of(group, value)),
                       GROUP_MODEL(std::ranges::max(values) - std::ranges::min(values))),
    .says = "reduce combines trivially copyable objects with a lambda.");
ROW("groups.reduce.update-async",
    check_in_any_group(IN_GROUP(reduce_into_atomic(group, value)),
                       GROUP_MODEL(initial + fold(values, std::plus{}))),
    .says =
        "Once the group has synchronized, reduce_update_async has added its sum to the atomic.");
ROW("groups.reduce.store-async",
    check_in_any_group(IN_GROUP(reduce_into_memory(group, value)),
                       GROUP_MODEL(fold(values, std::plus{}))),
    .says =
        "Once the group has synchronized, reduce_store_async has stored its sum at the address.");

TABLE(.sources = {guide("inclusive_scan and exclusive_scan")});
ROW("groups.scan.inclusive",
    check_in_any_group(IN_GROUP(cg::inclusive_scan(group, value)),
                       GROUP_MODEL(sum_below(values, rank + 1))),
    .says = "By default inclusive_scan gives a member the sum of its own value and those of lower "
            "ranks.");
ROW("groups.scan.exclusive",
    check_in_any_group(IN_GROUP(cg::exclusive_scan(group, value)),
                       GROUP_MODEL(sum_below(values, rank))),
    .says = "By default exclusive_scan gives a member the sum of the values of lower ranks.");
ROW("groups.scan.exclusive-with-operator",
    check_in_any_group(IN_GROUP(greatest_below(group, value)),
                       GROUP_MODEL(rank == 0 ? 0 : fold(values, rank, std::ranges::max))),
    .says = "exclusive_scan with greater gives each member but the first the greatest value of "
            "lower ranks.");
ROW("groups.scan.update-starts-from-atomic",
    check_in_any_group(IN_GROUP(cg::inclusive_scan_update(group, atomic_of(group), value)),
                       GROUP_MODEL(initial + sum_below(values, rank + 1))),
    .says = "inclusive_scan_update adds what the atomic held before to each member's result.");
ROW("groups.scan.update-leaves-total",
    check_in_any_group(IN_GROUP(left_by_scan(group, value)),
                       GROUP_MODEL(initial + fold(values, std::plus{}))),
    .says = "exclusive_scan_update adds the values of all members to the atomic, the last one's "
            "included.");
ROW("groups.scan.update-with-operator",
    check_in_any_group(IN_GROUP(cg::exclusive_scan_update(group, atomic_of(group), value,
                                                          cg::less<int>{})),
                       GROUP_MODEL(rank == 0 ? initial : fold(values, rank, std::ranges::min))),
    .says = "exclusive_scan_update with less gives a member the least of what the atomic held and "
            "the values of lower ranks.",
    .remark = "The first member has no lower ranks, so it should get what the atomic held.",
    .errata = {
        {.kind = ErratumKind::implied,
         .correction = "The guide leaves the first member's result open. In a group of up to 32 "
                       "threads it is the operator applied to what the atomic held and 0, which is "
                       "wrong unless 0 is neutral. Wider tiles give what the atomic held.",
         .seen = {{"tiles of 8"}, {"tiles of 32"}, {"coalesced groups"}}}});
